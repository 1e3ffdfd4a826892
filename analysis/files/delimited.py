"""CSV, as spreadsheets and warehouses write it -> the cells under the header."""

import csv
import gzip
import io
import re
from collections.abc import Sequence
from itertools import islice
from statistics import mode

import pandas as pd
from bs4 import UnicodeDammit

from analysis.errors import InputError
from analysis.files import limits
from analysis.files.body import Body, split_line
from analysis.files.cells import Cells, Rows
from analysis.files.header import SEARCHED_ROWS, Header, find_header
from analysis.files.members import File, seekable

ENCODINGS = ["utf-8", "windows-1252"]
"""Tried in this order, unless a byte order mark names another."""
SEPARATORS = ",;\t|"
Head = list[tuple[list[str], int]]
"""The first rows, each with the number of the line on which it ends."""


def read_delimited(path: File, wanted: Sequence[str], most_rows: int) -> Cells:
    text = _decoded(path, most_rows)
    lines = _first_lines(text)
    separator, header, head = _layout(lines, wanted)
    limits.check(path, len(header.names), limits.COLUMNS, "columns")
    above = head[header.row][1] if header.names else 0
    text = text[sum(map(len, lines[:above])) :]
    if not header.names or not text or text.isspace():
        return Cells(header.names, [pd.Series([], dtype="str")] * len(header.names))
    if f'{separator} "' in text:  # a quote opens a cell only if no space comes before it
        text = re.sub(rf'("[^"]*")|(?<=[{separator}]) +(?=")', r"\1", text)
    # A separator at the end of the header alone, or of the rows alone, adds no column.
    widths = [len(row) for row, _ in head[header.row + 1 :] if any(row)]
    named = max(index + 1 for index, name in enumerate(header.names) if name)
    width = max(mode(sorted(widths, reverse=True) or [named]), named)
    is_spaced = f"{separator} " in lines[above - 1]
    body = Body(path, text.encode(), above, separator, is_spaced, width)
    del text
    columns, notes = body.parse()
    if any((column.str.strip() != "").any() for column in columns[len(header.names) :]):
        raise InputError(
            path,
            f"its rows have {width} cells, and its header has {len(header.names)}",
            f'Name every column, and put quotes round cells that hold "{separator}".',
        )
    names = header.names[:width]
    return Cells(
        names, columns[: len(names)], decimal_point=separator == ",", notes=notes, lines_above=above
    )


def delimited_rows(path: File, wanted: Sequence[str]) -> Rows:
    """Each line is split on its own, so that no stray quote can swallow the next."""
    text = _decoded(path, limits.ROWS)
    separator, _, _ = _layout(_first_lines(text), wanted)
    return [split_line(line, separator) for line in text.splitlines()]


def _decoded(path: File, most_rows: int) -> str:
    if path.suffix.lower() == ".gz":
        with gzip.open(seekable(path)) as packed:  # measured first, so a refusal takes no memory
            unpacked = packed.seek(limits.BYTES + 1)
        limits.check(path, unpacked, limits.BYTES, "bytes, unpacked")
    data = gzip.decompress(path.read_bytes()) if path.suffix.lower() == ".gz" else path.read_bytes()
    text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup if data else ""
    if text is None or "\0" in text[:1000]:
        raise InputError(
            path,
            "it is not text in UTF-8, UTF-16 or Windows-1252",
            "Save it as CSV in UTF-8. A workbook's name must end in .xlsx.",
        )
    limits.check(path, text.count("\n"), most_rows, "rows")
    return text


def _first_lines(text: str) -> list[str]:
    return list(islice(io.StringIO(text[:2_000_000], newline=""), 10 * SEARCHED_ROWS))


def _layout(lines: list[str], wanted: Sequence[str]) -> tuple[str, Header, Head]:
    """The separator under which the best header appears."""
    heads = {separator: _head(lines, separator) for separator in SEPARATORS}
    headers = {sep: find_header([row for row, _ in head], wanted) for sep, head in heads.items()}
    separator = max(headers, key=lambda each: (headers[each].merit, len(headers[each].names)))
    return separator, headers[separator], heads[separator]


def _head(lines: list[str], separator: str) -> Head:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for row in islice(reader, 2 * SEARCHED_ROWS):
            rows.append((row, reader.line_num))
    except csv.Error:  # under the wrong separator, quotes may never close
        pass
    return rows
