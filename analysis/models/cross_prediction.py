"""Out-of-fold scores, for several models: on the folds, the holdout and any rolling origins."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
lazy from joblib import Parallel, delayed

from analysis.customers.customers import Customers
from analysis.customers.split import Round, Split
from analysis.models.fitting import Fitted, Model, Scores

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OutOfFold:
    history: Customers
    split: Split
    models: dict[str, Model]
    scores: Scores
    """For each model, a score for each row of the history. It is NaN where no round scored it."""
    fits: tuple[Fitted, ...]
    """The models of each round of the split."""
    seed: int

    def per_unit(self) -> OutOfFold:
        """With a row for each unit that a list counts. A person has their riskiest row's score."""
        history = self.history
        scores = {name: history.per_unit(each) for name, each in self.scores.items()}
        split = self.split.per_unit(history)
        return replace(self, history=history.units(), split=split, scores=scores)

    def score_by_folds(self, name: str, customers: Customers) -> np.ndarray:
        """Score other customers just as the history was: each by the model of one round.

        Rounds get runs of rows, which are random groups because rows are in hash order.
        """
        shares = np.cumsum([each.score.mean() for each in self.split.rounds])
        ends = np.round(shares[:-1] * len(customers)).astype(int)
        groups = zip(self.fits, np.split(customers.features, ends), strict=True)
        tasks = (delayed(fit.only(name).score)(rows, jobs=1) for fit, rows in groups if len(rows))
        return np.concatenate([each[name] for each in Parallel(-1, prefer="threads")(tasks)])


def cross_predict(
    history: Customers, split: Split, models: Sequence[Model], seed: int
) -> OutOfFold:
    """Fit the models once for each round of the split, and score the rows that it holds out."""
    trained = [each for each in models if each.members]

    def fit_and_score(round_: Round) -> tuple[Fitted, Scores]:
        fitted = Fitted.to(history, round_.train, trained, seed)
        return fitted, fitted.score(history.features[round_.score], jobs=1)

    scores = {
        each.name: np.full(len(history), np.nan) if each.members else history.supplied[each.name]
        for each in models
    }
    rounds, fits = split.rounds[::-1], []  # the longest goes first
    run = Parallel(-1, prefer="threads", return_as="generator")
    for round_, (fitted, held_out) in zip(
        rounds, run(map(delayed(fit_and_score), rounds)), strict=True
    ):
        fits.append(fitted)
        for name, score in held_out.items():
            scores[name][round_.score] = score
        log.info("Fitted the models: round %d of %d", len(fits), len(rounds))
    by_name = {each.name: each for each in models}
    return OutOfFold(history, split, by_name, scores, tuple(fits[::-1]), seed)
