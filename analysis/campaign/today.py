"""Refit the chosen model on all history, and give each of today's customers a risk."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from analysis.campaign import reasons
from analysis.customers.customers import Customers, Scored
from analysis.customers.periods import training_rows
from analysis.customers.split import teaches
from analysis.decision.sample import RISK_DIGITS
from analysis.models.fitting import Fitted
from analysis.models.relevance import relevant_columns
from analysis.models.validation import BlindScores
from analysis.ranking.calibration import Calibration, RefitCalibration

MOST_ROWS = 200_000


@dataclass(frozen=True)
class FinalModel:
    name: str
    fitted: Fitted | None
    """None for a ready-made score."""
    to_risk: Callable[[np.ndarray], np.ndarray]
    calibration: Calibration
    by_person: bool

    def raw_score(self, rows: Customers) -> np.ndarray:
        return (
            self.fitted.score(rows.features)[self.name] if self.fitted else rows.supplied[self.name]
        )

    def score(self, rows: Customers, raw: np.ndarray | None = None) -> Scored:
        """`raw` spares the work, if the rows have been scored already."""
        raw = self.raw_score(rows) if raw is None else raw
        if self.by_person:
            rows, raw = rows.collapse_to_people(raw), rows.highest(raw)
        return Scored(rows, raw, self.to_risk(raw).round(RISK_DIGITS))

    def explain(self, listed: Scored, history: Customers, blind: BlindScores) -> np.ndarray:
        customers, fitted = listed.customers, self.fitted
        said = [reasons.rhythm(customers)] if customers.is_from_orders else []
        if fitted and len(customers):

            def log_odds(features: np.ndarray) -> np.ndarray:
                return logit(self.calibration(fitted.score(features)[self.name]))

            is_relevant = relevant_columns(self.name, blind.fits, blind.split, history)
            said += list(reasons.explain(customers, history, log_odds, is_relevant).T)
        elif not said:
            said = [reasons.explain_score(self.name, listed.score)]
        blank = [np.full(len(customers), "", dtype=object)] * reasons.REASONS
        return np.column_stack([*said, *blank][: reasons.REASONS])

    @classmethod
    def fit(
        cls,
        name: str,
        history: Customers,
        current: Customers,
        blind: BlindScores,
        calibration: Calibration,
        by_person: bool,
        seed: int,
    ) -> tuple[Self, Scored, np.ndarray]:
        """The model, today's customers as it scores them, and the risks that a sample of them get
        from the models that scored the history.

        With several periods it is just the next in their series, and is calibrated as they were.
        """
        sample = current.take(slice(MOST_ROWS))  # random, since rows are in hash order
        if name in blind.scores:
            # The rows that a further round would learn from.
            rows = training_rows(history, np.inf) if history.is_dated else teaches(history)
            fitted = Fitted.to(history if rows.all() else history.take(rows), [name], seed)
            raw = fitted.score(current.features)[name]
            earlier = raw[: len(sample)] if history.is_dated else blind.score_alike(name, sample)
        else:
            fitted, raw, earlier = None, current.supplied[name], sample.supplied[name]
        refit = raw[: len(sample)]
        if by_person:
            refit, earlier = sample.highest(refit), sample.highest(earlier)
        is_refit = fitted and not history.is_dated
        to_risk = RefitCalibration.fit(calibration, refit, earlier) if is_refit else calibration
        model = cls(name, fitted, to_risk, calibration, by_person)
        return model, model.score(current, raw), calibration(earlier).round(RISK_DIGITS)
