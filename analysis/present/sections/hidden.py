"""What AUC hides, each shown on this data."""

from analysis.decision.scenarios import EXAGGERATION
from analysis.present import markup
from analysis.present.charts.chosen import calibration, yes_no
from analysis.present.formats import Formatter, count, counted, percent
from analysis.present.page import Page, Passages
from analysis.present.sections.models import cost_of_crossing


def write(page: Page) -> Passages:
    say, results = page.say, page.results
    w, forecast = say.words, results.forecast
    blind, auc = results.auc_limits, results.metrics[results.choice.chosen].validation.auc
    free, dear = forecast.points["best_profit"], blind.dearer.totals
    now, rare = results.rare.same_recall
    return {
        "answer": markup.panel(
            "introduction",
            f"The chosen model’s AUC is {auc:.2f}. That measures the "
            "order of the list and nothing else.",
        ),
        "costs": (
            f"With no ceiling, the rule makes {_outcome(say, free.contacts, free.profit.value)}. "
            f"When each "
            f"{w.call} costs {EXAGGERATION} times as much, it makes "
            f"{_outcome(say, dear.contacts, dear.profit)}."
        ),
        "calibration": _calibration(say),
        "imbalance": (
            f"Take the cut-off that {w.reaches} {percent(now.tpr)} of {w.leavers}. When "
            f"{percent(forecast.rate)} {w.leave}, {percent(now.precision)} of that list are "
            f"{w.leavers}. When {percent(results.rare.rate)} do, {percent(rare.precision)} are."
        ),
        "crossings": cost_of_crossing(say)
        or "A model can lead overall and trail at the top of the list, where the money is made. "
        "This data proves no such case.",
        "yes_no": (
            f"Scored on a plain yes or no at a risk of 50%, the same model has an AUC of "
            f"{blind.yes_no.auc:.2f}. Ask a supplier for scores, not for labels."
        ),
        "charts": page.show(calibration(page.plain), yes_no(page.plain)),
    }


def _outcome(say: Formatter, contacts: float, profit: float) -> str:
    if not contacts:
        return f"no {say.words.calls}"
    return f"{counted(contacts, say.words.call)} and {say.earn(profit, 's')}"


def _calibration(say: Formatter) -> str:
    inflated, w = say.results.auc_limits.overstated.totals, say.words
    free = say.results.forecast.points["best_profit"]
    start = f"Multiply everyone’s odds by {EXAGGERATION}, and the order of risks stays the same."
    if count(inflated.contacts) == count(free.contacts):
        return f"{start} On this data nobody crosses break-even as a result, so it costs nothing."
    loss = free.profit.value - inflated.profit
    cost = f"{say.money(loss)} less" if loss > 0 else "no less"
    return (
        f"{start} But with no ceiling the rule then makes "
        f"{counted(inflated.contacts, w.call)} instead of "
        f"{count(free.contacts)}, and earns {cost}."
    )
