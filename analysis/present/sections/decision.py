"""Page one: all that is needed to decide."""

from analysis.present import markup
from analysis.present.alerts import alerts
from analysis.present.charts.money import profit_by_threshold
from analysis.present.formats import Formatter, count, counted, percent
from analysis.present.page import Page, Passages
from analysis.present.recommendation import headline, in_full
from analysis.present.sections.last_period import verdict
from analysis.present.sections.who import clearest


def write(page: Page) -> Passages:
    say, results = page.say, page.results
    warnings = [f"**{lead}** {rest}" for lead, rest in alerts(say)]
    last = f"**Last period.** {verdict(say, results.follow_up)}" if results.follow_up else ""
    has_room = results.traits and not warnings and not last
    who = f"**Who they are.** {clearest(say)}" if has_room else ""
    return {
        "heading": headline(say),
        "recommendation": in_full(say),
        "alerts": markup.panel("alert", markup.paragraphs(*warnings)),
        "key_figures": _key_figures(page.plain),
        "chart": page.show(profit_by_threshold(page.plain, compact=bool(warnings))),
        "caption": markup.panel(
            "note",
            f"Forecast from {count(results.data.customers)} past {say.words.customers}, each "
            f"scored by a "
            "model that never saw them. Small bumps in the curve are luck.",
        ),
        "next_questions": markup.paragraphs(_more_calls(say), who, _how_sure(say), last),
    }


def stakes(say: Formatter) -> str:
    results = say.results
    prices = results.forecast.prices
    average = " on average"
    amounts = {
        field: say.price(getattr(prices, field)) + average * isinstance(stake, str)
        for field, stake in results.settings.stakes.items()
    }
    return say.words.stakes.format_map(amounts | {"save_rate": percent(prices.save_rate)})


def _key_figures(say: Formatter) -> str:
    forecast, w = say.results.forecast, say.words
    issued = forecast.recommended
    third, label = w.third_figure
    third = third.format(
        kept=count(forecast.recommended.kept),
        wasted=count(forecast.recommended.confusion.false_positive),
    )
    profit = f"profit, likely {say.span(issued.profit)}" if issued.contacts else "profit"
    return markup.key_figures(
        [
            (count(issued.contacts), w.calls),
            (count(issued.leavers), f"{w.leavers} {w.reached} ({percent(issued.recall)})"),
            (third, label),
            (say.money(issued.profit.value), profit),
        ]
    )


def _more_calls(say: Formatter) -> str:
    forecast, w = say.results.forecast, say.words
    more, best = say.results.alternatives.twice_the_capacity, forecast.points["best_profit"]
    capacity = say.results.settings.economics.capacity
    if not forecast.binds:
        beyond = (
            "the cost" if forecast.per_customer else f"a risk of {percent(forecast.break_even)}"
        )
        spare = f"Capacity of {count(capacity)} does not bind. " if capacity is not None else ""
        why = f"Nobody else has enough at risk to cover {beyond}."
        if not forecast.per_customer:
            why = f"A {w.call} pays only above {beyond}, and the list takes in all who pass that."
        if not forecast.recommended.contacts:
            why = f"Every {w.call} would be made at an expected loss."
        return f"**More {w.calls} are not expected to pay.** {spare}{why}"
    unlimited, extra = None, more.contacts - forecast.recommended.contacts
    if best.contacts > more.contacts:
        unlimited = (
            f"With no ceiling, {counted(best.contacts, w.call)} would earn "
            f"{say.likely(best.profit)} in all."
        )
    if extra < 1:
        return markup.sentences("**Capacity is full.**", unlimited or "Few others are worth it.")
    is_clear = more.difference.low > 0
    return markup.sentences(
        f"**More {w.calls} {'would earn more' if is_clear else 'are not proven to pay'}.**",
        f"Twice the capacity would allow {count(extra)} more, and add "
        f"{say.likely(more.difference)}.",
        unlimited,
    )


def _how_sure(say: Formatter) -> str:
    results = say.results
    hinge = None
    if results.settings.rules.experiments and results.forecast.recommended.contacts:
        zero = results.sensitivity["zero"]["save_rate"]
        if zero >= 0 and results.forecast.recommended.profit.value > 0:
            hinge = f"The list still pays if that share is above {percent(zero)}."
    return markup.sentences(
        "**How sure this is.** “Likely” means nine times in ten, if the assumptions hold.",
        stakes(say),
        hinge,
    )
