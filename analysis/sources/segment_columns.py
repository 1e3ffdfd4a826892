"""The columns that results are broken down by: the same levels in the history and today."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from analysis.customers.customers import SEGMENT, Column
from analysis.customers.segments import BLANK
from analysis.files import columns
from analysis.files.spelling import as_text, fold_label
from analysis.files.table import Table
from analysis.settings import Data
from analysis.sources import typed

MOST_VALUES, BANDS = 12, 5
"""A column with more numbers than the first is cut into as many bands as the second."""


@dataclass(frozen=True)
class Segment:
    name: str
    """As the settings spell it."""
    column: Column
    cuts: tuple[float, ...] = ()

    @classmethod
    def learn(
        cls, table: Table, name: str, data: Data, carried: tuple[float, ...] | None = None
    ) -> Self:
        """`carried` are the cuts of an earlier period, which are empty if it had no bands."""
        header = table.require(name, "data.segments")
        cells = table.cells[header]
        is_text = cells.nunique() <= MOST_VALUES or header in map(table.find, data.text)
        is_text = is_text if carried is None else not carried
        reading = columns.read(cells, "text" if is_text else None)
        if reading.type == "text" or reading.misfits:
            return cls(name, Column(header, "text", columns.learn_levels(cells)))
        found = cls(name, Column(header, reading.type), carried or ())
        if carried:
            return found
        values = found._numbers(table, data)
        cuts = np.nanquantile(values, np.arange(1, BANDS) / BANDS, method="higher")
        # A cut has two digits, so that it is no one customer's value.
        if reading.type != "date":
            cuts = np.array([float(f"{each:.2g}") for each in cuts])
        return cls(name, found.column, tuple(e for e in np.unique(cuts) if e > np.nanmin(values)))

    def of(self, table: Table, data: Data) -> dict[str, pd.Categorical]:
        """The column of the frame: each row's level."""
        if self.column.type == "text":
            cells = as_text(table.cells[table.require(self.name, "data.segments")])
            known = {fold_label(e): e for e in (*columns.learn_levels(cells), *self.column.levels)}
            levels = tuple(sorted(known.values()))
            codes = columns.encode(cells, levels)
        else:
            values, levels = self._numbers(table, data), self._bands()
            codes = np.where(np.isnan(values), np.nan, np.digitize(values, self.cuts))
        names = pd.Categorical([*levels, BLANK], list(dict.fromkeys([*levels, BLANK])))
        return {SEGMENT + self.name: names.take(np.nan_to_num(codes, nan=len(levels)).astype(int))}

    def _numbers(self, table: Table, data: Data) -> np.ndarray:
        """A date counts as its year."""
        header = table.require(self.name, "data.segments")
        reading = {header: columns.read(table.cells[header], self.column.type)}
        values = typed.values_of(table, reading, Column(header, self.column.type), data)
        if self.column.type == "date":
            return pd.to_datetime(values, unit="D").year.to_numpy(float)
        return values

    def _bands(self) -> tuple[str, ...]:
        cuts = [f"{each:{'' if self.column.type == 'date' else ','}.15g}" for each in self.cuts]
        if not cuts:
            return ("Any value",)
        between = (f"{low} to under {high}" for low, high in zip(cuts, cuts[1:], strict=False))
        return f"Under {cuts[0]}", *between, f"{cuts[-1]} or more"
