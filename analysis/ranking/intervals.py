"""How sure an AUC, an average precision or a share is.

DeLong, DeLong and Clarke-Pearson (1988), with each customer's placement read from the sweep.
Given `person`, the rows of one person count together (Obuchowski 1997).
"""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import ndtr, ndtri

from analysis.ranking.draws import Estimate
from analysis.ranking.sweep import Ranking, Sweep

LEVEL = 0.95


@dataclass(frozen=True)
class PairedTest:
    difference: float
    z: float
    p: float


def delong_interval(ranking: Ranking, person: np.ndarray | None = None) -> Estimate:
    auc = float(ranking.sweep.auc)
    margin = float(ndtri((1 + LEVEL) / 2)) * _error(ranking, _placements(ranking), person)
    return Estimate(auc, max(auc - margin, 0.0), min(auc + margin, 1.0))


def delong_test(first: Ranking, second: Ranking, person: np.ndarray | None = None) -> PairedTest:
    """Whether two rankings of the same customers differ in AUC."""
    difference = float(first.sweep.auc - second.sweep.auc)
    error = _error(first, _placements(first) - _placements(second), person)
    if error == 0:
        z = float(np.copysign(np.inf, difference)) if difference else 0.0
    else:
        z = difference / error
    return PairedTest(difference, z, float(2 * ndtr(-abs(z))))


def bootstrap_intervals(exact: Sweep, resampled: Sweep) -> tuple[Estimate, Estimate]:
    """The AUC and the average precision, each with its interval.

    Resamples are taken on landmark steps. Their spread is laid round the exact figure, so
    merging steps shifts nothing.
    """
    merged = exact.thinned()

    def interval(measure: str) -> Estimate:
        value = getattr(exact, measure)
        spread = getattr(resampled, measure) - getattr(merged, measure)
        return Estimate.of(value, np.clip(value + spread, 0, 1), LEVEL)

    return interval("auc"), interval("average_precision")


def wilson(count: float, total: float, level: float) -> Estimate:
    """A share, with Wilson's (1927) score interval."""
    share, pull = count / total, float(ndtri((1 + level) / 2)) ** 2 / total
    centre = (share + pull / 2) / (1 + pull)
    margin = (pull * share * (1 - share) + pull**2 / 4) ** 0.5 / (1 + pull)
    return Estimate(share, max(centre - margin, 0.0), min(centre + margin, 1.0))


def _placements(ranking: Ranking) -> np.ndarray:
    """For each customer, the share of the other outcome that they are ranked rightly against."""
    step, sweep = ranking.step, ranking.sweep
    stayers_above = (sweep.false_positive_rate[step] + sweep.false_positive_rate[step - 1]) / 2
    leavers_above = (sweep.recall[step] + sweep.recall[step - 1]) / 2
    return np.where(ranking.outcome, 1 - stayers_above, leavers_above)


def _error(ranking: Ranking, placements: np.ndarray, person: np.ndarray | None) -> float:
    influence = np.empty(len(placements))
    for side in (ranking.outcome, ~ranking.outcome):
        share = ranking.weight[side] / ranking.weight[side].sum()
        deviation = placements[side] - (share * placements[side]).sum()
        influence[side] = share * deviation * np.sqrt(side.sum() / max(side.sum() - 1, 1))
    return float(np.linalg.norm(influence if person is None else np.bincount(person, influence)))
