"""What the AUC cannot see, and the study if the outcome were rare."""

from analysis.decision.points import OperatingPoint
from analysis.decision.scenarios import EXAGGERATION
from analysis.ranking.confusion import Confusion
from analysis.report.formats import count, percent
from analysis.report.formatter import Formatter
from analysis.report.markdown import NONE, Markdown
from analysis.report.section import ALWAYS, Facts
from analysis.results import Results


@ALWAYS.facts()
def limits(fmt: Formatter, results: Results) -> Facts:
    found, unlimited = results.scenarios.auc_limits, results.forecast.points["best_profit"]
    dearer, overstated = found.dearer.totals, found.overstated.totals
    lost = round(results.evidence.chosen.validation.auc, 2) - round(found.yes_no.auc, 2)
    earns_less = fmt.shown(overstated.profit) < fmt.shown(unlimited.profit.value)
    return {
        "exaggeration": str(EXAGGERATION),
        "is.blind_to_costs": round(dearer.contacts) != round(unlimited.contacts),
        "is.dearer_acts": round(dearer.contacts),
        "n_dearer": fmt.first.counted(dearer.contacts, "call"),
        "dearer_profit": fmt.money(dearer.profit),
        "is.blind_to_calibration": unlimited.contacts and earns_less,
        "n_overstated": fmt.first.counted(overstated.contacts, "call"),
        "overstated_profit": fmt.money(overstated.profit),
        "is.needs_scores": lost > 0,
        "yes_no_loss": f"{lost:.2f}",
    }


@ALWAYS.facts()
def if_rare(fmt: Formatter, results: Results) -> Facts:
    found = results.scenarios.rare
    (now, then), point = found.same_recall, found.points["recommended"]
    return {
        "rare_rate": percent(found.rate),
        "is.rare_is_rarer": found.rate < results.forecast.rate,
        "fixed_recall": percent(now.tpr),
        "is.flattered_when_rare": round(then.precision, 2) < round(now.precision, 2) - 0.01,
        "precision_now": percent(now.precision),
        "precision_if_rare": percent(then.precision),
        "false_alarms_now": _false_alarms(now),
        "false_alarms_if_rare": _false_alarms(then),
        "is.rare_acts": round(point.contacts),
        "n_rare_contacts": fmt.counted(point.contacts, "call"),
        "n_rare_contacted": fmt.counted(point.contacts, "customer"),
        "rare_profit": fmt.money(point.profit.value),
        "rare_profit_range": fmt.span(point.profit),
    }


@ALWAYS.table
def rare(fmt: Formatter, results: Results) -> Markdown:
    now, then = results.evidence.chosen.validation, results.scenarios.rare

    def row(rate: float, auc: float, average_precision: float, point: OperatingPoint) -> list[str]:
        shares = [percent(e) if point.contacts else NONE for e in (point.precision, point.recall)]
        measures = [f"{auc:.2f}", f"{average_precision:.2f}", count(point.contacts)]
        return [percent(rate), *measures, *shares, fmt.money(point.profit.value)]

    rows = [
        row(results.forecast.rate, now.auc, now.average_precision, results.forecast.recommended),
        row(then.rate, then.auc, then.average_precision, then.points["recommended"]),
    ]
    others = ["auc", "average_precision", "contacts", "precision", "recall", "profit"]
    return fmt.table("rare", {"rate": 3} | dict.fromkeys(others, -3), rows)


def _false_alarms(cut: Confusion) -> str:
    ratio = cut.false_positive / cut.true_positive if cut.true_positive else 0
    return count(ratio) if ratio >= 10 else f"{ratio:.1f}"
