"""Typed columns -> the numbers that a model takes. It is fitted inside each fold."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analysis.customers.customers import Customers

MOST_LEVELS = 30
FEWEST_IN_A_LEVEL = 5
TAIL = 0.001
"""Numbers beyond this quantile at either end are pulled in, so one slip cannot bend a model."""


@dataclass(frozen=True)
class Preparation:
    """Numbers are clipped, filled and standardised. Blanks and common levels become flags."""

    numeric: np.ndarray
    is_log_scaled: np.ndarray
    low: np.ndarray
    median: np.ndarray
    high: np.ndarray
    spread: np.ndarray
    sometimes_blank: np.ndarray
    level_column: np.ndarray
    level_code: np.ndarray

    @classmethod
    def fit(cls, customers: Customers) -> Self:
        features = customers.features
        blank = np.isnan(features)
        numeric, levels = [], []
        for index, column in enumerate(customers.columns):
            if column.type == "text":
                counts = np.bincount(features[~blank[:, index], index].astype(int))
                common = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
                common = common[counts[common] >= FEWEST_IN_A_LEVEL]
                one_says_all = len(common) == 2 and counts[common].sum() == len(features)
                levels += [(index, code) for code in common[int(one_says_all) :]]
            elif not blank[:, index].all():
                numeric.append(index)
        is_log_scaled = np.array(
            [customers.columns[index].is_log_scaled for index in numeric], dtype=bool
        )
        numbers = _numbers(features[:, numeric], is_log_scaled)
        low, median, high = np.reshape(
            [_quantiles(each[~np.isnan(each)]) for each in numbers.T], (-1, 3)
        ).T
        spread = np.nanstd(np.clip(numbers, low, high), axis=0)
        level_column, level_code = np.array(levels, dtype=int).reshape(-1, 2).T
        return cls(
            numeric=np.array(numeric, dtype=int),
            is_log_scaled=is_log_scaled,
            low=low,
            median=median,
            high=high,
            spread=np.where(spread > 0, spread, 1),
            sometimes_blank=np.flatnonzero(blank.any(axis=0)),
            level_column=level_column,
            level_code=level_code,
        )

    def __call__(self, features: np.ndarray) -> np.ndarray:
        numbers = np.clip(
            _numbers(features[:, self.numeric], self.is_log_scaled), self.low, self.high
        )
        matrix = np.hstack(
            [
                np.nan_to_num((numbers - self.median) / self.spread, copy=False),
                np.isnan(features[:, self.sometimes_blank]),
                features[:, self.level_column] == self.level_code,
            ]
        )
        return matrix if matrix.shape[1] else np.zeros((len(features), 1))


def _numbers(features: np.ndarray, is_log_scaled: np.ndarray) -> np.ndarray:
    numbers = features.astype(float)
    return np.log1p(numbers, out=numbers, where=is_log_scaled) if is_log_scaled.any() else numbers


def _quantiles(values: np.ndarray) -> np.ndarray:
    low, median, high = np.quantile(values, [TAIL, 0.5, 1 - TAIL])
    # A flag that very few have is all tail, and may be all that matters.
    return np.array([low, median, high] if low < high else [values.min(), median, values.max()])
