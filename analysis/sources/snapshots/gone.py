"""Customers in today's file who have already left. Calling them would be worse than useless."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.customers.customers import Customers
from analysis.customers.ids import locate
from analysis.errors import InputError
from analysis.files.spelling import MISSING_WORDS, fold_label
from analysis.files.table import Table, filled
from analysis.sources.snapshots.outcome import labels
from analysis.sources.snapshots.outcome_guess import MOST_LABELS, describe

PURE = 0.99
FEWEST = 10


@dataclass(frozen=True)
class Mark:
    """How a column of the history tells its leavers."""

    leavers: frozenset[str]
    others: frozenset[str]
    """With neither set of labels, it tells them by being filled."""

    def finds(self, cells: pd.Series) -> np.ndarray:
        if not self.leavers:
            return filled(cells)
        label = labels(cells)
        # A label that the history lacks may be a leaver's, spelled another way.
        is_new = ~label.isin([*self.others, *MISSING_WORDS]) & (label[label != ""].nunique() > 1)
        return (label.isin(self.leavers) | is_new).to_numpy()


def outcome_mark(cells: pd.Series, positive: tuple[str, ...]) -> Mark:
    leavers = frozenset(map(fold_label, positive))
    return Mark(leavers, frozenset(labels(cells).unique()) - leavers)


def marks_among(table: Table, names: tuple[str, ...], left: np.ndarray) -> dict[str, Mark]:
    """Of those of these columns that say the same as the outcome."""
    found = {
        n: _copy_of_the_outcome(table.cells[n], left) for n in filter(None, map(table.find, names))
    }
    return {name: mark for name, mark in found.items() if mark}


def _copy_of_the_outcome(cells: pd.Series, left: np.ndarray) -> Mark | None:
    """The mark of a column that says the same as the outcome, such as a date of cancelling."""

    def agrees(marked: np.ndarray) -> bool:
        return bool((marked & left).sum() >= PURE * (marked | left).sum())

    if agrees(filled(cells)):
        return Mark(frozenset(), frozenset())
    if cells.nunique() > MOST_LABELS:
        return None
    label = labels(cells)
    leavers = frozenset(label[left].unique())
    return (
        Mark(leavers, frozenset(label.unique()) - leavers)
        if agrees(label.isin(leavers).to_numpy())
        else None
    )


def refuse_marked(
    table: Table, marks: dict[str, Mark], known: list[str], allowed: tuple[str, ...]
) -> None:
    """Stop at a mark of the history's, or at a status that says as much in words.

    `known` are the columns whose meaning the history has shown, or that the analyst has set aside.
    """
    found = {
        h: mark.finds(table.cells[h]) for name, mark in marks.items() if (h := table.find(name))
    }
    for name in set(table.cells) - set(found) - set(map(table.find, known)):
        cells = table.cells[name]
        if (
            cells.iloc[:10_000].nunique() <= MOST_LABELS
            and (said := describe(table, name)).positive
        ):
            found[name] = labels(cells).isin(list(map(fold_label, said.positive))).to_numpy()
    for name in sorted(set(found) - set(map(table.find, allowed))):
        if count := found[name].sum():
            raise InputError(
                table.where(name),
                f"{count:,} of today's customers are already marked as having the outcome",
                "Point data.current to an export of those who are still customers. To rank them "
                f'all the same, as in a trial on the past, list "{name}" under data.allow.',
            )


def refuse_the_history_again(table: Table, history: Customers, current: Customers) -> None:
    """Stop if most of any snapshot's leavers are here too, with every value unchanged."""
    left = np.flatnonzero(history.outcome)
    period = history.period[left]
    for day in np.unique(period):
        if (rows := left[period == day][:1_000]).size >= FEWEST:
            _refuse_leavers_unchanged(table, history.take(rows), current)


def _refuse_leavers_unchanged(table: Table, leavers: Customers, current: Customers) -> None:
    leavers = leavers.take(~leavers.ids.duplicated(keep="last").to_numpy())
    places = locate(leavers.ids, current.ids)
    then, now = (
        np.column_stack([each.features, *each.supplied.values()])
        for each in (leavers, current.take(places))
    )
    is_same = (places >= 0) & np.isclose(then, now, equal_nan=True).all(axis=1)
    # With a few coarse columns, customers also match by chance: each with any other.
    by_chance = np.isclose(then, np.roll(now, 1, axis=0), equal_nan=True).all(axis=1)
    if is_same.mean() > (1 + by_chance.mean()) / 2:
        raise InputError(
            table.path,
            "it holds the history's leavers with every value unchanged, so it is the same export",
            "Point data.current to an export of today's customers. To rank these all the same, as "
            "in a trial on the past, list the outcome's column under data.allow.",
        )
