"""What marks the customers on the list: association, never cause."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from analysis.customers.customers import Column, Customers
from analysis.decision.uplift import RISK, Covariates, GroupRates

Relation = Literal["is", "at_least", "at_most", "blank"]
MOST_TRAITS = 5
FEWEST_CUSTOMERS = 20
"""No trait is told of fewer, so that none can point to a person."""
SMALLEST_GAP = 0.15
MOST_LEVELS = 30
MOST_ROWS = 200_000


@dataclass(frozen=True)
class Trait:
    column: str
    is_date: bool
    relation: Relation
    value: float | str | tuple[str, ...]
    among_listed: float
    among_others: float
    habit: tuple[str, int] | None = None

    @property
    def gap(self) -> float:
        return self.among_listed - self.among_others


def traits(customers: Customers, listed: np.ndarray) -> tuple[Trait, ...]:
    """For each column, the one statement that best sets the list apart. The sharpest few."""
    features, listed = customers.features[:MOST_ROWS], listed[:MOST_ROWS]
    weight = customers.weight[:MOST_ROWS]
    if min(listed.sum(), (~listed).sum()) < FEWEST_CUSTOMERS:
        return ()
    found = []
    for index, column in enumerate(customers.columns):
        candidates = [
            Trait(
                column=column.name,
                is_date=column.type == "date",
                relation=relation,
                value=value,
                among_listed=float(np.average(holds[listed], weights=weight[listed])),
                among_others=float(np.average(holds[~listed], weights=weight[~listed])),
                habit=column.habit,
            )
            for relation, value, holds in _statements(column, features[:, index].copy())
            if holds[listed].sum() >= FEWEST_CUSTOMERS
        ]
        found += sorted(candidates, key=lambda trait: -trait.gap)[:1]
    found.sort(key=lambda trait: -trait.gap)
    return tuple(trait for trait in found[:MOST_TRAITS] if trait.gap >= SMALLEST_GAP)


def easiest_to_keep(
    rates: GroupRates, rows: Covariates, weight: np.ndarray, listed: np.ndarray
) -> Trait | None:
    """The groups whose save rate is above the average, if they mark the list.

    They are its rule, for which any other trait may be only a proxy.
    """
    used, codes = rates.table["used"].to_numpy(), rates.grouping.codes(rows)
    if min(listed.sum(), (~listed).sum()) < FEWEST_CUSTOMERS:
        return None
    is_easy = used > np.average(used[codes], weights=weight)
    levels = tuple(rates.table.index[is_easy & np.isin(range(len(used)), codes[listed])])
    holds = rates.table.index.isin(levels)[codes]
    shares = (float(np.average(holds[side], weights=weight[side])) for side in (listed, ~listed))
    found = Trait(rates.grouping.by or RISK, False, "is", levels, next(shares), next(shares))
    return found if found.gap > 0 and holds[listed].sum() >= FEWEST_CUSTOMERS else None


def _statements(
    column: Column, values: np.ndarray
) -> Iterator[tuple[Relation, float | str, np.ndarray]]:
    blank = np.isnan(values)
    yield "blank", "", blank
    if column.type == "text":
        if len(column.levels) <= MOST_LEVELS:
            for code, level in enumerate(column.levels):
                yield "is", level, values == code
    elif not blank.all() and (column.type == "number" or column.is_age):
        known = values[~blank]
        cuts = np.quantile(known, np.linspace(0.05, 0.95, 19), method="lower")
        for cut in sorted({float(f"{cut:.2g}") for cut in cuts}):
            at = np.float32(cut)
            is_last, is_first = (
                at == end and not column.habit for end in (known.max(), known.min())
            )
            yield "is" if is_last else "at_least", cut, values >= at
            yield "is" if is_first else "at_most", cut, values <= at
