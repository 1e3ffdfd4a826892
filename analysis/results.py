"""What a study finds."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.campaign.call_list import CallList, ListFacts
from analysis.campaign.earnings import rows_by_action
from analysis.campaign.ledger import stored_row
from analysis.campaign.profile import Profile
from analysis.campaign.rate_check import RateCheck
from analysis.campaign.review import Review
from analysis.campaign.settling import Settling
from analysis.checks.drift import Shift
from analysis.decision.comparison import Evidence
from analysis.decision.effects import Effect
from analysis.decision.evaluation import Metrics, ModelMetrics
from analysis.decision.forecast import Forecast
from analysis.decision.points import OperatingPoint
from analysis.decision.scenarios import Scenarios
from analysis.models.values import Loss
from analysis.ranking.rounding import RATE_DIGITS, adding_up, ranged, rounded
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
    effects: dict[str, Effect]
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
        rows = pd.DataFrame(map(stored_row, last.ledger.rows)).set_index("period")
        return rows.drop(columns="actions", errors="ignore")

    @property
    def ledger_by_action(self) -> pd.DataFrame | None:
        """The same, with a row for each action of each list."""
        if (last := self.review.follow_up) is None:
            return None
        rows = [
            {"action": name} | stored_row(each)
            for row in last.ledger.rows
            for name, each in rows_by_action(row, self.settings.kind).items()
        ]
        return pd.DataFrame(rows).set_index(["period", "action"])

    @property
    def actions(self) -> pd.DataFrame:
        """A row for each action of the plan. Its amounts add up to the recommendation's."""
        parts, whole = self.forecast.actions, self.forecast.recommended.profit.value
        profits = adding_up([each.point.profit.value for each in parts.values()], round(whole))
        spends = adding_up([each.spend for each in parts.values()], round(self.forecast.spend))
        rows = {
            name: {
                "contacts": rounded(each.point.contacts, 1),
                "controls": rounded(each.point.listed - each.point.contacts, 1),
                "spent": spent,
                "kept": rounded(each.point.kept, 2),
                "precision": rounded(each.point.precision),
                "save_rate": rounded(float(each.prices.save_rate)),
                **ranged("profit", each.point.profit, 0),
                "profit": profit,
            }
            for (name, each), profit, spent in zip(parts.items(), profits, spends, strict=True)
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("action")

    @property
    def budget_curve(self) -> pd.DataFrame | None:
        return self.scenarios.budgeting.curve if self.scenarios.budgeting else None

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
    def effect(self) -> Effect:
        """The first action's."""
        return next(iter(self.effects.values()))

    @property
    def rate_checks(self) -> dict[str, RateCheck]:
        last, tests = self.review.follow_up, len(self.effects)
        return {
            name: RateCheck.of(name, self.effects[name], each, last, tests)
            for name, each in self.forecast.actions.items()
        }

    @property
    def rate_check(self) -> RateCheck:
        """The first action's."""
        return next(iter(self.rate_checks.values()))

    @property
    def loses_money(self) -> bool:
        """Whether the plan loses even at the best that was measured. Any sales judge instead."""
        last = self.review.follow_up
        if last and last.ledger.has_sales:
            return False
        return sum(each.profit_at_best for each in self.rate_checks.values()) < 0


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
