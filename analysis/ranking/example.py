"""Ten invented customers, on whom the appendix builds a ROC curve by hand."""

from dataclasses import dataclass

import numpy as np

from analysis.ranking.sweep import Ranking, Sweep

LEFT = (1, 1, 0, 1, 0, 0, 1, 0, 0, 0)
SCORES = (0.92, 0.85, 0.71, 0.64, 0.55, 0.42, 0.37, 0.25, 0.16, 0.08)


@dataclass(frozen=True)
class Example:
    left: tuple[int, ...]
    sweep: Sweep
    pairs_won: tuple[int, ...]
    """For each leaver, the stayers ranked below."""
    pairs: int


def ten_customers() -> Example:
    left = np.array(LEFT, dtype=bool)
    sweep = Ranking(np.array(SCORES), left).sweep
    below = sweep.negatives[-1] - sweep.negatives[1:][left]
    return Example(LEFT, sweep, tuple(map(int, below)), int(left.sum() * (~left).sum()))
