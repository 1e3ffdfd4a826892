"""A file with a row for each order, or for each line of one -> the log."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self

import numpy as np
import pandas as pd

from analysis.config.kinds import share_of_column
from analysis.customers import ids
from analysis.errors import InputError
from analysis.files.columns import read_days
from analysis.files.dates import to_date, to_day
from analysis.files.formats import Request
from analysis.files.spelling import fold_name, named_like
from analysis.files.table import Table, filled, read_as_one
from analysis.settings import Data
from analysis.sources import typed
from analysis.sources.orders import checks, other_columns, repeats, span
from analysis.sources.orders.calendar import Calendar
from analysis.sources.orders.cells import read_amounts, read_customers
from analysis.sources.orders.log import Log
from analysis.sources.orders.rows import Rows, groups
from analysis.sources.orders.totals import Totals

OF_A_LINE = r"price|precio|unit|line|lineitem|item"
MOST_UNDATED = 0.05


@dataclass(frozen=True)
class LogNotes:
    rows: Counter[str]
    """What reading met, such as "guests" -> in how many rows."""
    closure: int
    """The most days running on which nobody ordered."""
    passed_over: tuple[str, ...]
    left_out: dict[str, list[str]]
    """Each column of `data.keep` -> its values that were not kept."""
    totals: Totals


@dataclass(frozen=True)
class LogFile:
    log: Log
    notes: LogNotes
    columns: tuple[str, ...]
    latest: Table
    """For each of the log's customers, in its order: their latest value in each segment."""

    @property
    def last_day(self) -> date:
        return to_date(self.log.calendar.day(self.log.last))


@dataclass(frozen=True)
class LastOrders:
    ids: pd.Series
    day: np.ndarray
    """That of each customer's last order, even on a day that the export cut short. 0 for none."""
    first: int
    last: int
    """The log's last whole day."""


def read_log(data: Data, seed: int) -> LogFile:
    return _open(data).read(seed)


def read_last_orders(data: Data) -> LastOrders:
    return _open(data).last_orders()


def _open(data: Data) -> Reader:
    amounts = [share_of_column(each)[1] for each in data.amount]
    wanted = [each for each in (data.id, data.date, *amounts, data.order_id, *data.keep) if each]
    named = set(map(fold_name, [*wanted, *data.amount, *data.segments]))

    def is_needed(name: str, has_few_words: bool) -> bool:
        tells_lines_apart = bool(data.order_id) and other_columns.is_an_item(name)
        is_named = fold_name(name) in named or tells_lines_apart
        return is_named or other_columns.may_matter(name, has_few_words)

    request = Request(wanted, data.history_sheet, is_log=True, is_needed=is_needed)
    return Reader.open(read_as_one(data.orders, request), data)


@dataclass
class Reader:
    """The steps from a table to a log. Each counts the rows that it leaves out."""

    table: Table
    data: Data
    id: str
    date: str
    amounts: dict[str, float]
    """Each column of the amount -> the share of it that counts."""
    order_id: str | None
    """The one that the settings name, or else a column that looks like one."""
    met: Counter[str]
    left_out: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def open(cls, table: Table, data: Data) -> Self:
        id_, date = (table.require(str(getattr(data, k)), f"data.{k}") for k in ("id", "date"))
        shares = (
            (1.0, each) if table.find(each) else share_of_column(each) for each in data.amount
        )
        amounts = {table.require(name, "data.amount"): share for share, name in shares}
        if data.order_id:
            order_id: str | None = table.require(data.order_id, "data.order_id")
        else:
            order_id = other_columns.find_order_id(table, id_, date, list(amounts))
        return cls(table, data, id_, date, amounts, order_id, Counter(footers=table.footer_rows))

    def read(self, seed: int, parsed: tuple[pd.Series, Rows] | None = None) -> LogFile:
        """`parsed` is what `rows` gave, if it has been called already."""
        names, rows = parsed or self.rows()
        rows, covered = self._within_the_span(rows)
        since = covered.last - (self.data.lapse_days or 0)
        self._check_other_columns(rows.where(rows.customer >= 0), since)
        rows = self._counted_once(rows)
        rows, guests = rows.where(rows.customer >= 0), rows.where(rows.customer < 0)
        self._check_for_repeats(rows, since)
        log, table = self._log(names, rows, covered, seed), self.table
        self.met["guests"], self.met["refunds"] = len(guests), int((rows.amount < 0).sum())
        self.met["blank_amounts"] = int(np.isnan(rows.amount).sum()) if self.amounts else 0
        return LogFile(
            log.skipping(covered.calendar.skipped),
            LogNotes(
                self.met,
                covered.closure,
                table.passed_over,
                self.left_out,
                Totals.of(rows, guests, log),
            ),
            (*table.cells, *table.unread),
            self._latest_values(rows, names, log.ids),
        )

    def last_orders(self) -> LastOrders:
        names, rows = self.rows()
        counted, covered = self._within_the_span(rows)
        since = covered.last - (self.data.lapse_days or 0)
        self._check_other_columns(counted.where(counted.customer >= 0), since)
        orders, day = (
            rows.where(rows.is_order & (rows.customer >= 0)),
            np.zeros(len(names), np.int32),
        )
        np.maximum.at(day, orders.customer, orders.day)
        return LastOrders(names, day, covered.first, covered.last)

    def rows(self) -> tuple[pd.Series, Rows]:
        """The distinct ids, and the rows that are kept and dated up to `as_of`."""
        table, data, order = self.table, self.data, None
        if self.order_id:
            order = other_columns.order_numbers(table, self.order_id, self.id)
        place = np.arange(len(table.cells), dtype=np.int32)
        table = replace(table, cells=table.cells[list({self.id, self.date, *self.amounts})])
        if kept := data.keep and other_columns.kept(self.table, data.keep, order):
            place, self.left_out = place[kept.is_kept | kept.is_undoing], kept.left_out
            self.met["not_kept"], table = int((~kept.is_kept).sum()), table.take(place)
            if not len(place):
                raise InputError("data.keep", "no row has all of these values", "Correct it.")
        table = typed.without_stated_codes(table, data)
        days = self._days(table)
        self.met["later"] = int((days > to_day(data.as_of)).sum()) if data.as_of else 0
        if not (counts := days <= (to_day(data.as_of) if data.as_of else np.inf)).all():
            table, days, place = table.take(counts), days[counts], place[counts]
        if not counts.any():
            where = table.where(self.date)
            raise InputError(where, "no order is dated up to data.as_of", "Move that on.")
        names, customer = read_customers(table, self.id, data)
        amount = read_amounts(table, self.amounts, data)
        order = order if order is None else order[place]
        rows = Rows(place, customer, days.astype(np.int32), amount, order)
        if kept and (is_undoing := kept.is_undoing[place]).any():
            rows = self._leave_out("undone", rows, repeats.undone(rows, is_undoing))
            self.met["undone"] -= int(is_undoing.sum())
        return names, rows

    def _counted_once(self, rows: Rows) -> Rows:
        if rows.order is not None and self.amounts:
            rows = rows.where(~repeats.without_an_amount_of_their_own(rows))
        count = len(rows)
        if self.table.part is not None:
            rows = rows.where(~repeats.in_a_later_file(rows, self.table.part[rows.place]))
        if self.data.order_id:
            rows = rows.where(~self._repeated(rows))
        self.met["repeats"] = count - len(rows)
        return rows

    def _within_the_span(self, rows: Rows) -> tuple[Rows, span.Span]:
        """The rows of the days that count, and those days."""
        data, where = self.data, self.table.where(self.date)
        runs = (range(to_day(first), to_day(last) + 1) for first, last in data.skip_days)
        calendar = Calendar().skipping(day for run in runs for day in run)
        if data.skip_days:
            rows = self._leave_out("skipped", rows, np.isin(rows.day, calendar.skipped))
        # Refunds trail on after the last order, so only orders say which days are covered.
        if not len(orders := rows.where(rows.is_order & (rows.customer >= 0))):
            raise InputError(
                self.table.path,
                "no row is an order, with a customer's id and an amount above zero",
                "Check data.id and data.amount. Sales must be positive, and refunds negative.",
            )
        as_of, lapse_days = to_day(data.as_of) if data.as_of else None, data.lapse_days or 0
        found = span.settle(where, orders.day, as_of, lapse_days, calendar, self._allows(self.date))
        rows = self._leave_out("strays", rows, (rows.day < found.first) | (rows.day > found.last))
        if not as_of:
            orders = orders.where((orders.day >= found.first) & (orders.day <= found.last))
            last = span.last_whole_day(self.table.cells[self.date], orders, found)
            rows = self._leave_out("partial", rows, rows.day > last)
            found = replace(found, last=last)
        return rows, found

    def filters(self, rows: Rows) -> list[other_columns.Filter]:
        """The statuses and currencies that no setting names."""
        data = self.data
        named = [self.id, self.date, *self.amounts, *data.keep, *data.allow, *data.ignore]
        others = self.table.cells.drop(columns=list(filter(None, map(self.table.find, named))))
        others = others.drop(columns=self.order_id or [], errors="ignore").iloc[rows.place]
        return list(other_columns.filters(others, rows.customer, rows.is_order, rows.order))

    def _check_other_columns(self, rows: Rows, since: int) -> None:
        weighing = checks.Weighing(rows, since)
        checks.refuse_filters(self.table, self.filters(rows), weighing)
        checks.refuse_a_sheet_of_returns(self.table, weighing)

    def _check_for_repeats(self, rows: Rows, since: int) -> None:
        if self.amounts and not self.data.order_id and not self._allows(*self.amounts):
            some = rows.of_some_customers(checks.MOST_ROWS)
            effect = checks.Weighing(some, since).without(self._repeated(some))
            checks.refuse_repeats(self._where_amounts(), effect, self.order_id, self.date)

    def _log(self, names: pd.Series, rows: Rows, covered: span.Span, seed: int) -> Log:
        if self.amounts and not self._allows(*self.amounts):
            is_plain = list(self.amounts.values()) == [1.0]
            rows, self.met["capped"] = checks.capped(self._where_amounts(), rows, is_plain)
        if not self._allows(self.id):
            checks.refuse_shared_ids(self.table.where(self.id), rows, names)
        ends = covered.first, covered.last
        log = Log.of(names, rows.customer, rows.day, rows.amount, ends, seed)
        if not self._allows(self.date):
            checks.refuse_bills(self.table.where(self.date), log, self.data.lapse_days or 0)
        return log

    def _latest_values(self, rows: Rows, names: pd.Series, in_order: pd.Series) -> Table:
        """Of the segments that are columns of the log. A blank is no value."""
        found = {}
        for name in filter(None, map(self.table.find, self.data.segments)):
            cells = self.table.cells[name]
            own = rows.where(filled(cells)[rows.place])
            stamps = pd.factorize(self.table.cells[self.date].iloc[own.place], sort=True)[0]
            order = np.lexsort((stamps, own.day))
            latest = pd.Series(own.place[order]).groupby(own.customer[order]).last()
            values = cells.iloc[latest].set_axis(latest.index).reindex(ids.locate(in_order, names))
            found[name] = values.fillna("") if values.dtype == "str" else values
        cells = pd.DataFrame({name: each.reset_index(drop=True) for name, each in found.items()})
        return replace(self.table, cells=cells, parts=(), part=None)

    def _days(self, table: Table) -> np.ndarray:
        days = read_days(table, self.date, "data.date", self.data.date_order)
        self.met["undated"] = undated = int(np.isnan(days).sum())
        if undated > MOST_UNDATED * len(days):
            raise InputError(
                table.where(self.date),
                f"the date is blank in {undated:,} of the {len(days):,} rows",
                "Name the column that dates every order in data.date.",
            )
        if not self._allows(self.date):
            checks.refuse_swapped_dates(table.where(self.date), days)
        return days

    def _repeated(self, rows: Rows) -> np.ndarray:
        cells, amount = self.table.cells, next(iter(self.amounts), "")
        named = [name for name in cells if other_columns.is_an_item(name) and name != amount]
        item = groups(*(cells[name].array[rows.place] for name in named)) if named else None
        is_of_a_line = named_like(amount, OF_A_LINE) and not named_like(amount, "total|order")
        may_be_totals = len(self.amounts) == 1 and not (is_of_a_line and named)
        if rows.order is None:
            may_be_totals &= not repeats.are_fixed_prices(rows)
        return repeats.repeated(rows, item, may_be_totals)

    def _leave_out(self, why: str, rows: Rows, is_out: np.ndarray) -> Rows:
        self.met[why] = int(is_out.sum())
        return rows.where(~is_out)

    def _allows(self, *names: str) -> bool:
        return not set(map(self.table.find, self.data.allow)).isdisjoint(names)

    def _where_amounts(self) -> str:
        return self.table.where(list(self.amounts)[-1])
