"""Every customer of the history, scored by models that never saw them."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from joblib import Parallel, delayed

from analysis.customers.customers import Customers
from analysis.customers.split import FOLDS, folds
from analysis.models.fitting import Fitted, Scores, training_rows
from analysis.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CrossValidation:
    validation: Scores
    """Out of fold."""
    test: Scores
    fitted: Fitted
    """On the whole validation part. It scored the test part."""

    def by_person(self, validation: Customers, test: Customers) -> Self:
        """Each person's highest scores, in place of those of their rows."""
        return replace(
            self,
            validation={name: validation.highest(each) for name, each in self.validation.items()},
            test={name: test.highest(each) for name, each in self.test.items()},
        )


def cross_validate(validation: Customers, test: Customers, settings: Settings) -> CrossValidation:
    names, fold = settings.models, folds(validation)

    def hold_out(number: int | None) -> tuple[Fitted, Scores]:
        inside = np.flatnonzero(fold != number)
        training = validation.take(inside[training_rows(validation.outcome[inside])])
        fitted = Fitted.to(training, names, settings.seed)
        unseen = test.features if number is None else validation.features[fold == number]
        return fitted, fitted.score(unseen, jobs=1)

    tasks = [delayed(hold_out)(number) for number in [None, *range(FOLDS)]]
    done = []
    for result in Parallel(-1, prefer="threads", return_as="generator")(tasks):
        done.append(result)
        log.info("Fitted the models: round %d of %d", len(done), len(tasks))
    (fitted, on_test), *by_fold = done
    out_of_fold = {name: np.empty(len(validation)) for name in names}
    for number, (_, scores) in enumerate(by_fold):
        for name in names:
            out_of_fold[name][fold == number] = scores[name]
    ready_made = settings.data.scores
    return CrossValidation(
        out_of_fold | {name: validation.supplied[name] for name in ready_made},
        on_test | {name: test.supplied[name] for name in ready_made},
        fitted,
    )
