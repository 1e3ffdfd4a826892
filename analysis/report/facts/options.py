"""Facts and flags of the other options, and of what moves the profit."""

import numpy as np

from analysis.campaign.traits import FEWEST_CUSTOMERS
from analysis.ranking.draws import Estimate
from analysis.report.formats import Formatter, percent, series


def facts(fmt: Formatter) -> dict[str, str]:
    results, w = fmt.results, fmt.words
    point, prices, curve = (
        results.forecast.recommended,
        results.forecast.prices,
        results.profit_curve,
    )
    by_risk, foreseen, table = (
        results.scenarios.alternatives.sorted_by_risk,
        results.forecast.foreseen_save_rate,
        results.sensitivity,
    )
    swing = (table["higher"] - table["lower"]).abs()
    levers = [f"the {w.levers[key]}" for key in table.index[swing >= 0.97 * swing.max()]]
    of_money = float(np.interp(point.listed, curve["listed"], curve["share_of_stake"]))
    loss = by_risk.difference if by_risk else Estimate(0, 0, 0)
    return {
        "hit": fmt.price(prices.gain(1)),
        "miss": fmt.price(prices.gain(0)),
        "share_contacted": percent(point.contacts / results.data.base),
        "share_reached": percent(of_money if results.forecast.per_customer else point.recall),
        "profit_by_risk": fmt.money(by_risk.profit) if by_risk else "",
        "order_gain": fmt.exactly(fmt.shown(point.profit.value) - fmt.shown(by_risk.profit))
        if by_risk
        else "",
        "order_gain_range": fmt.span(Estimate(-loss.value, -loss.high, -loss.low)),
        "control_cost": fmt.money(results.scenarios.alternatives.no_control_group.difference.value),
        "foreseen_save_rate": f"{percent(foreseen.low)} to {percent(foreseen.high)}"
        if foreseen
        else "",
        "top_lever": levers[0],
        "top_levers": series(levers),
        "profit_if_lower": fmt.money(table["lower"].iloc[0]),
        "profit_if_higher": fmt.money(table["higher"].iloc[0]),
        "fewest_for_a_trait": str(FEWEST_CUSTOMERS),
    }


def flags(fmt: Formatter) -> dict[str, object]:
    results, capacity = fmt.results, fmt.results.settings.economics.capacity
    by_risk, first = results.scenarios.alternatives.sorted_by_risk, results.sensitivity.iloc[0]
    longest = max(round(each.contacts) for each in results.forecast.points.values())
    return {
        "has_break_even": 0 < results.forecast.break_even < 1,
        "some_beyond_capacity": capacity is not None and longest > capacity,
        "some_barred": results.list_facts
        and results.list_facts.barred + results.list_facts.refused + results.list_facts.waiting,
        "order_compared": by_risk and not results.effect.rates,
        "order_helps": by_risk and by_risk.difference.high < 0,
        "control_costs": fmt.shown(results.scenarios.alternatives.no_control_group.difference.value)
        > 0,
        "save_rate_foreseen": results.forecast.foreseen_save_rate,
        "sensitive": first["lower"] != first["higher"],
    }
