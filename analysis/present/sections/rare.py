"""If only 2% left."""

from analysis.decision.points import OperatingPoint
from analysis.present import markup
from analysis.present.charts.chosen import rare_precision, rare_roc
from analysis.present.formats import Formatter, capital, count, counted, percent
from analysis.present.page import Page, Passages
from analysis.ranking.confusion import Confusion


def write(page: Page) -> Passages:
    say, forecast = page.say, page.results.forecast
    w, rare = say.words, page.results.rare
    point, (now, then) = rare.points["recommended"], rare.same_recall
    premise = f"If {'only ' * (rare.rate < forecast.rate)}{percent(rare.rate)} {w.left}"
    if point.contacts:
        calls, profit = counted(point.contacts, w.call), say.earn(point.profit.value)
        heading = f"{premise}, {calls} would {profit}"
        decision = (
            f"The same rule would then {w.call} {counted(point.contacts, w.customer)}, for "
            f"{say.likely(point.profit)}."
        )
    else:
        heading = f"{premise}, the rule would {w.call} nobody"
        decision = f"No {w.call} would then be both possible and expected to pay."
    return {
        "heading": heading,
        "answer": (
            f"{decision} The AUC would stay at {rare.auc:.2f}. To find {percent(now.tpr)} of the "
            f"{w.leavers} would take {_false_alarms(then)} false alarms for each one found, "
            f"against {_false_alarms(now)} today."
        ),
        "charts": page.show(rare_roc(page.plain), rare_precision(page.plain)),
        "table": _table(say),
    }


def _false_alarms(cut: Confusion) -> str:
    ratio = cut.false_positive / cut.true_positive if cut.true_positive else 0
    return count(ratio) if ratio >= 10 else f"{ratio:.1f}"


def _table(say: Formatter) -> str:
    results, w = say.results, say.words
    forecast, rare = results.forecast, results.rare
    test = results.metrics[results.choice.chosen].validation

    def row(rate: float, auc: float, average_precision: float, point: OperatingPoint) -> list[str]:
        return [
            percent(rate),
            f"{auc:.2f}",
            f"{average_precision:.2f}",
            count(point.contacts),
            *([percent(point.precision), percent(point.recall)] if point.contacts else "––"),
            say.money(point.profit.value),
        ]

    figures = ["AUC", "Average precision", capital(w.calls), "Precision", "Recall", "Profit"]
    return markup.table(
        {capital(w.rate): 3} | dict.fromkeys(figures, -3),
        [
            row(forecast.rate, test.auc, test.average_precision, forecast.recommended),
            row(rare.rate, rare.auc, rare.average_precision, rare.points["recommended"]),
        ],
        f"The {w.customers} are reweighted to the new rate, so that no {w.leaver} is dropped, "
        "and every risk is shifted to match.",
    )
