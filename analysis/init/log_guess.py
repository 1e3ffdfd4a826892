"""A first look at a file that may be a log of orders."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.errors import InputError
from analysis.files import columns
from analysis.files.spelling import named_like
from analysis.files.table import Table, filled
from analysis.settings import DEFAULT_SEED, Data
from analysis.sources.orders.log import DAYS, Log
from analysis.sources.orders.other_columns import Filter, find_order_id
from analysis.sources.orders.reading import Reader
from analysis.sources.orders.snapshots import usual_horizon
from analysis.sources.snapshots.persons import NUMBER, PERSON

BUYER = rf"(?:{PERSON}|household|hh|shopper|buyer|account|loyalty|card)"
ID_NAMES = (
    rf"^{BUYER} ?(?:unique |card )?(?:{NUMBER})$|^(?:id|numero) (?:de )?{BUYER}$",
    rf"^{BUYER}(?: card)?$",
    "e ?mail(?: address)?$",
    "^[cu]?id$",
)
ORDER = r"order\w*|invoice\w*|transaction\w*|purchase\w*|sales?|receipt|basket|pedido|compra|paid"
NOT_ORDER = r"ship\w*|deliver\w*|sign\w*|join\w*|birth\w*|first|last|due|updat\w*|snapshot"
TOTALS = (
    r"net (?:sales|revenue|total|amount|value)|(?:sales|revenue|total|amount|importe) neto?",
    r"total|revenue|sales|importe",
    r"amount|amt|value|spend|spent|paid|gross|net",
)
NOT_TOTAL = (
    r"tax|vat|ship\w*|disc\w*|coupon|refund\w*|(?<!minor )unit|items?|quantity|qty|id|points|weight"
    r"|profit|margin|lifetime"
)
CENTS = r"cents?|pence|pennies|centimos|centavos|minor units?"
QUANTITY, PRICE = r"quantity|qty|units|cantidad", r"price|precio"
LAPSES = (7, 14, 21, 28, 42, 56, 91, 182, 364)
USUAL = 0.95
"""The share of the gaps between orders that a proposed lapse should exceed."""
PERIODS = 6
"""A proposed lapse fits into the log this many times, so that there is a track record."""
FEWEST_DAYS = 30
AGAIN = 1.02
"""The fewest dates that the ids of a log have, on average."""
WHOLE = 0.95
MOST_ROWS, MOST_TYPED, MOST_IDS = 100_000, 20_000, 2_000


@dataclass(frozen=True)
class LogGuess:
    id: str | None
    date: str | None
    amount: tuple[str, ...]
    order_id: str | None = None
    filters: tuple[Filter, ...] = ()
    lapse_days: int | None = None
    horizon_days: int | None = None
    gaps_within: float = 0.0
    """The share of the gaps between orders that are no longer than that."""
    trouble: InputError | None = None


def name_columns(table: Table) -> LogGuess:
    """By their names and types alone."""
    sample = table.cells.iloc[:: len(table.cells) // MOST_TYPED + 1]
    types = {name: columns.read(cells).type for name, cells in sample.items()}
    dates = [name for name in sample if types[name] == "date"]
    numbers = [name for name in sample if types[name] == "number"]

    def fitting(names: list[str], *patterns: str, but: str = "$^") -> list[str]:
        found = (n for each in patterns for n in names if named_like(n, each))
        return [name for name in dict.fromkeys(found) if not named_like(name, but)]

    # A date that only some rows have, such as the day of payment, comes last.
    dates = fitting(dates, ORDER, "created", r"\w+", but=NOT_ORDER)
    date = min(dates, key=lambda name: filled(sample[name]).mean() < WHOLE, default=None)
    ids = fitting([name for name in sample if types[name] != "date"], *ID_NAMES)
    # Some shops give a customer a new id for each order, and the lasting one another name.
    id_ = min(ids, key=lambda n: bool(date and _days_each(table, n, date) < AGAIN), default=None)
    amount = fitting(numbers, *TOTALS, but=NOT_TOTAL)[:1]
    if not amount and (prices := fitting(numbers, PRICE)):
        amount = [*fitting(numbers, QUANTITY)[:1], prices[0]]
    order_id = find_order_id(table, id_, date, amount) if id_ and date else None
    amount = [f"1% of {name}" if named_like(name, CENTS) else name for name in amount]
    return LogGuess(id_, date, tuple(amount), order_id)


def _days_each(table: Table, id_: str, date: str) -> float:
    """How many dates an id has, on average over some of them."""
    ids = table.cells[id_]
    some = ids.iloc[:: len(ids) // MOST_IDS + 1]
    pairs = table.cells.loc[ids.isin(some[filled(some)]), [id_, date]].drop_duplicates()
    # Those with many rows are the likelier to be picked, which the harmonic mean undoes.
    return float(1 / (1 / some.map(pairs[id_].value_counts()).astype(float)).mean())


def is_a_log(table: Table, found: LogGuess, has_outcome: bool) -> bool:
    """Customers come again and again, on many different days."""
    if not (found.id and found.date):
        return False
    days = table.cells[found.date].iloc[:: len(table.cells) // MOST_ROWS + 1]
    is_named = named_like(found.date, ORDER) or named_like(found.order_id or "", ORDER)
    if days.nunique() < FEWEST_DAYS or has_outcome and not is_named:
        return False
    # An order's status may read like an outcome.
    fewest = 3 if has_outcome else AGAIN if is_named else 1.5
    return _days_each(table, found.id, found.date) >= fewest


def with_settings(table: Table, found: LogGuess) -> LogGuess:
    """With the rows to keep, and the shortest round number of days that nearly all gaps between
    orders stay within."""
    if not (found.id and found.date):
        return found
    data = Data(
        id=found.id, date=found.date, amount=found.amount, order_id=found.order_id, lapse_days=91
    )
    try:
        reader = Reader.open(table, data)
        _, rows = parsed = reader.rows()
        rows = rows.where(rows.customer >= 0)
        # Only the analyst knows a strange status. Left out of `keep`, it stops the run and asks.
        found = replace(found, filters=tuple(e for e in reader.filters(rows) if not e.unknown))
        data = data.model_copy(update={"keep": {e.column: e.keep for e in found.filters}})
        log = Reader.open(table, data).read(DEFAULT_SEED, None if data.keep else parsed).log
        gaps, length = _gaps(log), log.last - log.first + 1
        fitting = [each for each in LAPSES if each * PERIODS <= length] or [LAPSES[0]]
        if gaps.size:
            lapse = next((each for each in fitting if (gaps <= each).mean() >= USUAL), fitting[-1])
            found = replace(found, lapse_days=lapse, gaps_within=float((gaps <= lapse).mean()))
            # A short log's default grows with the next export, so it is not written down.
            if (horizon := usual_horizon(lapse, length - lapse)) == usual_horizon(lapse, DAYS):
                found = replace(found, horizon_days=horizon)
    except InputError as error:
        return replace(found, trouble=error)
    return found


def _gaps(log: Log) -> np.ndarray:
    return np.diff(log.orders)[np.diff(log.orders // DAYS) == 0]
