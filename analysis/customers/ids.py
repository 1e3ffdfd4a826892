"""The column that says which customer a row is."""

import numpy as np
import pandas as pd

from analysis.errors import InputError, listing
from analysis.files.spelling import as_text
from analysis.files.table import Table


def read_ids(table: Table, name: str | None, rows: np.ndarray) -> pd.Series:
    """The ids of these rows as typed or, with no id column, the rows' numbers from 1."""
    if name is None:
        return pd.Series(rows + 1).astype("str")
    name = table.require(name, "data.id")
    ids = as_text(table.cells[name]).iloc[rows].reset_index(drop=True)
    if (blank := (ids == "").to_numpy()).any():
        raise InputError(
            table.where(name),
            f"the id is blank in {blank.sum():,} of the rows, first in row "
            f"{rows[blank.argmax()] + 1:,} under the header",
            "Give every customer an id, or delete those rows.",
        )
    if not ids.is_unique:
        raise InputError(
            table.where(name),
            f"ids are repeated: {listing(ids[ids.duplicated()].unique(), most=3)}",
            "Export one row per customer. Excel cuts long ids short unless the column is text.",
        )
    return ids
