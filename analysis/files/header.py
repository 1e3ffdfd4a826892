"""Which row is the header, in which sheet or under which separator."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

import pandas as pd

from analysis.files.notes import SAMPLE, shape
from analysis.files.spelling import as_text, fold_name

SEARCHED_ROWS = 100


@dataclass(frozen=True)
class Header:
    row: int
    names: list[str]
    found: int
    """How many of the wanted columns it holds."""

    @property
    def merit(self) -> tuple[int, int]:
        return self.found, _words(self.names)


def find_header(rows: Sequence[Sequence[object]], wanted: Sequence[str]) -> Header:
    """The row with most of the wanted names; among equals, the first that spans the table."""
    texts = [[str(cell).strip() for cell in row] for row in rows[:SEARCHED_ROWS]]
    names = set(map(fold_name, wanted))
    headers = [
        Header(index, row, len(names.intersection(map(fold_name, row))))
        for index, row in enumerate(texts)
        if any(row)
    ]
    if not headers:
        return Header(0, [], 0)
    extents = [_extent(header.names) for header in headers]
    usual_extent = mode(sorted(extents, reverse=True))
    most_found = max(header.found for header in headers)
    headers = [header for header in headers if header.found == most_found]
    most_words = max(_words(header.names) for header in headers)
    return max(
        headers,
        key=lambda h: (_extent(h.names) >= usual_extent, _words(h.names) >= most_words - 1),
    )


def is_a_record(names: Sequence[str], rows: pd.DataFrame) -> bool:
    """Whether a supposed header is the first record of a file that has none.

    It is if some of its cells look like their column's values, and none could not be one.
    """
    sample, is_like = rows.iloc[:: len(rows) // SAMPLE + 1], False
    for name, (_, column) in zip(names, sample.items(), strict=True):
        cells = as_text(column)
        values = set(cells)
        has_few_values = len(values) <= max(2, len(cells) / 50)
        if (
            name
            and name not in values
            and (has_few_values or shape(name)[:2] not in {shape(each)[:2] for each in values})
        ):
            return False
        is_like |= bool(name) and (name in values or shape(name)[1])
    return is_like


def _extent(cells: list[str]) -> int:
    return max(index + 1 for index, cell in enumerate(cells) if cell)


def _words(cells: list[str]) -> int:
    return sum(any(map(str.isalpha, cell)) for cell in cells)
