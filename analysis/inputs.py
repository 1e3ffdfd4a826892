"""Everything that a study reads. It needs no model, so a fault in a file is reported at once."""

import logging
from dataclasses import dataclass

from analysis.campaign.opt_outs import OptOuts, read_opt_outs
from analysis.campaign.previous import Previous, read_previous
from analysis.customers.current import read_current
from analysis.customers.history import read_history
from analysis.customers.typed import Dataset
from analysis.errors import InputError
from analysis.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inputs:
    settings: Settings
    past: Dataset
    present: Dataset | None
    previous: Previous | None
    opt_outs: OptOuts | None
    base: int
    """The customers of one campaign. Contacts and money are per this many."""


def read_inputs(settings: Settings) -> Inputs:
    log.info("Reading the customers")
    data, campaign = settings.data, settings.campaign
    past = read_history(settings)
    counted = past.customers.one_row_each() if settings.by_person else past.customers
    previous = read_previous(settings, counted)
    present = read_current(settings, past)
    opt_outs = None
    if present and campaign.do_not_call:
        names = [name for name in (data.id, data.person) if name]
        opt_outs = read_opt_outs(
            campaign.do_not_call,
            names,
            past.customers,
            present.customers,
            campaign.accept_unmatched,
        )
    return Inputs(settings, past, present, previous, opt_outs, _base(settings, past, present))


def _base(settings: Settings, past: Dataset, present: Dataset | None) -> int:
    everyone, stated = present or past, settings.economics.base
    count = len(everyone.customers) - everyone.notes.further_rows * settings.by_person
    if present and stated not in (None, count):
        raise InputError(
            settings.data.current,
            f"it has {count:,} {'people' if settings.by_person else 'rows'}, but economics.base "
            f"is {stated:,}",
            "Correct economics.base, or leave it out.",
        )
    return stated or count
