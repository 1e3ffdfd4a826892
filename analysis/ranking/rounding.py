"""Figures as they are stored."""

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
