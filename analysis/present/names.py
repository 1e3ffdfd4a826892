"""What the report calls each operating point, and which crossing it tells of."""

from analysis.present.formats import Formatter, percent
from analysis.ranking.crossing import Crossing
from analysis.results import Results


def point_name(say: Formatter, name: str) -> str:
    targets, w = say.results.settings.targets, say.words
    has_ceiling = "capacity" in say.results.forecast.points
    tolerated = percent(targets.false_positive_rate or 0)
    return {
        "recommended": "Recommended",
        "capacity": "Full capacity",
        "best_profit": "Best with no ceiling" if has_ceiling else "Best past cut-off",
        "recall_target": f"Aim at {percent(targets.recall)} of {w.leavers}",
        "fpr_target": f"Tolerate {tolerated} false alarms",
        "default": "Risk of 50% or more",
    }[name]


def featured_crossing(results: Results) -> Crossing | None:
    """The crossing at which going by AUC would cost most."""

    def cost_of_going_by_auc(crossing: Crossing) -> float:
        lower, higher = by_auc(results, crossing)
        return results.choice.gaps[lower, higher].value

    return max(results.choice.crossings.found, key=cost_of_going_by_auc, default=None)


def by_auc(results: Results, crossing: Crossing) -> list[str]:
    """The pair, lower AUC first."""
    pair = (crossing.early, crossing.late)
    return sorted(pair, key=lambda name: results.metrics[name].validation.auc)
