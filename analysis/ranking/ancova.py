"""The difference between two randomised groups, adjusted for what was known before the lottery."""

import numpy as np
lazy from scipy.special import stdtrit

from analysis.ranking.draws import LEVEL, Estimate

ROWS_PER_COVARIATE = 10
POOLING = 30
"""Each group's variance is drawn toward the pooled one, as if by this many rows. A handful of
controls seldom holds a large spender, so their own variance is usually too low."""


def adjusted_difference(
    outcome: np.ndarray, is_treated: np.ndarray, covariates: np.ndarray
) -> Estimate | None:
    """The treated less the controls, on average, by analysis of covariance, with a 90% interval.

    None unless each group has two rows.
    """
    sizes = np.bincount(is_treated, minlength=2)
    if sizes.min() < 2:
        return None
    left, rank = _residuals(np.column_stack([outcome, is_treated]), covariates)
    weights = left[:, 1] / (left[:, 1] @ left[:, 1])
    difference, freedom = float(weights @ outcome), len(outcome) - rank - 1
    squares = (left[:, 0] - difference * left[:, 1]) ** 2 * len(outcome) / freedom
    variances = (np.bincount(is_treated, squares) + POOLING * squares.mean()) / (sizes + POOLING)
    error = np.sqrt(np.bincount(is_treated, weights**2) @ variances)
    margin = float(stdtrit(freedom, (1 + LEVEL) / 2) * error)
    return Estimate(difference, difference - margin, difference + margin)


def residual_spread(outcome: np.ndarray, covariates: np.ndarray) -> float:
    """The standard deviation that the covariates leave unexplained."""
    left, rank = _residuals(outcome, covariates)
    return float(np.sqrt(left @ left / max(len(outcome) - rank, 1)))


def _residuals(columns: np.ndarray, covariates: np.ndarray) -> tuple[np.ndarray, int]:
    """With the rank of the regression. Few rows get only the first covariates."""
    used = covariates[:, : len(columns) // ROWS_PER_COVARIATE]
    design = np.column_stack([np.ones(len(columns)), used])
    slopes, _, rank, _ = np.linalg.lstsq(design, columns)
    return columns - design @ slopes, int(rank)
