"""The operating points side by side."""

from analysis.campaign.reasons import plain
from analysis.decision.points import OperatingPoint
from analysis.present import markup
from analysis.present.charts.chosen import gains
from analysis.present.charts.money import profit_by_save_rate
from analysis.present.formats import Formatter, capital, count, counted, percent
from analysis.present.names import point_name
from analysis.present.page import Page, Passages
from analysis.ranking.draws import Estimate


def write(page: Page) -> Passages:
    say, results = page.say, page.results
    by_save_rate = results.settings.rules.experiments and bool(
        results.forecast.recommended.contacts
    )
    charts = [gains(page.plain, wide=not by_save_rate)]
    charts += [profit_by_save_rate(page.plain)] if by_save_rate else []
    return {
        "heading": _heading(say),
        "answer": _answer(say),
        "table": _table(say),
        "charts": page.show(*charts),
        "notes": markup.paragraphs(_values(say), _control_group(say)),
    }


def _heading(say: Formatter) -> str:
    forecast, w = say.results.forecast, say.words
    if forecast.binds:
        return "Capacity sets the length of the list"
    if not forecast.recommended.contacts:
        return f"No option is expected to beat {w.doing_nothing}"
    return f"The list should stop where a {w.call} stops paying"


def _answer(say: Formatter) -> str:
    forecast, w = say.results.forecast, say.words
    prices, issued = forecast.prices, forecast.recommended
    rule = (
        f"The rule is to {w.call} from the top of the list, for as long as that is expected to pay."
    )
    if forecast.per_customer:
        return markup.sentences(
            rule,
            f"Amounts differ between {w.customers}, so the list is sorted by {w.expectation}, and "
            "each cut-off is an amount of money.",
        )
    hit, miss = float(prices.gain(1)), float(prices.gain(0))
    stakes = (
        f"{capital(w.calling)} a {w.leaver} is worth {say.price(hit)}, and {w.calling} a "
        f"{w.stayer} {say.price(miss)}."
    )
    if not 0 < forecast.break_even < 1:
        return markup.sentences(rule, stakes)
    return markup.sentences(
        rule,
        stakes,
        f"So a missed {w.leaver} costs as much as {plain(-hit / miss)} {w.wasted}, and a {w.call} "
        f"pays above a risk of {percent(forecast.break_even)}.",
        f"Capacity stops the list sooner, at a risk of about {percent(issued.threshold)}."
        if forecast.binds and issued.contacts and issued.threshold > forecast.break_even
        else None,
    )


def _table(say: Formatter) -> str:
    results, w = say.results, say.words
    rows = [
        [
            f"**{point_name(say, name)}**" if name == "recommended" else point_name(say, name),
            _sentence(say, point),
            "50% risk" if name == "default" else say.threshold(point.threshold),
            say.money(point.profit.value),
            say.span(point.profit) if point.contacts else "–",
        ]
        for name, point in results.forecast.points.items()
    ]
    return markup.table(
        {"Option": 9, "What it does": 17, "Cut-off": -4, "Profit": -5, "Likely range": -10},
        rows,
        f"The cut-off for a target was chosen on {count(results.data.validation)} past "
        f"{w.customers}, so "
        "it may miss a little. By chance, another option may measure higher than the rule."
        + " Every option holds back the same share as a control group."
        * bool(results.settings.control_share),
    )


def _sentence(say: Formatter, point: OperatingPoint) -> str:
    w, capacity = say.words, say.results.settings.economics.capacity
    if not point.contacts:
        return f"Nobody is {w.called}."
    over = capacity is not None and round(point.contacts) > capacity
    return (
        f"{capital(w.calling)} {count(point.contacts)} {w.reaches} {percent(point.recall)} of "
        f"{w.leavers}, and {percent(point.false_positive_rate)} of {w.stayers}."
        + " Beyond capacity."
        * over
    )


def _values(say: Formatter) -> str | None:
    if not (found := say.results.alternatives.sorted_by_risk):
        return None
    by_risk, loss = found.profit, found.difference
    gain = Estimate(-loss.value, -loss.high, -loss.low)
    verdict = (
        "earns more"
        if gain.low > 0
        else "earned less here"
        if gain.high < 0
        else "makes no clear difference"
    )
    return (
        f"**Sorting by {say.words.expectation} {verdict}.** A list of the same length "
        f"sorted by risk alone would earn {say.money(by_risk)}. Against that, this order "
        f"adds {say.likely(gain)}."
    )


def _control_group(say: Formatter) -> str | None:
    results = say.results
    forecast, foreseen = results.forecast, results.foreseen_save_rate
    if not results.settings.rules.experiments or not forecast.recommended.contacts:
        return None
    if not round(results.forecast.controls):
        return "**Nobody is held back,** so next period cannot measure what the calls achieved."
    control_cost = results.alternatives.no_control_group.difference.value
    cost = f"costs about {say.money(control_cost)}"
    precision = "That is too few to measure the save rate in one period."
    if foreseen:
        precision = (
            f"After one period, a true save rate of {percent(foreseen.value)} will likely read as "
            f"{percent(foreseen.low)} to {percent(foreseen.high)}."
        )
    return markup.sentences(
        f"**The control group {cost if control_cost > 0 else 'has no measurable cost'}.**",
        f"We hold back {counted(results.forecast.controls, 'customer')}, drawn at random from the "
        f"list" + (", and lengthen it so that capacity is still used." if forecast.binds else "."),
        precision,
        "Each further period sharpens the measure.",
    )
