"""Last period's promise against its result, and the measured save rate."""

from datetime import date

from analysis.archive.call_results import Dialling
from analysis.campaign.follow_up import FollowUp
from analysis.decision.effects import Effect
from analysis.ranking.draws import Estimate
from analysis.report.formats import (
    adding_up,
    count,
    counted,
    day,
    percent,
    percent_range,
    series,
)
from analysis.report.formatter import Formatter
from analysis.report.markdown import Markdown
from analysis.report.section import Facts, Section

FOLLOWED = Section(lambda results: results.review.follow_up)
CHECKED = Section(
    lambda results: last if (last := results.review.follow_up) and last.result else None
)
DIALLED = Section(lambda results: last.dialling if (last := results.review.follow_up) else None)
MEASURED = Section(lambda results: results.measured_save_rate)
FALLIBLE = Section(lambda results: results.effect if results.effect.needs_control_group else None)
OPEN = Section(lambda results: results.review.open_lists or None)


@FOLLOWED.facts(
    """is.followed_up last_period is.promise_made last_contacts promised promised_range
    is.has_trend n_followed_periods is.save_rate_measured is.save_rate_unmeasured
    n_measured_periods"""
)
def promise(fmt: Formatter, last: FollowUp) -> Facts:
    controlled = [each for each in last.trials if each.controls and each.called]
    is_fallible = fmt.results.effect.needs_control_group
    return {
        "is.followed_up": True,
        "last_period": last.period,
        "is.promise_made": last.calls,
        "last_contacts": count(last.calls),
        "promised": fmt.money(last.promised.value),
        "promised_range": fmt.span(last.promised),
        "is.has_trend": len(last.trend) > 1,
        "n_followed_periods": counted(len(last.trend), "period"),
        "is.save_rate_measured": last.save_rate,
        "is.save_rate_unmeasured": is_fallible and last.calls and not last.save_rate,
        "n_measured_periods": counted(len(controlled), "period"),
    }


@FOLLOWED.facts(
    """is.any_joined joined_contacts joined_contacts_left is.had_controls joined_controls
    joined_controls_left is.some_not_joined is.well_joined n_not_joined"""
)
def groups(fmt: Formatter, last: FollowUp) -> Facts:
    def left(leavers: float, among: float) -> str:
        return f"{count(leavers)} ({percent(leavers / among)})" if among else ""

    trial = last.trial
    return {
        "is.any_joined": trial.called,
        "joined_contacts": count(trial.called),
        "joined_contacts_left": left(trial.called_left, trial.called),
        "is.had_controls": trial.controls,
        "joined_controls": count(trial.controls),
        "joined_controls_left": left(trial.controls_left, trial.controls),
        "is.some_not_joined": last.not_joined,
        "is.well_joined": not last.is_patchy,
        "n_not_joined": counted(last.not_joined, "id"),
    }


@CHECKED.facts(
    """is.promise_checked is.above_promise is.below_promise is.as_promised is.too_early
    is.result_uncertain realised realised_range largest_gap"""
)
def result(fmt: Formatter, last: FollowUp) -> Facts:
    assert last.realised is not None
    parts = gap_parts(fmt, last)
    return {
        "is.promise_checked": True,
        "is.above_promise": last.verdict == "above",
        "is.below_promise": last.verdict == "below",
        "is.as_promised": last.verdict == "as_promised",
        "is.too_early": last.verdict == "cannot_tell",
        "is.result_uncertain": fmt.results.effect.needs_control_group,
        "realised": fmt.money(last.realised.value),
        "realised_range": fmt.span(last.realised),
        "largest_gap": fmt.say(f"gap.{max(parts, key=lambda key: abs(parts[key]))}"),
    }


@DIALLED.facts(
    "is.dialling_known dialled reached took_offer spent is.controls_dialled controls_dialled"
)
def team_sheet(fmt: Formatter, calls: Dialling) -> Facts:
    last = fmt.results.review.follow_up
    assert last is not None
    return {
        "is.dialling_known": True,
        **{name: count(each) for name, each in vars(calls).items()},
        "spent": fmt.price(last.spent),
        "is.controls_dialled": calls.controls_dialled,
    }


@MEASURED.facts(
    """measured_save_rate profit_at_measured_rate is.save_rate_rejected
    is.loses_money is.save_rate_doubted"""
)
def save_rate(fmt: Formatter, rate: Estimate) -> Facts:
    results = fmt.results
    return {
        "measured_save_rate": f"{percent(rate.value)} (likely {percent_range(rate)})",
        "profit_at_measured_rate": fmt.money(results.forecast.profit_at(rate.value)),
        "is.save_rate_rejected": results.rejected_save_rate,
        "is.loses_money": results.loses_money,
        "is.save_rate_doubted": results.rejected_save_rate or results.loses_money,
    }


@FALLIBLE.facts("assumed_save_rate")
def assumed_rate(fmt: Formatter, effect: Effect) -> Facts:
    return {"assumed_save_rate": percent(fmt.results.assumed_save_rate)}


@OPEN.facts("is.lists_open open_lists n_waiting")
def open_lists(fmt: Formatter, closing: dict[str, date]) -> Facts:
    listed = fmt.results.list_facts
    return {
        "is.lists_open": True,
        "open_lists": series([f"{n} closes on {day(e)}" for n, e in closing.items()], most=2),
        "n_waiting": fmt.counted(listed.waiting if listed else 0, "customer"),
    }


@CHECKED.table
def gap(fmt: Formatter, last: FollowUp) -> Markdown:
    assert last.result is not None
    observed, name = last.result.observed, lambda key: fmt.say(f"tables.gap.{key}")
    shares = {
        "outcome_rate": (last.promised_rate, last.outcome_rate),
        "ranking": (last.promised_precision, observed.precision),
        "save_rate": (last.promised_save_rate, observed.save_rate.value),
    }
    compared = {key: [f"{e:.1%}".replace("-", "−") for e in both] for key, both in shares.items()}
    compared["spending"] = [fmt.price(last.result.assumed_spend), fmt.price(last.spent or 0)]
    rows = [
        [name("promised"), "", "", fmt.money(last.promised.value)],
        *(
            [name(key), *compared[key], f"{'+' if part > 0 else ''}{fmt.exactly(part)}"]
            for key, part in gap_parts(fmt, last).items()
        ),
        [name("realised"), "", "", fmt.money(last.result.profit.value)],
    ]
    return fmt.table("gap", {"step": 5, "expected": -2, "found": -2, "profit": -2}, rows, bold=-1)


def gap_parts(fmt: Formatter, last: FollowUp) -> dict[str, float]:
    """The parts that lead from the promise to the result, rounded to add up as printed."""
    assert last.result is not None
    parts = dict(vars(last.result.gap))
    if not fmt.results.effect.needs_control_group:
        del parts["save_rate"]
    if last.spent is None:
        del parts["spending"]
    ends = last.promised.value, last.result.profit.value
    total, digits = fmt.shown(ends[1]) - fmt.shown(ends[0]), max(map(fmt.digits, ends))
    return dict(zip(parts, adding_up(list(parts.values()), total, digits), strict=True))
