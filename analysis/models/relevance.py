"""Permutation importance out of fold: which columns a model gains by on unseen customers.

A flexible model also answers to a column of pure noise. Shuffling such a column moves scores, but
moves those of leavers no further down than those of stayers.
"""

import numpy as np

from analysis.models.cross_prediction import OutOfFold

MOST_OF_EACH = 1_500
COLUMNS_AT_ONCE = 50
SURE = 3.0
"""Standard errors. A useless column seldom passes."""


def relevant_columns(name: str, predicted: OutOfFold) -> np.ndarray:
    """A mask of the history's columns whose importance to that model is beyond chance."""
    history, split = predicted.history, predicted.split
    sides = (split.is_scored & each for each in (history.outcome, ~history.outcome))
    rows = np.concatenate([np.flatnonzero(side)[:MOST_OF_EACH] for side in sides])
    features, left = history.features[rows], history.outcome[rows]
    shuffled, count = np.random.default_rng(0).permutation(features), features.shape[1]
    falls = np.zeros(features.shape)
    for fit, round_ in zip(predicted.fits, split.rounds, strict=True):
        if (here := round_.score[rows]).any():
            score = fit.only(name).score
            for some in np.array_split(np.arange(count), count // COLUMNS_AT_ONCE + 1):
                copies = np.tile(features[here], (len(some) + 1, 1, 1))
                copies[np.arange(len(some)), :, some] = shuffled[here][:, some].T
                scores = score(copies.reshape(-1, count))[name].reshape(len(some) + 1, -1)
                falls[np.ix_(here, some)] = (scores[-1] - scores[:-1]).T
    gain = falls[left].mean(axis=0) - falls[~left].mean(axis=0)
    error = np.sqrt(sum(falls[side].var(axis=0) / side.sum() for side in (left, ~left)))
    return gain > SURE * error
