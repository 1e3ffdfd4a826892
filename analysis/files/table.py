"""A file's table, without the empty rows, totals and notes round it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analysis.errors import InputError, suggest
from analysis.files import limits, notes
from analysis.files.cells import Cells
from analysis.files.formats import Request, read_cells
from analysis.files.header import is_a_record
from analysis.files.locations import Location
from analysis.files.members import File
from analysis.files.spelling import as_text, fold_name


@dataclass(frozen=True)
class Table:
    path: Location | File | str
    cells: pd.DataFrame
    decimal_point: bool
    footer_rows: int
    sheet: str | None
    unreadable: tuple[str, ...]
    unread: tuple[str, ...] = ()
    parts: tuple[Table, ...] = ()
    """If it was stacked from several files or sheets: each of those, without its rows."""
    part: np.ndarray | None = None
    """And which of them each row came from."""
    passed_over: tuple[str, ...] = ()
    """The files of a folder or a .zip that hold something else."""

    def find(self, name: str) -> str | None:
        """The header as this file spells it."""
        return next((each for each in self.cells if fold_name(each) == fold_name(name)), None)

    def require(self, name: str, key: str) -> str:
        if (found := self.find(name)) is not None:
            return found
        if fold_name(name) in map(fold_name, self.unreadable):
            raise InputError(
                self.where(name),
                "it holds bytes or lists, so it is always left out",
                f"Take it out of {key}, or export it as text.",
            )
        raise InputError(
            self.path,
            f'no column "{name}", which {key} names',
            suggest(name, [*self.cells, *self.unread]),
        )

    def take(self, rows: np.ndarray | slice) -> Table:
        part = None if self.part is None else self.part[rows]
        return replace(self, cells=self.cells.iloc[rows].reset_index(drop=True), part=part)

    def split(self) -> list[Table]:
        """The rows of each file or sheet, which may spell dates and numbers in its own way."""
        if self.part is None:
            return [self]
        ends = np.searchsorted(self.part, np.arange(len(self.parts) + 1))
        return [
            replace(each, cells=self.cells.iloc[start:end].reset_index(drop=True))
            for each, start, end in zip(self.parts, ends, ends[1:], strict=False)
            if start < end
        ]

    def where(self, name: str) -> str:
        return f'{self.path}, column "{name}"'


def read_table(
    path: Location,
    wanted: Sequence[str] = (),
    sheet: str | None = None,
    sheet_key: str = "data.history_sheet",
) -> Table:
    return read_as_one([path], Request(wanted, sheet, sheet_key))


def read_as_one(sources: Sequence[Location], request: Request) -> Table:
    """The rows of all these files, and of the files in a folder or a .zip, as one table."""
    tables, passed_over, rows = [], [], 0
    for source in sources:
        found = []
        for file, raw in read_cells(source, request):
            found.append(_tidied(file, raw))
            limits.check(source, rows := rows + len(found[-1].cells), request.most_rows, "rows")
        # Only the last can have been cut, since a full sheet may go on in the next.
        limits.check_not_cut(file, len(raw.columns[0]) if raw.columns else 0, raw.lines_above)
        ours = _alike(found, request.columns)
        tables += [each for each, is_ours in zip(found, ours, strict=True) if is_ours]
        passed_over += [str(e.path) for e, is_ours in zip(found, ours, strict=True) if not is_ours]
    if not (with_rows := [each for each in tables if len(each.cells)]):
        raise InputError(sources[0], "it has no rows under a header", "Export the customers again.")
    table = with_rows[0] if len(tables) == 1 else _stacked(sources, with_rows, request.columns)
    return replace(table, passed_over=tuple(passed_over))


def _alike(tables: list[Table], wanted: Sequence[str]) -> list[bool]:
    """Which tables have most of the wanted columns or, with none named, of the longest's."""
    names = wanted or list(max(tables, key=lambda each: len(each.cells)).cells)
    counts = [sum(each.find(name) is not None for name in names) for each in tables]
    return [count > max(counts) / 2 or count == max(counts) for count in counts]


def _stacked(sources: Sequence[Location], tables: list[Table], wanted: Sequence[str]) -> Table:
    parts = [replace(e, path=f'{e.path}, sheet "{e.sheet}"') if e.sheet else e for e in tables]
    for name in wanted:
        lacking = [each for each in parts if each.find(name) is None]
        if 0 < len(lacking) < len(parts):
            raise InputError(
                lacking[0].path,
                f'it lacks the column "{name}", which the other files have',
                "Export them all with the same columns.",
            )
    return Table(
        path=sources[0] if len(sources) == 1 else f"{sources[0]} and {len(sources) - 1} more",
        cells=_concatenated([each.cells for each in parts]),
        decimal_point=all(each.decimal_point for each in parts),
        footer_rows=sum(each.footer_rows for each in parts),
        sheet=None,
        unreadable=tuple(dict.fromkeys(name for each in parts for name in each.unreadable)),
        unread=parts[0].unread,
        parts=tuple(replace(each, cells=pd.DataFrame()) for each in parts),
        part=np.repeat(np.arange(len(parts), dtype=np.int32), [len(e.cells) for e in parts]),
    )


def _tidied(path: Location | File, raw: Cells) -> Table:
    named = [
        (name.strip(), _trimmed(path, cells))
        for name, cells in zip(raw.names, raw.columns, strict=True)
    ]
    frame = pd.DataFrame(
        {n: cells for n, (name, cells) in enumerate(named) if name or filled(cells).any()},
        copy=False,
    )
    titles = [named[number][0] for number in frame]
    frame.columns = [title or f"column {n + 1}" for n, title in zip(frame, titles, strict=True)]
    if (padding := notes.is_padding(frame)).any():
        frame = frame[~padding]
    if subtotals := int((is_subtotal := notes.is_subtotal(frame)).sum()):
        frame = frame[~is_subtotal]
    if is_a_record(titles, frame):
        raise InputError(
            path,
            "its first row holds values like the rest, and not the names of the columns",
            "Add a header row that names each column.",
        )
    if (twice := frame.columns.map(fold_name).duplicated()).any():
        name = frame.columns[twice][0]
        raise InputError(path, f'two columns are named "{name}"', "Rename or delete one.")
    footer = notes.footer_rows(frame)
    frame = frame.iloc[: len(frame) - footer].reset_index(drop=True)
    footer += subtotals + raw.notes
    return Table(path, frame, raw.decimal_point, footer, raw.sheet, raw.unreadable, raw.unread)


def filled(cells: pd.Series) -> np.ndarray:
    return (cells != "" if cells.dtype == "str" else cells.notna()).to_numpy(dtype=bool)


def _trimmed(path: object, cells: pd.Series) -> pd.Series:
    if cells.dtype != "str" or cells.empty:
        return cells
    # Bytes are much quicker to count and to search than characters.
    text = pa.chunked_array(pa.array(cells))
    if pc.max(pc.binary_length(text)).as_py() > limits.CELL:
        limits.check_cell(path, cells.str.len().max())
    data = (np.frombuffer(chunk.buffers()[2] or b"", np.int8) for chunk in text.chunks)
    may_have_spaces = any(each.min(initial=127) <= ord(" ") for each in data)  # or any but ASCII
    return cells.str.strip() if may_have_spaces else cells


def _concatenated(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The rows of all, under every column of any. Names agree whatever their case or order."""
    if len(frames) == 1:
        return frames[0]
    spellings = {fold_name(name): name for frame in frames[::-1] for name in frame}
    folded = [frame.rename(columns=fold_name) for frame in frames]
    columns = {}
    for name in dict.fromkeys(name for frame in folded for name in frame):
        parts = [f[name] if name in f else pd.Series("", f.index, "str") for f in folded]
        if len({each.dtype for each in parts}) > 1:
            parts = list(map(as_text, parts))
        columns[spellings[name]] = pd.concat(parts, ignore_index=True)
    return pd.DataFrame(columns, copy=False)
