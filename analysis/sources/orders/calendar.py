"""The days that count. A day on which the shop was shut, or the log is thin, passes no time."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np


@dataclass(frozen=True)
class Calendar:
    """Converts between days since 1970 and ticks, which number only the days that count.

    >>> shut = Calendar().skipping([5, 6])
    >>> shut.tick(np.arange(4, 9)).tolist(), shut.day(np.arange(4, 7)).tolist()
    ([4, 4, 4, 5, 6], [4, 7, 8])
    """

    skipped: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))

    def skipping(self, days: Iterable[int]) -> Self:
        return type(self)(np.union1d(self.skipped, np.fromiter(days, dtype=int)))

    def tick(self, day: Any) -> Any:
        """A skipped day has the tick of the last day before it that counts."""
        return day - np.searchsorted(self.skipped, day, "right")

    def day(self, tick: Any) -> Any:
        return tick + np.searchsorted(self.skipped - np.arange(len(self.skipped)), tick, "right")

    def later(self, day: int, days: int) -> int:
        """The day on which so many that count have passed."""
        return int(self.day(self.tick(day) + days))
