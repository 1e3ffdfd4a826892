"""What stops a study of orders, because its rows are not what they seem."""

from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from analysis.errors import InputError, listing
from analysis.files.dates import to_date
from analysis.files.table import Table
from analysis.sources.orders import other_columns
from analysis.sources.orders.log import DAYS, Log
from analysis.sources.orders.rows import Rows

MATTERS = 0.02
"""Doubtful rows stop the run if they hold over this share of the active customers or the sales."""
FAR, USUAL = 50, 0.95
"""An order or a customer is far out beyond this many times that quantile of them all."""
ONE_IDS_SHARE = 0.10
MOST_ROWS = 150_000
"""What is a matter of shares is judged on about this many rows."""
YEAR, HALF_A_YEAR, LEEWAY = 365, 182, 4
FEWEST_GAPS = 20


@dataclass(frozen=True)
class Weighing:
    """Says how much some rows matter to a study whose last window starts after the day `since`."""

    rows: Rows
    since: int

    def without(self, is_out: np.ndarray) -> str | None:
        """What leaving these rows out would move, in words, if that matters."""
        if not is_out.any():
            return None
        rows, size = self.rows, np.abs(np.nan_to_num(self.rows.amount))
        is_recent = rows.day > self.since
        buys = is_recent & rows.is_order
        active, still = (len(pd.unique(rows.customer[e])) for e in (buys, buys & ~is_out))
        shares = {
            "the active customers": 1 - still / max(active, 1),
            "the sales": size[is_out].sum() / (size.sum() or 1),
            "recent sales": size[is_out & is_recent].sum() / (size[is_recent].sum() or 1),
        }
        what = max(shares, key=lambda each: shares[each])
        return f"{shares[what]:.0%} of {what}" if shares[what] > MATTERS else None


def refuse_filters(table: Table, found: list[other_columns.Filter], weighing: Weighing) -> None:
    for each in found:
        if not (effect := weighing.without(each.is_out)):
            continue
        is_short = len(each.others) <= other_columns.FEW_WORDS
        doubt = f"Add any of {listing(each.unknown)} that are sales. " if each.unknown else ""
        raise InputError(
            table.where(each.column),
            f"rows marked {listing(each.others, 6) if is_short else 'in it'} may not count like "
            f"the rest, and they are {effect}",
            f"Say which rows count, as in data.keep: {other_columns.as_a_setting(each)}. "
            f"{doubt}If all are sales, and in one currency, list the column under data.allow.",
        )


def refuse_a_sheet_of_returns(table: Table, weighing: Weighing) -> None:
    rows = weighing.rows
    for number, part in enumerate(table.parts):
        if other_columns.is_void(part.sheet or PurePath(str(part.path)).stem):
            assert table.part is not None
            if effect := weighing.without((table.part[rows.place] == number) & rows.is_order):
                raise InputError(
                    part.path,
                    f"its name says that these are no sales, yet they would be {effect}",
                    "Write refunds below zero, or leave it out of data.orders. For a workbook, "
                    "name the sheet of orders in data.history_sheet.",
                )


def refuse_repeats(where: str, effect: str | None, order_id: str | None, date: str) -> None:
    if effect:
        remedy = f'Set data.order_id to "{order_id}", so that each order counts once.'
        if order_id is None:
            remedy = (
                "Export the order's id, and name it in data.order_id. If a customer's rows of one "
                f'date are one order, name "{date}" there.'
            )
        raise InputError(
            where,
            "some orders seem to be there twice, or to have their total on each line. The repeats "
            f"are {effect}",
            f"{remedy} If every row is a sale of its own, list this column under data.allow.",
        )


def ceiling(amount: np.ndarray) -> float:
    """The size beyond which an amount is far out."""
    sizes = amount[amount > 0]
    return FAR * float(np.quantile(sizes, USUAL)) if sizes.size else np.inf


def capped(where: str, rows: Rows, blanks_settle: bool) -> tuple[Rows, int]:
    """With far-out amounts lowered to the ceiling, and how many. Much more than that stops."""
    some = rows.of_some_customers(MOST_ROWS)
    visits = np.bincount(replace(some, order=None).orders(), np.nan_to_num(some.amount))
    most, size = ceiling(visits), np.abs(rows.amount)
    if not (is_far := size > most).any():
        return rows, 0
    share = (size[is_far] - most).sum() / np.nansum(size)
    if share > MATTERS:
        largest = int(np.nanargmax(size))
        raise InputError(
            where,
            f"{share:.0%} of the sales would come from amounts far above all the rest, in "
            f"{is_far.sum():,} of the rows. The largest is {rows.amount[largest]:.15g}, on "
            f"{to_date(rows.day[largest])}",
            f"Correct them{', or list them under data.blanks' if blanks_settle else ''}. If they "
            "are real, list the column under data.allow.",
        )
    return replace(rows, amount=np.clip(rows.amount, -most, most)), int(is_far.sum())


def refuse_shared_ids(where: str, rows: Rows, ids: pd.Series) -> None:
    """A till may book all its guests under one id, which no model should take for a customer."""
    sales = np.bincount(rows.customer, np.nan_to_num(rows.amount))
    far = np.flatnonzero(sales > min(ceiling(sales), 10 * np.quantile(sales, 0.99)))
    if far.size and (share := sales[far].sum() / sales[sales > 0].sum()) > ONE_IDS_SHARE:
        raise InputError(
            where,
            f"{listing(ids.iloc[far[np.argsort(-sales[far])]], most=5)} alone would be "
            f"{share:.0%} of the sales, far beyond any other customer",
            "If an id stands for guests or for the shop itself, list it under data.blanks. If it "
            "is one real customer, list this column under data.allow.",
        )


def refuse_swapped_dates(where: str, days: np.ndarray) -> None:
    """Stop if the rows are in order of time only once day and month are swapped."""
    dates = pd.to_datetime(days[:: len(days) // MOST_ROWS + 1], unit="D").dropna()
    year, month, day = (np.asarray(each) for each in (dates.year, dates.month, dates.day))
    as_read = 372 * year + 31 * month + day
    swapped = np.where(day <= 12, 372 * year + 31 * day + month, as_read)
    jumps = [np.count_nonzero(np.abs(np.diff(each)) > 14) for each in (as_read, swapped)]
    if jumps[0] > 2 * jumps[1] + FEWEST_GAPS and day.max() > 12:
        raise InputError(
            where,
            "its rows are in order of time only if day and month are swapped in the dates up to "
            "the 12th, as a spreadsheet set to another country leaves them",
            "Export it again with dates like 2026-01-31, and do not open it in between. If the "
            "dates are right, list this column under data.allow.",
        )


def refuse_bills(where: str, log: Log, lapse_days: int) -> None:
    """Those who pay on a schedule longer than `lapse_days` would all seem to lapse."""
    places = log.orders[:MOST_ROWS]
    day, is_same = places % DAYS, np.diff(places // DAYS) == 0
    gap, of_month = np.diff(day), np.asarray(pd.to_datetime(day, unit="D").day)
    is_long = is_same & (gap > lapse_days)
    is_due = np.zeros(len(gap), dtype=bool)
    if len(np.unique(of_month)) > LEEWAY:  # otherwise the log itself may be by the month
        is_due = (np.diff(of_month) == 0) | (np.abs(gap - HALF_A_YEAR) <= LEEWAY)
    is_due = is_long & (is_due | (np.abs(gap - YEAR) <= LEEWAY))
    lapses = is_long.sum() + (~is_same & (day[:-1] + lapse_days <= log.last)).sum()
    if is_due.sum() >= max(FEWEST_GAPS, is_long.sum() / 2, lapses / 10):
        raise InputError(
            where,
            f"it looks like a log of bills: {is_due.sum() / is_long.sum():.0%} of the gaps of over "
            f"{lapse_days} days are whole months or years, so loyal payers would seem to lapse",
            "Give snapshots of the members, with who cancelled, in data.history. Or keep to one "
            "plan with data.keep, and set data.lapse_days above its cycle. If these are no bills, "
            "list this column under data.allow.",
        )
