"""Choose the model by profit within capacity, on validation alone."""

from collections.abc import Mapping
from dataclasses import dataclass

from analysis.decision.evaluation import Evaluation, Part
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


def choose(models: Mapping[str, Evaluation], validation: Part) -> Choice:
    """Among models too close to call, take the best average precision.

    Picking the best of many noisy profits gives some of the gain back. Average precision leans
    to the top of the list, as profit does, but rests on every leaver and so is steadier.
    """
    metrics = {name: each.metrics.validation for name, each in models.items()}

    def gap(a: str, b: str) -> Estimate:
        lead = metrics[a].profit - metrics[b].profit
        return Estimate.of(lead, lead + models[a].profit_errors - models[b].profit_errors)

    gaps = {(a, b): gap(a, b) for a in models for b in models}
    leader = max(metrics, key=lambda name: round(metrics[name].profit, 6))
    tied = tuple(name for name in models if gaps[leader, name].low <= NOISE)
    chosen = max(tied, key=lambda name: metrics[name].average_precision)
    best_auc, *rest = sorted(metrics, key=lambda name: -metrics[name].auc)
    against = None
    if rest:
        other = rest[0] if chosen == best_auc else chosen
        rankings = (validation.ranking(models[name].score) for name in (best_auc, other))
        against = other, delong_test(*rankings)
    crossings = find_crossings(
        {name: each.sweep for name, each in models.items()},
        {name: each.sweep_resampled for name, each in models.items()},
        validation.outcome,
    )
    return Choice(chosen, tied, gaps, best_auc, against, crossings)
