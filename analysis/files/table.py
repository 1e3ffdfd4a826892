"""A file's rows of customers, without the blank rows, totals and remarks around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.errors import InputError, suggest
from analysis.files.formats import read_cells
from analysis.files.spelling import as_text, fold, fold_name, is_total

FOOTER_ROWS = 5


@dataclass(frozen=True)
class Table:
    path: Path
    cells: pd.DataFrame
    decimal_point: bool
    footer_rows: int
    sheet: str | None

    def find(self, name: str) -> str | None:
        """The header as this file spells it."""
        return next((each for each in self.cells if fold_name(each) == fold_name(name)), None)

    def require(self, name: str, key: str) -> str:
        if (found := self.find(name)) is None:
            raise InputError(
                self.path, f'no column "{name}", which {key} names', suggest(name, self.cells)
            )
        return found

    def where(self, name: str) -> str:
        return f'{self.path}, column "{name}"'


def read_table(
    path: Path,
    wanted: Sequence[str] = (),
    sheet: str | None = None,
    sheet_key: str = "data.history_sheet",
    may_be_empty: bool = False,
) -> Table:
    raw = read_cells(path, wanted, sheet, sheet_key)
    columns: dict[str, pd.Series] = {}
    for number, (name, cells) in enumerate(zip(raw.names, raw.columns, strict=True), start=1):
        cells = cells.str.strip() if cells.dtype == "str" else cells
        if not name.strip() and not filled(cells).any():
            continue
        if fold_name(name) in map(fold_name, columns):
            raise InputError(path, f'two columns are named "{name}"', "Rename or delete one.")
        columns[name.strip() or f"column {number}"] = cells
    frame = pd.DataFrame(columns, copy=False)
    blank, header_again = np.ones((2, len(frame)), dtype=bool)
    for name, cells in frame.items():
        blank &= ~filled(cells)
        header_again &= (cells == name).to_numpy() if cells.dtype == "str" else False
    if (padding := blank | header_again).any():
        frame = frame[~padding]
    footer = _footer_rows(frame)
    if len(frame) == footer and not may_be_empty:
        raise InputError(path, "it has no rows under a header", "Export the customers again.")
    frame = frame.iloc[: len(frame) - footer].reset_index(drop=True)
    return Table(path, frame, raw.decimal_point, footer, raw.sheet)


def filled(cells: pd.Series) -> np.ndarray:
    return (cells != "" if cells.dtype == "str" else cells.notna()).to_numpy(dtype=bool)


def _footer_rows(frame: pd.DataFrame) -> int:
    """How many of the last rows are totals, or remarks such as "Exported on 3 May"."""
    if frame.empty:
        return 0
    tail = frame.tail(FOOTER_ROWS).apply(as_text)
    for count, (_, row) in enumerate(tail[::-1].iterrows()):
        cells = row[row != ""]
        first, name = cells.iloc[0], cells.index[0]
        is_remark = len(cells) == 1 and " " in first and len(row) > 2
        # A customer may be called Total Foods, or be on a plan called Total.
        has_gaps = len(cells) < len(row) or len(first.split()) == 1 or "grand" in fold(first)
        if not (is_remark or is_total(first) and has_gaps and (frame[name] == first).sum() == 1):
            return count
    return len(tail)
