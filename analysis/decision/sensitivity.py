"""Which assumption moves the profit most, and at what value each changes the decision."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.decision.payoff import Payoff
from analysis.decision.rule import capacity_of, list_length
from analysis.decision.what_if import Ladder, WhatIf
from analysis.ranking.calibration import multiply_odds
from analysis.settings import Settings

SWING = 0.25
RATE = "outcome_rate"


@dataclass(frozen=True)
class Lever:
    key: str
    """A key of `economics`, or `RATE`."""
    now: float
    profits: tuple[float, float]
    """With this a quarter lower and a quarter higher, and the list drawn up again each time."""
    edge: float | None = None
    """Where the last customers listed stop paying or, with no list, where the first start to."""
    zero: float | None = None
    """Where the list as it stands earns nothing."""

    @property
    def swing(self) -> float:
        return abs(self.profits[1] - self.profits[0])


def sensitivity(what_if: WhatIf, settings: Settings) -> tuple[Lever, ...]:
    """The assumptions, the one that moves the profit most first."""
    prices, ladder = what_if.prices, what_if.measured
    capacity, share = capacity_of(settings), settings.control_share
    calls, _ = ladder.replay(prices, capacity, share)
    listed = list_length(calls, share)
    last = int(np.clip(np.searchsorted(ladder.contacts, listed - 0.5), 1, len(ladder.contacts) - 1))
    expected = (ladder.expected_leavers, ladder.expected_value, ladder.expected_margin)
    edge = _tipping(prices, ladder, *(a[last] - a[last - 1] for a in (ladder.contacts, *expected)))
    seen = (ladder.contacts, ladder.leavers, ladder.value, ladder.margin)
    zero = _tipping(prices, ladder, *(np.interp(listed, ladder.contacts, a) for a in seen))

    def profit(key: str, multiple: float) -> float:
        if key == RATE:
            return what_if.at_multiples[multiple].replay(prices, capacity, share)[1]
        if key == "capacity":
            return ladder.replay(prices, capacity * multiple, share)[1]
        moved = replace(prices, **{fields[key]: now[key] * multiple})
        return ladder.replay(replace(moved, save_rate=min(moved.save_rate, 1)), capacity, share)[1]

    fields = settings.rules.levers
    now = {key: getattr(prices, field) for key, field in fields.items()} | {RATE: ladder.rate}
    now |= {"capacity": capacity} if np.isfinite(capacity) else {}
    levers = [
        Lever(
            key=key,
            now=value,
            profits=(profit(key, 1 - SWING), profit(key, 1 + SWING)),
            edge=edge.get(fields.get(key, key)),
            zero=zero.get(fields.get(key, key)),
        )
        for key, value in now.items()
    ]
    return tuple(sorted(levers, key=lambda lever: -round(lever.swing, 6)))


def _tipping(
    prices: Payoff, ladder: Ladder, contacts: float, leavers: float, value: float, margin: float
) -> dict[str, float]:
    """The value of each assumption, the others held, at which these customers earn nothing."""

    def profit(at: Payoff) -> float:
        return at.profit(contacts, at.value * value, at.margin * margin)

    found = {}
    for field in ("value", "save_rate", "cost", "margin"):  # profit is a straight line in each
        at_zero, at_one = (profit(replace(prices, **{field: x})) for x in (0.0, 1.0))
        if at_zero != at_one and (root := at_zero / (at_zero - at_one)) >= 0:
            found[field] = float(root)
    if found.get("save_rate", 0) > 1:
        del found["save_rate"]
    on_leavers = prices.profit(leavers, prices.value * value, 0)
    if on_leavers > 0:
        found[RATE] = multiply_odds(ladder.rate, float(1 - profit(prices) / on_leavers))
    return found
