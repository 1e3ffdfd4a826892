"""Everything that a study reads. It needs no model, so a fault in a file is reported at once."""

import logging
from dataclasses import dataclass, replace

from analysis.campaign.loop import Earlier, find_outcomes
from analysis.campaign.opt_outs import OptOuts, all_ids, read_opt_outs
from analysis.campaign.previous import read_previous
from analysis.customers.current import read_current
from analysis.customers.customers import Customers
from analysis.customers.history import read_history
from analysis.customers.periods import FEWEST, time_split, to_date, to_day
from analysis.customers.typed import Dataset
from analysis.errors import InputError
from analysis.orders.snapshots import OrderFacts, Orders
from analysis.settings import Data, Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inputs:
    settings: Settings
    past: Dataset
    present: Dataset | None
    orders: OrderFacts | None
    earlier: list[Earlier]
    opt_outs: OptOuts | None
    base: int
    """The customers of one campaign. Contacts and money are per this many."""


def read_inputs(settings: Settings) -> Inputs:
    log.info("Reading the customers")
    data, campaign, lists = settings.data, settings.campaign, read_previous(settings)
    orders, facts, present = Orders.read(settings) if data.orders else None, None, None
    if orders:
        past, present, facts = orders.study([each.day for each in lists if each.day])
    else:
        past = read_history(settings)
    counted = past.customers.one_row_each() if settings.by_person else past.customers
    if not orders and counted.is_dated:
        present = read_current(settings, past)
        past = _known_by_today(data, past, present)
        counted = past.customers.one_row_each() if settings.by_person else past.customers
    earlier = find_outcomes(lists, counted, orders, settings)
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
    return Inputs(
        settings, past, present, facts, earlier, opt_outs, _base(settings, counted, present)
    )


def _known_by_today(data: Data, past: Dataset, present: Dataset | None) -> Dataset:
    """Without the rows whose window is still open: their "no" may yet become a "yes"."""
    history, today = past.customers, data.as_of or (present and present.notes.snapshot)
    if today:
        is_known = history.days("known") <= to_day(today)
        past.notes.too_recent, history = int((~is_known).sum()), history.take(is_known)
    days = past.customers.days("period")
    if days.min() < days.max() and time_split(history) is None or not len(history):
        raise InputError(
            data.source,
            f"its dates run from {to_date(days.min())} to {to_date(days.max())}, and an outcome "
            f"takes {data.outcome_days:,} days to be known. So no period can be tested on a model "
            f"that had {FEWEST} of each outcome to learn from",
            "Export a longer history, or check data.outcome_days. For a study that does not test "
            "on later periods, keep one row for each id and take out data.date.",
        )
    if days.min() == days.max():  # a single snapshot
        history = replace(history, frame=history.frame.drop(columns=["date", "period", "known"]))
    return replace(past, customers=history)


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
