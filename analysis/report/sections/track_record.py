"""The track record: the study, replayed on past periods."""

from functools import partial

import pandas as pd

from analysis.report.formats import (
    count,
    counted,
    day,
    percent,
)
from analysis.report.formatter import Formatter
from analysis.report.markdown import Markdown
from analysis.report.section import Facts, Section
from analysis.results import Results

AMOUNTS = ["promised_profit", "profit", "recency_rule_profit"]
RANGE = ["profit_low", "profit_high"]


def _promises(results: Results) -> pd.DataFrame | None:
    """The past periods in which the study would have acted. The ledger judges its own."""
    if (record := results.backtest) is None:
        return None
    made = record[(record["contacts"] > 0) & ~record.index.isin(results.review.judged)]
    return None if made.empty else made.dropna(axis="columns", how="all")


REPLAYED, PROMISED = Section(lambda results: results.backtest), Section(_promises)


@REPLAYED.facts(
    """is.backtested is.swing_measured is.record_empty is.record_too_short n_tested_periods
    lowest_rate highest_rate is.some_too_early n_too_early is.some_listless n_listless
    is.some_in_ledger n_in_ledger"""
)
def periods(fmt: Formatter, record: pd.DataFrame) -> Facts:
    """Each tested period is shown, or else is counted under one reason."""
    tested, made = record.dropna(subset="model"), _promises(fmt.results)
    replayed = tested.dropna(subset="promised_profit")
    rates = (made if made is not None else replayed if len(replayed) else record)["outcome_rate"]
    too_early, listless = len(tested) - len(replayed), int((replayed["contacts"] == 0).sum())
    in_ledger = len(replayed) - listless - (0 if made is None else len(made))
    return {
        "is.backtested": True,
        "is.swing_measured": len(tested) > 1,
        "is.record_empty": 0 < listless == len(replayed),
        "is.record_too_short": replayed.empty,
        "n_tested_periods": counted(len(tested), "past period"),
        "lowest_rate": percent(rates.min()),
        "highest_rate": percent(rates.max()),
        "is.some_too_early": too_early,
        "n_too_early": counted(too_early, "period"),
        "is.some_listless": listless,
        "n_listless": counted(listless, "period"),
        "is.some_in_ledger": in_ledger,
        "n_in_ledger": counted(in_ledger, "period"),
    }


@PROMISED.facts(
    """is.has_record n_promises promises_held promises_above promises_below promises_short
    is.all_within record_promised record_delivered record_by_rule"""
)
def promises(fmt: Formatter, made: pd.DataFrame) -> Facts:
    amounts, digits = _rounded_alike(fmt, made)
    totals = {name: fmt.money(each, digits) for name, each in amounts.sum().items()}
    sides = _sides(amounts)
    return {
        "is.has_record": True,
        "n_promises": counted(len(made), "past period"),
        "promises_held": _how_many(sides == "within"),
        "is.all_within": (sides == "within").all(),
        "promises_above": _how_many(sides == "above"),
        "promises_below": _how_many(sides == "below"),
        "promises_short": _how_many(amounts["profit"] < amounts["promised_profit"]),
        "record_promised": totals["promised_profit"],
        "record_delivered": totals["profit"],
        "record_by_rule": totals.get("recency_rule_profit"),
    }


@PROMISED.table
def track_record(fmt: Formatter, made: pd.DataFrame) -> Markdown:
    amounts, digits = _rounded_alike(fmt, made)
    money, names = partial(fmt.money, digits=digits), [each for each in AMOUNTS if each in made]
    say, sides = fmt.say.under("tables.track_record"), _sides(amounts)
    for side in ("above", "below"):
        say[side] = fmt.say("tables.track_record.outside", side=say[side])
    rows = [
        [
            day(when),
            percent(row["outcome_rate"]),
            count(row["contacts"]),
            f"{count(row['promised_leavers'])} / {count(row['leavers'])}",
            " to ".join(map(money, amounts.loc[when, RANGE])),
            say[sides[when]],
            *map(money, amounts.loc[when, names]),
        ]
        for when, row in made.iterrows()
    ]
    columns = {
        "day": 9,
        "outcome_rate": -5,
        "contacts": -7,
        "leavers": -7,
        "range": -13,
        "held": -6,
    }
    total = [say["total"], *[""] * (len(columns) - 1), *map(money, amounts[names].sum())]
    return fmt.table("track_record", columns | dict.fromkeys(names, -7), [*rows, total], bold=-1)


def _sides(amounts: pd.DataFrame) -> pd.Series:
    """Where each result lies against its range, as both are printed."""
    sides = pd.Series("within", amounts.index).mask(
        amounts["profit"] > amounts["profit_high"], "above"
    )
    return sides.mask(amounts["profit"] < amounts["profit_low"], "below")


def _how_many(holds: pd.Series) -> str:
    return count(holds.sum()) if holds.any() else "none"


def _rounded_alike(fmt: Formatter, made: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """The money of those periods, rounded so that it adds up, and to how many digits."""
    amounts = made.filter([*AMOUNTS, *RANGE])
    digits = fmt.digits_of_parts(amounts["promised_profit"], amounts["promised_profit"].max())
    return amounts.round(digits), digits
