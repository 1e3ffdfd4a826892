"""All that the test customers say about the chosen model."""

from dataclasses import dataclass, replace
from typing import Self

from analysis.decision import scenarios
from analysis.decision.book import Book
from analysis.decision.points import OperatingPoint, operating_points
from analysis.decision.rule import Plan, capacity_of, list_length
from analysis.decision.scenarios import Blindness, MoreCapacity, Rare
from analysis.decision.sensitivity import Lever, sensitivity
from analysis.decision.what_if import WhatIf, what_if
from analysis.ranking.confusion import Confusion
from analysis.ranking.draws import Estimate
from analysis.ranking.sweep import Sweep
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
    listed: float
    """The calls and the control group together."""
    binds: bool
    """Whether more customers would pay than capacity allows."""
    control_cost: float
    """The profit given up by holding some back."""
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
        on_test = test.follow_rule(list_length(capacity, settings.control_share)).contacts
        ladders = what_if(validation, test, settings, plan)
        everyone, as_issued = (
            ladders.measured.replay(ladders.prices, capacity, share)[1]
            for share in (0.0, settings.control_share)
        )
        return cls(
            rate=test.rate,
            per_customer=test.payoff.per_customer,
            break_even=test.payoff.break_even,
            points=points,
            profit_curve=test.sweep.thinned(*lines),
            risk_curve=test.sorted_by_risk.sweep.thinned(),
            listed=plan.listed if plan else float(on_test),
            binds=round(issued.contacts, 6) >= capacity,
            control_cost=everyone - as_issued,
            more_capacity=scenarios.more_capacity(test, capacity),
            gain_from_values=scenarios.gain_from_values(test, settings),
            confusion=Confusion.of(issued.contacts, issued.leavers, test.base, test.rate),
            cut_offs=scenarios.cut_offs(test),
            blindness=scenarios.blindness(test),
            rare=scenarios.rare(validation, test, settings),
            what_if=ladders,
            sensitivity=sensitivity(ladders, settings),
        )

    @property
    def issued(self) -> OperatingPoint:
        return self.points["recommended"]

    @property
    def kept(self) -> float:
        return self.issued.leavers * self.what_if.prices.save_rate

    def lever(self, key: str) -> Lever:
        return next(lever for lever in self.sensitivity if lever.key == key)

    def profit_at(self, save_rate: float) -> float:
        """What the list as it stands would earn at another save rate."""
        prices, calls = self.what_if.prices, self.issued.contacts
        return self.what_if.measured.earn(replace(prices, save_rate=save_rate), self.listed, calls)
