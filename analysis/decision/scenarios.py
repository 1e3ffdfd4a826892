"""The same model and customers under other conditions."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.decision.book import Book
from analysis.decision.points import DEFAULT_RISK, OperatingPoint, operating_points
from analysis.decision.rule import capacity_of
from analysis.ranking.confusion import Confusion
from analysis.ranking.draws import Estimate
from analysis.ranking.sweep import Ranking, Sweep, Tally
from analysis.settings import Settings

EXAGGERATION = 3
RELIABILITY_GROUPS = 10
FEWEST_IN_A_GROUP = 20


@dataclass(frozen=True)
class MoreCapacity:
    """What twice the capacity would add, by the same rule and with nobody held back."""

    extra_contacts: float
    extra_profit: Estimate


@dataclass(frozen=True)
class Rare:
    rate: float
    sweep: Sweep
    """By risk, thinned."""
    auc: float
    average_precision: float
    points: dict[str, OperatingPoint]
    same_recall: tuple[Confusion, Confusion]
    """The cut that meets the recall target: as things are, and at the rare rate."""


@dataclass(frozen=True)
class Blindness:
    """What changes while the AUC does not. All tallies are without a ceiling."""

    as_is: Tally
    dearer: Tally
    inflated: Tally
    reliability: np.ndarray
    """A row per group of customers: mean risk, mean inflated risk and the share that left."""
    yes_no: Confusion


def more_capacity(test: Book, capacity: float) -> MoreCapacity:
    now, then = test.follow_rule(capacity), test.follow_rule(2 * capacity)
    drawn = [test.follow_rule_resampled(each).profit for each in (capacity, 2 * capacity)]
    return MoreCapacity(
        float(then.contacts - now.contacts),
        Estimate.of(then.profit - now.profit, drawn[1] - drawn[0]),
    )


def gain_from_values(test: Book, settings: Settings) -> tuple[float, Estimate] | None:
    """What as many contacts earn by risk alone, and what ranking by expected profit adds."""
    contacts = test.follow_rule(capacity_of(settings)).contacts
    if not test.payoff.per_customer or not contacts:
        return None
    usual = test.sorted_by_risk
    profit = float(usual.sweep.cut(capacity=contacts).profit)
    drawn = [book.resampled.cut(capacity=contacts).profit for book in (test, usual)]
    gain = test.sweep.cut(capacity=contacts).profit - profit
    return profit, Estimate.of(gain, drawn[0] - drawn[1])


def confusion(book: Book, threshold: float) -> Confusion:
    tally = book.sweep.cut(threshold)
    return Confusion.of(tally.contacts, tally.positives, book.base, book.rate)


def rare(validation: Book, test: Book, settings: Settings) -> Rare:
    """Reweight to the rare rate, shift every risk to it, and decide again."""
    rate = settings.targets.rare_rate
    seen, unseen = (book.at_rate(rate, validation.rate) for book in (validation, test))
    # The unshifted risks have the same order, and let one threshold serve both rates.
    now, then = test.sorted_by_risk, replace(unseen, risk=test.risk).sorted_by_risk
    threshold = now.sweep.cheapest_for(settings.targets.recall)
    return Rare(
        rate,
        then.sweep.thinned(),
        float(then.sweep.auc),
        float(then.sweep.average_precision),
        operating_points(seen, unseen, settings),
        (confusion(now, threshold), confusion(then, threshold)),
    )


def blindness(test: Book) -> Blindness:
    payoff = test.payoff
    dearer = replace(payoff, cost=payoff.cost * EXAGGERATION, margin=payoff.margin * EXAGGERATION)
    inflated = test.with_odds_times(EXAGGERATION)
    ranking = test.sorted_by_risk.ranking
    return Blindness(
        as_is=test.follow_rule(np.inf),
        dearer=replace(test, payoff=dearer).follow_rule(np.inf),
        inflated=inflated.follow_rule(np.inf),
        reliability=_group_means(ranking, [test.risk, inflated.risk, test.outcome]),
        yes_no=confusion(test.sorted_by_risk, DEFAULT_RISK),
    )


def cut_offs(test: Book) -> dict[float, tuple[Confusion, float]]:
    """Each tenth of risk -> its counts and its profit."""
    book = test.sorted_by_risk
    tenths = [tenth / 10 for tenth in range(1, 10)]
    return {t: (confusion(book, t), float(book.sweep.cut(t).profit)) for t in tenths}


def _group_means(ranking: Ranking, amounts: list[np.ndarray]) -> np.ndarray:
    groups = max(min(RELIABILITY_GROUPS, len(ranking.step) // FEWEST_IN_A_GROUP), 1)
    contacts = ranking.sweep.contacts
    edges = np.linspace(0, contacts[-1], groups + 1)
    totals = [np.interp(edges, contacts, ranking.total(amount)) for amount in amounts]
    return (np.diff(totals) / np.diff(edges)).T
