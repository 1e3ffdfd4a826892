"""One model's scores, calibrated on validation and judged on either part of the history."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analysis.customers.customers import Customers
from analysis.customers.split import FOLDS, folds
from analysis.decision.book import Book
from analysis.decision.payoff import Payoff
from analysis.decision.rule import capacity_of
from analysis.ranking.calibration import Calibration
from analysis.ranking.draws import Draws, Estimate
from analysis.ranking.intervals import bootstrap_intervals, delong_interval
from analysis.ranking.sweep import Ranking, Sweep
from analysis.settings import Settings


@dataclass(frozen=True)
class Part:
    """Validation or test, with what every model's book of it shares."""

    customers: Customers
    payoff: Payoff
    base: int
    draws: Draws
    doubt: np.ndarray | float

    @classmethod
    def of(cls, customers: Customers, settings: Settings, base: int, doubt: np.ndarray) -> Self:
        return cls(
            customers,
            Payoff.of(settings.stakes, customers.supplied),
            base,
            Draws.of(customers.person, settings.seed),
            doubt,
        )

    def book(self, risk: np.ndarray) -> Book:
        people = self.customers
        return Book(
            risk, people.outcome, people.weight, self.payoff, self.base, self.draws, self.doubt
        )

    def ranking(self, score: np.ndarray, rows: np.ndarray | slice = slice(None)) -> Ranking:
        return Ranking(score[rows], self.customers.outcome[rows], self.customers.weight[rows])


@dataclass(frozen=True)
class Measures:
    auc: float
    average_precision: float
    profit: float
    """Of the rule, within capacity, with nobody held back."""


@dataclass(frozen=True)
class Standing:
    """How one model did on validation."""

    measures: Measures
    auc: Estimate
    average_precision: Estimate
    fold_aucs: tuple[float, ...]
    curve: Sweep
    """By raw score, thinned."""


@dataclass(frozen=True)
class Contender:
    score: np.ndarray
    calibration: Calibration
    standing: Standing
    curve_resampled: Sweep
    profit_resampled: np.ndarray

    @classmethod
    def of(cls, score: np.ndarray, validation: Part, settings: Settings) -> Self:
        people, capacity = validation.customers, capacity_of(settings)
        calibration = Calibration.fit(score, people.outcome, people.weight)
        ranking, book = validation.ranking(score), validation.book(calibration(score))
        resampled = ranking.resample(validation.draws)
        standing = Standing(
            _measures(ranking, book, capacity),
            delong_interval(ranking),
            bootstrap_intervals(ranking.sweep, resampled)[1],
            _fold_aucs(score, validation),
            ranking.sweep.thinned(),
        )
        profits = book.follow_rule_resampled(capacity).profit
        return cls(score, calibration, standing, resampled, profits)

    def verify(self, score: np.ndarray, test: Part, settings: Settings) -> Measures:
        book = test.book(self.calibration(score))
        return _measures(test.ranking(score), book, capacity_of(settings))


def _measures(ranking: Ranking, book: Book, capacity: float) -> Measures:
    sweep = ranking.sweep
    profit = book.follow_rule(capacity).profit
    return Measures(float(sweep.auc), float(sweep.average_precision), float(profit))


def _fold_aucs(score: np.ndarray, validation: Part) -> tuple[float, ...]:
    """A fold that lacks an outcome has no AUC, and is left out."""
    fold, outcome = folds(validation.customers), validation.customers.outcome
    parts = (fold == number for number in range(FOLDS))
    judged = (rows for rows in parts if outcome[rows].any() and not outcome[rows].all())
    return tuple(float(validation.ranking(score, rows).sweep.auc) for rows in judged)
