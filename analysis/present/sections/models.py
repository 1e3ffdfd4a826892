"""Which model, and why."""

from analysis.present import markup
from analysis.present.charts.models import precision_recall, roc, roc_enlarged
from analysis.present.formats import Formatter, capital, count, counted, percent, series
from analysis.present.names import by_auc, featured_crossing
from analysis.present.page import Page, Passages
from analysis.ranking.crossing import NEGLIGIBLE

RARE = 0.05
"""Under this rate, precision and recall lead the section."""


def write(page: Page) -> Passages:
    say, results, plain = page.say, page.results, page.plain
    chosen = results.metrics[results.choice.chosen]
    precision = ""
    rate = results.settings.data.true_rate or results.data.outcome_rate
    if rate < RARE:
        precision = markup.paragraphs(
            f"Only {percent(rate)} {say.words.left}, so look first at "
            f"precision: the share of a list that are {say.words.leavers}.",
            page.show(precision_recall(plain)),
        )
    return {
        "heading": _heading(say),
        "answer": markup.sentences(_answer(say), _backwards(say)),
        "precision": precision,
        "table": _table(say),
        "times_in_100": count(100 * chosen.validation.auc),
        "auc": f"{chosen.validation.auc:.2f}",
        "auc_test": _auc_test(say),
        "charts": page.show(roc(plain), roc_enlarged(plain)),
        "crossing": crossing_verdict(say),
    }


def _heading(say: Formatter) -> str:
    choice = say.results.choice
    chosen = capital(say.model(choice.chosen))
    if len(say.results.metrics) == 1:
        return f"{chosen} is the only model compared"
    if len(choice.tied) > 1:
        return f"{chosen} is chosen, but the race is too close to call"
    return f"{chosen} clearly earns the most"


def _answer(say: Formatter) -> str:
    results = say.results
    choice, models = results.choice, results.metrics
    profit = say.money(models[choice.chosen].validation.profit)
    within = " within capacity" * (results.settings.economics.capacity is not None)
    earned = f"In validation, {say.model(choice.chosen)} earns {profit}{within}."
    if len(models) == 1:
        return earned
    by_profit = "Models are chosen by profit, not by AUC."
    if len(choice.tied) == 1:
        others = (name for name in models if name != choice.chosen)
        second = min(others, key=lambda name: choice.gaps[choice.chosen, name].value)
        lead = say.likely(choice.gaps[choice.chosen, second])
        return f"{earned} It leads the next best, {say.model(second)}, by {lead}. {by_profit}"
    close = [n for n in models if n in choice.tied or choice.gaps[n, choice.chosen].high >= 0]
    rivals = series([say.model(name) for name in close if name != choice.chosen])
    return (
        f"{earned} It is tied, within the noise, with {rivals}. {by_profit} A tie goes to the "
        f"model whose lists, short and long, hold most {say.words.leavers}: a steadier measure."
    )


def _backwards(say: Formatter) -> str | None:
    models = say.results.metrics
    names = [say.model(name) for name, model in models.items() if model.auc.high < 0.5]
    if not names:
        return None
    return (
        f"{capital(series(names))} {'rank' if names[1:] else 'ranks'} backwards: a higher score "
        "goes with a lower risk. No score is turned round unasked."
    )


def _table(say: Formatter) -> str:
    results = say.results
    chosen = results.choice.chosen

    def row(name: str) -> list[str]:
        model = results.metrics[name]
        seen, folds = model, model.fold_aucs
        return [
            f"**{say.model_tag(name)}**" if name == chosen else say.model_tag(name),
            say.money(seen.validation.profit),
            "chosen" if name == chosen else say.span(results.choice.gaps[name, chosen]),
            f"{seen.auc.value:.3f} ({seen.auc.low:.2f}–{seen.auc.high:.2f})",
            f"{min(folds):.2f}–{max(folds):.2f}" if folds else "–",
            say.money(model.test.profit),
            f"{model.test.auc:.3f}",
        ]

    order = sorted(results.metrics, key=lambda name: -results.metrics[name].validation.profit)
    columns = {
        "Model": 12,
        "Profit": -6,
        "Against the chosen, likely": -12,
        "AUC (95% interval)": -10,
    }
    return markup.table(
        columns | {"AUC over folds": -6, "Test profit": -6, "Test AUC": -4},
        map(row, order),
        "All but the last two columns are from validation. The test had no say in the choice."
        + " Each profit is as if that part were the next campaign.",
    )


def _auc_test(say: Formatter) -> str:
    choice = say.results.choice
    if not choice.against_runner_up:
        return ""
    other, test = choice.against_runner_up
    p = "p below 0.001" if test.p < 0.001 else f"p = {test.p:.2g}"
    if not test.difference:
        return f"{capital(say.model(other))} and {say.model(choice.best_auc)} have the same AUC."
    return (
        f"{capital(say.model(choice.best_auc))} has the highest AUC. Its lead over "
        f"{say.model(other)} {'is more than chance' if test.p < 0.05 else 'could be chance'} "
        f"(DeLong’s test, {p})."
    )


def crossing_verdict(say: Formatter) -> str:
    results, w = say.results, say.words
    verdict, crossing = results.choice.crossings, featured_crossing(results)
    if len(results.metrics) == 1:
        return "With one model, there is no curve to cross."
    if crossing:
        others = len(verdict.found) - 1
        return markup.sentences(
            f"**The curves of {say.model(crossing.early)} and {say.model(crossing.late)} truly "
            f"cross.** The first is ahead at the top of the list, and the second once about "
            f"{percent(crossing.false_positive_rate)} of {w.stayers} are {w.called}.",
            f"The data shows {counted(others, 'other crossing')}." if others else None,
        )
    room = f"{100 * verdict.could_hide:.0f} points of recall"
    if verdict.can_tell:
        return (
            "**No curves cross by enough to matter.** The data rules out a crossing of more than "
            f"{100 * NEGLIGIBLE:.0f} points of recall."
        )
    hidden = f" The noise could hide a crossing of {room}." if verdict.could_hide < 1 else ""
    return f"**There is too little data to tell whether any curves cross.**{hidden}"


def cost_of_crossing(say: Formatter) -> str | None:
    """What going by AUC would do to the pair that crosses."""
    results = say.results
    if not (crossing := featured_crossing(results)):
        return None
    lower, higher = by_auc(results, crossing)
    gap = results.choice.gaps[lower, higher]
    aucs = [f"{results.metrics[name].validation.auc:.3f}" for name in (lower, higher)]
    start = f"{capital(say.model(lower))} has a lower AUC than {say.model(higher)}"
    start += f" ({aucs[0]} against {aucs[1]})"
    if gap.low > 0:
        return f"{start}, yet it earns more, by {say.likely(gap)}."
    if gap.high < 0:
        return f"{start} and here earns less, but it is ahead at other lengths of list."
    return f"{start}, yet their profits cannot be told apart."
