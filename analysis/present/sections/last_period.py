"""Last period: promised against delivered."""

from analysis.campaign.follow_up import FollowUp
from analysis.present import markup
from analysis.present.alerts import rate_span
from analysis.present.charts.money import promise_to_outcome
from analysis.present.formats import Formatter, capital, count, counted, percent
from analysis.present.page import Page, Passages

VERDICTS = {
    "above": ("Last period’s profit came in above the promise", "which is clearly more"),
    "below": ("Last period’s profit came in below the promise", "which is clearly less"),
    "as_promised": ("Last period’s profit was as promised", "which fits that promise"),
    "cannot_tell": (
        "It is too early to tell whether last period’s promise held",
        "which fits both that promise and no effect at all",
    ),
}


def write(page: Page) -> Passages:
    say, follow_up = page.say, page.results.follow_up
    if follow_up is None:
        return dict.fromkeys(("heading", "answer", "comparison", "chart", "evidence"), "")
    known = follow_up.realised is not None
    return {
        "heading": f"## {_heading(say, follow_up)}",
        "answer": markup.sentences(verdict(say, follow_up), _groups(say, follow_up)),
        "comparison": _comparison(say, follow_up) if known else "",
        "chart": page.show(promise_to_outcome(page.plain, follow_up)) if known else "",
        "evidence": markup.paragraphs(_save_rate(say, follow_up), _not_joined(say, follow_up)),
    }


def verdict(say: Formatter, follow_up: FollowUp) -> str:
    period, w, realised = say.text(follow_up.period), say.words, follow_up.realised
    if not follow_up.calls:
        return f"Nobody was {w.called} in {period}, so there is no promise to check."
    promise = f"For {period} we promised {say.likely(follow_up.promised)}."
    if realised:
        found = f"It realised {say.money(realised.value)}, {VERDICTS[follow_up.verdict][1]}."
        unsure = f"That measurement is itself uncertain: likely {say.span(realised)}."
        patchy = f"It may be far out: {counted(follow_up.not_joined, 'id')} had no outcome."
        return markup.sentences(
            promise, found, unsure * (realised.low < realised.high), patchy * follow_up.is_patchy
        )
    if not say.results.settings.rules.experiments:
        why = f"too few of those {w.called} have an outcome"
    elif follow_up.trial.controls:
        why = f"nobody in the control group {w.left}"
    else:
        why = "there is no control group to show what would have happened anyway"
    return f"{promise} What it earned cannot be known, because {why}."


def _heading(say: Formatter, follow_up: FollowUp) -> str:
    if not follow_up.calls:
        return "Last period made no promise"
    if follow_up.realised is None:
        return "Last period’s promise cannot be checked"
    return VERDICTS[follow_up.verdict][0]


def _groups(say: Formatter, follow_up: FollowUp) -> str | None:
    trial, w = follow_up.trial, say.words
    if not trial.called:
        return None
    called = (
        f"Of the {count(trial.called)} listed to {w.call} whose outcome is known, "
        f"{count(trial.called_left)} {w.left} ({percent(trial.called_left / trial.called)})."
    )
    if not trial.controls:
        return called
    return (
        f"{called} Of the {count(trial.controls)} held back, {count(trial.controls_left)} "
        f"{w.left} ({percent(trial.controls_left / trial.controls)}). The difference estimates "
        f"what the {w.calls} achieved."
    )


def _comparison(say: Formatter, follow_up: FollowUp) -> str:
    w, gap, own = say.words, follow_up.gap, follow_up.own_save_rate
    assert gap and own and follow_up.precision is not None
    parts = [
        (
            f"{capital(w.rate)}, with no {w.calls}",
            follow_up.promised_rate,
            follow_up.outcome_rate,
            gap.outcome_rate,
        ),
        (
            f"Ranking: share of the list that would {w.leave}",
            follow_up.promised_precision,
            follow_up.precision,
            gap.ranking,
        ),
    ]
    if say.results.settings.rules.experiments:
        parts.append(("Save rate", follow_up.promised_save_rate, own.value, gap.save_rate))
    return markup.table(
        {"Part of the gap": 5, "Expected": -2, "Found": -2, "Effect on profit": -2},
        ([name, percent(was), percent(now), say.money(effect)] for name, was, now, effect in parts),
    )


def _save_rate(say: Formatter, follow_up: FollowUp) -> str | None:
    results, measured = say.results, follow_up.save_rate
    if not results.settings.rules.experiments:
        return None
    assumed = percent(results.forecast.prices.save_rate)
    if measured is None:
        return (
            f"The save rate has not been measured, so {assumed} is still only an assumption. "
            "A loyal customer and a leaver who was kept look the same, unless some are held back."
        )
    stance = "rejects" if results.rejected_save_rate else "is consistent with"
    periods = counted(sum(bool(t.controls and t.called) for t in follow_up.trials), "period")
    return markup.sentences(
        f"Over {periods} with a control group, the save rate is {rate_span(measured)}.",
        f"That {stance} the assumed {assumed}.",
        "Even at the top of that range, the campaign loses money." if results.loses_money else None,
        "The assumption changes only when the analyst changes it.",
    )


def _not_joined(say: Formatter, follow_up: FollowUp) -> str | None:
    if not follow_up.not_joined:
        return None
    trial = follow_up.trial
    groups = f"{count(follow_up.calls - trial.called)} {say.words.called}"
    groups += f", {count(follow_up.controls - trial.controls)} held back" * bool(follow_up.controls)
    return markup.sentences(
        f"The new history has no outcome for {counted(follow_up.not_joined, 'id')} on the list",
        f"({groups}).",
        "They are taken to be like the rest of their group. If they are missing because they "
        f"{say.words.left}, these figures are wrong."
        if follow_up.realised
        else None,
    )
