"""Reweight the history to undo our own calls, so that they do not spoil the next model.

A called customer who was kept looks loyal, just where the ranking matters most. If calls keep a
share s, each called leaver stands for 1 / (1 - s) would-be leavers. The called stayers give up
that much weight, most of it from those whose risk was highest.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.archive.issued import IssuedList
from analysis.customers.customers import Customers
from analysis.decision.save_rate import Z
from analysis.ranking.draws import Estimate
from analysis.sources.source import Outcomes, Source

LEAST_WEIGHT = 1e-3
HIGHEST_RATE = 0.9
"""No group's rate is scaled beyond this, or a few of its leavers would take all the weight."""


@dataclass(frozen=True)
class Correction:
    called: int
    save_rates: dict[str, float]
    """Each action's measured rate or, where no control group has measured one, its assumed one."""
    not_undone: tuple[str, ...]
    """Earlier periods with calls, whose folders `previous` does not name."""


def undo_calls(
    earlier: Sequence[Outcomes], source: Source, measured: Mapping[str, Estimate]
) -> tuple[Customers, Correction]:
    """The source's history, reweighted for every list. `measured` are the pooled save rates."""
    history, called = source.history, 0
    units = history.units()
    for each in earlier:
        units, found = without_calls(units, each, source, measured)
        called += found
    weights = units.frame.filter(["weight", "weight_error"])
    history = history.assign(**{n: history.per_row(weights[n].to_numpy()) for n in weights})
    parts = {**each.issued.parts for each in earlier}
    rates = {name: _rate(each, measured.get(name)) for name, each in parts.items()}
    missing = _periods_not_named(earlier) if history.is_dated else ()
    return history, Correction(called, rates, missing)


def without_calls(
    units: Customers, outcomes: Outcomes, source: Source, measured: Mapping[str, Estimate]
) -> tuple[Customers, int]:
    """The units reweighted for one list's contacts, and how many of those are among them."""
    called = 0
    for name, each in outcomes.parts.items():
        units, found = _without_one_action(units, each, source, measured.get(name))
        called += found
    return units, called


def _rate(issued: IssuedList, measured: Estimate | None) -> float:
    return measured.value if measured else float(issued.prices.save_rate)


def _without_one_action(
    units: Customers, outcomes: Outcomes, source: Source, measured: Estimate | None
) -> tuple[Customers, int]:
    issued, save_rate = outcomes.issued, _rate(outcomes.issued, measured)
    is_found, relative = np.zeros(len(issued.rows), dtype=bool), issued.relative_save_rates
    for rows, overlap in source.windows(units, outcomes.day):
        places = issued.locate_in(units.take(rows))
        here = issued.is_contact & (places >= 0)
        called, held = rows[places[here]], rows[places[issued.is_control & (places >= 0)]]
        if len(called) and units.outcome[held].any() and not units.outcome[called].any():
            units = _replaced_by_controls(units, called, held)
        else:
            risk, own = issued.rows["risk"].to_numpy(float)[here], relative[here]
            units = _reweighted(units, called, risk, overlap * save_rate, own, measured)
        is_found |= here
    return units, int(is_found.sum())


def _periods_not_named(earlier: Sequence[Outcomes]) -> tuple[str, ...]:
    """The periods with calls that these lists know of, and that are not among them."""
    lists = [each.issued for each in earlier]
    known = [trial.period for each in lists for trial in each.trials if trial.called]
    known += [period for each in lists for period in each.record.open_lists]
    return tuple(p for p in dict.fromkeys(known) if p not in [each.period for each in lists])


def _replaced_by_controls(history: Customers, called: np.ndarray, held: np.ndarray) -> Customers:
    """Where nobody who was called left, no leaver is there to weight. The controls stand in."""
    weight = history.weight.copy()
    weight[held] *= 1 + weight[called].sum() / weight[held].sum()
    weight[called] *= LEAST_WEIGHT
    return history.assign(weight=weight)


def _reweighted(
    history: Customers,
    rows: np.ndarray,
    risk: np.ndarray,
    save_rate: float,
    relative: np.ndarray,
    measured: Estimate | None,
) -> Customers:
    """The history with new weights, and a column `weight_error` for how sure they are.

    `rows` are those who were called, and `risk` is what the list gave them. `relative` is each
    one's save rate over that of all of them.
    """
    save_rate, left = min(save_rate, 1 - LEAST_WEIGHT), history.outcome[rows]
    weight = history.weight.copy()
    if left.any() and not left.all():
        would_have_left = min(left.sum() / (1 - save_rate), len(left))
        own = np.minimum(save_rate * relative, max(save_rate, HIGHEST_RATE))
        loyal = (1 - risk[~left]) / (1 - risk[~left] + np.maximum(own[~left], 0) * risk[~left])
        stands_for = 1 / (1 - own[left])
        weight[rows[left]] *= would_have_left * stands_for / stands_for.sum()
        weight[rows[~left]] *= np.maximum(
            loyal * (len(left) - would_have_left) / loyal.sum(), LEAST_WEIGHT
        )
    # The standard error of the logarithm of a leaver's weight.
    error = np.array(history.frame.get("weight_error", np.zeros(len(history))))
    if measured and measured.high < 1:
        error[rows] = np.log((1 - measured.low) / (1 - measured.high)) / (2 * Z)
    return history.assign(weight=weight, weight_error=error)
