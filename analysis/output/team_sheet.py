"""The workbook that the team dials from. The control group is not in it."""

import io
from collections.abc import Sequence
from datetime import datetime

import pandas as pd
import xlsxwriter

from analysis.archive.filled_sheet import RESULT
from analysis.config.call_outcomes import RESULTS
from analysis.config.economics import RESERVE
from analysis.config.kinds import Kind

ROWS_PER_SHEET = 1_000_000
NUMBER_FORMATS = {"rank": "0", "risk": "0.0%", "expected_profit": "#,##0.00", "value": "#,##0.00"}
NO_DATE = datetime(2000, 1, 1)
"""A workbook must say when it was made. A fixed day keeps a rerun's bytes the same."""


def team_sheet(
    listed: pd.DataFrame, carried: pd.DataFrame, kind: Kind, actions: Sequence[str]
) -> bytes:
    """What an agent needs comes first. A caller is not told what a customer is worth.

    `listed` may have a column of the results so far.
    """
    first, hidden = [listed[["id"]], carried, listed.filter(like="reason_")], ["margin"]
    if kind.needs_control_group:
        first.append(pd.DataFrame({RESULT: listed.get(RESULT, "")}, listed.index))
        hidden += ["risk", "value", "expected_profit"]
    frame = pd.concat(first, axis=1)
    rest = listed.drop(columns=[*frame.columns, *hidden], errors="ignore")
    frame = pd.concat([frame, rest], axis=1)
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": NO_DATE})
        titles = {each: each if actions[1:] else "List" for each in actions}
        for action, title in (titles | {RESERVE: "Reserves"}).items():
            rows = frame[listed["action"] == action]
            if action != RESERVE or not actions[1:]:  # elsewhere it would only repeat the title
                rows = rows.drop(columns="planned", errors="ignore")
            for number, start in enumerate(range(0, max(len(rows), 1), ROWS_PER_SHEET)):
                name = f"{title} {number + 1}" if number else title
                _write_sheet(book, name, rows.iloc[start : start + ROWS_PER_SHEET])
    return content.getvalue()


def _write_sheet(book: xlsxwriter.Workbook, title: str, rows: pd.DataFrame) -> None:
    sheet, bold = book.add_worksheet(title), book.add_format({"bold": True})
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), rows.shape[1] - 1)
    for column, (name, cells) in enumerate(rows.items()):
        style = book.add_format({"num_format": NUMBER_FORMATS.get(str(name), "@")})
        sheet.write_string(0, column, str(name), bold)
        sheet.set_column(column, column, 48 if str(name).startswith("reason_") else 18)
        write = sheet.write_number if name in NUMBER_FORMATS else sheet.write_string
        for row, cell in enumerate(cells.tolist(), start=1):
            if cell != "":
                write(row, column, cell, style)
        if name == RESULT:
            choices = {"validate": "list", "source": list(RESULTS)}
            sheet.data_validation(1, column, max(len(rows), 1), column, choices)
