"""CSV, as spreadsheets and warehouses write it -> the cells under the header."""

import csv
import gzip
import io
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import mode

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from bs4 import UnicodeDammit

from analysis.errors import InputError
from analysis.files import limits
from analysis.files.cells import Cells
from analysis.files.header import SEARCHED_ROWS, find_header
from analysis.files.spelling import is_total

ENCODINGS = ["utf-8", "windows-1252"]
"""Tried in this order, unless a byte order mark names another."""
SEPARATORS = ",;\t|"


def _decoded(path: Path) -> str:
    if path.suffix.lower() == ".gz":
        with gzip.open(path) as packed:  # measured first, so that a refusal takes no memory
            unpacked = packed.seek(limits.BYTES + 1)
        limits.check(path, unpacked, limits.BYTES, "bytes, unpacked")
    data = gzip.decompress(path.read_bytes()) if path.suffix.lower() == ".gz" else path.read_bytes()
    text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup
    if text is None or "\0" in text[:1000]:
        raise InputError(
            path,
            "it is not text in UTF-8, UTF-16 or Windows-1252",
            "Save it as CSV in UTF-8. A workbook's name must end in .xlsx.",
        )
    return text


def read_delimited(path: Path, wanted: Sequence[str]) -> Cells:
    text = _decoded(path)
    limits.check(path, text.count("\n"), limits.ROWS, "rows")
    lines = list(islice(io.StringIO(text[:2_000_000], newline=""), 10 * SEARCHED_ROWS))
    heads = {separator: _head(lines, separator) for separator in SEPARATORS}
    headers = {sep: find_header([row for row, _ in head], wanted) for sep, head in heads.items()}
    separator = max(headers, key=lambda each: (headers[each].merit, len(headers[each].names)))
    header, head = headers[separator], heads[separator]
    limits.check(path, len(header.names), limits.COLUMNS, "columns")
    widths = [len(row) for row, _ in head[header.row + 1 :] if any(row)]
    if not widths:
        return Cells(header.names, [pd.Series([], dtype="str")] * len(header.names), True)
    # A separator at the end of the header alone, or of the rows alone, adds no column.
    named = max(index + 1 for index, name in enumerate(header.names) if name)
    width = max(mode(sorted(widths, reverse=True)), named)
    body = text[sum(map(len, lines[: head[header.row][1]])) :].encode()
    del text
    columns = _parse(path, body, separator, width)
    if any((column.str.strip() != "").any() for column in columns[len(header.names) :]):
        raise InputError(
            path,
            f"its rows have {width} cells, and its header has {len(header.names)}",
            f'Name every column, and put quotes round cells that hold "{separator}".',
        )
    names = header.names[:width]
    return Cells(names, columns[: len(names)], decimal_point=separator == ",")


def _head(lines: list[str], separator: str) -> list[tuple[list[str], int]]:
    """The first rows, each with the number of the line on which it ends."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for row in islice(reader, 2 * SEARCHED_ROWS):
            rows.append((row, reader.line_num))
    except csv.Error:  # under the wrong separator, quotes may never close
        pass
    return rows


def _parse(path: Path, body: bytes, separator: str, width: int) -> list[pd.Series]:
    misfits: list[str] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        misfits.append(row.text)
        return "skip" if _is_remark(row.text, separator) else "error"

    names = [str(index) for index in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, invalid_row_handler=set_aside
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        if not misfits:
            raise
        raise InputError(
            path,
            f"the row that starts {misfits[-1][:40]!r} does not have {width} cells like the rest",
            f'Look there for a cut-off line, an unclosed quote or a stray "{separator}".',
        ) from None
    last = table[-1][-1].as_py() if len(table) else ""
    if "\n" in last and last.count(separator) >= width - 1:
        raise InputError(path, f"a quote is never closed, before {last[:40]!r}", "Close it.")
    return [pd.Series(column, dtype="str") for column in table.columns]


def _is_remark(line: str, separator: str) -> bool:
    """Whether a line of the wrong length is blank, a total or a few words under the table."""
    cells = [cell for cell in map(str.strip, line.split(separator)) if cell]
    is_prose = len(cells) == 1 and (" " in cells[0] or not any(map(str.isalnum, cells[0])))
    return "\n" not in line and (not cells or is_prose or is_total(cells[0]))
