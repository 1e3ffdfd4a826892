"""The customers of the next campaign, and what acting on the top of them is forecast to bring."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from analysis.config.economics import SHARED
from analysis.decision.payoff import Payoff
from analysis.decision.sample import GainsTable, ScoredSample
from analysis.ranking.calibration import multiply_odds, odds_ratio
from analysis.ranking.draws import Draws

type Order = Callable[[GainsTable, ScoredSample], ScoredSample]
type Curve = tuple[np.ndarray, np.ndarray]
FEWEST_TO_CORRECT = 30
"""Fewer past customers than this say less about a short list than its own risks do."""


@dataclass(frozen=True)
class Totals:
    """What a list comes to. Each field is a number, or an array for several lists."""

    contacts: Any
    leavers: Any
    kept: Any
    saved: Any
    """The money that those kept bring in, less their offers."""
    cost: Any
    forgone: Any
    """The margin lost on those who were no risk, and the offers that they take."""

    @property
    def profit(self) -> Any:
        return self.saved - self.cost - self.forgone

    def __add__(self, other: Totals) -> Totals:
        return Totals(*map(operator.add, vars(self).values(), vars(other).values(), strict=True))

    def __mul__(self, share: Any) -> Totals:
        return Totals(*(each * share for each in vars(self).values()))


@dataclass(frozen=True)
class Population:
    """The customers from whom a list is drawn, with the past ones who recalibrate its forecast.

    A forecast sums today's risks over the top of the ranking. It multiplies their odds by the
    observed over expected odds of the out-of-fold predictions, in the same top fraction. With no
    current file the past stands in for today, and a forecast is simply what happened to it.
    """

    past: GainsTable
    """Out-of-fold predictions, with their outcomes."""
    current: GainsTable | None
    """Today's customers, less those who must not be called."""
    barred: ScoredSample | None
    draws: Draws
    by_risk: bool = False
    """Sort by risk even where amounts differ, as the usual recipe does."""
    relative_error: tuple[float, float] = (0.0, 0.0)
    """The relative standard error, below and above, of measured values or save rates."""
    optimism_correction: float = 1.0
    """The cross-fitted effect of a list over its fitted one. Where customers are chosen by
    estimated save rates, this corrects the optimism of that choice."""
    doubts: tuple[tuple[tuple[float, float], float], ...] = ()
    """Those two, for each further action."""
    correction_by_depth: Curve | None = None
    """Where the experiment is at hand: shares of the candidates, and each such list's own
    correction. Any other length of list is then forecast as a rerun would forecast it."""

    @classmethod
    def of(cls, past: ScoredSample, draws: Draws) -> Self:
        return cls(GainsTable(past.placed()), None, None, draws)

    def with_today(self, today: ScoredSample, is_barred: np.ndarray | None = None) -> Self:
        is_barred = np.zeros(len(today.risk), dtype=bool) if is_barred is None else is_barred
        today = today.placed()
        return replace(
            self, current=GainsTable(today.take(~is_barred)), barred=today.take(is_barred)
        )

    @property
    def candidates(self) -> GainsTable:
        """Those from whom the list is drawn."""
        return self.current or self.past

    @property
    def base(self) -> float:
        return self.past.size

    @cached_property
    def rate(self) -> float:
        """The share of all, barred or not, who are forecast to leave if nobody acts."""
        expected = self.candidates.total(np.inf, times="risk")
        expected += (self.barred.weight * self.barred.risk).sum() if self.barred else 0
        return float(self._corrected(expected / self.base, self.base, None))

    def expect(self, listed: Any) -> Totals:
        """Totals of the top `listed` before recalibration. They settle the list's length."""
        return self._totals(listed, lambda share, amount, sign: share)

    def forecast(self, listed: Any) -> Totals:
        """Recalibrated totals of the top `listed`, if every one of them is acted on."""
        depth = self.depth(listed)
        totals = self._totals(listed, lambda share, *amount: self._corrected(share, depth, *amount))
        correction = self.correction(listed)
        return replace(totals, kept=totals.kept * correction, saved=totals.saved * correction)

    def correction(self, listed: Any) -> Any:
        """The correction for optimism of a list so long."""
        if self.correction_by_depth is None:
            return self.optimism_correction
        return np.interp(listed / (self.candidates.size or 1), *self.correction_by_depth)

    def depth(self, listed: Any) -> Any:
        """How far down the past to look: the same share of it as `listed` is of the candidates."""
        same = listed * self.base / (self.candidates.size or 1)
        least = min(FEWEST_TO_CORRECT / len(self.past.sample.risk), 1) * self.base
        return np.maximum(same, least) if self.current else same

    def sorted_by_risk(self) -> Self:
        is_same = self.by_risk or not self.past.sample.payoff.per_customer
        return self if is_same else replace(self, by_risk=True)._changed(lambda sample: sample)

    def repriced(self, field: str, now: float, new: float, action: int = 0) -> Self:
        """With one field of the payoff moved. Amounts that vary move in proportion from `now`.

        A customer's value moves for every action, and any other field for this one.
        """

        def move(payoff: Payoff) -> Payoff:
            amount = getattr(payoff, field)
            moved = amount * (new / now) if np.ndim(amount) and now else new
            moved = np.minimum(moved, 1) if field in ("save_rate", "take_up") else moved
            change: dict[str, Any] = {field: moved}
            return replace(payoff, **change)

        def change(sample: ScoredSample) -> ScoredSample:
            menu = enumerate(sample.payoff.menu)
            payoffs = (move(each) if n == action or field in SHARED else each for n, each in menu)
            return replace(sample, payoff=Payoff.of_all(payoffs))

        return self._changed(change)

    def of_action(self, action: int, order: Order | None = None) -> Self:
        """For one action alone. `order` may rearrange each table's sample for it."""

        def table(each: GainsTable) -> GainsTable:
            alone = replace(each.sample, payoff=each.sample.payoff.menu[action])
            return GainsTable(order(each, alone) if order else alone)

        doubts = [(self.relative_error, self.optimism_correction), *self.doubts]
        error, correction = doubts[action] if action < len(doubts) else ((0.0, 0.0), 1.0)
        return replace(
            self,
            past=table(self.past),
            current=self.current and table(self.current),
            relative_error=error,
            optimism_correction=correction,
            doubts=(),
        )

    def with_sure_saves(self) -> Self:
        """The same forecast, without the luck of who is kept."""

        def sure(sample: ScoredSample) -> ScoredSample:
            payoff = Payoff(sample.payoff.saving, 1.0, sample.payoff.cost, sample.payoff.waste)
            return replace(sample, payoff=payoff)

        return self._changed(sure)

    def at_rate(self, rate: float) -> Self:
        """If this share left, and the model's risks had been moved to match."""
        factor = odds_ratio(self.rate, rate)
        return self._changed(lambda sample: sample.with_odds_times(factor))

    def overstated(self, factor: float) -> Self:
        """The same customers and outcomes, with the odds of every risk this many times too high."""
        return self._changed(lambda each: replace(each, risk=multiply_odds(each.risk, factor)))

    def thinned(self, most: int) -> Self:
        """An even sample of the ranking, for a search that must try many scenarios."""

        def thin(sample: ScoredSample) -> ScoredSample:
            step = len(sample.risk) // most + 1
            return (
                sample.take(slice(step // 2, None, step)).scaled_to(sample.weight.sum())
                if step > 1
                else sample
            )

        return self._changed(thin)

    def _changed(self, change: Callable[[ScoredSample], ScoredSample]) -> Self:
        past, current = (
            each and GainsTable(change(each.sample), self.by_risk)
            for each in (self.past, self.current)
        )
        assert past is not None
        return replace(self, past=past, current=current, barred=self.barred and change(self.barred))

    def _totals(self, listed: Any, adjust: Callable[[Any, str | None, int], Any]) -> Totals:
        table, payoff = self.candidates, self.candidates.sample.payoff
        listed = np.minimum(listed, table.size)
        leaving = adjust(_share(table.total(listed, times="risk"), listed), None, 1)

        def whole(amount: str) -> Any:
            each = getattr(payoff, amount)
            if not np.ndim(each):
                return each * listed
            return sum(
                sign * table.total(listed, amount, sign=sign) for sign in table.signs(amount)
            )

        def of_leavers(amount: str) -> Any:
            """Gains and losses are corrected apart, since a share of their sum means nothing."""
            if not np.ndim(getattr(payoff, amount)):
                return leaving * whole(amount)
            total = 0
            for sign in table.signs(amount):
                part, of = (table.total(listed, amount, each, sign) for each in ("risk", None))
                total += sign * of * adjust(_share(part, of), amount, sign)
            return total

        forgone = whole("waste") - of_leavers("waste")
        return Totals(
            listed,
            leaving * listed,
            of_leavers("save_rate"),
            of_leavers("saving"),
            whole("cost"),
            forgone,
        )

    def _corrected(self, share: Any, depth: Any, amount: str | None, sign: int = 1) -> Any:
        """Move the leavers' expected share of an amount, as the past's top `depth` moved theirs."""
        whole, expected, observed = (
            self.past.total(depth, amount, each, sign) for each in (None, "risk", "outcome")
        )
        moved = shift_odds(share, _share(expected, whole), _share(observed, whole))
        return np.where(whole > 0, moved, share)[()]


def shift_odds(share: Any, expected: Any, observed: Any) -> Any:
    """Multiply the odds of `share` by those of `observed` over those of `expected`.

    >>> round(float(shift_odds(0.5, expected=0.2, observed=0.5)), 9)
    0.8
    """
    share, expected = (np.clip(each, 1e-12, 1 - 1e-12) for each in (share, expected))
    observed = np.clip(observed, 0, 1)
    leavers, stayers = share * observed / expected, (1 - share) * (1 - observed) / (1 - expected)
    return leavers / (leavers + stayers)


def _share(part: Any, whole: Any) -> Any:
    return part / np.where(whole == 0, 1, whole)
