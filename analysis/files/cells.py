"""What every format gives: the cells under the header, untouched."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

Rows = list[list[str]]
"""A whole sheet as text, with nothing taken for a header or a note."""
IsNeeded = Callable[[str, bool], bool]
"""A column's name, and whether it holds only a few different words -> whether to read it."""


@dataclass(frozen=True)
class Cells:
    names: list[str]
    columns: list[pd.Series]
    decimal_point: bool = True
    """Whether this format writes 1.234 for a little over one, unless it shows otherwise."""
    sheet: str | None = None
    notes: int = 0
    """How many lines were passed over as totals or notes."""
    unreadable: tuple[str, ...] = ()
    """The columns that hold neither text nor numbers."""
    lines_above: int = 0
    """The rows before the first record, the header's among them."""
    unread: tuple[str, ...] = ()
    """The columns that were not needed."""
