"""Numbers as people write them: 1,204.50, 1.204,50 €, (30), 12%."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

CURRENCY = (
    r"(?i:[A-Z]{1,2}\$|EUR|USD|GBP|CHF|MXN|PLN|SEK|NOK|DKK|CZK|HUF|JPY|INR|BRL|CAD|AUD|zł|Kč|kr\.?)"
    "|[$¢£¥\u20a0-\u20bf]"
)
SIGNS = {"€": "EUR", "£": "GBP", "$": "USD", "US$": "USD", "ZŁ": "PLN"}
UNIT = r"[^\d\s.,()%+-][^\d\s]{0,7}"
MULTIPLIERS = ("k", "m", "mm", "mn", "b", "bn", "mil", "million")
GROUPED = r"[1-9]\d{{0,2}}(?:{0}\d{{3}})+|[1-9]\d?(?:{0}\d\d)+{0}\d{{3}}"
PATTERNS = {
    mark: rf"[+-]?(?:(?:\d+|{GROUPED.format(group)})(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?"
    for mark, point, group in ((".", r"\.", ","), (",", ",", r"\."))
}


def plain_numbers(text: pd.Series) -> np.ndarray | None:
    """The quick road, for a column that holds nothing but numbers as programs write them."""
    cells = pa.array(text)
    try:
        pc.cast(cells[:100].filter(pc.not_equal(cells[:100], "")), pa.float64())
        numbers = pc.cast(pc.if_else(pc.equal(cells, ""), None, cells), pa.float64())
    except pa.ArrowInvalid:
        return None
    return numbers.to_numpy(zero_copy_only=False)


def read_numbers(text: pd.Series) -> dict[str, np.ndarray]:
    """The values under each decimal mark, NaN where a cell makes no sense under it."""
    bare = (
        text.str.normalize("NFKC")
        .str.replace(CURRENCY, "", regex=True)
        .str.replace(r"[ '’](\d\d\d)\b", r"\1", regex=True)  # marks of thousands
        .str.replace(r"(\d) +(\d)", r"\1?\2", regex=True)  # any other gap makes two numbers
        .str.replace(" |^'", "", regex=True)
        .str.replace("[−–]", "-", regex=True)
        .str.replace(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)
    )
    divisor = np.where(bare.str.endswith("%"), 100, 1)
    bare = bare.str.removesuffix("%")
    readings = {}
    for mark, thousands in ((".", ","), (",", ".")):
        digits = bare.where(bare.str.fullmatch(PATTERNS[mark]))
        digits = digits.str.replace(thousands, "").str.replace(mark, ".").str.removeprefix("+")
        readings[mark] = pc.cast(pa.array(digits), pa.float64()).to_numpy(False) / divisor
    return readings


def without_unit(text: pd.Series) -> pd.Series:
    """Drop a unit or currency that every number carries. A word in front may start an id, so it
    is dropped only from decimals.

    >>> [list(without_unit(pd.Series(each))) for each in (["66 lei", ""], ["Rs 5.50"], ["MF 7"])]
    [['66', ''], ['5.50'], ['MF 7']]
    """
    numbered = text[text.str.contains("[1-9]")]
    first = numbered.iloc[0][:100] if len(numbered) else ""
    after = re.search(rf"\d\s?({UNIT})$", first)
    if after and after[1].lower() not in MULTIPLIERS and numbered.str.endswith(after[1]).all():
        return text.str.removesuffix(after[1]).str.strip()
    before = re.match(rf"({UNIT})\s?-?\d", first)
    has_decimals = before and numbered.str.contains(r"\d[.,]\d").any()
    if before and has_decimals and numbered.str.startswith(before[1]).all():
        return text.str.removeprefix(before[1]).str.strip()
    return text


def currencies(cells: pd.Series) -> set[str]:
    """The currencies that a column of amounts is written in."""
    if cells.dtype != "str" or plain_numbers(cells) is not None:
        return set()
    numbered = pd.Series(cells[cells.str.contains(r"\d")].unique())
    marks = numbered.str.replace("\\d[eE][+-]?\\d|[\\d\\s.,'’()%+−–\xa0\u202f-]", "", regex=True)
    return {SIGNS.get(mark, mark) for mark in marks.str.upper().unique() if mark}
