"""What every format gives: the cells under the header, untouched."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Cells:
    names: list[str]
    columns: list[pd.Series]
    decimal_point: bool
    """Whether this format writes 1.234 for a little over one, unless it shows otherwise."""
    sheet: str | None = None
