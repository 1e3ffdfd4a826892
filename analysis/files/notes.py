"""Tell the rows of a table from what is written round it: totals, rules and notes."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.files.spelling import as_text, fold

FOOTER_ROWS = 10
SAMPLE = 1_000
TOTALS = (
    r"(?i)(?:\S+ )?(?:(?:sub-?)?total(?:s|es|e)?|sum|suma|summe|gesamt\w*|average|mean|promedio)"
    r"(?:[ :].*)?"
)
RULE = r"[-=_+:*~─—\s]*"
"""A cell of an empty row, or of the dashes that a database prints under a header."""

Shape = tuple[bool, bool, int]


def shape(cell: str) -> Shape:
    """Whether a cell has letters, whether it has digits, and how many words it has.

    >>> shape("MF 100001") == shape("MF 7") != shape("Exported on 3 May")
    True
    """
    cell = cell[:200]
    return bool(re.search(r"[^\W\d_]", cell)), bool(re.search(r"\d", cell)), len(cell.split())


def shapes(column: pd.Series) -> set[Shape]:
    """The shapes in an even sample of a column."""
    return set(map(shape, as_text(column.iloc[:: len(column) // SAMPLE + 1])))


def is_total(cell: str) -> bool:
    return bool(re.fullmatch(TOTALS, fold(cell[:200])))


def is_note(cells: Sequence[str], usual: set[Shape]) -> bool:
    """Whether a row that fills few cells is a note, and not a record that was cut short.

    `usual` holds the shapes of the column in which the row starts.
    """
    filled = [cell for cell in map(str.strip, cells) if cell]
    if not filled or is_total(filled[0]):
        return True
    _, has_digits, _ = first = shape(filled[0])
    return first not in usual or (len(filled) == 1 and not has_digits)


def footer_rows(frame: pd.DataFrame) -> int:
    """How many of the last rows are totals, or notes such as "Exported on 3 May"."""
    if frame.empty:
        return 0
    tail = frame.tail(FOOTER_ROWS).apply(as_text)
    few = min(2, frame.shape[1] // 2)
    is_full = (tail != "").sum(axis=1).to_numpy() > few
    body = frame.iloc[: len(frame) - int(np.argmax(is_full[::-1]))]
    for count, (_, row) in enumerate(tail[::-1].iterrows()):
        cells = row[row != ""]
        first, name = cells.iloc[0], cells.index[0]
        usual = shapes(body[name])
        is_remark = len(cells) <= few and (
            is_note(list(cells), usual) if len(row) > 2 else shape(first) not in usual
        )
        # A customer may be called Total Foods, or be on a plan called Total.
        has_gaps = len(cells) < len(row) or len(first.split()) == 1 or "grand" in fold(first)
        if not (is_remark or is_total(first) and has_gaps and (frame[name] == first).sum() == 1):
            return count
    return len(tail)


def is_subtotal(frame: pd.DataFrame) -> np.ndarray:
    """The rows, anywhere, that start with a word like "Total" in a column that holds no words."""
    if frame.empty or frame.dtypes.iloc[0] != "str":
        return np.zeros(len(frame), dtype=bool)
    first = frame.iloc[:, 0]
    is_named = _matches(first, TOTALS)
    if not is_named.any():
        return is_named
    return is_named & all(has_digits for _, has_digits, _ in shapes(first[~is_named]))


def is_padding(frame: pd.DataFrame) -> np.ndarray:
    """The rows that are empty, ruled with dashes, or the header over again."""
    ruled, headed = np.arange(len(frame)), np.arange(len(frame))
    for name, cells in frame.items():
        if cells.dtype != "str":
            ruled, headed = ruled[cells.iloc[ruled].isna().to_numpy()], headed[:0]
        elif ruled.size or headed.size:
            ruled = ruled[_matches(cells.iloc[ruled], RULE)]
            headed = headed[(cells.iloc[headed] == name).to_numpy()]
    return np.isin(np.arange(len(frame)), [*ruled, *headed])


def _matches(cells: pd.Series, pattern: str) -> np.ndarray:
    """For the pattern of a total or of a rule. Neither is one word that ends in a digit, as most
    ids and dates are, and that is much the quicker test."""
    found = ~cells.str.slice(-1).str.isdigit().to_numpy()
    for mark in " :":
        found |= cells.str.contains(mark, regex=False).to_numpy()
    found[found] = cells[found].str.fullmatch(pattern)
    return found
