"""The operating points side by side."""

from analysis.campaign.reasons import plain
from analysis.decision.points import OperatingPoint
from analysis.present import markup
from analysis.present.charts.chosen import gains
from analysis.present.charts.money import profit_by_save_rate
from analysis.present.formats import Formatter, capital, count, counted, percent
from analysis.present.names import point_name
from analysis.present.page import Page, Passages


def write(page: Page) -> Passages:
    say, results = page.say, page.results
    by_save_rate = results.settings.rules.experiments and bool(results.outlook.issued.contacts)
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
    outlook, w = say.results.outlook, say.words
    if outlook.binds:
        return "Capacity sets the length of the list"
    if not outlook.issued.contacts:
        return f"No option is expected to beat {w.doing_nothing}"
    return f"The list should stop where a {w.call} stops paying"


def _answer(say: Formatter) -> str:
    outlook, w = say.results.outlook, say.words
    prices, issued = outlook.what_if.prices, outlook.issued
    rule = (
        f"The rule is to {w.call} from the top of the list, for as long as that is expected to pay."
    )
    if outlook.per_customer:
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
    if not 0 < outlook.break_even < 1:
        return markup.sentences(rule, stakes)
    return markup.sentences(
        rule,
        stakes,
        f"So a missed {w.leaver} costs as much as {plain(-hit / miss)} {w.wasted}, and a {w.call} "
        f"pays above a risk of {percent(outlook.break_even)}.",
        f"Capacity stops the list sooner, at a risk of about {percent(issued.threshold)}."
        if outlook.binds and issued.contacts and issued.threshold > outlook.break_even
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
        for name, point in results.outlook.points.items()
    ]
    return markup.table(
        {"Option": 9, "What it does": 17, "Cut-off": -4, "Profit": -5, "Likely range": -10},
        rows,
        f"Each cut-off was chosen on {count(results.data.validation)} past {w.customers} and "
        f"measured on {count(results.data.test)} others. So a target may be missed, and by "
        "chance another option may measure higher than the recommended one. A list of fixed length "
        "keeps its length, so on page one it sits a little off its cut-off.",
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
    if not (found := say.results.outlook.gain_from_values):
        return None
    by_risk, gain = found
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
    outlook, foreseen = results.outlook, results.foreseen_save_rate
    if not results.settings.rules.experiments or not outlook.issued.contacts:
        return None
    if not round(results.controls):
        return "**Nobody is held back,** so next period cannot measure what the calls achieved."
    cost = f"costs about {say.money(outlook.control_cost)}"
    precision = "That is too few to measure the save rate in one period."
    if foreseen:
        precision = (
            f"After one period, a true save rate of {percent(foreseen.value)} will likely read as "
            f"{percent(foreseen.low)} to {percent(foreseen.high)}."
        )
    return markup.sentences(
        f"**The control group {cost if outlook.control_cost > 0 else 'has no measurable cost'}.**",
        f"We hold back {counted(results.controls, 'customer')}, drawn at random from the list"
        + (", and lengthen it so that capacity is still used." if outlook.binds else "."),
        precision,
        "Each further period sharpens the measure.",
    )
