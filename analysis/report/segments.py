"""A segment's table, and what goes into the sentences about it."""

import re
from collections.abc import Mapping

import pandas as pd

from analysis.customers.segments import OTHERS
from analysis.report import escape
from analysis.report.formats import Formatter, adding_up, capital, count, percent, quoted
from analysis.report.markdown import NONE, pipe_table

VERDICTS = ("even", "clearly", "not_clearly")
"""Sentences that fill nothing in, and are said only where they were found true."""


def findings(fmt: Formatter, name: str) -> dict[str, str]:
    """Only those that this table bears out. A sentence that needs another is left out."""
    table, found = fmt.results.segments[name], {"segment": fmt.column(name)}
    if table["contacts"].sum() and len(table) > 1:
        shares = table[["contacts", "customers"]] / table[["contacts", "customers"]].sum()
        level = (shares["contacts"] - shares["customers"]).drop(OTHERS, errors="ignore").idxmax()
        found |= {
            "level": quoted(str(level)),
            "calls": fmt.words.calls,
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


def passage(fmt: Formatter, name: str, sentences: Mapping[str, str]) -> str:
    found = {key: escape.markdown(text) for key, text in findings(fmt, name).items()}
    said = [
        sentence.format_map(found)
        for key, sentence in sentences.items()
        if set(re.findall(r"\{(\w+)\}", sentence)) <= set(found)
        and (key in found or key not in VERDICTS)
    ]
    return f":::: {{.together}}\n{' '.join(said)}\n\n{_table(fmt, name)}\n::::"


def _table(fmt: Formatter, name: str) -> str:
    results, w, table = fmt.results, fmt.words, fmt.results.segments[name]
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
    columns = {
        f"{escape.markdown(fmt.column(name))} ": (8, [*table.index, "All"]),
        capital(w.customers): (-5, cells["customers"]),
        f"Past {w.rate}": (
            -5,
            [*map(_percent, table["outcome_rate"]), percent(results.evidence.weighted_rate)],
        ),
        capital(w.calls): (-4, cells["contacts"]),
        capital(w.profit): (
            -6,
            [fmt.money(e, digits) for e in [*adding_up(list(shares), profit, digits), profit]],
        ),
    }
    titles = {"decline_rate": "Decline rate", "good_declined": "Good borrowers declined"}
    for key in (key for key in titles if key in table):
        ranges = table[[key, f"{key}_low", f"{key}_high"]].map(_percent).itertuples(index=False)
        shown = [NONE if each == NONE else f"{each} ({low}–{high})" for each, low, high in ranges]
        columns[f"{titles[key]} (likely)"] = (-9, [*shown, ""])
    rows = list(zip(*(cells for _, cells in columns.values()), strict=True))
    return pipe_table({title: share for title, (share, _) in columns.items()}, rows, len(table))


def _percent(share: float) -> str:
    return NONE if pd.isna(share) else percent(share)
