"""Cross-validation schemes: folds by hash, never by row order, or a rolling origin in time."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.customers.customers import Customers

TEST_SHARE = 0.25
FOLDS = 5
SMALL_SHARE, ENOUGH_LEAVERS = 0.25, 1_000
MOST_COPIES = 20
CHANCE_OF_A_TWIN = 0.05
FEWEST = 10
"""A model, or a choice among models, needs this many of each outcome."""
MOST_PERIODS, MOST_SCORED = 120, 24
TRAINING_PERIODS, TRAINING_ROWS = 6, 10_000
"""A model learns from this many of the latest periods, or more if they have fewer rows."""


def rehash(key: np.ndarray, *salt: object) -> np.ndarray:
    """Another hash of the same customers, unrelated to the first: one for each lottery."""
    digest = hashlib.sha256(repr(salt).encode()).digest()
    return pd.util.hash_array(key ^ np.frombuffer(digest, dtype="<u8")[0])


def key_of_ids(ids: pd.Series, seed: int) -> np.ndarray:
    return rehash(pd.util.hash_array(ids.to_numpy(dtype=object), categorize=False), seed)


def key_of_rows(columns: list[np.ndarray], outcome: np.ndarray, seed: int) -> np.ndarray:
    """A hash of each row's values, which copies of one customer share.

    Rows that are alike only because the columns are coarse are different customers, and get
    different keys. They are known by being too many to be copies, or by being likely to have a
    twin if the columns were independent.
    """
    key = np.zeros(len(outcome), dtype=np.uint64)
    twins = np.full(len(outcome), float(len(outcome)))
    for values in columns:
        bits = np.nan_to_num(values.astype(np.float32) + 0, nan=np.inf).view(np.uint32)
        key = pd.util.hash_array(key ^ pd.util.hash_array(bits))
        twins *= _copies(bits) / len(outcome)
    alike = (twins > CHANCE_OF_A_TWIN) | (_copies(key) > MOST_COPIES)
    by_outcome = np.argsort(outcome, kind="stable")
    nth = np.empty_like(key)
    nth[by_outcome] = pd.Series(key[by_outcome]).groupby(key[by_outcome]).cumcount()
    return rehash(key + nth * alike, seed)


def _copies(values: np.ndarray) -> np.ndarray:
    codes, _ = pd.factorize(values)
    return np.bincount(codes)[codes]


@dataclass(frozen=True)
class Round:
    """One fit of the models. Both masks are over the rows of the history."""

    train: np.ndarray
    score: np.ndarray


@dataclass(frozen=True)
class Split:
    """A cross-validation scheme: which model scores which row of a history."""

    rounds: tuple[Round, ...]
    """No row is scored in two. The last round learns from the most, or from the latest."""
    is_test: np.ndarray
    """The holdout. No model is chosen or calibrated on its rows."""
    final: np.ndarray
    """The training rows of the model that scores today's customers."""
    is_rolling: bool = False
    """Whether that model is only the next of a series with a rolling origin. If it is not, it
    learns from more rows than any round did."""

    def per_unit(self, history: Customers) -> Split:
        """The same split, over `history.units()`."""
        reduce = history.per_unit
        rounds = (Round(reduce(each.train), reduce(each.score)) for each in self.rounds)
        return Split(tuple(rounds), reduce(self.is_test), reduce(self.final), self.is_rolling)

    @property
    def is_scored(self) -> np.ndarray:
        """False for the earliest snapshots, which no model could have scored."""
        return np.logical_or.reduce([each.score for each in self.rounds])


def random_split(history: Customers, most_training_rows: float = np.inf) -> Split:
    """A quarter is the test. The rest is scored in five folds, and then scores the test.

    Where two folds hold all the rows that a model may learn from, further fits would add nothing.
    Validation is then cut in two, and each part scores the other.
    """
    test, usable = is_test(history), trainable(history)
    fold, train = np.full(len(history), -1, dtype=np.int8), ~test & usable
    fold[~test] = folds(history.person[~test], history.outcome[~test])
    first = np.isin(fold, range(FOLDS // 2))
    if (train & first).sum() >= most_training_rows:
        rest = ~test & ~first
        return Split((Round(train & first, rest), Round(train & rest, first | test)), test, usable)
    rounds = [Round(train & (fold != number), fold == number) for number in range(FOLDS)]
    return Split((*rounds, Round(train, test)), test, usable)


def trainable(history: Customers) -> np.ndarray:
    """The rows that models learn from. In an experiment, that is the control group.

    A small one would give a poor ranking. Then both arms train, and the control group alone
    turns scores into risks.
    """
    control = ~history.called
    is_small = control.mean() < SMALL_SHARE and history.outcome[control].sum() < ENOUGH_LEAVERS
    return control | is_small


def is_test(history: Customers) -> np.ndarray:
    """A customer stays on one side for as long as the seed does."""
    return history.key >= np.uint64((1 - TEST_SHARE) * 2**64)


def folds(person: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """Deal leavers, and then stayers, round the folds. The rows of one person stay together."""
    left = np.bincount(person, outcome) > 0
    turn = np.where(left, np.cumsum(left), np.cumsum(~left))
    return (turn % FOLDS)[person]


def training_rows(history: Customers, day: float) -> np.ndarray:
    """The latest rows whose outcomes were known on that day."""
    period, is_known = history.period, history.days("known") <= day
    counts = pd.Series(period[is_known]).value_counts().sort_index(ascending=False)
    needed = max(TRAINING_PERIODS, int((counts.cumsum() < TRAINING_ROWS).sum()) + 1)
    return is_known & np.isin(period, counts.index[:needed])


def time_split(history: Customers) -> Split | None:
    """Each period is scored by models that learn from what was known on its first day.

    None if too little was ever known in time.
    """
    period = history.period
    rounds = [
        Round(train, period == day)
        for day in np.unique(period)[-MOST_SCORED:]
        if has_enough(history.outcome[train := training_rows(history, day)])
    ]
    final = training_rows(history, np.inf)
    found = Split(tuple(rounds), np.zeros(len(history), dtype=bool), final, is_rolling=True)
    if not rounds or (test := held_out(history.take(found.is_scored))) is None:
        return None
    found.is_test[found.is_scored] = test
    return found


def held_out(scored: Customers) -> np.ndarray | None:
    """The test part: the latest period or, if that leaves too few, a quarter of the customers."""
    if len(scored):
        for test in (scored.is_latest, is_test(scored)):
            if has_enough(scored.outcome[~test]) and has_enough(scored.outcome[test], 2):
                return test
    return None


def has_enough(left: np.ndarray, fewest: int = FEWEST) -> bool:
    return bool(min(left.sum(), (~left).sum()) >= fewest)
