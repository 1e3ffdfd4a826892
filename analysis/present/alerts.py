"""What a reader must know before acting. Page one and the terminal say the same."""

from analysis.campaign.drift import Shift
from analysis.campaign.reasons import plain
from analysis.present.formats import Formatter, capital, percent, series
from analysis.ranking.draws import Estimate

Alert = tuple[str, str]
"""A few words in bold, and the rest."""


def alerts(say: Formatter) -> list[Alert]:
    return list(filter(None, [_drift(say), _save_rate(say), _no_skill(say)]))


def voiding(say: Formatter) -> list[Shift]:
    today = say.results.today
    return [shift for shift in today.shifts if shift.voids] if today else []


def shift_name(say: Formatter, shift: Shift) -> str:
    if shift.name is None:
        return "the model’s risk"
    if not shift.medians or plain(shift.medians[0]) == plain(shift.medians[1]):
        return say.quoted(shift.name)
    return f"{say.quoted(shift.name)} (median {' then, '.join(map(plain, shift.medians))} now)"


def rate_span(rate: Estimate) -> str:
    return f"{percent(rate.value)} (likely {percent(rate.low)} to {percent(rate.high)})"


def _drift(say: Formatter) -> Alert | None:
    if not (shifts := voiding(say)):
        return None
    moved = series([shift_name(say, shift) for shift in shifts], most=2)
    return (
        "This forecast is void until the data is checked.",
        f"Today’s file has moved far from the history in {moved}. Look for a change of units "
        "or of definition.",
    )


def _save_rate(say: Formatter) -> Alert | None:
    results = say.results
    measured = results.measured_save_rate
    if not measured or not (results.rejected_save_rate or results.loses_money):
        return None
    assumed, outlook = percent(results.outlook.what_if.prices.save_rate), results.outlook
    lead = (
        f"The evidence rejects the assumed save rate of {assumed}."
        if results.rejected_save_rate
        else ""
    )
    if results.loses_money:
        lead += " The campaign loses money."
    rest = f"The control groups measure {rate_span(measured)}."
    if outlook.issued.contacts:
        rest += f" At that rate this list would {say.earn(outlook.profit_at(measured.value))}."
    return lead.strip(), f"{rest} The other figures here still assume {assumed}."


def _no_skill(say: Formatter) -> Alert | None:
    chosen = say.results.choice.chosen
    auc, w = say.results.models[chosen].validation.auc, say.words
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
