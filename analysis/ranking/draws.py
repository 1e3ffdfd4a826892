"""The resamples that every interval shares."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

RESAMPLES = 1_000
BLOCKS = 500
LEVEL = 0.90


@dataclass(frozen=True)
class Draws:
    """A Bayesian bootstrap (Rubin 1981) of random blocks of customers.

    Blocks of independent customers are independent, so resampling them is a valid bootstrap
    whose cost does not grow with the file. Every weight is positive, so no resample lacks an
    outcome. Rankings that share the draws can be compared resample by resample.
    """

    block: np.ndarray
    """Each customer's block."""
    weights: np.ndarray
    """A row per block, a column per resample."""
    seed: int

    @classmethod
    def of(cls, person: np.ndarray, seed: int) -> Self:
        """`person` numbers the customers from 0 in a random order, with copies alike."""
        block = person % BLOCKS
        shape = (int(block.max()) + 1, RESAMPLES)
        return cls(block, np.random.default_rng(seed).standard_exponential(shape), seed)

    @property
    def blocks(self) -> int:
        return len(self.weights)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, resampled: np.ndarray, level: float = LEVEL) -> Self:
        low, high = np.quantile(resampled, [(1 - level) / 2, (1 + level) / 2])
        return cls(float(value), float(min(low, value)), float(max(high, value)))

    def times(self, factor: float, plus: float = 0.0) -> Self:
        """For a factor that is not below zero."""
        return type(self)(*(each * factor + plus for each in (self.value, self.low, self.high)))

    @classmethod
    def total(cls, parts: Sequence[Self]) -> Self:
        """The sum of independent estimates.

        Half-widths add in quadrature. A range's lean to one side is its third cumulant over its
        variance (Cornish-Fisher expansion), so the sum has their weighted mean and not their sum.

        >>> Estimate.total([Estimate(10, 8, 14), Estimate(20, 17, 25)])
        Estimate(value=30, low=26.0, high=36.0)
        """
        value, halves = sum(e.value for e in parts), [(e.high - e.low) / 2 for e in parts]
        leans = [(each.high + each.low) / 2 - each.value for each in parts]
        half = math.hypot(*halves)
        lean = float(np.dot(np.square(halves), leans)) / (half**2 or 1)
        return cls(value, value + lean - half, value + lean + half)

    def holds(self, number: float) -> bool:
        return self.low <= number <= self.high
