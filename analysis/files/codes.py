"""Codes that mean "not known", such as 999999999. Taken as numbers, they swamp a column."""

import re
from itertools import product

import numpy as np
import pandas as pd

from analysis.files.spelling import fold_label

MOST_CODES = 4
"""At each end of a column."""
FEWEST_SHARING = 5
FAR = 5
NINES = r"9{2,}[6-9]?0?(?:\.9+)?"
MOST_ROWS = 200_000


def without_stated(cells: pd.Series, blanks: tuple[str, ...]) -> pd.Series:
    """The cells, emptied where they hold a code of `data.blanks`."""
    if cells.dtype != "str":
        return cells.mask(cells.isin(stated_numbers(blanks)))
    stated, (codes, distinct) = set(map(fold_label, blanks)), pd.factorize(cells)
    return cells.mask(np.array([fold_label(each) in stated for each in distinct])[codes], "")


def stated_numbers(blanks: tuple[str, ...]) -> list[float]:
    return pd.to_numeric(pd.Series(blanks, dtype=object), errors="coerce").dropna().tolist()


def find_codes(values: np.ndarray) -> list[float]:
    """The few values at either end of a column that stand far apart from all the rest.

    A row of nines is a code if the gap to it is wider than the range of the rest. Any other
    value must be five times as far, and shared by five customers, since it may be real.

    >>> find_codes(np.array([-999, 3, 8, 21, 40, 55, 70, 999]))
    [-999.0, 999.0]
    """
    values = values[:: len(values) // MOST_ROWS + 1]
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    for below, above in sorted(product(range(MOST_CODES + 1), repeat=2), key=sum, reverse=True):
        end = len(distinct) - above
        if end - below <= max(below + above, 1):
            continue
        outside = [*range(below), *range(end, len(distinct))]
        low = distinct[below]
        high = distinct[end - 1]
        if all(_is_code(distinct[each], counts[each], low, high) for each in outside):
            return distinct[outside].astype(float).tolist()
    return []


def _is_code(value: float, count: int, low: float, high: float) -> bool:
    ranges_away = max(value - high, low - value) / (high - low)
    if re.fullmatch(NINES, f"{abs(value):.15g}"):
        return ranges_away > 1
    return ranges_away > FAR and count >= FEWEST_SHARING
