"""Pick a file's reader by its ending. Excel and Parquet are read here."""

import csv
import gzip
import zipfile
import zlib
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import python_calamine

from analysis.errors import InputError, listing, suggest
from analysis.files import limits
from analysis.files.cells import Cells
from analysis.files.delimited import read_delimited
from analysis.files.header import SEARCHED_ROWS, find_header
from analysis.files.spelling import fold

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
DAMAGE = (
    pa.ArrowException,
    python_calamine.CalamineError,
    csv.Error,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    EOFError,
)


def read_cells(path: Path, wanted: Sequence[str], sheet: str | None, sheet_key: str) -> Cells:
    limits.check_file(path)
    try:
        if path.suffix.lower() in WORKBOOKS:
            return _workbook(path, wanted, sheet, sheet_key)
        if path.suffix.lower() in (".parquet", ".pq"):
            return _parquet(path)
        return read_delimited(path, wanted)
    except DAMAGE as error:
        raise InputError(
            path,
            f"it is damaged, or not what its name says ({str(error)[:120]})",
            "Export it again as CSV, Excel or Parquet, without a password.",
        ) from None


def _parquet(path: Path) -> Cells:
    with pyarrow.parquet.ParquetFile(path) as file:
        limits.check(path, file.metadata.num_rows, limits.ROWS, "rows")
        limits.check(path, len(file.schema_arrow), limits.COLUMNS, "columns")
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
        limits.check(path, unpacked, limits.BYTES, "bytes, unpacked")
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
    limits.check(path, len(header.names), limits.COLUMNS, "columns")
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
