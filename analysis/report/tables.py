"""The report's tables. Each takes the results, and gives Markdown that a cell can show."""

import math

import pandas as pd

from analysis.report.markdown import NONE, Markdown, pipe_table
from analysis.report.sections.appendix import cut_offs, example, reading
from analysis.report.sections.auc_limits import rare
from analysis.report.sections.by_action import (
    arms,
    last_by_action,
    ledger_by_action,
    save_rates_by_action,
)
from analysis.report.sections.experiment import save_rates
from analysis.report.sections.last_period import gap
from analysis.report.sections.ledger import ledger, visits
from analysis.report.sections.models import model_details, models
from analysis.report.sections.options import options, sensitivity
from analysis.report.sections.plan import alone, plan
from analysis.report.sections.segments import segments
from analysis.report.sections.track_record import track_record
from analysis.report.sections.what_if import what_if
from analysis.report.sections.who import traits

__all__ = [
    "alone",
    "arms",
    "cut_offs",
    "example",
    "frame",
    "gap",
    "last_by_action",
    "ledger",
    "ledger_by_action",
    "model_details",
    "models",
    "options",
    "plan",
    "rare",
    "reading",
    "save_rates",
    "save_rates_by_action",
    "segments",
    "sensitivity",
    "track_record",
    "traits",
    "visits",
    "what_if",
]


def frame(table: pd.DataFrame, digits: int = 0) -> Markdown:
    """A DataFrame of the analyst's own, with its index, and its numbers to `digits` decimals."""

    def shown(cell: object) -> str:
        if isinstance(cell, float | int) and not isinstance(cell, bool):
            return NONE if math.isnan(cell) else f"{cell:,.{digits}f}".replace("-", "−")
        return " ".join(map(str, cell)) if isinstance(cell, tuple) else str(cell)

    names = list(map(shown, [table.index.name or "", *table.columns]))
    rows = [list(map(shown, row)) for row in table.astype(object).itertuples()]
    return pipe_table(names, [3, *[-2] * table.shape[1]], rows)
