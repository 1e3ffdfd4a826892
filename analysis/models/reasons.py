"""Reason codes: why each customer is on the list, by one method for any model.

Set one column to its typical value, score the customer again, and see how far the risk falls.
The largest falls are the reasons, among columns that help the model on customers it never saw.
They say what the model responds to, not what causes leaving.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from analysis.config.phrases import Phrases
from analysis.customers.customers import Column, Customers, Scored
from analysis.files.columns import NEW_LEVEL
from analysis.files.dates import to_date
from analysis.models.cross_prediction import OutOfFold
from analysis.models.final import FinalModel
from analysis.settings import Settings

REASONS = 3
SMALLEST_FALL = 0.2
"""In log odds: about 5 points at a risk of a half, and 2 points at one of 10% or 90%."""
MOST_ROWS = 200_000
MOST_OF_EACH = 1_500
COLUMNS_AT_ONCE = 50
SURE = 3.0
"""Standard errors. A useless column seldom passes."""


def reasons(
    listed: Scored,
    model: FinalModel,
    predicted: OutOfFold,
    leading: list[np.ndarray],
    settings: Settings,
) -> dict[str, pd.Series]:
    """The columns `reason_1` to `reason_3`. Those in `leading` come before the model's own."""
    said, customers = list(leading), listed.customers
    if model.fitted and len(customers):
        is_relevant = _relevant_columns(model.name, predicted)
        said += list(explain(customers, predicted.history, model.log_odds, is_relevant, settings).T)
    elif not said:
        say = partial(settings.phrases, "reasons.level", column=model.name)  # it is its own reason
        said = [np.array([say(value=plain(each)) for each in listed.score], dtype=object)]
    said += [np.full(len(customers), "", dtype=object)] * REASONS
    return {f"reason_{n + 1}": pd.Series(said[n], dtype="str") for n in range(REASONS)}


def explain(
    listed: Customers,
    history: Customers,
    score: Callable[[np.ndarray], np.ndarray],
    is_relevant: np.ndarray,
    settings: Settings,
) -> np.ndarray:
    """Up to three phrases for each customer, strongest first, padded with blanks.

    `score` gives log odds, and `is_relevant` marks the columns that may be reasons.
    """
    features = listed.features
    phrases = np.full((len(listed), REASONS), "", dtype=object)
    if not len(listed):
        return phrases
    actual = score(features)
    typical = [_typical(c, history.features[:MOST_ROWS, i]) for i, c in enumerate(listed.columns)]
    falls = np.zeros(features.shape)
    for index, usual in enumerate(typical):
        column, differs = listed.columns[index], features[:, index] != usual
        if column.reason != "number":
            differs = features[:, index] < usual
        if column.reason and is_relevant[index] and differs.any():
            changed = features[differs]
            changed[:, index] = usual
            falls[differs, index] = actual[differs] - score(changed)
    strongest = np.argsort(-falls, axis=1, kind="stable")[:, :REASONS]
    telling = np.take_along_axis(falls > SMALLEST_FALL, strongest, 1)
    say, days = settings.phrases, settings.data.lapse_days
    for index, column in enumerate(listed.columns):
        rows, places = np.nonzero(telling & (strongest == index))
        codes, values = pd.factorize(features[rows, index], use_na_sentinel=False)
        said = [_phrase(say, column, value, typical[index], days) for value in values]
        phrases[rows, places] = np.array(said, dtype=object)[codes]
    return phrases


def plain(number: float) -> str:
    """
    >>> plain(1204.5), plain(0.12345), plain(3.0)
    ('1,204', '0.123', '3')
    """
    if abs(number) >= 100:
        return f"{number:,.0f}"
    return np.format_float_positional(float(number), precision=3, fractional=False, trim="-")


def _typical(column: Column, values: np.ndarray) -> float:
    known = values[~np.isnan(values)]
    if column.type == "text" or not known.size:
        return 0.0  # levels are numbered commonest first
    return float(np.quantile(known, 0.5, method="lower"))


def days_ago(say: Phrases, age: float, signed: bool = False) -> str:
    """`signed` writes a day ahead as so many below zero ago, which a bound on an age needs."""
    if not (age or signed):
        return say("reasons.today")
    if signed and age < 0:
        return say("reasons.days_ago", days=plain(age))
    key = f"{'day' if abs(age) == 1 else 'days'}_{'ago' if age >= 0 else 'ahead'}"
    return say(f"reasons.{key}", days=plain(abs(age)))


def _phrase(say: Phrases, column: Column, value: float, typical: float, days: int | None) -> str:
    def phrase(key: str, show: Callable[[float], object] = str) -> str:
        name = column.name.replace("_", " ").strip()
        return say(
            f"reasons.{key}", column=name, days=days, value=show(value), typical=show(typical)
        )

    if np.isnan(value):
        return phrase("blank")
    if column.type == "text" and value == NEW_LEVEL:
        return phrase("new_level")
    if column.type == "text":
        return phrase("level", lambda code: column.levels[int(code)])
    if column.type == "date" and not column.is_age:  # it counts back from 1970
        return phrase("year", lambda age: to_date(-age).year)
    if column.type == "date":
        return phrase("number", partial(days_ago, say))
    return (
        phrase("number", plain)
        if column.reason == "number"
        else phrase(str(column.reason), "{:,.0f}".format)
    )


def _relevant_columns(name: str, predicted: OutOfFold) -> np.ndarray:
    """A mask of the history's columns whose importance to that model is beyond chance.

    This is permutation importance, out of fold. A flexible model also answers to a column of pure
    noise, but shuffling that moves the scores of leavers no further down than those of stayers.
    """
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
