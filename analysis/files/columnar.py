"""Parquet files and DataFrames -> cells.

No whole number passes through a float, which would round a long id.
"""

from dataclasses import replace
from uuid import UUID

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from analysis.files import limits
from analysis.files.cells import Cells, IsNeeded
from analysis.files.locations import InMemory
from analysis.files.members import File, seekable

HEAD_ROWS, FEW_WORDS = 10_000, 30
PERIOD = pa.array(pd.PeriodIndex([], freq="M")).type.extension_name
"""Making one also registers the type. Without that, Parquet's periods are read as plain counts."""


def read_parquet(path: File, most_rows: int, is_needed: IsNeeded | None) -> Cells:
    with pyarrow.parquet.ParquetFile(seekable(path)) as file:
        limits.check(path, file.metadata.num_rows, most_rows, "rows")
        limits.check(path, len(file.schema_arrow), limits.COLUMNS, "columns")
        names = file.schema_arrow.names
        if is_needed is None or not file.metadata.num_rows:
            return _from_arrow(file.read())
        head = next(file.iter_batches(HEAD_ROWS))
        needed = [n for n, each in zip(names, head, strict=True) if is_needed(n, _is_label(each))]
        unread = tuple(name for name in names if name not in needed)
        return replace(_from_arrow(file.read(needed)), unread=unread)


def _is_label(cells: pa.Array) -> bool:
    is_text = cells.type in (pa.string(), pa.large_string()) or pa.types.is_dictionary(cells.type)
    return is_text and len(cells.unique()) <= FEW_WORDS


def read_frame(source: InMemory, most_rows: int) -> Cells:
    frame = pd.DataFrame(source.frame)
    limits.check(source, len(frame), most_rows, "rows")
    limits.check(source, frame.shape[1], limits.COLUMNS, "columns")
    if named := [name for name in frame.index.names if name is not None and name not in frame]:
        frame = frame.reset_index(named)
    return _from_arrow(
        pa.table([_to_arrow(cells) for _, cells in frame.items()], list(map(str, frame)))
    )


def _to_arrow(cells: pd.Series) -> pa.Array:
    try:
        array = pa.array(cells, from_pandas=True)
    except pa.ArrowException, OverflowError:  # numbers and words in one column
        return pa.array(cells.astype("str"))
    return array.dictionary_decode() if isinstance(array, pa.DictionaryArray) else array


def _from_arrow(table: pa.Table) -> Cells:
    names, columns, unreadable = [], [], []
    for name, column in zip(table.column_names, table.columns, strict=True):
        try:
            columns.append(_cells(column))
            names.append(name)
        except pa.ArrowInvalid, pa.ArrowNotImplementedError:  # bytes, lists and records
            unreadable.append(name)
    return Cells(names, columns, unreadable=tuple(unreadable))


def _cells(column: pa.ChunkedArray) -> pd.Series:
    if getattr(column.type, "extension_name", None) == PERIOD:
        return column.to_pandas().dt.to_timestamp()
    if pa.types.is_integer(column.type):
        return pd.Series(column, dtype=pd.ArrowDtype(column.type))
    if pa.types.is_floating(column.type):
        return column.to_pandas().astype(float)
    if pa.types.is_date(column.type):
        return column.cast(pa.timestamp("ms")).to_pandas()
    if pa.types.is_timestamp(column.type):  # as the clock on the wall showed it
        return pc.local_timestamp(column).to_pandas()
    if pa.types.is_duration(column.type):
        return column.to_pandas() / pd.Timedelta(days=1)
    if column.type == pa.uuid():
        column = pa.array(
            [str(each) if isinstance(each, UUID) else "" for each in column.to_pylist()]
        )
    elif pa.types.is_decimal(column.type):
        column = column.cast(pa.decimal256(76, column.type.scale))  # narrow ones cannot be rounded
        if not pc.all(pc.equal(pc.trunc(column), column), min_count=0).as_py():
            return column.cast(pa.string()).cast(pa.float64()).to_pandas()
        column = column.cast(pa.decimal256(76, 0))
    return pd.Series(column.cast(pa.large_string()).fill_null(""), dtype="str")
