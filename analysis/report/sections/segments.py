"""A segment's table, and what goes into the sentences about it."""

import re
from collections.abc import Mapping

import pandas as pd

from analysis.customers.segments import OTHERS
from analysis.ranking.rounding import adding_up
from analysis.report import escape
from analysis.report.formats import count, percent, quoted
from analysis.report.formatter import Formatter
from analysis.report.markdown import NONE, Markdown
from analysis.report.section import Section

VERDICTS = ("even", "clearly", "not_clearly")
"""Sentences that fill nothing in, and are said only where they were found true."""


SEGMENTS = Section(lambda results: results.segments or None)


@SEGMENTS.table
def segments(fmt: Formatter, tables: dict[str, pd.DataFrame], **sentences: str) -> Markdown:
    """For each segment: those of the sentences that apply, filled in, and its table."""
    return Markdown("\n\n".join(_passage(fmt, name, sentences) for name in tables))


def _findings(fmt: Formatter, name: str) -> dict[str, str]:
    """Only those that this table bears out. A sentence that needs another is left out."""
    table, found = fmt.results.segments[name], {"segment": fmt.column(name)}
    if table["contacts"].sum() and len(table) > 1:
        shares = table[["contacts", "customers"]] / table[["contacts", "customers"]].sum()
        level = (shares["contacts"] - shares["customers"]).drop(OTHERS, errors="ignore").idxmax()
        found |= {
            "level": quoted(str(level)),
            "calls": fmt.words["calls"],
            "share_of_contacts": percent(shares.loc[level, "contacts"]),
            "share_of_customers": percent(shares.loc[level, "customers"]),
        }
    if (rates := table["outcome_rate"].dropna()).size > 1:
        is_clear = (name, "outcome_rate") in fmt.results.profile.gaps
        found |= _ends(rates, "rate") if is_clear else {"even": ""}
    if "good_declined" in table and (good := table["good_declined"].dropna()).size > 1:
        is_clear = (name, "good_declined") in fmt.results.profile.gaps
        found |= _ends(good, "good") | {"clearly" if is_clear else "not_clearly": ""}
    return found


def _ends(shares: pd.Series, name: str) -> dict[str, str]:
    return {
        f"lowest_{name}": percent(shares.min()),
        f"lowest_{name}_level": quoted(str(shares.idxmin())),
        f"highest_{name}": percent(shares.max()),
        f"highest_{name}_level": quoted(str(shares.idxmax())),
    }


def _passage(fmt: Formatter, name: str, sentences: Mapping[str, str]) -> str:
    found = {key: escape.markdown(text) for key, text in _findings(fmt, name).items()}
    said = [
        sentence.format_map(found)
        for key, sentence in sentences.items()
        if set(re.findall(r"\{(\w+)\}", sentence)) <= set(found)
        and (key in found or key not in VERDICTS)
    ]
    return f":::: {{.together}}\n{' '.join(said)}\n\n{_table(fmt, name).data}\n::::"


def _table(fmt: Formatter, name: str) -> Markdown:
    results, table = fmt.results, fmt.results.segments[name]
    point = results.forecast.recommended
    profit, digits = fmt.shown(point.profit.value), fmt.digits(point.profit.value)
    # Where one level would swallow a whole rounding step, the parts keep a digit more.
    most_levels = max(map(len, results.segments.values()))
    digits += digits < 0 and abs(profit) < 10 * most_levels * 10**-digits
    totals = {"customers": results.data.base, "contacts": round(point.contacts)}
    cells = {
        n: list(map(count, [*adding_up(list(table[n]), all_), all_])) for n, all_ in totals.items()
    }
    shares = table["profit"] * (profit / point.profit.value if point.profit.value else 0)
    rates = [*map(_percent, table["outcome_rate"]), percent(results.evidence.weighted_rate)]
    profits = [fmt.money(e, digits) for e in [*adding_up(list(shares), profit, digits), profit]]
    levels = [*table.index, fmt.say("tables.segments.total")]
    columns = [levels, cells["customers"], rates, cells["contacts"], profits]
    widths = {"level": 8, "customers": -5, "outcome_rate": -5, "contacts": -4, "profit": -6}
    for key in table.columns.intersection(["decline_rate", "good_declined"]):
        ranges = table[[key, f"{key}_low", f"{key}_high"]].map(_percent).itertuples(index=False)
        shown = [NONE if each == NONE else f"{each} ({low}–{high})" for each, low, high in ranges]
        columns.append([*shown, ""])
        widths[key] = -9
    rows = zip(*columns, strict=True)
    return fmt.table("segments", widths, rows, bold=-1, column=fmt.column(name))


def _percent(share: float) -> str:
    return NONE if pd.isna(share) else percent(share)
