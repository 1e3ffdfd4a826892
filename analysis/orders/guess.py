"""A first look at a file that may be a log of orders."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.customers import columns
from analysis.customers.persons import NUMBER, PERSON
from analysis.errors import InputError
from analysis.files.spelling import named_like
from analysis.files.table import Table
from analysis.orders.log import DAYS, Log
from analysis.orders.reading import read_log
from analysis.settings import DEFAULT_SEED, Data

BUYER = rf"(?:{PERSON}|household|hh|shopper|buyer|account|loyalty|card)"
ID_NAMES = (
    rf"^{BUYER} ?(?:unique |card )?(?:{NUMBER})$|^(?:id|numero) (?:de )?{BUYER}$",
    rf"^{BUYER}$",
    "e ?mail",
)
ORDER = r"order\w*|invoice\w*|transaction\w*|purchase\w*|sales?|receipt|basket|pedido|compra|paid"
NOT_ORDER = r"ship\w*|deliver\w*|sign\w*|join\w*|birth\w*|first|last|due|updat\w*|snapshot"
TOTALS = (r"total|revenue|sales|importe", r"amount|amt|value|spend|spent|paid|gross|net")
NOT_TOTAL = r"tax|vat|ship\w*|disc\w*|coupon|refund\w*|unit|items?|quantity|qty|id|points|weight"
QUANTITY, PRICE = r"quantity|qty|units|cantidad", r"price|precio"
LAPSES = (7, 14, 21, 28, 42, 56, 91, 182, 364)
USUAL = 0.95
"""The share of the gaps between orders that a proposed lapse should exceed."""
PERIODS = 6
"""A proposed lapse fits into the log this many times, so that there is a track record."""
FEWEST_DAYS = 30
MOST_ROWS = 100_000


@dataclass(frozen=True)
class LogGuess:
    id: str | None
    date: str | None
    amount: tuple[str, ...]
    lapse_days: int | None = None
    gaps_within: float = 0.0
    """The share of the gaps between orders that are no longer than that."""
    trouble: InputError | None = None


def name_columns(table: Table) -> LogGuess:
    """By their names and types alone."""
    sample = table.cells.iloc[:: len(table.cells) // MOST_ROWS + 1]
    types = {name: columns.read(cells).type for name, cells in sample.items()}
    dates = [name for name in sample if types[name] == "date"]
    numbers = [name for name in sample if types[name] == "number"]

    def first(names: list[str], *patterns: str, but: str = "$^") -> str | None:
        fitting = (n for each in patterns for n in names if named_like(n, each))
        return next((name for name in fitting if not named_like(name, but)), None)

    total, price = first(numbers, *TOTALS, but=NOT_TOTAL), first(numbers, PRICE)
    amount = [total] if total else [first(numbers, QUANTITY), price] if price else []
    return LogGuess(
        id=first([name for name in sample if name not in dates], *ID_NAMES),
        date=first(dates, ORDER, r"\w+", but=NOT_ORDER),
        amount=tuple(filter(None, amount)),
    )


def is_a_log(table: Table, found: LogGuess, has_outcome: bool) -> bool:
    """Customers come again and again, on many different days."""
    if not (found.id and found.date):
        return False
    days = table.cells[found.date].iloc[:: len(table.cells) // MOST_ROWS + 1]
    each = len(table.cells) / table.cells[found.id].nunique()
    is_named = named_like(found.date, ORDER)
    if has_outcome:  # an order's status may read like one
        return is_named and each >= 3 and days.nunique() >= FEWEST_DAYS
    return each >= (1.02 if is_named else 1.5) and days.nunique() >= FEWEST_DAYS


def with_lapse(table: Table, found: LogGuess) -> LogGuess:
    """With the shortest round number of days that nearly all gaps between orders stay within."""
    if not (found.id and found.date):
        return found
    data = Data(id=found.id, date=found.date, amount=found.amount, lapse_days=28)
    try:
        log, _ = read_log(data, DEFAULT_SEED, table)
    except InputError as error:
        return replace(found, trouble=error)
    gaps, length = _gaps(log), log.last - log.first + 1
    fitting = [each for each in LAPSES if each * PERIODS <= length] or [LAPSES[0]]
    if not gaps.size:
        return found
    lapse = next((each for each in fitting if (gaps <= each).mean() >= USUAL), fitting[-1])
    return replace(found, lapse_days=lapse, gaps_within=float((gaps <= lapse).mean()))


def _gaps(log: Log) -> np.ndarray:
    return np.diff(log.orders)[np.diff(log.orders // DAYS) == 0]
