"""All that the test customers say about the chosen model."""

from dataclasses import dataclass
from typing import Self

from analysis.decision import scenarios
from analysis.decision.book import Book
from analysis.decision.points import OperatingPoint, Plan, capacity_of, operating_points
from analysis.decision.scenarios import Blindness, MoreCapacity, Rare
from analysis.decision.sensitivity import Lever, sensitivity
from analysis.decision.what_if import WhatIf, what_if
from analysis.ranking.confusion import Confusion
from analysis.ranking.draws import Estimate
from analysis.ranking.sweep import Sweep, Tally
from analysis.settings import Settings


@dataclass(frozen=True)
class Outlook:
    rate: float
    """The leaving rate among the test customers, on which the forecast rests."""
    per_customer: bool
    break_even: float
    points: dict[str, OperatingPoint]
    profit_curve: Sweep
    """In the order of the list, thinned."""
    risk_curve: Sweep
    without_controls: Tally
    binds: bool
    """Whether more customers would pay than capacity allows."""
    more_capacity: MoreCapacity
    gain_from_values: tuple[float, Estimate] | None
    confusion: Confusion
    cut_offs: dict[float, tuple[Confusion, float]]
    blindness: Blindness
    rare: Rare
    what_if: WhatIf
    sensitivity: tuple[Lever, ...]

    @classmethod
    def of(cls, validation: Book, test: Book, settings: Settings, plan: Plan | None) -> Self:
        points = operating_points(validation, test, settings, plan)
        issued, capacity = points["recommended"], capacity_of(settings)
        lines = [point.line for point in points.values() if point.line is not None]
        ladders = what_if(validation, test, settings, issued, plan)
        return cls(
            rate=test.rate,
            per_customer=test.payoff.per_customer,
            break_even=test.payoff.break_even,
            points=points,
            profit_curve=test.sweep.thinned(*lines),
            risk_curve=test.sorted_by_risk.sweep.thinned(),
            without_controls=test.follow_rule(capacity),
            binds=round(issued.contacts, 6) >= capacity,
            more_capacity=scenarios.more_capacity(test, capacity),
            gain_from_values=scenarios.gain_from_values(test, settings),
            confusion=Confusion.of(issued.contacts, issued.leavers, test.base, test.rate),
            cut_offs=scenarios.cut_offs(test),
            blindness=scenarios.blindness(test),
            rare=scenarios.rare(validation, test, settings),
            what_if=ladders,
            sensitivity=sensitivity(ladders, settings),
        )
