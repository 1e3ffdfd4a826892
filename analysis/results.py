"""What a study finds."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.campaign.call_list import CallList, ListFacts
from analysis.campaign.ledger import stored_row
from analysis.campaign.profile import Profile
from analysis.campaign.review import Review
from analysis.campaign.settling import Settling
from analysis.checks.drift import Shift
from analysis.decision.comparison import Evidence
from analysis.decision.effects import Effect
from analysis.decision.evaluation import Metrics, ModelMetrics
from analysis.decision.forecast import Forecast
from analysis.decision.points import OperatingPoint
from analysis.decision.save_rate import Z
from analysis.decision.scenarios import Scenarios
from analysis.models.values import Loss
from analysis.ranking.draws import Estimate
from analysis.ranking.rounding import RATE_DIGITS, ranged, rounded
from analysis.settings import Settings
from analysis.sources.source import DataFacts


@dataclass(frozen=True)
class CustomerRows:
    """The tables about single customers. Neither the cache nor the documents get them."""

    scores: pd.DataFrame
    risks: pd.DataFrame | None
    call_list: CallList | None
    refusals: pd.Series


@dataclass(frozen=True)
class Results:
    """The results of a study. docs/python.md describes its public tables."""

    settings: Settings
    data: DataFacts
    review: Review
    loss: Loss | None
    evidence: Evidence
    too_good: tuple[str, ...]
    """The allowed columns on which an all but perfect model leans."""
    drift: tuple[Shift, ...]
    effect: Effect
    forecast: Forecast
    scenarios: Scenarios
    backtest: pd.DataFrame | None
    settling: Settling | None
    profile: Profile
    list_facts: ListFacts | None
    rows: CustomerRows | None

    def __repr__(self) -> str:
        return f"<Results for {self.settings.period}, with the model {self.evidence.choice.chosen}>"

    def without_customers(self) -> Self:
        return replace(self, rows=None)

    @property
    def scores(self) -> pd.DataFrame | None:
        return self.rows.scores if self.rows else None

    @property
    def risks(self) -> pd.DataFrame | None:
        return self.rows.risks if self.rows else None

    @property
    def call_list(self) -> pd.DataFrame | None:
        return self.rows.call_list.table if self.rows and self.rows.call_list else None

    @property
    def profit_curve(self) -> pd.DataFrame:
        return self.forecast.curve

    @property
    def sensitivity(self) -> pd.DataFrame:
        return self.scenarios.sensitivity

    @property
    def cut_offs(self) -> pd.DataFrame:
        return self.scenarios.cut_offs

    @property
    def segments(self) -> dict[str, pd.DataFrame]:
        return self.profile.segments

    @property
    def ledger(self) -> pd.DataFrame | None:
        """A row for each list that has been followed up, as in summary.json."""
        if (last := self.review.follow_up) is None:
            return None
        return pd.DataFrame(map(stored_row, last.ledger.rows)).set_index("period")

    @property
    def operating_points(self) -> pd.DataFrame:
        """A row for each operating point, as in summary.json."""
        return points_frame(self.forecast.points)

    @property
    def models(self) -> pd.DataFrame:
        """A row for each model, as in summary.json, under the columns `validation` and `test`."""

        def row(model: ModelMetrics) -> dict[tuple[str, str], float]:
            parts = {
                "validation": _metrics(model.validation) | ranged("auc", model.auc, RATE_DIGITS),
                "test": _metrics(model.test),
            }
            return {(part, name): parts[part][name] for part in parts for name in parts[part]}

        rows = {name: row(model) for name, model in self.evidence.metrics.items()}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")

    @property
    def curves(self) -> pd.DataFrame:
        """The ROC and precision curves of every model, on validation."""
        curves = {name: model.curve for name, model in self.evidence.metrics.items()}
        return pd.concat(curves, names=["model"]).reset_index("model").reset_index(drop=True)

    def tipping(self, field: str, column: str) -> float:
        """The `edge` or `zero` of `sensitivity` for a field of the payoff, or NaN."""
        keys = {each: key for key, each in self.settings.levers.items()}
        return float(self.sensitivity[column].get(keys.get(field), np.nan))

    @property
    def measured_save_rate(self) -> Estimate | None:
        """That of the lists' control groups or, against a stated rate, that of the experiment."""
        if self.review.follow_up and self.review.follow_up.save_rate:
            return self.review.follow_up.save_rate
        return self.effect.check_of_stated

    @property
    def assumed_save_rate(self) -> float:
        """The one that `measured_save_rate` is held against."""
        last, stated = self.review.follow_up, self.effect.stated
        if last and last.save_rate and stated is None:  # today's list may be of other groups
            return last.promised_save_rate
        return float(self.forecast.prices.save_rate if stated is None else stated)

    @property
    def rejected_save_rate(self) -> bool:
        """Whether the two differ by more than their errors. A stated rate has none."""
        if (measured := self.measured_save_rate) is None:
            return False
        assumed, measure = self.assumed_save_rate, self.effect.measure
        error = measure.error if measure and self.effect.stated is None else (0, 0)
        below, above = (Z * assumed * each for each in error)
        gap = measured.value - assumed
        if gap > 0:
            return gap > math.hypot(measured.value - measured.low, above)
        return -gap > math.hypot(measured.high - measured.value, below)

    def profit_if_measured(self, save_rate: float) -> float:
        """Today's list is taken to miss its own rate by the same factor."""
        factor = float(self.forecast.prices.save_rate) / (self.assumed_save_rate or np.inf) or 1
        return self.forecast.profit_at(save_rate * factor)

    @property
    def loses_money(self) -> bool:
        """Whether the list loses even at the top of that interval. Any sales judge instead."""
        measured, last = self.measured_save_rate, self.review.follow_up
        if last and last.ledger.has_sales:
            return False
        return measured is not None and self.profit_if_measured(measured.high) < 0


def points_frame(points: dict[str, OperatingPoint]) -> pd.DataFrame:
    rows = {
        name: {
            "threshold": point.threshold if np.isfinite(point.threshold) else np.nan,
            "contacts": rounded(point.contacts, 1),
            "recall": rounded(point.recall),
            "false_positive_rate": rounded(point.false_positive_rate),
            "precision": rounded(point.precision),
            **ranged("profit", point.profit, 0),
        }
        for name, point in points.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("point")


def _metrics(metrics: Metrics) -> dict[str, float]:
    return {
        "auc": rounded(metrics.auc),
        "average_precision": rounded(metrics.average_precision),
        "profit": rounded(metrics.profit, 0),
    }
