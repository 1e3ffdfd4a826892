"""Everything that a study reads. It needs no model, so a fault in a file is reported at once."""

import logging
from dataclasses import dataclass

import pandas as pd

from analysis.campaign.previous import Previous, read_previous
from analysis.customers.current import read_current
from analysis.customers.history import read_history
from analysis.customers.typed import Intake
from analysis.files.spelling import as_text
from analysis.files.table import read_table
from analysis.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inputs:
    settings: Settings
    past: Intake
    present: Intake | None
    previous: Previous | None
    barred: pd.Series

    @property
    def base(self) -> int:
        """The customers of one campaign. Contacts and money are per this many."""
        return self.settings.economics.base or len((self.present or self.past).customers)


def read_inputs(settings: Settings) -> Inputs:
    log.info("Reading the customers")
    previous, barred = read_previous(settings), _read_barred(settings)
    past = read_history(settings)
    return Inputs(settings, past, read_current(settings, past), previous, barred)


def _read_barred(settings: Settings) -> pd.Series:
    """The ids of the do-not-call file: its id column, or its only column, headed or not."""
    path, name = settings.campaign.do_not_call, settings.data.id
    if path is None or name is None:
        return pd.Series([], dtype="str")
    table = read_table(path, [name])
    if table.cells.shape[1] <= 1 and table.find(name) is None:
        ids = [text for head, cells in table.cells.items() for text in (head, *as_text(cells))]
        return pd.Series(ids, dtype="str")
    return as_text(table.cells[table.require(name, "data.id")])
