"""The operating points: chosen on validation, measured once on test."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.decision.book import Book
from analysis.decision.forecast import next_campaigns
from analysis.decision.rule import Plan, calls_among, capacity_of, list_length
from analysis.ranking.draws import Estimate
from analysis.settings import Settings

DEFAULT_RISK = 0.5


@dataclass(frozen=True)
class OperatingPoint:
    threshold: float
    """As chosen on validation. Infinite means nobody."""
    contacts: float
    leavers: float
    recall: float
    false_positive_rate: float
    profit: Estimate
    """With its 90% range for the next campaign."""
    line: float | None
    """The priority at which the cut fell on test; None for a cut that is not on that list."""

    @property
    def precision(self) -> float:
        return self.leavers / self.contacts if self.contacts else 0.0


def operating_points(
    validation: Book, test: Book, settings: Settings, plan: Plan | None = None
) -> dict[str, OperatingPoint]:
    seed, targets, seen = settings.seed, settings.targets, validation.sweep
    points = {"recommended": recommend(validation, test, settings, plan)}
    if (capacity := settings.economics.capacity) is not None:
        full = _measure(test, seed, capacity=capacity)
        points["capacity"] = replace(full, threshold=seen.threshold_at(capacity))
    points["best_profit"] = _measure(test, seed, seen.most_profitable())
    points["recall_target"] = _measure(test, seed, seen.cheapest_for(targets.recall))
    if targets.false_positive_rate is not None:
        points["fpr_target"] = _measure(test, seed, seen.widest_within(targets.false_positive_rate))
    points["default"] = _measure(test.sorted_by_risk, seed, DEFAULT_RISK)
    return points


def recommend(
    validation: Book, test: Book, settings: Settings, plan: Plan | None
) -> OperatingPoint:
    """The rule's list as issued, so net of the control group.

    Today's customers settle how long the list is, and the same share of the test customers
    shows what it earns.
    """
    share, capacity = settings.control_share, capacity_of(settings)
    room, break_even = list_length(capacity, share), test.payoff.break_even
    if plan:
        point = _measure(test, settings.seed, capacity=plan.depth, calls=plan.calls)
    else:
        calls = calls_among(test.follow_rule(room).contacts, capacity, share) if share else None
        point = _measure(test, settings.seed, break_even, room, calls)
    return replace(point, threshold=max(break_even, validation.sweep.threshold_at(room)))


def _measure(
    test: Book,
    seed: int,
    threshold: float = -np.inf,
    capacity: float = np.inf,
    calls: float | None = None,
) -> OperatingPoint:
    """One cut on test. With `calls`, its figures per contact are carried to that many."""
    sweep = test.sweep
    tally = sweep.cut(threshold, capacity)
    scale = calls / tally.contacts if calls is not None and tally.contacts else 1.0
    campaigns = next_campaigns(test, threshold, capacity, calls, seed)
    return OperatingPoint(
        threshold=threshold,
        contacts=float(tally.contacts * scale),
        leavers=float(tally.positives * scale),
        recall=float(min(tally.positives * scale / sweep.positives[-1], 1)),
        false_positive_rate=float(min(tally.negatives * scale / sweep.negatives[-1], 1)),
        profit=Estimate.of(tally.profit * scale, campaigns),
        line=None if test.by_risk else max(threshold, sweep.threshold_at(capacity)),
    )
