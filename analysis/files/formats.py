"""Pick a file's reader by its ending."""

import csv
import gzip
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from xml.etree.ElementTree import ParseError

import pandas as pd
import pyarrow as pa
import python_calamine

from analysis.errors import InputError
from analysis.files import limits
from analysis.files.cells import Cells, IsNeeded, Rows
from analysis.files.columnar import read_frame, read_parquet
from analysis.files.delimited import delimited_rows, read_delimited
from analysis.files.locations import PARQUET, WORKBOOKS, InMemory, Location
from analysis.files.members import File, members, partitions
from analysis.files.spelling import as_text
from analysis.files.workbook import read_workbook, workbook_rows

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


@dataclass(frozen=True)
class Request:
    """What is wanted of a file."""

    columns: Sequence[str] = ()
    """The names by which its header is found."""
    sheet: str | None = None
    sheet_key: str = "data.history_sheet"
    is_log: bool = False
    """A log of orders may be longer, and its sheets with one header are one table."""
    is_needed: IsNeeded | None = None
    """Spares reading the other columns, where the format can."""

    @property
    def most_rows(self) -> int:
        return limits.LOG_ROWS if self.is_log else limits.ROWS


def read_cells(source: Location, request: Request) -> Iterator[tuple[Location | File, Cells]]:
    """Each table of a file, a folder or a .zip, with the file that it is in."""
    if isinstance(source, InMemory):
        yield source, read_frame(source, request.most_rows)
        return
    with _opening(source):
        files = members(source)
    for file in files:
        with _opening(file):
            tables = _tables(file, request)
        for cells in tables:
            yield file, _with_constants(cells, partitions(file, source))


def read_sheets(source: Location, wanted: Sequence[str]) -> list[tuple[str, Rows]]:
    """The name and every row of each sheet, for a file of which no line may be passed over."""
    if isinstance(source, InMemory):
        return [("", _as_rows(read_frame(source, limits.ROWS)))]
    sheets: list[tuple[str, Rows]] = []
    with _opening(source):
        for file in members(source):
            if file.suffix.lower() in WORKBOOKS:
                sheets += workbook_rows(file).items()
            elif file.suffix.lower() in PARQUET:
                sheets.append(("", _as_rows(read_parquet(file, limits.ROWS, None))))
            else:
                sheets.append(("", delimited_rows(file, wanted)))
    return sheets


def _tables(file: File, request: Request) -> list[Cells]:
    if file.suffix.lower() in WORKBOOKS:
        return read_workbook(
            file, request.columns, request.sheet, request.sheet_key, stacks=request.is_log
        )
    if file.suffix.lower() in PARQUET:
        return [read_parquet(file, request.most_rows, request.is_needed)]
    return [read_delimited(file, request.columns, request.most_rows)]


def _with_constants(cells: Cells, constants: dict[str, str]) -> Cells:
    new = {name: value for name, value in constants.items() if name not in cells.names}
    rows = range(len(cells.columns[0]) if cells.columns else 0)
    columns = [*cells.columns, *(pd.Series(value, rows, "str") for value in new.values())]
    return replace(cells, names=[*cells.names, *new], columns=columns)


def _as_rows(cells: Cells) -> Rows:
    rows = zip(*(as_text(column).tolist() for column in cells.columns), strict=True)
    return [cells.names, *map(list, rows)]


@contextmanager
def _opening(path: File) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise InputError(
            path,
            f"it is damaged, or not what its name says ({str(error)[:120]})",
            "Export it again as CSV, Excel or Parquet, without a password.",
        ) from None
