"""A segment's table, and what goes into the sentences about it."""

import re
from collections.abc import Callable, Mapping

import pandas as pd

from analysis.campaign.standouts import Standouts
from analysis.customers.segments import BLANK
from analysis.ranking.rounding import adding_up
from analysis.report import escape
from analysis.report.formats import count, percent
from analysis.report.formatter import Formatter
from analysis.report.markdown import NONE, Markdown
from analysis.report.section import Section

VERDICTS = ("even", "uneven", "spread", "blank", "clearly", "not_clearly")
"""Sentences that fill nothing in, and are said only where they were found true."""
type Namer = Callable[[object], str]
SEGMENTS = Section(lambda results: results.segments or None)


@SEGMENTS.table
def segments(fmt: Formatter, tables: dict[str, pd.DataFrame], **sentences: str) -> Markdown:
    """For each segment: those of the sentences that apply, filled in, and its table."""
    return Markdown("\n\n".join(_passage(fmt, name, sentences) for name in tables))


def _findings(fmt: Formatter, name: str) -> dict[str, str]:
    """Only those that this table bears out. A sentence that needs another is left out."""
    table, standouts = fmt.results.segments[name], fmt.results.profile.standouts[name]

    def named(level: object) -> str:
        return fmt.level(name, str(level))

    found = {"segment": fmt.column(name), "calls": fmt.words["calls"]}
    found |= _favoured(table, standouts["contacts"], named)
    found |= _rates(standouts["outcome_rate"], named)
    if BLANK in table.index:
        found["blank"] = ""
    if (good := standouts.get("good_declined")) and len(good.named) > 1:
        found |= _end(good.named, good.named.idxmax(), "highest_good", named)
        found |= _end(good.named, good.named.idxmin(), "lowest_good", named)
        found["clearly" if good.uneven else "not_clearly"] = ""
    for key, column in {"rate": "outcome_rate", "good": "good_declined"}.items():
        if column in standouts and (rates := standouts[column].blank):
            found |= {f"blank_{key}": percent(rates[0]), f"others_{key}": percent(rates[1])}
    return found


def _favoured(table: pd.DataFrame, contacts: Standouts, named: Namer) -> dict[str, str]:
    if not table["contacts"].sum() or len(contacts.named) < 2:
        return {}
    if (level := contacts.highest) is None:
        return {} if contacts.uneven or contacts.blank else {"spread": ""}
    shares = {
        f"share_of_{n}": percent(table[n][level] / table[n].sum())
        for n in ("contacts", "customers")
    }
    return {"level": named(level), **shares} if len(set(shares.values())) > 1 else {}


def _rates(rates: Standouts, named: Namer) -> dict[str, str]:
    if not rates.uneven:
        return {"even": ""} if len(rates.named) > 1 else {}
    if rates.highest and rates.lowest:
        ends = {"highest_rate": rates.highest, "lowest_rate": rates.lowest}
    else:
        ends = {
            k: e for k, e in {"high_rate": rates.highest, "low_rate": rates.lowest}.items() if e
        }
    found = {**_end(rates.named, level, key, named) for key, level in ends.items()}
    return found or {"uneven": ""}


def _end(rates: pd.Series, level: object, key: str, named: Namer) -> dict[str, str]:
    return {key: percent(rates[level]), f"{key}_level": named(level)}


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
    totals = {"customers": results.data.base, "contacts": round(point.contacts)}
    cells = {
        n: list(map(count, [*adding_up(list(table[n]), all_), all_])) for n, all_ in totals.items()
    }
    rates = [*map(_percent, table["outcome_rate"]), percent(results.evidence.weighted_rate)]
    profits = fmt.parts(table["profit"], point.profit.value)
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
