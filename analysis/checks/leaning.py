"""Columns that give the outcome away only together. They show in models that are too good."""

import numpy as np

from analysis.customers.customers import Customers
from analysis.errors import InputError, listing
from analysis.files.spelling import fold_name
from analysis.models.cross_prediction import OutOfFold
from analysis.models.fitting import Fitted
from analysis.ranking.sweep import Ranking

IMPLAUSIBLE_AUC = 0.995
"""The best fair public file gives about 0.99. Loans with their repayments gave 0.999."""
LEANS_ON = 0.25
"""A column counts if shuffling it costs this share of what shuffling the strongest one does."""
MOST_ROWS = 5_000


def refuse_if_too_good(
    where: object, predicted: OutOfFold, aucs: dict[str, float], allowed: tuple[str, ...]
) -> tuple[str, ...]:
    """Stop at a trained model that is all but perfect, unless the columns it leans on are allowed.

    Returns those columns, or none if every model is plausible.
    """
    fitted, unseen = predicted.fits[-1], predicted.split.rounds[-1].score
    best = max((each.name for each in fitted.models), key=aucs.__getitem__, default=None)
    if best is None or aucs[best] < IMPLAUSIBLE_AUC:
        return ()
    columns = leaned_on(fitted.only(best), predicted.history.take(unseen))
    if not set(map(fold_name, columns)) <= set(map(fold_name, allowed)):
        raise InputError(
            where,
            f"the models are too good to be true (AUC {aucs[best]:.3f}), and lean on "
            f"{listing(columns)}",
            "List under data.ignore any of these that was written after the outcome, or all of "
            "them under data.allow if they are known to be fair.",
        )
    return tuple(columns)


def leaned_on(model: Fitted, unseen: Customers) -> list[str]:
    """The columns with the largest permutation importance, as a fall in AUC, strongest first."""
    sides = [np.flatnonzero(side)[: MOST_ROWS // 2] for side in (unseen.outcome, ~unseen.outcome)]
    sample = unseen.take(np.concatenate(sides))
    shuffle = np.random.default_rng(0).permutation(len(sample))

    def auc(shuffled: slice) -> float:
        features = sample.features.copy()
        features[:, shuffled] = features[shuffle, shuffled]
        (score,) = model.score(features).values()
        return float(Ranking(score, sample.outcome).sweep.auc)

    falls = auc(slice(0)) - np.array([auc(slice(i, i + 1)) for i in range(len(sample.columns))])
    strongest = np.argsort(-falls, kind="stable")
    return [sample.columns[i].name for i in strongest if falls[i] >= LEANS_ON * falls.max()]
