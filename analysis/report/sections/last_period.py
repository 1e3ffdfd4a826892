"""Last period's promise against its result, and the measured save rate."""

import math
from datetime import date

from analysis.archive.call_results import Dialling
from analysis.campaign.follow_up import FollowUp
from analysis.decision.effects import Effect
from analysis.ranking.draws import Estimate
from analysis.report.formats import (
    count,
    counted,
    day,
    percent,
    percent_range,
    series,
)
from analysis.report.formatter import Formatter
from analysis.report.markdown import NONE, Markdown
from analysis.report.section import Facts, Section, is_mix, of_one_action
from analysis.results import Results


def by_action(results: Results) -> FollowUp | None:
    """The follow-up, if its list or today's has any action but the kind's usual one."""
    last, usual = results.review.follow_up, [results.settings.rules.action]
    return (
        last if last and last.calls and not [*last.actions] == [*results.effects] == usual else None
    )


FOLLOWED = Section(lambda results: results.review.follow_up)
CHECKED = Section(
    lambda results: last if (last := results.review.follow_up) and last.row.realised else None
)
DIALLED = Section(
    lambda results: (
        last.dialling if (last := results.review.follow_up) and not by_action(results) else None
    )
)
MEASURED = of_one_action(lambda results: results.rate_check.measured)
FALLIBLE = of_one_action(
    lambda results: results.effect if results.effect.needs_control_group else None
)
OPEN = Section(lambda results: results.review.open_lists or None)


@FOLLOWED.facts(
    """is.followed_up last_period is.promise_made last_contacts promised promised_range
    is.has_trend n_followed_periods is.save_rate_measured is.save_rate_unmeasured
    n_measured_periods whole_promise"""
)
def promise(fmt: Formatter, last: FollowUp) -> Facts:
    action, pooled = next(iter(fmt.results.effects)), fmt.results.rate_check.pooled
    controlled = [e for e in last.trials if e.controls and e.called and e.action == action]
    is_fallible = fmt.results.effect.needs_control_group and not is_mix(fmt.results)
    return {
        "is.followed_up": True,
        "last_period": last.row.period,
        "is.promise_made": last.calls,
        "last_contacts": count(last.calls),
        "promised": fmt.money(last.row.promised_profit),
        "whole_promise": fmt.money(last.whole_promise),
        "promised_range": fmt.span(last.row.promised),
        "is.has_trend": len(last.ledger.rows) > 1,
        "n_followed_periods": counted(len(last.ledger.rows), "period"),
        "is.save_rate_measured": is_fallible and pooled,
        "is.save_rate_unmeasured": is_fallible and last.calls and not pooled,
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
    is.result_uncertain realised realised_range largest_gap is.gap_explained is.last_in_sales
    is.last_open is.last_waits days_measured last_horizon"""
)
def result(fmt: Formatter, last: FollowUp) -> Facts:
    row, reasons = last.row, last.gap.reasons if last.gap else {}
    assert row.realised is not None
    largest = max(reasons, key=lambda key: abs(reasons[key].profit), default="chance")
    return {
        "is.promise_checked": True,
        "is.above_promise": last.verdict == "above",
        "is.below_promise": last.verdict == "below",
        "is.as_promised": last.verdict == "as_promised",
        "is.too_early": last.verdict == "cannot_tell",
        "is.result_uncertain": fmt.results.effect.needs_control_group,
        "realised": fmt.money(row.realised.value),
        "realised_range": fmt.span(row.realised),
        "is.gap_explained": reasons,
        "largest_gap": fmt.say(f"gap.{largest}"),
        "is.last_in_sales": row.basis == "sales",
        "is.last_open": not row.closed and row.comparable,
        "is.last_waits": not row.comparable,
        "days_measured": row.days and counted(row.days, "day"),
        "last_horizon": row.horizon_days and counted(row.horizon_days, "day"),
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
        "spent": fmt.price(last.row.spent),
        "is.controls_dialled": calls.controls_dialled,
    }


@MEASURED.facts(
    """measured_save_rate profit_at_measured_rate is.save_rate_rejected
    is.loses_money is.save_rate_doubted is.save_rate_flatters is.repriced"""
)
def save_rate(fmt: Formatter, rate: Estimate) -> Facts:
    results, last = fmt.results, fmt.results.review.follow_up
    is_in_sales = last and last.ledger.has_sales
    return {
        "is.save_rate_flatters": is_in_sales,
        "is.repriced": results.forecast.recommended.contacts and not is_in_sales,
        "measured_save_rate": f"{percent(rate.value)} (likely {percent_range(rate)})",
        "profit_at_measured_rate": fmt.money(results.rate_check.profit_at(rate.value)),
        "is.save_rate_rejected": results.rate_check.is_rejected,
        "is.loses_money": results.loses_money,
        "is.save_rate_doubted": results.rate_check.is_rejected or results.loses_money,
    }


@FALLIBLE.facts("assumed_save_rate")
def assumed_rate(fmt: Formatter, effect: Effect) -> Facts:
    return {"assumed_save_rate": percent(fmt.results.rate_check.assumed)}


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
    steps, parts = last.gap.reasons if last.gap else {}, gap_parts(last)

    def compared(key: str) -> list[str]:
        if key not in steps:
            return ["", ""]
        both = steps[key].expected, steps[key].found
        say = fmt.price if key in ("value", "spending") else lambda e: f"{e:.1%}".replace("-", "−")
        return [NONE if math.isnan(each) else say(each) for each in both]

    amounts = {key: f"{'+' if e > 0 else ''}{fmt.to_the_cent(e)}" for key, e in parts.items()}
    amounts = {"promised": fmt.to_the_cent(last.row.promised_profit)} | amounts
    amounts["realised"] = fmt.to_the_cent(last.row.realised_profit or 0)
    rows = [[fmt.say(f"tables.gap.{key}"), *compared(key), each] for key, each in amounts.items()]
    return fmt.table("gap", {"step": 5, "expected": -2, "found": -2, "profit": -2}, rows, bold=-1)


def gap_parts(last: FollowUp) -> dict[str, float]:
    """The parts that lead from the promise to the result. Those within chance are pooled."""
    reasons = last.gap.reasons if last.gap else {}
    parts = {key: float(round(each.profit)) for key, each in reasons.items()}
    rest = (last.row.realised_profit or 0) - last.row.promised_profit - sum(parts.values())
    return parts | ({"chance": rest} if rest else {})
