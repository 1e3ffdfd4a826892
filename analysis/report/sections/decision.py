"""Page one: the recommendation, its prices, and why the list ends where it does."""

import math

from analysis.config.kinds import KINDS
from analysis.config.phrases import capital
from analysis.decision.forecast import Forecast
from analysis.ranking.confusion import Confusion
from analysis.report.formats import (
    count,
    counted,
    percent,
    quoted,
    series,
)
from analysis.report.formatter import Formatter
from analysis.report.section import ALWAYS, Facts, Section, is_mix, of_one_action
from analysis.results import Results

PRICED = of_one_action(lambda results: results)
CAPPED = of_one_action(lambda results: results.settings.prices.capacity)
BOOK = Section(lambda results: None if results.effect.needs_control_group else results.forecast)
NOBODY = of_one_action(lambda results: None if acts(results) else results.forecast)


def acts(results: Results) -> bool:
    return round(results.forecast.recommended.contacts) > 0


def whole_counts(results: Results) -> Confusion:
    """The recommendation's four counts in whole customers, which add up to the campaign's."""
    exact = results.forecast.recommended.confusion
    contacts, reached = round(exact.contacts), round(exact.true_positive)
    missed = max(round(exact.true_positive + exact.false_negative) - reached, 0)
    return Confusion(reached, missed, contacts - reached, results.data.base - contacts - missed)


@ALWAYS.facts()
def study(fmt: Formatter, results: Results) -> Facts:
    settings, evidence = results.settings, results.evidence
    days = settings.data.lapse_days or settings.data.outcome_days
    window = counted(days, "day") if days else settings.economics.window
    accepted = [quoted(fmt.column(e.name or "risk")) for e in results.drift if e.change.matters]
    return {
        **{f"is.{kind}": kind == settings.kind for kind in KINDS},
        "is.has_save_rate": results.effect.needs_control_group,
        "is.one_rate": results.effect.needs_control_group
        and not (is_mix(results) or results.effect.rates),
        "is.from_an_experiment": any(each.measure for each in results.effects.values()),
        "is.current": results.list_facts,
        "is.per_customer": results.forecast.per_customer,
        "is.holds_back": settings.control_share,
        "n_customers": fmt.counted(results.data.base, "customer"),
        "ranked_by": fmt.ranked_by,
        "is.windowed": window,
        "window": window,
        "model": fmt.model(evidence.choice.chosen),
        "Model": capital(fmt.model(evidence.choice.chosen)),
        "is.backwards": evidence.chosen.auc.high < 0.5,
        "is.unskilled": evidence.chosen.auc.holds(0.5),
        "is.drift_accepted": accepted,
        "accepted_drift": series(accepted, most=2),
    }


@ALWAYS.facts()
def headline(fmt: Formatter, results: Results) -> Facts:
    """Exactly one of the first three flags is set."""
    forecast, profit = results.forecast, results.forecast.recommended.profit
    last = results.review.follow_up
    is_losing = results.loses_money or bool(last and last.ledger.has_lost_money)
    is_controlled = round(forecast.controls) > 0
    return {
        "is.nobody": not acts(results),
        "is.losing": acts(results) and is_losing,
        "is.paying": acts(results) and not is_losing,
        "is.unprofitable": False,  # a copy of page one may still ask
        "is.loss_possible": round(profit.low) < 0 < profit.value,
        "is.controlled": acts(results) and is_controlled,
        "is.uncontrolled": acts(results)
        and results.effect.needs_control_group
        and not is_controlled,
        "is.capacity_binding": forecast.binds,
        "is.ends_at_break_even": acts(results)
        and not (forecast.binds or results.scenarios.budgeting),
    }


@ALWAYS.facts()
def recommendation(fmt: Formatter, results: Results) -> Facts:
    point, counts = results.forecast.recommended, whole_counts(results)
    controls = round(point.listed) - counts.contacts
    unlimited = results.forecast.points["best_profit"]
    may_fail = results.effect.needs_control_group
    return {
        "listed": count(point.listed),
        "contacts": count(counts.contacts),
        "contacts_label": fmt.words["call" if counts.contacts == 1 else "calls"],
        "n_contacted": fmt.counted(counts.contacts, "customer"),
        "controls": may_fail and count(controls),
        "n_controls": may_fail and fmt.counted(controls, "customer"),
        "recall": percent(point.recall),
        "threshold": math.isfinite(point.threshold) and fmt.threshold(point.threshold),
        "profit": fmt.money(point.profit.value),
        "profit_range": fmt.span(point.profit),
        "n_unlimited": fmt.first.counted(unlimited.contacts, "call"),
        "unlimited_profit": fmt.money(unlimited.profit.value),
    }


@PRICED.facts(
    """cost save_rate is.offer offer_cost take_up break_even is.save_rate_can_pay
    is.save_rate_has_margin break_even_save_rate paying_cost"""
)
def prices(fmt: Formatter, results: Results) -> Facts:
    forecast, used = results.forecast, results.settings.stakes
    payoff, profit = forecast.prices, forecast.recommended.profit.value
    zero, edge = results.tipping("save_rate", "zero"), results.tipping("cost", "edge")
    has_break_even = not forecast.per_customer and forecast.break_even < 1
    return {
        "cost": "cost" in used and fmt.price(payoff.cost),
        "save_rate": "save_rate" in used and percent(payoff.save_rate),
        "is.offer": payoff.offer,
        "offer_cost": "offer" in used and fmt.price(payoff.offer),
        "take_up": "take_up" in used and percent(payoff.take_up),
        "break_even": has_break_even and percent(forecast.break_even),
        "is.save_rate_can_pay": zero >= 0,
        "is.save_rate_has_margin": zero >= 0 and profit > 0,
        "break_even_save_rate": zero >= 0 and percent(zero),
        "paying_cost": edge >= 0.01 and fmt.ceiling(edge),
    }


@BOOK.facts("book_without book_with")
def book(fmt: Formatter, forecast: Forecast) -> Facts:
    with_the_list = fmt.shown(forecast.book) + fmt.shown(forecast.recommended.profit.value)
    return {"book_without": fmt.money(forecast.book), "book_with": fmt.exactly(with_the_list)}


@CAPPED.facts(
    """is.capped is.capacity_zero capacity is.peak_beyond_capacity is.double_unused
    is.more_pays is.room_beyond_double extra_contacts extra_profit extra_profit_range"""
)
def ceiling(fmt: Formatter, capacity: int) -> Facts:
    forecast, doubled = fmt.results.forecast, fmt.results.scenarios.alternatives.twice_the_capacity
    point, unlimited = forecast.recommended, forecast.points["best_profit"]
    return {
        "is.capped": True,
        "is.capacity_zero": capacity == 0,
        "capacity": count(capacity),
        "is.peak_beyond_capacity": forecast.binds and unlimited.profit.value > point.profit.value,
        "is.more_pays": doubled.difference.low > 0,
        "is.room_beyond_double": unlimited.contacts > doubled.contacts,
        "is.double_unused": round(doubled.contacts) < 2 * capacity,
        "extra_contacts": count(doubled.contacts - point.contacts),
        "extra_profit": fmt.money(doubled.difference.value),
        "extra_profit_range": fmt.span(doubled.difference),
    }


@NOBODY.facts(
    """is.never_pays is.too_little_risk is.too_little_value is.cheaper_would_pay is.no_past_profit
    n_unprofitable"""
)
def why_nobody(fmt: Formatter, forecast: Forecast) -> Facts:
    if fmt.results.settings.prices.capacity == 0:
        return {}
    if (budgeting := fmt.results.scenarios.budgeting) and budgeting.more:
        return {}
    cheaper = {"is.cheaper_would_pay": fmt.results.tipping("cost", "edge") >= 0.01}
    if plan := forecast.unprofitable:
        listed = fmt.counted(plan.totals.contacts, "customer")
        return cheaper | {"is.no_past_profit": True, "n_unprofitable": listed}
    return cheaper | {
        "is.never_pays": forecast.break_even >= 1,
        "is.too_little_risk": not forecast.per_customer and forecast.break_even < 1,
        "is.too_little_value": forecast.per_customer,
    }
