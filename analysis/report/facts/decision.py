"""Facts and flags of the recommendation."""

import math

from analysis.report.formats import Formatter, capital, count, counted, percent, quoted, series
from analysis.report.names import trait_phrase, whole_counts


def facts(fmt: Formatter) -> dict[str, str]:
    results, w = fmt.results, fmt.words
    forecast, economics, counts = (
        results.forecast,
        results.settings.economics,
        whole_counts(results),
    )
    point, unlimited, prices = forecast.recommended, forecast.points["best_profit"], forecast.prices
    doubled, trait = (
        results.scenarios.alternatives.twice_the_capacity,
        next(iter(results.profile.traits), None),
    )
    accepted = [
        quoted(fmt.column(each.name or "risk")) for each in results.drift if each.change.matters
    ]
    zero = results.sensitivity["zero"].get("save_rate", -1)
    edge = results.sensitivity["edge"].get("contact_cost", 0)
    return {
        "model": fmt.model(results.evidence.choice.chosen),
        "Model": capital(fmt.model(results.evidence.choice.chosen)),
        "n_customers": counted(results.data.base, w.customer),
        "window": economics.window or "",
        "capacity": count(economics.capacity or 0),
        "ranked_by": w.expectation if forecast.per_customer else "risk",
        "listed": count(point.listed),
        "contacts": count(counts.contacts),
        "contacts_label": w.call if counts.contacts == 1 else w.calls,
        "n_contacted": counted(counts.contacts, w.customer),
        "controls": count(round(point.listed) - counts.contacts),
        "n_controls": counted(round(point.listed) - counts.contacts, w.customer),
        "leavers": _about(point.leavers),
        "wasted": count(counts.false_positive)
        if point.leavers >= 1
        else _about(point.contacts - point.leavers),
        "kept": _about(point.kept),
        "recall": percent(point.recall),
        "threshold": fmt.threshold(point.threshold),
        "profit": fmt.money(point.profit.value),
        "profit_range": fmt.span(point.profit),
        "book_without": fmt.money(forecast.book),
        "book_with": fmt.exactly(fmt.shown(forecast.book) + fmt.shown(point.profit.value)),
        "extra_contacts": count(doubled.contacts - point.contacts),
        "extra_profit": fmt.money(doubled.difference.value),
        "extra_profit_range": fmt.span(doubled.difference),
        "n_unlimited": counted(unlimited.contacts, w.call),
        "unlimited_profit": fmt.money(unlimited.profit.value),
        "cost": fmt.price(prices.cost),
        "value": fmt.price(prices.value),
        "margin": fmt.price(prices.margin),
        "offer_cost": fmt.price(prices.offer),
        "take_up": percent(prices.take_up),
        "save_rate": percent(prices.save_rate),
        "break_even": percent(forecast.break_even) if 0 < forecast.break_even < 1 else "0%",
        "break_even_save_rate": percent(zero) if zero >= 0 else "",
        "paying_cost": fmt.price(math.floor(100 * edge) / 100) if edge >= 0.01 else "",
        "accepted_drift": series(accepted, most=2),
        "trait": trait_phrase(fmt, trait) if trait else "",
        "trait_name": fmt.column(trait.column) if trait else "",
        "trait_listed": percent(trait.among_listed) if trait else "",
        "trait_others": percent(trait.among_others) if trait else "",
    }


def flags(fmt: Formatter) -> dict[str, object]:
    results, settings = fmt.results, fmt.results.settings
    forecast, doubled = results.forecast, results.scenarios.alternatives.twice_the_capacity
    point, unlimited = forecast.recommended, forecast.points["best_profit"]
    acts, auc = (
        round(point.contacts) > 0,
        results.evidence.metrics[results.evidence.choice.chosen].auc,
    )
    could_not_pay = not acts and settings.economics.capacity != 0
    can_pay = results.sensitivity["zero"].get("save_rate", -1) >= 0
    return {
        "retention": settings.kind == "retention",
        "lending": settings.kind == "lending",
        "current": results.list_facts,
        "per_customer": forecast.per_customer,
        "windowed": settings.economics.window,
        "nobody": not acts,
        "losing": acts and results.loses_money,
        "unprofitable": acts and not results.loses_money and point.profit.value <= 0,
        "paying": acts and not results.loses_money and point.profit.value > 0,
        "loss_possible": point.profit.low < 0 < point.profit.value,
        "capacity_zero": settings.economics.capacity == 0,
        "never_pays": could_not_pay and forecast.break_even >= 1,
        "too_little_risk": could_not_pay and not forecast.per_customer and forecast.break_even < 1,
        "too_little_value": could_not_pay and forecast.per_customer,
        "cheaper_would_pay": could_not_pay
        and results.sensitivity["edge"].get("contact_cost", 0) >= 0.01,
        "offer": forecast.prices.offer,
        "capped": settings.economics.capacity is not None,
        "capacity_binding": forecast.binds,
        "ends_at_break_even": acts and not forecast.binds,
        "peak_beyond_capacity": forecast.binds and unlimited.profit.value > point.profit.value,
        "more_pays": doubled.difference.low > 0,
        "room_beyond_double": unlimited.contacts > doubled.contacts,
        "holds_back": settings.control_share,
        "controlled": acts and round(forecast.controls),
        "uncontrolled": acts
        and settings.rules.needs_control_group
        and not round(forecast.controls),
        "save_rate_can_pay": can_pay,
        "save_rate_has_margin": can_pay
        and point.profit.value > 0
        and settings.rules.needs_control_group,
        "drift_accepted": any(each.change.matters for each in results.drift),
        "backwards": auc.high < 0.5,
        "unskilled": auc.holds(0.5),
        "traits_shown": acts and results.profile.traits,
        "no_trait": acts and results.data.columns and not results.profile.traits,
    }


def _about(customers: float) -> str:
    """An expected number of customers. Under one, a whole number would mislead."""
    return f"{customers:.1f}" if 0.05 <= customers < 0.95 else count(customers)
