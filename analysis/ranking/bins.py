"""Numbers -> bins of about equal size."""

import numpy as np


def bin_numbers(values: np.ndarray, reference: np.ndarray, bins: int) -> np.ndarray:
    """Bin by the reference's quantiles. Blanks get bin 0.

    A value that fills half a bin or more, such as a zero, gets a bin of its own. Any other edge
    shares one with its neighbours, because a second sample would hardly ever hit it exactly.

    >>> bin_numbers(np.array([0, 1, 9, 99, np.nan]), np.array([0] * 10 + [*range(1, 11)]), 4)
    array([2, 3, 4, 4, 0])
    """
    distinct, counts = np.unique(reference[~np.isnan(reference)], return_counts=True)
    cuts = np.searchsorted(counts.cumsum(), np.linspace(0, counts.sum(), bins + 1)[1:-1])
    common = distinct[counts >= max(counts.sum() / bins / 2, 2)]
    edges = np.union1d(distinct[cuts], common)
    places = np.searchsorted(edges, values, "left") + np.searchsorted(common, values, "right")
    return np.where(np.isnan(values), 0, places + 1)
