"""The other operating points, the control group, and what moves the profit."""

import math
from numbers import Real

import numpy as np
import pandas as pd

from analysis.config.economics import SHARED
from analysis.config.phrases import capital
from analysis.decision.budgeting import Alternative
from analysis.decision.points import OperatingPoint
from analysis.decision.sensitivity import MOVES
from analysis.report.formats import (
    count,
    percent,
    percent_range,
    series,
)
from analysis.report.formatter import Formatter
from analysis.report.markdown import NONE, Markdown
from analysis.report.section import ALWAYS, Facts, Section, is_mix
from analysis.results import Results

SAME_BY_RISK = Section(lambda results: results.scenarios.alternatives.risk_cut_off)
BY_RISK = Section(lambda results: results.scenarios.alternatives.sorted_by_risk)


@ALWAYS.facts()
def rule(fmt: Formatter, results: Results) -> Facts:
    forecast, curve, listed = results.forecast, results.profit_curve, results.list_facts
    point, foreseen = forecast.recommended, not is_mix(results) and forecast.foreseen_save_rate
    of_money, saved = (
        float(np.interp(point.listed, curve["listed"], curve[each]))
        for each in ("share_of_stake", "saved")
    )
    control_cost = results.scenarios.alternatives.no_control_group.difference.value
    return {
        "hit": fmt.price(forecast.prices.gain(1)),
        "miss": fmt.price(forecast.prices.gain(0)),
        "is.has_break_even": 0 < forecast.break_even < 1 and not is_mix(results),
        "is.target_out_of_reach": results.settings.targets.recall
        > 1 - results.settings.control_share,
        "is.some_barred": listed and listed.left_off,
        "is.some_beyond_capacity": any(
            _is_beyond(results, e) for e in points_of_the_first(results).values()
        ),
        "share_contacted": percent(point.contacts / results.data.base),
        "share_reached": percent(of_money if forecast.per_customer else point.recall),
        "saved": fmt.money(saved),
        "most_saved": fmt.money(curve["saved"].max()),
        "is.control_costs": fmt.shown(control_cost) > 0,
        "control_cost": results.settings.control_share and fmt.money(control_cost),
        "is.save_rate_foreseen": foreseen,
        "is.too_few_controls": not (foreseen or is_mix(results)),
        "foreseen_save_rate": foreseen and percent_range(foreseen),
    }


@SAME_BY_RISK.facts("is.same_by_risk risk_cut_off")
def same_list(fmt: Formatter, risk: float) -> Facts:
    return {"is.same_by_risk": True, "risk_cut_off": percent(risk)}


@BY_RISK.facts("is.order_compared is.order_helps profit_by_risk order_gain order_gain_range")
def order(fmt: Formatter, by_risk: Alternative) -> Facts:
    gain = by_risk.shortfall
    return {
        "is.order_compared": fmt.results.effect.rates is None,
        "is.order_helps": gain.low > 0,
        "profit_by_risk": fmt.money(by_risk.profit),
        "order_gain": fmt.money(gain.value),
        "order_gain_range": fmt.span(gain),
    }


@ALWAYS.facts()
def assumptions(fmt: Formatter, results: Results) -> Facts:
    table, first = results.sensitivity, results.sensitivity.iloc[0]
    spread = (table["higher"] - table["lower"]).abs()
    names = [f"the {fmt.lever(key)}" for key in table.index[spread >= 0.97 * spread.max()]]
    rate, past = percent(results.forecast.rate), percent(results.evidence.weighted_rate)
    return {
        "is.top_lever_capped": _cap(first),
        "top_lever_cap": _cap(first),
        "is.rates_differ": rate != past,
        "forecast_rate": rate,
        "past_rate": past,
        "is.sensitive": first["lower"] != first["higher"],
        "is.horizon_unmeasured": spread.isna().any(),
        "top_lever": names[0],
        "top_levers": series(names),
        "profit_if_lower": fmt.money(first["lower"]),
        "profit_if_higher": fmt.money(first["higher"]),
    }


def _cap(row: pd.Series) -> str:
    """For a share that cannot rise by a quarter: where it stops."""
    return percent(row["higher_at"]) if row["higher_at"] < row["now"] * MOVES["higher"] else ""


def points_of_the_first(results: Results) -> dict[str, OperatingPoint]:
    """The operating points of the first action, with its own best first. A mix is not one."""
    points = results.forecast.points
    return {n: each for n, each in points.items() if n != "recommended" or not is_mix(results)}


def _is_beyond(results: Results, point: OperatingPoint) -> bool:
    capacity = results.settings.prices.capacity
    return capacity is not None and round(point.contacts) > capacity


@ALWAYS.table
def options(fmt: Formatter, results: Results) -> Markdown:
    fmt, points = fmt.first, points_of_the_first(results)
    ours = next(iter(points))

    def row(name: str) -> list[str]:
        point, is_by_risk = points[name], name == "default" and results.forecast.per_customer
        return [
            f"{fmt.point(name)} †" if _is_beyond(results, point) else fmt.point(name),
            fmt.say("tables.options.half_risk") if is_by_risk else fmt.threshold(point.threshold),
            count(point.contacts),
            percent(point.recall),
            percent(point.false_positive_rate),
            fmt.money(point.profit.value),
            fmt.span(point.profit) if point.contacts else NONE,
        ]

    others = [n for n in points if points[n] != points[ours] or n.endswith("target")]
    columns = {"option": 14, "cut_off": -5, "contacts": -6, "recall": -7, "false_alarms": -7}
    columns |= {"profit": -7, "range": -14}
    return fmt.table("options", columns, map(row, [ours, *others]), bold=0)


@ALWAYS.table
def sensitivity(fmt: Formatter, results: Results) -> Markdown:
    tipping = {"breaks_even": "zero"}
    if is_mix(results):
        tipping = {}
    elif not results.forecast.recommended.contacts:
        tipping = {"first_pay": "edge"}
    elif results.forecast.binds:
        tipping = {"shrinks": "edge"} | tipping

    def rounded(key: str, value: float) -> str:
        if math.isnan(value):
            return NONE
        if results.settings.levers.get(key) == "cost" and "first_pay" in tipping:
            return fmt.ceiling(value)  # as page one has it
        return fmt.assumption(key, value if fmt.is_rate(key) else float(f"{value:.3g}"))

    def profit(row: pd.Series, side: str) -> str:
        if math.isnan(row[side]):
            return NONE
        if side == "higher" and _cap(row):
            return fmt.say(
                "tables.sensitivity.capped", amount=fmt.money(row[side]), share=_cap(row)
            )
        return fmt.money(row[side])

    def name(key: str) -> str:
        """An average is that of those on whom the amount is gained or lost."""
        field, stakes = results.settings.rules.levers.get(key), results.settings.stakes
        if field not in SHARED or isinstance(stakes[field], Real):
            return fmt.lever(key)
        return fmt.say(f"tables.sensitivity.average_{field}", assumption=fmt.lever(key))

    rows = [
        [
            capital(name(key)),
            fmt.assumption(key, row["now"]),
            *(profit(row, side) for side in MOVES),
            *(rounded(key, row[each]) for each in tipping.values()),
        ]
        for key, row in results.sensitivity.iterrows()
    ]
    columns = {"assumption": 6, "now": -3, "lower": -4, "higher": -4}
    return fmt.table("sensitivity", columns | dict.fromkeys(tipping, -4), rows)
