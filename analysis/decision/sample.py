"""Customers with their risks, and the running totals down their ranking."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from analysis.decision.payoff import Amount, Payoff
from analysis.ranking.calibration import multiply_odds


@dataclass(frozen=True)
class ScoredSample:
    """Weights are in customers of one campaign, so every total is already per campaign."""

    risk: np.ndarray
    payoff: Payoff
    weight: np.ndarray
    outcome: np.ndarray | None = None
    """None for today's customers."""
    block: np.ndarray | None = None
    """For the past: the block in which each customer is resampled."""
    weight_error: np.ndarray | None = None
    """The relative error of a weight that undoes our own calls."""
    period: np.ndarray | None = None
    """For a past of several snapshots: each row's, in days from the day that is forecast."""
    place: np.ndarray | None = None
    """Each one's row in the table from which a population was made."""
    priority: np.ndarray | None = None
    """Where actions compete for customers, this sets the order in place of the payoff's own."""

    def placed(self) -> Self:
        return replace(self, place=np.arange(len(self.risk)))

    def take(self, rows: np.ndarray | slice) -> Self:
        arrays = {
            name: each[rows] for name, each in vars(self).items() if isinstance(each, np.ndarray)
        }
        return replace(self, payoff=self.payoff.take(rows), **arrays)

    def scaled_to(self, customers: float) -> Self:
        return replace(self, weight=self.weight * (customers / self.weight.sum()))

    def with_odds_times(self, factor: float) -> Self:
        """These customers in a world where the odds of leaving are this many times as high.

        Nobody is dropped. Leavers count for more or for less, and so, where the outcome is still
        open, do those who are likely to leave.
        """
        leaves = self.risk if self.outcome is None else self.outcome
        moved = replace(
            self,
            risk=multiply_odds(self.risk, factor),
            weight=self.weight * (1 + leaves * (factor - 1)),
        )
        return moved.scaled_to(self.weight.sum()) if len(self.risk) else self


class GainsTable:
    """A sample in the order of the list, from which any total of its top can be read.

    Customers of equal priority are one step. A list that ends inside a step takes a share of each.
    """

    def __init__(self, sample: ScoredSample, by_risk: bool = False) -> None:
        self.by_risk = by_risk
        priority = self._priority_of(sample)
        # A scenario starts from a sorted sample, and most leave its order as it is.
        if (priority[1:] > priority[:-1]).any():
            order = np.argsort(-priority)
            sample, priority = sample.take(order), priority[order]
        self.sample = sample
        self.ends = np.flatnonzero(np.diff(priority, prepend=np.inf, append=-np.inf))
        """How many rows are taken after each step, starting with none."""
        self.priority = priority[self.ends[:-1]]
        """Of each step, highest first."""
        self.customers = self._running(1.0)
        self._totals: dict[tuple[str | None, str | None, int], np.ndarray] = {}
        self._signs: dict[str, tuple[int, ...]] = {}

    @property
    def size(self) -> float:
        return float(self.customers[-1])

    def count_from(self, threshold: float) -> float:
        """How many have this priority or more."""
        return float(self.customers[np.count_nonzero(self.priority >= threshold)])

    def priority_at(self, customers: Any) -> Any:
        """The priority of the last of the top `customers`. Infinite means nobody."""
        step = np.searchsorted(self.customers, np.multiply(customers, 1 - 1e-12))
        return np.append(np.inf, self.priority)[np.minimum(step, len(self.priority))]

    def top(self, customers: float) -> ScoredSample:
        """The top `customers`, with those of the last step weighted by their share."""
        step = int(np.clip(np.searchsorted(self.customers, customers), 1, len(self.priority)))
        top = self.sample.take(slice(self.ends[step]))
        before, after = self.customers[step - 1 : step + 1]
        weight = top.weight.copy()
        weight[self.ends[step - 1] :] *= min((customers - before) / (after - before), 1)
        return replace(top, weight=weight)

    def shares(self, customers: float, rows: int = 0) -> np.ndarray:
        """How much of each is among the top `customers`, by their place among at least `rows`."""
        whole = np.bincount(np.asarray(self.sample.place), self.sample.weight, rows)
        if not customers:
            return np.zeros(len(whole))
        top = self.top(customers)
        taken = np.bincount(np.asarray(top.place), top.weight, len(whole))
        return np.minimum(taken / np.where(whole > 0, whole, 1), 1)

    def total(
        self, customers: Any, amount: str | None = None, times: str | None = None, sign: int = 1
    ) -> Any:
        """The sum over the top `customers` of an amount of the payoff, or of 1.

        `times` is "risk" for the part of it that is expected to be leavers', or "outcome" for the
        part that was. Only amounts of this `sign` count, by their size.
        """
        if (key := (amount, times, sign)) not in self._totals:
            each = np.maximum(sign * getattr(self.sample.payoff, amount), 0) if amount else 1.0
            self._totals[key] = self._running(
                each * (getattr(self.sample, times) if times else 1.0)
            )
        return np.interp(customers, self.customers, self._totals[key])

    def signs(self, amount: str) -> tuple[int, ...]:
        if amount not in self._signs:
            is_mixed = (getattr(self.sample.payoff, amount) < 0).any()
            self._signs[amount] = (1, -1) if is_mixed else (1,)
        return self._signs[amount]

    def _priority_of(self, sample: ScoredSample) -> np.ndarray:
        if sample.priority is not None:
            return sample.priority
        return sample.risk if self.by_risk else sample.payoff.priority(sample.risk)

    def _running(self, amount: Amount) -> np.ndarray:
        return np.append(0, np.cumsum(self.sample.weight * amount))[self.ends]
