"""The files about single customers: scores.csv, and the list as CSV and as a workbook."""

import io
from datetime import datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import xlsxwriter

from analysis.campaign.formulas import escape_formulas
from analysis.records import digest

ROWS_PER_SHEET = 1_000_000
NUMBER_FORMATS = {"rank": "0", "risk": "0.0%", "expected_profit": "#,##0.00", "value": "#,##0.00"}
NO_DATE = datetime(2000, 1, 1)
"""A workbook must say when it was made. A fixed day keeps a rerun's bytes the same."""


def write_tables(
    scores: pd.DataFrame, listed: pd.DataFrame | None, list_name: str, folder: Path
) -> dict[str, str]:
    """Write the files, and return the hash of each by its name."""
    files = {"scores.csv": (_write_csv, scores)}
    if listed is not None:
        files[f"{list_name}.csv"] = _write_csv, listed
        files[f"{list_name}.xlsx"] = _write_workbook, listed
    for name, (write, frame) in files.items():
        write(frame, folder / name)
    return {name: digest(folder / name) for name in files}


def _write_csv(frame: pd.DataFrame, path: Path) -> None:
    columns = [
        escape_formulas(cells) if cells.dtype == "str" else cells for _, cells in frame.items()
    ]
    names = list(escape_formulas(pd.Series(frame.columns, dtype="str")))
    pyarrow.csv.write_csv(pa.table([pa.array(each) for each in columns], names), path)


def _write_workbook(frame: pd.DataFrame, path: Path) -> None:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": NO_DATE})
        bold = book.add_format({"bold": True})
        styles = [book.add_format({"num_format": NUMBER_FORMATS.get(name, "@")}) for name in frame]
        for number, start in enumerate(range(0, max(len(frame), 1), ROWS_PER_SHEET)):
            rows = frame.iloc[start : start + ROWS_PER_SHEET]
            sheet = book.add_worksheet(f"List {number + 1}" if number else "List")
            sheet.write_row(0, 0, frame.columns, bold)
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, len(rows), frame.shape[1] - 1)
            for column, (name, cells) in enumerate(rows.items()):
                sheet.set_column(column, column, 44 if name.startswith("reason") else 17)
                write = sheet.write_number if name in NUMBER_FORMATS else sheet.write_string
                for row, cell in enumerate(cells.tolist(), start=1):
                    if cell != "":
                        write(row, column, cell, styles[column])
    path.write_bytes(content.getvalue())
