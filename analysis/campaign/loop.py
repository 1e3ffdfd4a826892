"""The quarterly loop: find each earlier list's outcomes, check its promise, and undo its calls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from analysis.archive.call_results import Dialling
from analysis.archive.issued import IssuedList
from analysis.archive.sequence import check_sequence
from analysis.campaign.correction import Correction, correct
from analysis.campaign.follow_up import FollowUp, follow_up, join
from analysis.customers.customers import Customers
from analysis.customers.periods import to_date, to_day
from analysis.decision.action import Action
from analysis.decision.save_rate import estimate_save_rate
from analysis.errors import InputError
from analysis.orders.snapshots import Orders
from analysis.ranking.draws import Estimate
from analysis.settings import Settings


@dataclass(frozen=True)
class OpenList:
    """A list whose outcomes are not all known yet."""

    period: str
    closes: date


@dataclass(frozen=True)
class Earlier:
    previous: IssuedList
    outcomes: Customers | None
    """Those from whom the list was drawn, with what happened. None if it is too soon."""
    closes: int = 0
    dialling: Dialling | None = None


def find_outcomes(
    lists: Sequence[IssuedList],
    history: Customers,
    orders: Orders | None,
    today: date | None,
    settings: Settings,
) -> list[Earlier]:
    """`history` has one row for each whom a list could name, on each date."""
    if not lists:
        return []
    check_sequence(lists[-1], settings, None if history.is_dated else history)
    if orders:
        return [_in_the_log(each, orders) for each in lists]
    if not history.is_dated or history.ids.is_unique and not settings.rules.needs_control_group:
        return [Earlier(lists[-1], history)]
    days, span = np.unique(history.period), settings.data.outcome_days or 0
    found = []
    for each in (each for each in lists if each.day or each is lists[-1]):
        day = int(days[np.abs(days - (each.day or days[-1])).argmin()])
        gap = min(np.diff(days), default=span)
        if each.day and each.day - day > gap / 2:
            if not today or each.day + span <= to_day(today):
                raise InputError(
                    settings.data.source,
                    f"it has no snapshot of {to_date(each.day)}, the day of {each.period}'s list",
                    "Add that snapshot, with its outcomes. If it is too soon, set data.as_of.",
                )
            found.append(Earlier(each, None, each.day + span))
        elif not each.day or day - each.day <= gap / 2:  # otherwise the history starts after it
            rows = history.period == day
            found.append(
                Earlier(
                    replace(each, record=each.record.model_copy(update={"day": to_date(day)})),
                    history.take(rows),
                )
            )
    return found


def _in_the_log(previous: IssuedList, orders: Orders) -> Earlier:
    day, where = previous.day, previous.where
    if day is None:
        remedy = "Remove it: only a study of orders, or one with data.current_date, records that."
        raise InputError(where, "the day of its list is not known", remedy)
    if day >= to_day(orders.as_of):
        raise InputError(
            where,
            f"its list was drawn up on {to_date(day)}, and these orders count only up to "
            f"{orders.as_of}",
            "Export a newer log, and move or remove data.as_of.",
        )
    span = previous.record.lapse_days or orders.lapse_days
    closes = orders.log.calendar.later(day, span)
    is_closed = closes <= to_day(orders.as_of)
    outcomes = orders.outcomes(day, span, previous.rows["id"]) if is_closed else None
    return Earlier(previous, outcomes, closes)


def open_lists(earlier: Sequence[Earlier]) -> tuple[OpenList, ...]:
    waiting = (each for each in earlier if each.outcomes is None)
    return tuple(OpenList(each.previous.period, to_date(each.closes)) for each in waiting)


def on_an_open_list(earlier: Sequence[Earlier], today: Customers) -> np.ndarray:
    """Listing them again would spoil that list's measurement."""
    is_listed = np.zeros(len(today), dtype=bool)
    for previous in (each.previous for each in earlier if each.outcomes is None):
        rows = previous.locate_in(today)[previous.rows["action"] != "reserve"]
        is_listed[rows[rows >= 0]] = True
    return is_listed


def close_the_loop(
    earlier: Sequence[Earlier], history: Customers, settings: Settings, action: Action
) -> tuple[Customers, FollowUp | None, Correction | None]:
    """The history as if nobody had been called, and the latest promise that can be checked."""
    closed = [(each, each.outcomes) for each in earlier if each.outcomes is not None]
    joins = [join(each.previous, outcomes, settings) for each, outcomes in closed]
    checked = {each.trial.period: each.trial for each in joins}
    stored = {trial.period: trial for each in earlier for trial in each.previous.trials}
    others = [trial for period, trial in stored.items() if period not in checked]
    trials = (*others, *checked.values())
    measured, followed, correction = estimate_save_rate(trials), None, None
    trend = {row.period: row for each in earlier for row in each.previous.record.results}
    for (each, outcomes), joined in zip(closed, joins, strict=True):
        if settings.rules.needs_control_group:
            outcomes, _ = _undo(each.previous, outcomes, measured, settings)
        followed = follow_up(joined, trials, outcomes, each.dialling, action)
        # An earlier run may have had that period's sheet, and so known what was spent.
        if each.dialling or followed.period not in trend or joined is joins[-1]:
            trend[followed.period] = followed.row
    if followed:
        followed = replace(
            followed, trend=tuple(trend[e.period] for e in trials if e.period in trend)
        )
    if earlier and settings.rules.needs_control_group and not history.is_experiment:
        counted, called = history.units(), 0
        for each in earlier:
            counted, more = _undo(each.previous, counted, measured, settings)
            called += more
        changed = counted.frame.filter(["weight", "weight_error"])
        history = history.assign(**{n: history.per_row(changed[n].to_numpy()) for n in changed})
        correction = Correction(
            called,
            measured.value if measured else float(earlier[-1].previous.prices.save_rate),
            measured is not None,
            _left_out(earlier) if history.is_dated else (),
        )
    return history, followed, correction


def _left_out(earlier: Sequence[Earlier]) -> tuple[str, ...]:
    """The periods with calls that these lists know of, and that are not among them."""
    lists = [each.previous for each in earlier]
    known = [trial.period for each in lists for trial in each.trials if trial.called]
    known += [period for each in lists for period in each.record.open_lists]
    return tuple(p for p in dict.fromkeys(known) if p not in [each.period for each in lists])


def _undo(
    previous: IssuedList, history: Customers, measured: Estimate | None, settings: Settings
) -> tuple[Customers, int]:
    """Correct each snapshot by the share of its window that the list's own overlaps.

    Also returns how many of those called were found.
    """
    snapshots = [(np.arange(len(history)), 1.0)]
    if history.is_dated and previous.day:
        period, span = (
            history.period,
            settings.data.lapse_days or settings.data.outcome_days,
        )
        overlaps = {day: 1 - abs(day - previous.day) / span for day in np.unique(period)}
        snapshots = [(np.flatnonzero(period == d), s) for d, s in overlaps.items() if s > 0]
    is_called = (previous.rows["action"] == settings.rules.action).to_numpy()
    is_found = np.zeros(len(is_called), dtype=bool)
    for rows, overlap in snapshots:
        places = previous.locate_in(history.take(rows))
        here = is_called & (places >= 0)
        rate = overlap * (measured.value if measured else float(previous.prices.save_rate))
        risk = previous.rows["risk"].to_numpy(float)[here]
        history = correct(history, rows[places[here]], risk, rate, measured)
        is_found |= here
    return history, int(is_found.sum())
