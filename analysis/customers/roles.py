"""The columns that have a job of their own: the id and the outcome."""

import numpy as np
import pandas as pd

from analysis.errors import InputError, listing
from analysis.files.spelling import MISSING_MARKS, as_text, fold_label
from analysis.files.table import Table
from analysis.settings import Data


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


def labels(cells: pd.Series) -> pd.Series:
    """Outcome labels, folded; blank where the outcome is not known."""
    codes, distinct = pd.factorize(as_text(cells))
    folded = pd.Series([fold_label(label) for label in distinct], dtype="str")
    unknown = folded.isin(MISSING_MARKS)
    if folded[~unknown].nunique() > 1:  # otherwise "N/A" may itself be the second label
        folded[unknown] = ""
    return folded.take(codes).reset_index(drop=True)


def read_outcome(table: Table, data: Data) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose outcome is known, and whether each of those is a leaver."""
    name = table.require(data.outcome, "data.outcome")
    label = labels(table.cells[name])
    rows = np.flatnonzero(label != "")
    seen = list(label.iloc[rows].value_counts().index)
    if fold_label(data.positive) not in seen:
        raise InputError(
            table.where(name),
            f'the label "{data.positive}" of data.positive never occurs, and both outcomes '
            "are needed",
            f"The column holds {listing(seen, most=5) or 'only blanks'}. Correct data.positive.",
        )
    if len(seen) != 2:
        raise InputError(
            table.where(name),
            f"it has {len(seen):,} labels where two are needed: {listing(seen, most=5)}"
            if len(seen) > 2
            else f'every outcome is "{seen[0]}", and both outcomes are needed',
            "Use one label for each outcome, and leave the cell blank where it is not known.",
        )
    return rows, (label == fold_label(data.positive)).to_numpy()[rows]
