"""Choose the model by profit within capacity, on validation alone."""

from collections.abc import Mapping
from dataclasses import dataclass

from analysis.decision.evaluation import Calibrated, Evaluation, Part
from analysis.ranking.crossing import Crossings, find_crossings
from analysis.ranking.draws import Estimate
from analysis.ranking.intervals import PairedTest, delong_test

NOISE = 1e-6
"""Sums of money that differ by less are the same."""


@dataclass(frozen=True)
class Choice:
    chosen: str
    tied: tuple[str, ...]
    """The highest profit, and all that it does not clearly beat."""
    gaps: dict[tuple[str, str], Estimate]
    """The first model's profit less the second's, on the same resamples."""
    best_auc: str
    against_runner_up: tuple[str, PairedTest] | None
    """The best AUC against the chosen model's or, if they are one, against the next best."""
    crossings: Crossings


def pick(models: Mapping[str, Calibrated]) -> tuple[str, tuple[str, ...]]:
    """The chosen model, and all that are too close to call. The least log loss decides a tie.

    Picking the best of many noisy profits gives some of the gain back. Log loss is a weighted
    sum of the profit forgone at every break-even risk, so no price can move it.
    """
    leader = max(models.values(), key=lambda each: round(each.profit, 6))
    tied = tuple(name for name, each in models.items() if _gap(leader, each).low <= NOISE)
    return min(tied, key=lambda name: models[name].log_loss), tied


def _gap(first: Calibrated, second: Calibrated) -> Estimate:
    lead = first.profit - second.profit
    return Estimate.of(lead, lead + first.profit_errors - second.profit_errors)


def choose(models: Mapping[str, Evaluation], validation: Part) -> Choice:
    metrics = {name: each.metrics.validation for name, each in models.items()}
    gaps = {(a, b): _gap(models[a], models[b]) for a in models for b in models}
    chosen, tied = pick(models)
    best_auc, *rest = sorted(metrics, key=lambda name: -metrics[name].auc)
    against = None
    if rest:
        other = rest[0] if chosen == best_auc else chosen
        first, second = (validation.ranking(models[name].score) for name in (best_auc, other))
        against = other, delong_test(first, second, validation.person)
    crossings = find_crossings(
        {name: each.sweep for name, each in models.items()},
        {name: each.sweep_resampled for name, each in models.items()},
        validation.outcome,
    )
    return Choice(chosen, tied, gaps, best_auc, against, crossings)
