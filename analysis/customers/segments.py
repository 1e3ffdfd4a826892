"""The levels of a segment: their names, and the pooling of small ones."""

import re
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

BLANK, OTHERS = "(blank)", "All others"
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
