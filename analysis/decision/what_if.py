"""The test customers in small groups, from which the rule can be replayed at any prices.

The sensitivity table reads these ladders, and so does the what-if panel of the HTML report.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from analysis.decision.book import Book
from analysis.decision.payoff import Money, Payoff
from analysis.decision.points import OperatingPoint, Plan, capacity_of, list_length
from analysis.settings import Settings

FEWEST_ON_A_RUNG = 5
"""The ladders are published, so no rung stands for fewer customers."""
RATE_MULTIPLES = (0.5, 0.75, 1.25, 1.5)
HIGHEST_RATE = 0.99


@dataclass(frozen=True)
class Ladder:
    """Running totals down the list. Values and margins are in units of their average."""

    rate: float
    contacts: np.ndarray
    leavers: np.ndarray
    value: np.ndarray
    margin: np.ndarray
    expected_leavers: np.ndarray
    expected_value: np.ndarray
    expected_margin: np.ndarray

    @classmethod
    def of(cls, book: Book, depth: float, stretch: float = 1.0) -> Self:
        ranking, left, risk = book.ranking, book.outcome, book.risk
        value, margin = _in_units(book.payoff.value), _in_units(book.payoff.margin)
        amounts: list[Money] = [1.0, left, left * value, ~left * margin]
        amounts += [risk, risk * value, (1 - risk) * margin]
        rungs, contacts = _rungs(book, depth), book.sweep.contacts
        totals = (np.interp(rungs, contacts, ranking.total(each)) for each in amounts)
        return cls(book.rate, *(stretch * each for each in totals))

    def replay(self, prices: Payoff, capacity: float, control_share: float) -> tuple[float, float]:
        """The calls and the profit of the rule. theme/what-if.js does the same."""
        expected = prices.profit(
            self.contacts, prices.value * self.expected_value, prices.margin * self.expected_margin
        )
        paying, room = self.contacts[expected.argmax()], list_length(capacity, control_share)
        listed = min(paying, room)
        calls = capacity if listed == room else min(capacity, listed * (1 - control_share))
        profit = prices.profit(
            self.contacts, prices.value * self.value, prices.margin * self.margin
        )
        share = calls / listed if listed else 0.0
        return float(calls), float(np.interp(listed, self.contacts, profit) * share)


@dataclass(frozen=True)
class WhatIf:
    prices: Payoff
    """The study's payoff, with averages for amounts that vary."""
    measured: Ladder
    at_multiples: dict[float, Ladder]
    rare: Ladder


def what_if(
    validation: Book, test: Book, settings: Settings, issued: OperatingPoint, plan: Plan | None
) -> WhatIf:
    room = list_length(capacity_of(settings), settings.control_share)
    depth = plan.depth if plan else room
    # Today's list may be longer or shorter than the test customers suggest. The ladders are
    # stretched to it, so that at the study's own prices they give the figures of page one.
    stretch, flagged = 1.0, test.follow_rule(depth).contacts
    if plan and plan.calls and flagged:
        is_full = np.isfinite(depth)
        stretch = (room if is_full else issued.contacts / (1 - settings.control_share)) / flagged
    payoff, rates = test.payoff, {m: min(m * test.rate, HIGHEST_RATE) for m in RATE_MULTIPLES}
    return WhatIf(
        replace(payoff, value=float(np.mean(payoff.value)), margin=float(np.mean(payoff.margin))),
        Ladder.of(test, depth, stretch),
        {m: Ladder.of(test.at_rate(rate, test.rate), depth, stretch) for m, rate in rates.items()},
        Ladder.of(test.at_rate(settings.targets.rare_rate, validation.rate), room),
    )


def _in_units(amount: Money) -> Money:
    return amount / np.mean(amount) if np.mean(amount) else 1.0


def _rungs(book: Book, depth: float) -> np.ndarray:
    """Contacts at the landmarks. The study's own lines go first, so that they stay exact."""
    sweep = book.sweep
    heads = np.bincount(book.ranking.step).cumsum()
    own = [book.follow_rule(depth).contacts, book.follow_rule(np.inf).contacts]
    wanted = np.array([0, sweep.contacts[-1], *own, *sweep.contacts[sweep.landmarks()]])
    kept: dict[float, float] = {}
    for contacts, people in zip(wanted, np.interp(wanted, sweep.contacts, heads), strict=True):
        if all(abs(people - other) >= FEWEST_ON_A_RUNG - 1e-9 for other in kept.values()):
            kept[contacts] = people
    return np.sort(list(kept))
