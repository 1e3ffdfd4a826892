"""One weighted, tie-aware sweep down the sorted scores.

The ROC curve, precision and recall, and the threshold for a target are read from it. A customer
is flagged when score >= threshold.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
lazy from scipy import sparse

from analysis.ranking.draws import Draws

LANDMARKS = 256
FEWEST_IN_A_STEP = 5
"""Curves and tables are published, so no step of them stands for fewer customers."""
SLACK = 1e-12
"""Sums of weights carry rounding error: a recall of 0.8 less this much still meets 0.8."""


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

    def cheapest_for(self, recall: float) -> float:
        return float(self.thresholds[np.argmax(self.recall >= recall - SLACK)])

    def widest_within(self, false_positive_rate: float) -> float:
        """The threshold with the best recall at this false positive rate or less."""
        within = self.false_positive_rate <= false_positive_rate + SLACK
        return self.cheapest_for(self.recall[within].max())

    def landmarks(self) -> np.ndarray:
        """The numbers of a few hundred steps, closest together at the top of the list."""
        if len(self.thresholds) <= LANDMARKS:
            return np.arange(len(self.thresholds))
        marks = np.linspace(0, 1, LANDMARKS) ** 2 * self.contacts[-1]
        steps = np.searchsorted(self.contacts, marks)
        # Both ends of a large tie are kept, or its straight stretch would swallow its neighbour.
        wide = steps[1:][np.diff(steps) == 0]
        ends = [0, len(self.thresholds) - 1]
        return np.unique(np.concatenate([steps, np.maximum(wide - 1, 0), ends]))

    def thinned(self) -> Self:
        """The landmarks alone: enough to compare curves, and never used to choose a cut."""
        steps = self.landmarks()
        return type(self)(self.thresholds[steps], self.positives[steps], self.negatives[steps])


class Ranking:
    """Customers with known outcomes, sorted once by score."""

    def __init__(self, score: np.ndarray, outcome: Any, weight: np.ndarray | None = None) -> None:
        self.outcome = np.asarray(outcome, bool)
        self.weight = np.ones(len(score)) if weight is None else weight
        if self.outcome.all() or not self.outcome.any():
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
        return Sweep(self.thresholds, self.total(self.outcome), self.total(~self.outcome))

    def curve(self) -> pd.DataFrame:
        """The ROC and precision curves, to be published: with no score, and no step of so few
        customers that one could be told apart."""
        sweep, rows, steps = self.sweep, np.bincount(self.step).cumsum(), [0]
        for step in sweep.landmarks()[1:-1]:
            if min(rows[step] - rows[steps[-1]], rows[-1] - rows[step]) >= FEWEST_IN_A_STEP:
                steps.append(step)
        columns = {
            "share": sweep.contacts / sweep.contacts[-1],
            "false_positive_rate": sweep.false_positive_rate,
            "recall": sweep.recall,
            "precision": sweep.precision,
        }
        return pd.DataFrame({name: each[[*steps, -1]] for name, each in columns.items()})

    def resample(self, draws: Draws) -> Sweep:
        """The sweep of every resample, on the landmark steps.

        Nothing is sorted again. Customers are totalled once by block and step, and a resample
        is a weighted sum of the blocks. Each resample is scaled to the original total weight.
        """
        steps = self.sweep.landmarks()
        cell = np.repeat(np.arange(len(steps)), np.diff(steps, prepend=-1))[self.step]
        cell = cell * draws.blocks + draws.block

        def totals(amount: np.ndarray) -> np.ndarray:
            table = np.bincount(cell, self.weight * amount, len(steps) * draws.blocks)
            return (sparse.csr_array(table.reshape(len(steps), -1)) @ draws.weights).cumsum(0)

        positives, negatives = totals(self.outcome), totals(~self.outcome)
        scale = self.sweep.contacts[-1] / (positives[-1] + negatives[-1])
        return Sweep(self.thresholds[steps], (positives * scale).T, (negatives * scale).T)
