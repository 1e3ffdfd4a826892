"""CSV, Excel and Parquet -> the cells under the header, untouched."""

import csv
import gzip
import io
import math
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice
from pathlib import Path
from statistics import mode

import charset_normalizer
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import python_calamine

from analysis.errors import InputError, listing, suggest
from analysis.intake import limits
from analysis.intake.header import SEARCHED_ROWS, find_header
from analysis.intake.spelling import fold

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATORS = ",;\t|"
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SMALLER = "Export fewer rows or columns."
DAMAGE = (
    *(pa.ArrowException, python_calamine.CalamineError, csv.Error),
    *(zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError),
)


@dataclass(frozen=True)
class Cells:
    names: list[str]
    columns: list[pd.Series]
    decimal_point: bool
    """Whether this format writes 1.234 for a little over one, unless it shows otherwise."""
    sheet: str | None = None


def read_cells(path: Path, wanted: Sequence[str], sheet: str | None, sheet_key: str) -> Cells:
    if not path.is_file():
        raise InputError(path, "no such file", "Check the path: it is relative to the study file.")
    limits.check(path, path.stat().st_size, limits.BYTES, "bytes", SMALLER)
    try:
        if path.suffix.lower() in WORKBOOKS:
            return _workbook(path, wanted, sheet, sheet_key)
        if path.suffix.lower() in (".parquet", ".pq"):
            return _parquet(path)
        return _delimited(path, wanted)
    except DAMAGE as error:
        raise InputError(
            path,
            f"it is damaged, or not what its name says ({str(error)[:120]})",
            "Export it again as CSV, Excel or Parquet, without a password.",
        ) from None


def _parquet(path: Path) -> Cells:
    with pyarrow.parquet.ParquetFile(path) as file:
        limits.check(path, file.metadata.num_rows, limits.ROWS, "rows", SMALLER)
        limits.check(path, len(file.schema_arrow), limits.COLUMNS, "columns", SMALLER)
        table = file.read()
    flat = [index for index, field in enumerate(table.schema) if not pa.types.is_nested(field.type)]
    table = table.select(flat)
    return Cells(table.column_names, list(map(_from_arrow, table.columns)), decimal_point=True)


def _from_arrow(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_integer(column.type):  # as floats, long ids would lose their last digits
        return pd.Series(column, dtype=pd.ArrowDtype(column.type))
    if pa.types.is_floating(column.type):
        return column.to_pandas().astype(float)
    if pa.types.is_decimal(column.type) and column.type.scale:
        return column.cast(pa.string()).cast(pa.float64()).to_pandas()
    return pd.Series(column.cast(pa.large_string()).fill_null(""), dtype="str")


def _workbook(path: Path, wanted: Sequence[str], sheet: str | None, sheet_key: str) -> Cells:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check(path, unpacked, limits.BYTES, "bytes, unpacked", SMALLER)
    with python_calamine.CalamineWorkbook.from_path(path) as book:
        names = [name for name in book.sheet_names if not sheet or fold(name) == fold(sheet)]
        if not names:
            raise InputError(path, f'no sheet "{sheet}"', suggest(sheet or "", book.sheet_names))
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    headers = {
        name: find_header(each.to_python(nrows=SEARCHED_ROWS), wanted)
        for name, each in sheets.items()
    }
    best = max(names, key=lambda name: (headers[name].merit, sheets[name].height))
    header = headers[best]
    found, width = header.merit
    rivals = [n for n, h in headers.items() if h.found == found and h.merit[1] >= width / 2]
    if found and len(rivals) > 1:
        raise InputError(
            path,
            f"the sheets {listing(rivals)} each hold the named columns",
            f"Say which to read in {sheet_key}.",
        )
    limits.check(path, len(header.names), limits.COLUMNS, "columns", SMALLER)
    rows = sheets[best].to_python()[header.row + 1 :]
    columns = [_from_sheet([row[index] for row in rows]) for index in range(len(header.names))]
    several = len(book.sheet_names) > 1
    return Cells(header.names, columns, decimal_point=True, sheet=best if several else None)


def _from_sheet(cells: list[object]) -> pd.Series:
    if all(type(cell) in (int, float) or cell == "" for cell in cells):
        return pd.Series([None if cell == "" else cell for cell in cells], dtype=float)
    return pd.Series(list(map(_typed, cells)), dtype="str")


def _typed(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def _decoded(path: Path) -> str:
    if path.suffix.lower() == ".gz":
        with gzip.open(path) as packed:  # measured first, so that a refusal takes no memory
            unpacked = packed.seek(limits.BYTES + 1)
        limits.check(path, unpacked, limits.BYTES, "bytes, unpacked", SMALLER)
    data = gzip.decompress(path.read_bytes()) if path.suffix.lower() == ".gz" else path.read_bytes()
    # The strictest encoding that fits. The library's own pick goes by how much like prose the
    # result looks, and takes a UTF-8 table full of euro signs for Windows-1252.
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if match is None or "\0" in str(match)[:1000]:
        raise InputError(
            path,
            "it is not text in UTF-8, UTF-16 or Windows-1252",
            "Save it as CSV in UTF-8. A workbook's name must end in .xlsx.",
        )
    return str(match)


def _delimited(path: Path, wanted: Sequence[str]) -> Cells:
    text = _decoded(path)
    limits.check(path, text.count("\n"), limits.ROWS, "rows", SMALLER)
    lines = list(islice(io.StringIO(text[:2_000_000], newline=""), 10 * SEARCHED_ROWS))
    heads = {separator: _head(lines, separator) for separator in SEPARATORS}
    headers = {sep: find_header([row for row, _ in head], wanted) for sep, head in heads.items()}
    separator = max(headers, key=lambda each: (headers[each].merit, len(headers[each].names)))
    header, head = headers[separator], heads[separator]
    limits.check(path, len(header.names), limits.COLUMNS, "columns", SMALLER)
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


def is_total(cell: str) -> bool:
    words = fold(cell).strip('"').replace(":", " ").split()
    return bool({"total", "totals", "totales", "subtotal", "sum", "suma"}.intersection(words[:2]))
