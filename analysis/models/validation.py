"""Every customer of the history, scored by models that never saw them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from analysis.customers.customers import Customers
from analysis.customers.split import Round, Split
from analysis.models.fitting import Fitted, Scores, training_rows

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BlindScores:
    scores: Scores
    """For each model, a score for each row of the history that a round scored."""
    fits: tuple[Fitted, ...]
    """The models of each round of the split."""
    split: Split

    def score_alike(self, name: str, customers: Customers) -> np.ndarray:
        """Score other customers just as the history was: each by the model of one round.

        Rounds get runs of rows, which are random groups because rows are in hash order.
        """
        shares = np.cumsum([each.score.mean() for each in self.split.rounds])
        ends = np.round(shares[:-1] * len(customers)).astype(int)
        groups = zip(self.fits, np.split(customers.features, ends), strict=True)
        tasks = (delayed(fit.only(name).score)(rows, jobs=1) for fit, rows in groups if len(rows))
        return np.concatenate([each[name] for each in Parallel(-1, prefer="threads")(tasks)])


def score_blind(history: Customers, split: Split, names: Sequence[str], seed: int) -> BlindScores:
    """Fit the named candidates once for each round of the split."""

    def play(round_: Round) -> tuple[Fitted, Scores]:
        inside = np.flatnonzero(round_.train)
        fitted = Fitted.to(
            history.take(inside[training_rows(history.outcome[inside])]), names, seed
        )
        return fitted, fitted.score(history.features[round_.score], jobs=1)

    rounds, fits = split.rounds[::-1], []  # the longest goes first
    scores = {name: np.full(len(history), np.nan) for name in names}
    played = Parallel(-1, prefer="threads", return_as="generator")(map(delayed(play), rounds))
    for round_, (fitted, scored) in zip(rounds, played, strict=True):
        fits.append(fitted)
        for name in names:
            scores[name][round_.score] = scored[name]
        log.info("Fitted the models: round %d of %d", len(fits), len(rounds))
    return BlindScores(scores, tuple(fits[::-1]), split)
