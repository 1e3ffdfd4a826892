"""What a reader must know before acting. Page one and the terminal say the same."""

from analysis.campaign.drift import Shift
from analysis.campaign.reasons import plain
from analysis.present.formats import Formatter, capital, percent, series
from analysis.ranking.draws import Estimate

Alert = tuple[str, str]
"""A few words in bold, and the rest."""


def alerts(say: Formatter) -> list[Alert]:
    return list(filter(None, [_drift(say), _save_rate(say), _no_skill(say)]))


def shift_name(say: Formatter, shift: Shift) -> str:
    if shift.name is None:
        return "the model’s risk"
    if not shift.medians or plain(shift.medians[0]) == plain(shift.medians[1]):
        return say.quoted(shift.name)
    return f"{say.quoted(shift.name)} (median {' then, '.join(map(plain, shift.medians))} now)"


def rate_span(rate: Estimate) -> str:
    return f"{percent(rate.value)} (likely {percent(rate.low)} to {percent(rate.high)})"


def _drift(say: Formatter) -> Alert | None:
    if not (shifts := [each for each in say.results.drift if each.matters]):
        return None
    moved = series([shift_name(say, shift) for shift in shifts], most=2)
    return (
        "Today’s file has moved far from the history.",
        f"The analyst has accepted the change in {moved} as real. The range does not allow for it.",
    )


def _save_rate(say: Formatter) -> Alert | None:
    results = say.results
    measured = results.measured_save_rate
    if not measured or not (results.rejected_save_rate or results.loses_money):
        return None
    assumed, forecast = percent(results.forecast.prices.save_rate), results.forecast
    lead = (
        f"The evidence rejects the assumed save rate of {assumed}."
        if results.rejected_save_rate
        else ""
    )
    if results.loses_money:
        lead += " The campaign loses money."
    rest = f"The control groups measure {rate_span(measured)}."
    if forecast.recommended.contacts:
        rest += f" At that rate this list would {say.earn(forecast.profit_at(measured.value))}."
    return lead.strip(), f"{rest} The other figures here still assume {assumed}."


def _no_skill(say: Formatter) -> Alert | None:
    chosen = say.results.choice.chosen
    auc, w = say.results.metrics[chosen].auc, say.words
    if auc.high < 0.5:
        return (
            f"{capital(say.model(chosen))} ranks backwards.",
            f"It gives {w.stayers} higher scores than {w.leavers}. It has not been turned round.",
        )
    if auc.low <= 0.5:
        return (
            "The model has no proven skill.",
            f"On this data {say.model(chosen)} cannot be told from a lottery.",
        )
    return None
