"""One weighted, tie-aware sweep down the sorted scores.

ROC, precision and recall, gains, profit and every operating point are read from it. A customer
is flagged when score >= threshold.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from analysis.ranking.draws import Draws

LANDMARKS = 256
SLACK = 1e-12
"""Sums of weights carry rounding error: a recall of 0.8 less this much still meets 0.8."""


@dataclass(frozen=True)
class Tally:
    """What flagging the top of a list comes to: one figure, or one for each resample."""

    contacts: Any
    positives: Any
    negatives: Any
    profit: Any


@dataclass(frozen=True)
class Sweep:
    """Running totals at each distinct score, from flagging nobody to flagging everyone.

    The last axis runs down the list. A resampled sweep has the resamples on a first axis.

    >>> left = np.array([1, 0, 1, 0])
    >>> float(Ranking(np.array([0.8, 0.8, 0.4, 0.1]), left).sweep.auc)
    0.625
    """

    thresholds: np.ndarray
    positives: np.ndarray
    negatives: np.ndarray
    profit: np.ndarray

    @cached_property
    def contacts(self) -> np.ndarray:
        return self.positives + self.negatives

    @cached_property
    def recall(self) -> np.ndarray:
        return self.positives / self.positives[..., -1:]

    @cached_property
    def false_positive_rate(self) -> np.ndarray:
        return self.negatives / self.negatives[..., -1:]

    @cached_property
    def precision(self) -> np.ndarray:
        return self.positives / np.where(self.contacts > 0, self.contacts, 1)

    @property
    def auc(self) -> Any:
        return np.trapezoid(self.recall, self.false_positive_rate)

    @property
    def average_precision(self) -> Any:
        """Precision at each step, weighted by the recall that it adds: no interpolation."""
        return (np.diff(self.recall) * self.precision[..., 1:]).sum(axis=-1)

    def step_of(self, threshold: float) -> int:
        return int(np.count_nonzero(self.thresholds[1:] >= threshold))

    def threshold_at(self, contacts: float) -> float:
        """The score of the last customer among the top `contacts`."""
        step = int(np.searchsorted(self.contacts, contacts * (1 - SLACK)))
        return float(self.thresholds[min(step, len(self.thresholds) - 1)])

    def cut(self, threshold: float = -np.inf, capacity: float = np.inf) -> Tally:
        """Flag down to the threshold, within capacity. A tie across that line is prorated."""
        contacts = np.minimum(self.contacts[..., self.step_of(threshold)], capacity)
        totals = (self.positives, self.negatives, self.profit)
        return Tally(contacts, *(interpolate(contacts, self.contacts, each) for each in totals))

    def most_profitable(self) -> float:
        """The threshold that earns most, and the strictest of equals. Infinite means nobody."""
        best = self.profit.max()
        return float(self.thresholds[np.argmax(self.profit >= best - SLACK * abs(best))])

    def cheapest_for(self, recall: float) -> float:
        return float(self.thresholds[np.argmax(self.recall >= recall - SLACK)])

    def widest_within(self, false_positive_rate: float) -> float:
        """The threshold with the best recall at this false positive rate or less."""
        within = self.false_positive_rate <= false_positive_rate + SLACK
        return self.cheapest_for(self.recall[within].max())

    def landmarks(self, *thresholds: float) -> np.ndarray:
        """A few hundred steps, closest together at the top of the list, and these thresholds'."""
        if len(self.thresholds) <= LANDMARKS:
            return np.arange(len(self.thresholds))
        marks = np.linspace(0, 1, LANDMARKS) ** 2 * self.contacts[-1]
        steps = np.searchsorted(self.contacts, marks)
        # Both ends of a large tie are kept, or its straight stretch would swallow its neighbour.
        wide = steps[1:][np.diff(steps) == 0]
        ends = [0, len(self.thresholds) - 1, *map(self.step_of, thresholds)]
        return np.unique(np.concatenate([steps, np.maximum(wide - 1, 0), ends]))

    def thinned(self, *thresholds: float) -> Self:
        """The landmarks alone: enough to draw, and never used to choose a cut."""
        steps = self.landmarks(*thresholds)
        totals = (self.thresholds, self.positives, self.negatives, self.profit)
        return type(self)(*(each[..., steps] for each in totals))


def interpolate(at: Any, xs: np.ndarray, ys: np.ndarray) -> Any:
    """Read a rising curve, or one per resample, at `at`. On an upright stretch, read its top."""
    at = np.broadcast_to(at, xs.shape[:-1])[..., None]
    low = np.minimum((xs <= at).sum(axis=-1, keepdims=True) - 1, xs.shape[-1] - 2)
    x0, x1, y0, y1 = (np.take_along_axis(a, low + i, -1) for a in (xs, ys) for i in (0, 1))
    share = np.divide(at - x0, x1 - x0, out=np.ones(at.shape), where=x1 > x0)
    return (y0 + np.minimum(share, 1) * (y1 - y0))[..., 0][()]


class Ranking:
    """Customers sorted once by score.

    `outcome` is None while it is still open. `gain` is what flagging each one earned.
    """

    def __init__(
        self,
        score: np.ndarray,
        outcome: np.ndarray | None,
        weight: np.ndarray | None = None,
        gain: np.ndarray | None = None,
    ) -> None:
        self.outcome = np.zeros(len(score), bool) if outcome is None else np.asarray(outcome, bool)
        self.weight = np.ones(len(score)) if weight is None else weight
        self.gain = gain
        if outcome is not None and (self.outcome.all() or not self.outcome.any()):
            raise ValueError("both outcomes are needed to judge a ranking")
        distinct, place = np.unique(score, return_inverse=True)
        self.step = len(distinct) - place
        """The step of the sweep, from 1, at which each customer is flagged."""
        self.thresholds = np.concatenate([[np.inf], distinct[::-1]])

    def total(self, amount: np.ndarray | float) -> np.ndarray:
        """The weighted running total of any amount per customer."""
        return np.bincount(self.step, self.weight * amount, len(self.thresholds)).cumsum()

    @cached_property
    def sweep(self) -> Sweep:
        profit = np.zeros(len(self.thresholds)) if self.gain is None else self.total(self.gain)
        return Sweep(self.thresholds, self.total(self.outcome), self.total(~self.outcome), profit)

    def share_flagged(self, contacts: float) -> np.ndarray:
        """How much of each customer is in the top `contacts`: 1, 0, or a part in a tie."""
        totals = self.sweep.contacts
        size = np.maximum(np.diff(totals), np.finfo(float).tiny)
        return (np.clip(contacts - totals[:-1], 0, size) / size)[self.step - 1]

    def resample(self, draws: Draws, *thresholds: float) -> Sweep:
        """The sweep of every resample, on landmark steps that include these thresholds.

        Nothing is sorted again. Customers are totalled once by block and step, and a resample
        is a weighted sum of the blocks. Each resample is scaled to the original total weight.
        """
        steps = self.sweep.landmarks(*thresholds)
        cell = np.repeat(np.arange(len(steps)), np.diff(steps, prepend=-1))[self.step]
        cell = cell * draws.blocks + draws.block

        def totals(amount: np.ndarray) -> np.ndarray:
            table = np.bincount(cell, self.weight * amount, len(steps) * draws.blocks)
            return (sparse.csr_array(table.reshape(len(steps), -1)) @ draws.weights).cumsum(0)

        positives, negatives = totals(self.outcome), totals(~self.outcome)
        profit = np.zeros_like(positives) if self.gain is None else totals(self.gain)
        scale = self.sweep.contacts[-1] / (positives[-1] + negatives[-1])
        scaled = ((each * scale).T for each in (positives, negatives, profit))
        return Sweep(self.thresholds[steps], *scaled)
