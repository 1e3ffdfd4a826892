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
    """The past periods in which the study would have acted."""
    made = None if results.backtest is None else results.backtest.query("contacts > 0")
    return None if made is None or made.empty else made.dropna(axis="columns", how="all")


REPLAYED, PROMISED = Section(lambda results: results.backtest), Section(_promises)


@REPLAYED.facts(
    """is.backtested is.swing_measured is.record_empty is.record_too_short n_tested_periods
    lowest_rate highest_rate"""
)
def periods(fmt: Formatter, record: pd.DataFrame) -> Facts:
    could_promise = record["promised_profit"].notna().any()
    return {
        "is.backtested": True,
        "is.swing_measured": record["model"].count() > 1,
        "is.record_empty": could_promise and not (record["contacts"] > 0).any(),
        "is.record_too_short": not could_promise,
        "n_tested_periods": counted(record["model"].count(), "past period"),
        "lowest_rate": percent(record["outcome_rate"].min()),
        "highest_rate": percent(record["outcome_rate"].max()),
    }


@PROMISED.facts(
    "is.has_record n_promises promises_held record_promised record_delivered record_by_rule"
)
def promises(fmt: Formatter, made: pd.DataFrame) -> Facts:
    amounts, digits = _rounded_alike(fmt, made)
    totals = {name: fmt.money(each, digits) for name, each in amounts.sum().items()}
    return {
        "is.has_record": True,
        "n_promises": counted(len(made), "past period"),
        "promises_held": count(_held(made).sum()),
        "record_promised": totals["promised_profit"],
        "record_delivered": totals["profit"],
        "record_by_rule": totals.get("recency_rule_profit"),
    }


@PROMISED.table
def track_record(fmt: Formatter, made: pd.DataFrame) -> Markdown:
    (amounts, digits), held = _rounded_alike(fmt, made), _held(made)
    money, names = partial(fmt.money, digits=digits), [each for each in AMOUNTS if each in made]
    rows = [
        [
            day(when),
            count(row["contacts"]),
            f"{count(row['promised_leavers'])} / {count(row['leavers'])}",
            " to ".join(map(money, amounts.loc[when, RANGE])),
            fmt.say(f"tables.track_record.{'within' if held[when] else 'outside'}"),
            *map(money, amounts.loc[when, names]),
        ]
        for when, row in made.iterrows()
    ]
    total = [
        fmt.say("tables.track_record.total"),
        "",
        "",
        "",
        "",
        *map(money, amounts[names].sum()),
    ]
    columns = {"day": 8, "contacts": -5, "leavers": -9, "range": -13, "held": -3}
    return fmt.table("track_record", columns | dict.fromkeys(names, -6), [*rows, total], bold=-1)


def _held(made: pd.DataFrame) -> pd.Series:
    return made["profit"].between(made["profit_low"], made["profit_high"])


def _rounded_alike(fmt: Formatter, made: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """The money of those periods, rounded so that it adds up, and to how many digits."""
    amounts = made.filter([*AMOUNTS, *RANGE])
    digits = fmt.digits(amounts["promised_profit"].abs().max())
    return amounts.round(digits), digits
