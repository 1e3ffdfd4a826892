"""A file's table, without the empty rows, totals and notes round it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.errors import InputError, suggest
from analysis.files import limits, notes
from analysis.files.formats import read_cells
from analysis.files.header import is_a_record
from analysis.files.spelling import fold_name
from analysis.source import Source


@dataclass(frozen=True)
class Table:
    path: Source
    cells: pd.DataFrame
    decimal_point: bool
    footer_rows: int
    sheet: str | None
    unreadable: tuple[str, ...]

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
            self.path, f'no column "{name}", which {key} names', suggest(name, self.cells)
        )

    def take(self, rows: np.ndarray | slice) -> "Table":
        return replace(self, cells=self.cells.iloc[rows].reset_index(drop=True))

    def where(self, name: str) -> str:
        return f'{self.path}, column "{name}"'


def read_table(
    path: Source,
    wanted: Sequence[str] = (),
    sheet: str | None = None,
    sheet_key: str = "data.history_sheet",
    is_log: bool = False,
) -> Table:
    raw = read_cells(path, wanted, sheet, sheet_key, is_log)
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
    if len(frame) == footer:
        raise InputError(path, "it has no rows under a header", "Export the customers again.")
    frame = frame.iloc[: len(frame) - footer].reset_index(drop=True)
    footer += subtotals + raw.notes
    return Table(path, frame, raw.decimal_point, footer, raw.sheet, raw.unreadable)


def filled(cells: pd.Series) -> np.ndarray:
    return (cells != "" if cells.dtype == "str" else cells.notna()).to_numpy(dtype=bool)


def _trimmed(path: Source, cells: pd.Series) -> pd.Series:
    if cells.dtype != "str" or cells.empty:
        return cells
    limits.check_cell(path, cells.str.len().max())
    return cells.str.strip()
