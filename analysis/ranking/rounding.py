"""Figures as they are stored."""

import math
from collections.abc import Sequence
from typing import Any

from analysis.ranking.draws import Estimate

RATE_DIGITS = 4
"""Stored rates have this many decimals, and stored money none. More would be noise."""


def rounded(number: float, digits: int = RATE_DIGITS) -> float:
    # Rounding twice keeps a figure that lies on a half from going either way with its last bit.
    return round(float(f"{number:.11g}"), digits) + 0.0  # adding zero turns -0.0 into 0.0


def ranged(name: str, estimate: Estimate | None, digits: int) -> dict[str, Any]:
    parts = {name: "value", f"{name}_low": "low", f"{name}_high": "high"}
    return {
        k: rounded(getattr(estimate, p), digits) if estimate else None for k, p in parts.items()
    }


def adding_up(parts: Sequence[float], total: float, digits: int = 0) -> list[float]:
    """Round the parts so that they add up to `total`, each moving as little as it can.

    >>> adding_up([1.4, 1.35, 1.25], 4)
    [2.0, 1.0, 1.0]
    """
    unit, shown = 10.0**-digits, [round(float(each), digits) for each in parts]
    for _ in range(round(abs(total - sum(shown)) / unit)):
        step = math.copysign(unit, total - sum(shown))
        shown[max(range(len(parts)), key=lambda n: (parts[n] - shown[n]) * step)] += step
    return shown
