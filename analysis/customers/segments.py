"""The levels of a segment: their names, and the pooling of small ones."""

import re
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

BLANK, OTHERS = "(blank)", "All others"
NUMBER = re.compile(r"(?i)((?<!\w)[-−])?[$€£]?(\d+(?:,\d{3})*(?:[.,]\d+)?) ?([km](?![a-z]))?")
BELOW = re.compile(r"(?i)\s*(under|below|less|fewer|up to|<|≤)")
Cuts = Mapping[str, tuple[float, ...]]
"""The segments that must keep an earlier period's bands -> their cuts."""


def cuts_of(levels: Iterable[str]) -> tuple[float, ...]:
    """The cuts that the names of bands give.

    >>> cuts_of(["Under -0.5", "900 to under 1,200 and a few others", "North"])
    (-0.5, 900.0, 1200.0)
    """
    cut = r"(-?\d[\d,.]*(?:e[+-]\d+)?)"
    bands = (re.match(f"Under {cut}|{cut} to under {cut}|{cut} or more", each) for each in levels)
    named = (each for band in bands if band for each in band.groups() if each)
    return tuple(sorted({float(each.replace(",", "")) for each in named}))


def pool(sizes: pd.Series, fewest: float, most: int) -> tuple[list[str], str]:
    """The levels that stand alone, in their order, and the name for all the rest.

    The rest are never too few themselves, so that no level can be had by subtraction. If they
    would be, the smallest level that could stand alone takes them in.
    """
    largest = sizes[sizes > 0].sort_values(ascending=False, kind="stable")
    kept, rest = min(int((largest >= fewest).sum()), most), OTHERS
    if kept and 0 < largest.iloc[kept:].sum() < fewest:
        kept -= 1
        rest = f"{largest.index[kept]} and a few others"
    return [each for each in sizes.index if each in largest.index[:kept] and each != rest], rest


def regrouped(levels: pd.Series, alone: Sequence[str], rest: str) -> pd.Series:
    return levels.cat.set_categories([*alone, rest]).fillna(rest)


def in_order(sizes: pd.Series) -> list[str]:
    """The levels by their numbers if most have one, and otherwise the largest first.

    >>> in_order(pd.Series(1, ["100-124K", "(blank)", "1.2M+", "15-24K", "Unknown", "Under 15K"]))
    ['Under 15K', '15-24K', '100-124K', '1.2M+', 'Unknown', '(blank)']
    >>> in_order(pd.Series({"basic": 5, "gold": 1, "All others": 9, "silver": 3}))
    ['basic', 'silver', 'gold', 'All others']
    """
    largest = list(sizes.sort_values(ascending=False, kind="stable").index)
    last = [each for each in (OTHERS, BLANK) if each in largest]
    named = [each for each in largest if each not in last]
    numbered = [each for each in named if NUMBER.search(each)]
    if 2 * len(numbered) <= len(named):
        return named + last
    numbered.sort(key=lambda level: (_first_number(level), not BELOW.match(level)))
    return numbered + [each for each in named if each not in numbered] + last


def _first_number(level: str) -> float:
    """In "15-24K" it is 15,000, but in "900-1.2K" it is 900."""
    numbers = [
        (float(re.sub(r",(?=\d{3})", "", digits).replace(",", ".")) * (-1 if minus else 1), suffix)
        for minus, digits, suffix in NUMBER.findall(level)
    ]
    (first, suffix), (end, its_suffix) = numbers[0], numbers[-1]
    return first * {"k": 1e3, "m": 1e6}.get(
        (suffix or (its_suffix if first <= end else "")).lower(), 1
    )
