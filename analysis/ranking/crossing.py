"""Whether ROC curves truly cross, or only seem to.

One bootstrap band holds along the whole curve and over all pairs of models at once. A crossing
is reported only where that band puts each model of a pair ahead somewhere.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from analysis.ranking.sweep import Sweep

GRID = np.array([0.01, 0.015, 0.02, 0.03, 0.04, 0.06, 0.08, *np.linspace(0.1, 0.9, 17)])
"""The false positive rates at which curves are compared."""
LEVEL = 0.95
FEWEST_FALSE_ALARMS = 10
"""Nearer to either end of the curve than this many customers, a resample says too little."""
NEGLIGIBLE = 0.05
"""A crossing by less recall than this is not worth a decision."""


@dataclass(frozen=True)
class Crossing:
    early: str
    """The model that is ahead at the top of the list."""
    late: str
    false_positive_rate: float
    recall: float


@dataclass(frozen=True)
class Crossings:
    found: tuple[Crossing, ...]
    could_hide: float
    """The largest crossing, in recall, that the band leaves room for in any pair."""

    @property
    def can_tell(self) -> bool:
        return bool(self.found) or self.could_hide <= NEGLIGIBLE


def find_crossings(
    sweeps: Mapping[str, Sweep], resampled: Mapping[str, Sweep], outcome: np.ndarray
) -> Crossings:
    """Compare models that ranked the same customers, and were resampled by the same draws."""
    pairs = list(combinations(sweeps, 2))
    if not pairs:
        return Crossings((), 0.0)
    grid = GRID[np.minimum(GRID, 1 - GRID) * (~outcome).sum() >= FEWEST_FALSE_ALARMS]
    if not grid.size:
        return Crossings((), 1.0)
    seen = {name: _recalls(each, grid) for name, each in sweeps.items()}
    drawn = {name: _recalls(each, grid) for name, each in resampled.items()}
    gap = np.array([seen[a] - seen[b] for a, b in pairs])
    noise = np.array([drawn[a] - drawn[b] for a, b in pairs])
    noise -= noise.mean(axis=-1, keepdims=True)
    # One leaver's worth of error is added, for stretches where every resample agrees.
    error = np.hypot(noise.std(axis=-1), 1 / outcome.sum())
    margin = error * np.quantile(np.abs(noise / error[..., None]).max(axis=(0, 1)), LEVEL)
    crossings = [
        _locate(pair, sweeps, grid, gaps, margins)
        for pair, gaps, margins in zip(pairs, gap, margin, strict=True)
        if (gaps > margins).any() and (gaps < -margins).any()
    ]
    room = np.minimum((margin + gap).max(axis=1), (margin - gap).max(axis=1))
    return Crossings(tuple(crossings), float(max(room.max(), 0)))


def _recalls(sweep: Sweep, grid: np.ndarray) -> np.ndarray:
    rates, recalls = np.atleast_2d(sweep.false_positive_rate, sweep.recall)
    curves = [np.interp(grid, *curve) for curve in zip(rates, recalls, strict=True)]
    return np.array(curves).T if sweep.recall.ndim > 1 else curves[0]


def _locate(
    pair: tuple[str, str],
    sweeps: Mapping[str, Sweep],
    grid: np.ndarray,
    gap: np.ndarray,
    margin: np.ndarray,
) -> Crossing:
    """Between the first proven lead and the first proven reversal, where the lead runs out."""
    proven = np.sign(gap) * (np.abs(gap) > margin)
    start = int(np.flatnonzero(proven)[0])
    end = int(np.flatnonzero(proven == -proven[start])[0])
    early, late = pair if proven[start] > 0 else pair[::-1]
    between = np.linspace(grid[start], grid[end], 400)
    lead = _recalls(sweeps[early], between) - _recalls(sweeps[late], between)
    rate = float(between[np.cumsum(lead).argmax()])
    return Crossing(early, late, rate, float(_recalls(sweeps[early], np.array([rate]))[0]))
