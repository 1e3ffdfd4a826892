"""The files about single customers."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from analysis.archive.formulas import escape_formulas
from analysis.archive.records import REFUSALS, RISKS, SCORES, digest
from analysis.output.team_sheet import team_sheet
lazy from analysis.results import Results


def write_tables(results: Results, folder: Path) -> dict[str, str]:
    """Write the files, and return the hash of each by its name."""
    rows, kind = results.rows, results.settings.rules
    assert rows is not None
    frames = {SCORES: rows.scores}
    if rows.call_list:
        frames[f"{kind.list_name}.csv"] = rows.call_list.table
    if rows.risks is not None:
        frames[RISKS] = rows.risks
    if len(rows.refusals):
        frames[REFUSALS] = rows.refusals.to_frame("id")
    for name, frame in frames.items():
        _write_csv(frame, folder / name)
    names = list(frames)
    if rows.call_list:
        names.append(f"{kind.list_name}.xlsx")
        workbook = team_sheet(
            rows.call_list.table, rows.call_list.carried, kind, list(results.effects)
        )
        (folder / names[-1]).write_bytes(workbook)
    return {name: digest(folder / name) for name in names}


def _write_csv(frame: pd.DataFrame, path: Path) -> None:
    columns = [
        escape_formulas(cells) if cells.dtype == "str" else cells for _, cells in frame.items()
    ]
    names = list(escape_formulas(pd.Series(frame.columns, dtype="str")))
    pyarrow.csv.write_csv(pa.table([pa.array(each) for each in columns], names), path)
