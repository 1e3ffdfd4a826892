"""What a study finds."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.campaign.call_list import ListFacts
from analysis.campaign.correction import Correction
from analysis.campaign.drift import Shift
from analysis.campaign.follow_up import FollowUp
from analysis.campaign.loop import OpenList
from analysis.campaign.profile import Trait
from analysis.customers.typed import ReadingNotes
from analysis.decision.choice import Choice
from analysis.decision.effects import Effect
from analysis.decision.evaluation import Metrics, ModelMetrics
from analysis.decision.payoff import Payoff
from analysis.decision.points import OperatingPoint
from analysis.decision.save_rate import foresee
from analysis.decision.scenarios import Alternatives, AucLimits, Rare
from analysis.decision.what_if import WhatIf
from analysis.orders.loss import Loss
from analysis.orders.snapshots import OrderFacts
from analysis.ranking.draws import Estimate
from analysis.rounding import RATE_DIGITS, ranged, rounded
from analysis.settings import Settings


@dataclass(frozen=True)
class DataFacts:
    customers: int
    leavers: int
    """As read, before any weighting."""
    weighted_rate: float
    test: int
    base: int
    columns: tuple[str, ...]
    training_limit: int | None
    """Set when the models learnt from a sample of this size."""
    history: ReadingNotes
    current: ReadingNotes | None
    too_good: tuple[str, ...]
    """The allowed columns on which an all but perfect model leans."""
    refusals: int
    of_today: tuple[str, ...]
    """With orders: the allowed columns of the file of customers."""

    @property
    def validation(self) -> int:
        return self.customers - self.test

    @property
    def outcome_rate(self) -> float:
        return self.leavers / self.customers


@dataclass(frozen=True)
class Forecast:
    """What the policy is forecast to do with the chosen model."""

    rate: float
    """The share who would leave if nobody acted."""
    prices: Payoff
    """With the list's average for an amount that varies."""
    per_customer: bool
    break_even: float
    points: dict[str, OperatingPoint]
    book: float
    """For lending: the result of approving everyone, which is minus that of declining everyone."""
    on_test: Estimate
    """The profit if the test part alone were the evidence: the independent check."""
    by_its_risks: float
    """The leavers among those acted on, by their risks alone and before the past corrects that."""

    @property
    def recommended(self) -> OperatingPoint:
        return self.points["recommended"]

    @property
    def controls(self) -> float:
        return self.recommended.listed - self.recommended.contacts

    @property
    def binds(self) -> bool:
        """Whether more customers would pay than capacity allows."""
        return self.points["best_profit"].contacts > self.recommended.contacts

    def profit_at(self, save_rate: float) -> float:
        """What the list as it stands would earn at another save rate."""
        point = self.recommended
        return point.contacts * replace(self.prices, save_rate=save_rate).gain(point.precision)


@dataclass(frozen=True)
class Results:
    """The results of a study. docs/python.md describes the tables.

    Only the last few have rows about customers. The cache and the documents get the results
    without those.
    """

    settings: Settings
    data: DataFacts
    metrics: dict[str, ModelMetrics]
    trained: dict[str, tuple[str, str]]
    """The label and the description of each model that is no ready-made score."""
    choice: Choice
    forecast: Forecast
    profit_curve: pd.DataFrame
    sensitivity: pd.DataFrame
    cut_offs: pd.DataFrame
    alternatives: Alternatives
    auc_limits: AucLimits
    rare: Rare
    what_if: WhatIf
    traits: tuple[Trait, ...]
    segments: dict[str, pd.DataFrame] = field(default_factory=dict)
    gaps: frozenset[tuple[str, str]] = frozenset()
    """Each segment and column of its table in which the levels differ beyond chance."""
    effect: Effect = Effect(None)
    uplift: Estimate | None = None
    follow_up: FollowUp | None = None
    correction: Correction | None = None
    open_lists: tuple[OpenList, ...] = ()
    orders: OrderFacts | None = None
    loss: Loss | None = None
    backtest: pd.DataFrame | None = None
    list_facts: ListFacts | None = None
    drift: tuple[Shift, ...] = ()
    call_list: pd.DataFrame | None = None
    carried: pd.DataFrame | None = None
    """The columns of `campaign.carry`, for each row of the list."""
    scores: pd.DataFrame | None = None
    refusals: pd.DataFrame | None = None
    """The `id` of all who have said not to call again."""

    def __repr__(self) -> str:
        return f"<Results for {self.settings.period}, with the model {self.choice.chosen}>"

    def without_customers(self) -> Self:
        return replace(self, call_list=None, carried=None, scores=None, refusals=None)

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

        rows = {name: row(model) for name, model in self.metrics.items()}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")

    @property
    def curves(self) -> pd.DataFrame:
        """The ROC and precision curves of every model, on validation."""
        curves = {name: model.curve for name, model in self.metrics.items()}
        return pd.concat(curves, names=["model"]).reset_index("model").reset_index(drop=True)

    @property
    def foreseen_save_rate(self) -> Estimate | None:
        forecast, point = self.forecast, self.forecast.recommended
        return foresee(
            point.contacts, forecast.controls, point.precision, float(forecast.prices.save_rate)
        )

    @property
    def measured_save_rate(self) -> Estimate | None:
        """That of the lists' control groups or, against a stated rate, that of the experiment."""
        if self.follow_up and self.follow_up.save_rate:
            return self.follow_up.save_rate
        return self.effect.check_of_stated

    @property
    def assumed_save_rate(self) -> float:
        """The one that `measured_save_rate` is held against."""
        is_of_lists = self.follow_up and self.follow_up.save_rate
        stated = None if is_of_lists else self.effect.stated
        return float(self.forecast.prices.save_rate if stated is None else stated)

    @property
    def rejected_save_rate(self) -> bool:
        """Whether the measured save rate's interval leaves out the assumed one."""
        measured = self.measured_save_rate
        return measured is not None and not measured.holds(self.assumed_save_rate)

    @property
    def loses_money(self) -> bool:
        """Whether the list would lose even at the top of that interval."""
        measured = self.measured_save_rate
        return measured is not None and self.profit_if_measured(measured.high) < 0

    def profit_if_measured(self, save_rate: float) -> float:
        """A list of the persuadable keeps more than everyone does, by the same factor."""
        factor = self.forecast.prices.save_rate / (self.assumed_save_rate or np.inf) or 1
        return self.forecast.profit_at(save_rate * float(factor))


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
