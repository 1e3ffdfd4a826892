"""The test customers in small groups, from which the rule can be replayed at any prices.

The sensitivity table reads these ladders, and so does the what-if panel of the HTML report.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from analysis.decision.book import Book
from analysis.decision.payoff import Money, Payoff
from analysis.decision.rule import Plan, Queue, calls_among, capacity_of, list_length
from analysis.ranking.calibration import multiply_odds, odds_ratio
from analysis.ranking.sweep import Ranking
from analysis.settings import Settings

FEWEST_ON_A_RUNG = 5
"""The ladders are published, so no rung stands for fewer customers."""
RATE_MULTIPLES = (0.5, 0.75, 1.25, 1.5)
HIGHEST_RATE = 0.99


@dataclass(frozen=True)
class Ladder:
    """Running totals down the list. Values and margins are in units of their average.

    What is expected comes from the risks of those to be listed, and settles the list's length.
    What is reached comes from the outcomes of the same share of the test customers.
    """

    rate: float
    contacts: np.ndarray
    leavers: np.ndarray
    value: np.ndarray
    margin: np.ndarray
    expected_leavers: np.ndarray
    expected_value: np.ndarray
    expected_margin: np.ndarray

    @classmethod
    def of(cls, test: Book, queue: Queue, prices: Payoff, depth: float) -> Self:
        order = Ranking(queue.payoff.priority(queue.risk), None, queue.weight)
        rungs = _rungs(order, queue.payoff.break_even, depth, test.base / len(test.risk))

        def totals(ranking: Ranking, risk: np.ndarray, payoff: Payoff, among: Money) -> np.ndarray:
            value, margin = _units(payoff.value, prices.value), _units(payoff.margin, prices.margin)
            amounts = (1.0, risk, risk * value, (1 - risk) * margin)
            steps = ranking.sweep.contacts
            return np.array([np.interp(rungs, steps, ranking.total(a * among)) for a in amounts])

        contacts, *expected = totals(order, queue.risk, queue.payoff, queue.eligible)
        _, *reached = totals(test.ranking, test.outcome.astype(float), test.payoff, 1.0)
        eligible = np.divide(contacts, rungs, out=np.ones(len(rungs)), where=rungs > 0)
        return cls(test.rate, contacts, *(each * eligible for each in reached), *expected)

    def replay(self, prices: Payoff, capacity: float, control_share: float) -> tuple[float, float]:
        """The calls and the profit of the rule. theme/what-if.js does the same."""
        expected = prices.profit(
            self.contacts, prices.value * self.expected_value, prices.margin * self.expected_margin
        )
        listed = min(self.contacts[expected.argmax()], list_length(capacity, control_share))
        calls = calls_among(listed, capacity, control_share)
        return float(calls), self.earn(prices, listed, calls)

    def earn(self, prices: Payoff, listed: float, calls: float) -> float:
        """The profit of calling this many, drawn at random from the top `listed`."""
        profit = prices.profit(
            self.contacts, prices.value * self.value, prices.margin * self.margin
        )
        return float(np.interp(listed, self.contacts, profit) * calls / listed) if listed else 0.0


@dataclass(frozen=True)
class WhatIf:
    prices: Payoff
    """The study's payoff, with averages for amounts that vary."""
    measured: Ladder
    at_multiples: dict[float, Ladder]
    rare: Ladder


def what_if(validation: Book, test: Book, settings: Settings, plan: Plan | None) -> WhatIf:
    payoff = test.payoff
    prices = replace(
        payoff, value=float(np.mean(payoff.value)), margin=float(np.mean(payoff.margin))
    )
    depth = plan.depth if plan else list_length(capacity_of(settings), settings.control_share)

    def ladder(book: Book, today: Plan | None) -> Ladder:
        queue = Queue(book.risk, payoff, book.ranking.weight)
        if today:
            risk, factor = today.queue.risk, odds_ratio(test.rate, book.rate)
            # Reweighted by risk, as the test customers are by outcome.
            weight = 1 + risk * (factor - 1)
            queue = replace(
                today.queue, risk=multiply_odds(risk, factor), weight=weight / weight.mean()
            )
        return Ladder.of(book, queue, prices, depth)

    rates = {multiple: min(multiple * test.rate, HIGHEST_RATE) for multiple in RATE_MULTIPLES}
    return WhatIf(
        prices,
        ladder(test, plan),
        {multiple: ladder(test.at_rate(rate, test.rate), plan) for multiple, rate in rates.items()},
        ladder(test.at_rate(settings.targets.rare_rate, validation.rate), None),
    )


def _units(amount: Money, average: Money) -> Money:
    return amount / average if average else 1.0


def _rungs(order: Ranking, break_even: float, depth: float, per_test_customer: float) -> np.ndarray:
    """Depths at the landmarks. The study's own lines go first, so that they stay exact."""
    sweep = order.sweep
    own = [sweep.cut(break_even, depth).contacts, sweep.cut(break_even).contacts]
    wanted = np.array([0, sweep.contacts[-1], *own, *sweep.contacts[sweep.landmarks()]])
    heads = np.interp(wanted, sweep.contacts, np.bincount(order.step).cumsum())
    kept: list[int] = []
    for new in range(len(wanted)):
        apart = np.abs(heads[kept] - heads[new])
        if new >= 2 + len(own):
            apart = np.minimum(apart, np.abs(wanted[kept] - wanted[new]) / per_test_customer)
        if (apart >= FEWEST_ON_A_RUNG - 1e-9).all():
            kept.append(new)
    return np.sort(wanted[kept])
