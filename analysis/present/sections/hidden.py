"""What AUC hides, each shown on this data."""

from analysis.decision.scenarios import EXAGGERATION
from analysis.present import markup
from analysis.present.charts.chosen import calibration, yes_no
from analysis.present.formats import Formatter, count, counted, percent
from analysis.present.page import Page, Passages
from analysis.present.sections.models import cost_of_crossing
from analysis.ranking.sweep import Tally


def write(page: Page) -> Passages:
    say, results = page.say, page.results
    w, outlook = say.words, results.outlook
    blind, auc = outlook.blindness, results.models[results.choice.chosen].test.auc
    now, rare = outlook.rare.same_recall
    return {
        "answer": markup.panel(
            "introduction",
            f"On the test {w.customers} the chosen model’s AUC is {auc:.2f}. That measures the "
            "order of the list and nothing else.",
        ),
        "costs": (
            f"With no ceiling, the rule makes {_outcome(say, blind.as_is)}. When each "
            f"{w.call} costs {EXAGGERATION} times as much, it makes {_outcome(say, blind.dearer)}."
        ),
        "calibration": _calibration(say),
        "imbalance": (
            f"Take the cut-off that {w.reaches} {percent(now.tpr)} of {w.leavers}. When "
            f"{percent(outlook.rate)} {w.leave}, {percent(now.precision)} of that list are "
            f"{w.leavers}. When {percent(outlook.rare.rate)} do, {percent(rare.precision)} are."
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


def _outcome(say: Formatter, tally: Tally) -> str:
    if not tally.contacts:
        return f"no {say.words.calls}"
    return f"{counted(tally.contacts, say.words.call)} and {say.earn(tally.profit, 's')}"


def _calibration(say: Formatter) -> str:
    blind, w = say.results.outlook.blindness, say.words
    start = f"Multiply everyone’s odds by {EXAGGERATION}, and the order of risks stays the same."
    if count(blind.inflated.contacts) == count(blind.as_is.contacts):
        return f"{start} On this data nobody crosses break-even as a result, so it costs nothing."
    loss = blind.as_is.profit - blind.inflated.profit
    cost = f"{say.money(loss)} less" if loss > 0 else f"no less on these test {w.customers}"
    return (
        f"{start} But with no ceiling the rule then makes "
        f"{counted(blind.inflated.contacts, w.call)} instead of "
        f"{count(blind.as_is.contacts)}, and earns {cost}."
    )
