"""Pick a file's reader by its ending."""

import csv
import gzip
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import ParseError

import pyarrow as pa
import python_calamine

from analysis.errors import InputError
from analysis.files import limits
from analysis.files.cells import Cells, Rows
from analysis.files.columnar import read_frame, read_parquet
from analysis.files.delimited import delimited_rows, read_delimited
from analysis.files.spelling import as_text
from analysis.files.workbook import read_workbook, workbook_rows
from analysis.source import InMemory, Source

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
DAMAGE = (
    pa.ArrowException,
    python_calamine.CalamineError,
    csv.Error,
    ParseError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    EOFError,
)


def read_cells(
    path: Source, wanted: Sequence[str], sheet: str | None, sheet_key: str, is_log: bool = False
) -> Cells:
    """The file's one table. `wanted` are column names, by which its header is found.

    A log of orders may be longer, and only those columns of it are needed.
    """
    most_rows = limits.LOG_ROWS if is_log else limits.ROWS
    if isinstance(path, InMemory):
        return read_frame(path, most_rows)
    with _opening(path):
        if path.suffix.lower() in WORKBOOKS:
            return read_workbook(path, wanted, sheet, sheet_key)
        if path.suffix.lower() in PARQUET:
            return read_parquet(path, most_rows, wanted if is_log else ())
        return read_delimited(path, wanted, most_rows)


def read_sheets(path: Source, wanted: Sequence[str]) -> list[Rows]:
    """Every row of every sheet, for a file of which no line may be passed over."""
    if isinstance(path, InMemory) or path.suffix.lower() in PARQUET:
        cells = read_cells(path, wanted, None, "")
        rows = zip(*(as_text(column).tolist() for column in cells.columns), strict=True)
        return [[cells.names, *map(list, rows)]]
    with _opening(path):
        return (
            workbook_rows(path)
            if path.suffix.lower() in WORKBOOKS
            else [delimited_rows(path, wanted)]
        )


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    limits.check_file(path)
    try:
        yield
    except DAMAGE as error:
        raise InputError(
            path,
            f"it is damaged, or not what its name says ({str(error)[:120]})",
            "Export it again as CSV, Excel or Parquet, without a password.",
        ) from None
