"""Choose the model by profit within capacity, on validation alone."""

from collections.abc import Mapping
from dataclasses import dataclass

from analysis.decision.contender import Contender, Part
from analysis.ranking.crossing import Verdict, find_crossings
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
    verdict: Verdict


def choose(contenders: Mapping[str, Contender], validation: Part) -> Choice:
    """Among models too close to call, take the best average precision.

    Picking the best of many noisy profits gives some of the gain back. Average precision leans
    to the top of the list, as profit does, but rests on every leaver and so is steadier.
    """
    measures = {name: each.standing.measures for name, each in contenders.items()}
    gaps = {
        (a, b): Estimate.of(
            measures[a].profit - measures[b].profit,
            contenders[a].profit_resampled - contenders[b].profit_resampled,
        )
        for a in contenders
        for b in contenders
    }
    leader = max(measures, key=lambda name: round(measures[name].profit, 6))
    tied = tuple(name for name in contenders if gaps[leader, name].low <= NOISE)
    chosen = max(tied, key=lambda name: measures[name].average_precision)
    best_auc, *rest = sorted(measures, key=lambda name: -measures[name].auc)
    against = None
    if rest:
        other = rest[0] if chosen == best_auc else chosen
        rankings = (validation.ranking(contenders[name].score) for name in (best_auc, other))
        against = other, delong_test(*rankings)
    verdict = find_crossings(
        {name: each.standing.curve for name, each in contenders.items()},
        {name: each.curve_resampled for name, each in contenders.items()},
        validation.customers.outcome,
    )
    return Choice(chosen, tied, gaps, best_auc, against, verdict)
