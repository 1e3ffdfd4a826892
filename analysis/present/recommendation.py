"""The recommendation, in a heading and in a sentence."""

from analysis.present.formats import Formatter, capital, count, counted, percent
from analysis.ranking.draws import Estimate


def headline(say: Formatter) -> str:
    results, w = say.results, say.words
    issued = results.forecast.recommended
    if not issued.contacts:
        return f"{capital(w.call)} nobody"
    if results.loses_money:
        return f"Stop and review: the evidence says that the {w.calls} lose money"
    whom = counted(issued.contacts, w.customer)
    if issued.profit.value <= 0:
        return f"The model lists {whom}, but the test shows no profit in {w.calling} them"
    earning = f"{capital(w.call)} {whom}, for a profit of about {say.money(issued.profit.value)}"
    return f"{earning} if the save rate holds" if results.rejected_save_rate else earning


def in_full(say: Formatter) -> str:
    results, w = say.results, say.words
    forecast, issued = results.forecast, results.forecast.recommended
    window = results.settings.economics.window
    everyone = counted(results.data.base, w.customer)
    span = f"in a {w.campaign} of {say.text(window)}" if window else f"in one {w.campaign}"
    if not issued.contacts:
        return f"Among {everyone}, {span}, {_why_nobody(say)}."
    measure = w.expectation if forecast.per_customer else "risk"
    top = f"the {count(forecast.recommended.listed)} of {everyone} with the highest {measure}"
    action = f"{capital(w.call)} {top}, {span}."
    if round(results.forecast.controls):
        action = (
            f"List {top}. {capital(w.call)} {count(issued.contacts)} of them, {span}, and hold "
            f"{count(results.forecast.controls)} back at random to measure the effect."
        )
    if results.loses_money:
        action = f"Unchecked, the rule would say this. {action}"
    effect = w.effect.format(
        kept=count(forecast.recommended.kept),
        wasted=count(forecast.recommended.confusion.false_positive),
        result="profit" if issued.profit.value >= 0 else "result",
        profit=say.likely(issued.profit),
    )
    return (
        f"{action} About {count(issued.leavers)} of those {w.called} would "
        f"have {w.left}, {effect}.{_chance_of_loss(issued.profit)}"
    )


def _why_nobody(say: Formatter) -> str:
    results, w = say.results, say.words
    forecast = results.forecast
    if results.settings.economics.capacity == 0:
        return f"nobody can be {w.called}, because capacity is zero"
    if forecast.per_customer:
        return f"nobody who may be {w.called} has enough at risk for a {w.call} to pay"
    if forecast.break_even >= 1:
        return f"no {w.call} pays: at these prices even a certain {w.leaver} is not worth one"
    return (
        f"no {w.call} is expected to pay: one pays only above a risk of "
        f"{percent(forecast.break_even)}, and nobody eligible is that likely to {w.leave}"
    )


def _chance_of_loss(profit: Estimate) -> str:
    return " A loss is possible." if profit.low < 0 < profit.value else ""
