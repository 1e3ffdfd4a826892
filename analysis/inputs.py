"""Everything that a study reads. It needs no model, so a fault in a file is reported at once."""

import logging
from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from analysis.archive.archive import Archive
from analysis.archive.call_results import Dialling
from analysis.archive.carried import CarriedRates
from analysis.archive.issued import IssuedList
from analysis.campaign.loop import Earlier, find_outcomes
from analysis.campaign.opt_outs import OptOuts, all_ids, read_opt_outs
from analysis.customers.current import read_current
from analysis.customers.customers import Customers
from analysis.customers.dataset import Dataset
from analysis.customers.history import read_history
from analysis.customers.maturity import known_by
from analysis.customers.segments import Cuts
from analysis.decision.uplift import GroupRates
from analysis.errors import InputError
from analysis.orders.snapshots import OrderFacts, Orders
from analysis.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inputs:
    settings: Settings
    past: Dataset
    present: Dataset | None
    orders: OrderFacts | None
    earlier: list[Earlier]
    opt_outs: OptOuts | None
    refusals: pd.Series
    """The ids of all who have told the team not to call again."""
    base: int
    """The customers of one campaign. Contacts and money are per this many."""
    earlier_rates: GroupRates | None
    """The save rates by group that an earlier period ranked with."""
    as_usual: Inputs | None = None
    """With orders whose last days are unusual: the same, with usual days in their place."""


def read_inputs(settings: Settings, archive: Archive) -> Inputs:
    log.info("Reading the customers")
    data, lists = settings.data, list(archive.lists)
    dialling, refusals, carried = archive.dialling, archive.refusals, archive.carried
    orders = Orders.read(settings, carried.cuts if carried else {}) if data.orders else None
    inputs = _inputs(settings, orders, lists, carried, dialling, refusals)
    if orders and (usual := orders.as_usual()):
        return replace(
            inputs, as_usual=_inputs(settings, usual, lists, carried, dialling, refusals)
        )
    return inputs


def _inputs(
    settings: Settings,
    orders: Orders | None,
    lists: list[IssuedList],
    carried: CarriedRates | None,
    dialling: dict[str, Dialling],
    refusals: pd.Series,
) -> Inputs:
    data, campaign, facts, today = settings.data, settings.campaign, None, None
    present: Dataset | None
    if orders:
        past, present, facts = orders.study([each.day for each in lists if each.day])
    else:
        past, present, today = _history_so_far(settings, carried.cuts if carried else {})
    counted = past.customers.units()
    earlier = find_outcomes(lists, counted, orders, today, settings)
    earlier = [replace(e, dialling=dialling.get(e.previous.period)) for e in earlier]
    present = present or read_current(settings, past)
    opt_outs = None
    if present and campaign.do_not_call:
        opt_outs = read_opt_outs(
            campaign.do_not_call,
            [name for name in (data.id, data.person) if name],
            orders.log.ids if orders else all_ids(past.customers),
            present.customers,
            campaign.accept_unmatched,
        )
    base = _base(settings, counted, present)
    rates = carried.rates_for((present or past).customers) if carried else None
    return Inputs(settings, past, present, facts, earlier, opt_outs, refusals, base, rates)


def _history_so_far(settings: Settings, cuts: Cuts) -> tuple[Dataset, Dataset | None, date | None]:
    """The rows whose outcomes are known. If they have dates, that takes today's file and day."""
    past = read_history(settings, cuts)
    if not past.customers.is_dated:
        return past, None, None
    present = read_current(settings, past)
    today = settings.data.as_of or (present.notes.snapshot if present else None)
    return known_by(today, past, settings.data), present, today


def _base(settings: Settings, past: Customers, present: Dataset | None) -> int:
    count, stated = int(past.is_latest.sum()), settings.economics.base
    if present:
        count = len(present.customers) - present.notes.further_rows * settings.by_person
    if present and stated not in (None, count):
        raise InputError(
            settings.data.current or settings.data.source,
            f"it has {count:,} {'people' if settings.by_person else 'rows'}, but economics.base "
            f"is {stated:,}",
            "Correct economics.base, or leave it out.",
        )
    return stated or count
