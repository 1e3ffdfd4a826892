"""The columns of a log that change what a row means: an order id, a status and a currency."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd

from analysis.errors import InputError, listing, suggest
from analysis.files.columnar import FEW_WORDS
from analysis.files.numbers import CURRENCY, SIGNS
from analysis.files.spelling import MISSING_WORDS, as_text, fold_label, named_like
from analysis.files.table import Table, filled
from analysis.sources.orders.rows import groups, nth
from analysis.sources.snapshots.persons import NUMBER

ORDER = (
    r"order|invoice|transaction|trans|txn|purchase|sale|receipt|basket|ticket|bill|booking"
    r"|checkout|pedido|factura|compra"
)
ORDER_ID = (
    rf"^(?:sales )?(?:{ORDER}) ?(?:{NUMBER}|name|reference)?$|^(?:{NUMBER}) (?:de )?(?:{ORDER})$"
)
ITEM = (
    r"sku|product|item|lineitem|article|articulo|producto|upc|ean|barcode|stock ?code|description"
)
PAYMENT = r"payment|pay|financial|fulfil+ment|line|item|pago"
STATUS = (
    rf"^(?:(?:{ORDER}|{PAYMENT}) )?status(?: code| id| name)?$|^(?:{ORDER}|{PAYMENT}) state$"
    rf"|^estado(?: del?)?(?: (?:{ORDER}|{PAYMENT}))?$"
)
"""Only under these names is an unknown word doubted. A "loyalty status" is another matter."""
CURRENCY_NAMES = r"currency|ccy|curr|moneda|divisa"
UNDOING = (
    r"cancel\w*|void\w*|refund(?:s|ed)?|return(?:s|ed)?|fraud\w*|chargebacks?|reversed|deleted"
    r"|anulad\w+|devuelt\w+|devolucion\w*|reembols\w+|storn\w+|annul\w+"
)
"""What ends an order. A payment that failed may still be tried again."""
VOID = (
    rf"{UNDOING}|fail\w*|declined|rejected|abandoned|expired|unpaid|not paid|draft|credit notes?"
    r"|(?:pending|awaiting) payment|payment pending|rechazad\w+|fallid\w+"
)
FLAG = rf"^(?:(?:is|was|date|{ORDER}) )*(?:{VOID}|test)(?: (?:at|on|by|date|flag|reason|{ORDER}))?$"
"""The name of a column that is filled in, or ticked, where an order does not count."""
NOT_QUITE = r"partial\w*|parcial\w*|(?:no|not|non) (?!paid)\w+"
THROUGH = (
    r"paid|complete\w*|shipp\w+|deliver\w+|(?:un)?fulfil+ed|succe\w+|ok|approved|settled|captured"
    r"|authori[sz]ed|confirmed|process\w+|fulfil+ment|shipment|pickup|ready|done|finished"
    r"|invoiced|collected|picked|packed"
    r"|dispatched|sent|transit|placed|received|new|open|^pending$|pagad\w+|enviad\w+|entregad\w+"
    r"|completad\w+"
)
WENT_THROUGH = r"^(?:is )?(?:paid|completed?|success(?:ful)?|valid|pagado)$"
YES, NO = ("1", "true", "t", "yes", "y", "x", "si"), ("0", "false", "f", "no", "n")
HEAD_ROWS = 50_000


@dataclass(frozen=True)
class Filter:
    """A column by which only some rows are sales, or sales in the study's currency."""

    column: str
    keep: tuple[str, ...]
    others: tuple[str, ...]
    unknown: tuple[str, ...]
    """Those of the others that may be sales all the same."""
    is_out: np.ndarray


def may_matter(name: str, has_few_words: bool) -> bool:
    patterns = f"{ORDER_ID}|{STATUS}|{CURRENCY_NAMES}|{FLAG}|{WENT_THROUGH}"
    return has_few_words or named_like(name, patterns)


def is_an_item(name: str) -> bool:
    return named_like(name, ITEM) and not named_like(name, "price|quantity|qty|count|total")


def find_order_id(table: Table, id_: str, date: str, amounts: Sequence[str]) -> str | None:
    """A column named like one, or else one whose values repeat and keep to one customer's day."""
    head = table.cells.iloc[:HEAD_ROWS]
    head = head[filled(head[id_]) & filled(head[date])]
    visit = groups(head[id_].array, head[date].array)
    named, unnamed = {}, {}
    for name, cells in head.drop(columns=[id_, date, *amounts]).items():
        if cells.dtype.kind == "M" or not filled(cells).any():
            continue
        count, distinct = groups(visit, cells.array).max() + 1, cells.nunique()
        if named_like(name, ORDER_ID) and distinct > 10:
            named[name] = count
        elif 0.99 * count <= distinct < len(head) and not _are_times_or_amounts(cells):
            unnamed[name] = count
    found = named or unnamed
    return min(found, key=lambda name: found[name], default=None)


def _are_times_or_amounts(cells: pd.Series) -> bool:
    return bool(as_text(cells).str.contains(r"\d:\d\d|^-?\d+[.,]\d+$").any())


def order_numbers(table: Table, name: str, id_: str) -> np.ndarray:
    """A number for each customer's order id, or -1 where that is blank."""
    cells = table.cells
    return np.where(filled(cells[name]), groups(cells[id_].array, cells[name].array), -1)


@dataclass(frozen=True)
class Kept:
    is_kept: np.ndarray
    is_undoing: np.ndarray
    """The rows that are not, and that may cancel another row of their order."""
    left_out: dict[str, list[str]]
    """Each column with a few values -> those that were not kept."""


def kept(table: Table, keep: Mapping[str, Sequence[str]], order: np.ndarray | None) -> Kept:
    """The rows that `data.keep` lets through."""
    is_out, is_undoing = np.zeros((2, len(table.cells)), dtype=bool)
    left_out = {}
    for given, values in keep.items():
        name = table.require(given, "data.keep")
        wanted = {"" if each in ("~", *MISSING_WORDS) else each for each in map(fold_label, values)}
        codes, labels = _labels(table.cells[name], order, "" in wanted)
        _require_spelt_right(table.where(name), wanted, labels)
        is_other = ~np.isin(labels, list(wanted))[codes]
        is_out |= is_other
        undoes = [named_like(f"{name} {each}", UNDOING) for each in labels]
        is_undoing |= is_other & np.array(undoes)[codes]
        if is_other.any() and len(labels) <= FEW_WORDS:
            left_out[name] = [labels[each] for each in np.unique(codes[is_other])]
    if order is None:
        return Kept(~is_out, np.zeros_like(is_out), left_out)
    has_a_kept_row = np.bincount(order + 1, ~is_out) > 0
    return Kept(~is_out, is_undoing & has_a_kept_row[order + 1] & (order >= 0), left_out)


def _require_spelt_right(where: str, wanted: set[str], labels: list[str]) -> None:
    """A value may be absent from one export. One that is nearly a dropped value is a slip."""
    dropped = [each for each in labels[:100] if each not in wanted]
    for value in sorted(wanted.difference(labels)):
        if wanted.isdisjoint(labels) or get_close_matches(value, dropped, cutoff=0.85):
            raise InputError(
                where, f'the value "{value}" of data.keep never occurs', suggest(value, dropped)
            )


def _labels(
    cells: pd.Series, order: np.ndarray | None, is_blank_kept: bool
) -> tuple[np.ndarray, list[str]]:
    """Each row's place among the folded values, and those. Some exports fill in only an order's
    first line, and its other lines then take that line's value."""
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    folded = as_text(pd.Series(distinct)).map(fold_label)
    places, labels = pd.factorize(folded.mask(folded.isin(MISSING_WORDS), ""))
    codes, is_blank = places[codes], (labels == "")[places][codes]
    if order is None or not is_blank.any():
        return codes, list(labels)
    # Where a blank itself means "not cancelled", one line of an order may be marked alone.
    if not is_blank_kept or is_blank[(nth(order) > 0) & (order >= 0)].all():
        first = pd.Series(codes).mask(is_blank | (order < 0)).groupby(order).transform("first")
        codes = np.where(is_blank & first.notna(), first, codes).astype(int)
    return codes, list(labels)


def filters(
    cells: pd.DataFrame, customer: np.ndarray, is_order: np.ndarray, order: np.ndarray | None
) -> Iterator[Filter]:
    """Each of these columns that looks like a status or a currency, and marks some orders."""
    for name, column in cells.items():
        is_named = named_like(name, f"{STATUS}|{CURRENCY_NAMES}|{FLAG}")
        if not is_named and column.iloc[:HEAD_ROWS].nunique() > FEW_WORDS:
            continue
        codes, labels = _labels(column, order, named_like(name, FLAG))
        counts = pd.Series(np.bincount(codes, is_order, len(labels)), labels)
        seen = list(counts[counts > 0].sort_values(ascending=False, kind="stable").index)
        if _is_a_currency(name, seen):
            others, unknown = _other_currencies(seen), []
        else:
            others = _void(name, seen)
            is_status = named_like(name, STATUS)
            unknown = [each for each in others if is_status and not is_void(each)]
            if others and _describes_the_customer(codes, customer):
                continue
        if others and len(others) < len(seen):
            is_other = counts.index.isin(others)
            keep = counts.index[~is_other & (np.bincount(codes, minlength=len(labels)) > 0)]
            yield Filter(
                name, tuple(sorted(keep)), tuple(others), tuple(unknown), is_other[codes] & is_order
            )


def _is_a_currency(name: str, labels: list[str]) -> bool:
    are_signs = all(re.fullmatch(CURRENCY, each) for each in labels if each)
    return are_signs or named_like(name, CURRENCY_NAMES) and not named_like(name, "rate|amount")


def _other_currencies(labels: list[str]) -> list[str]:
    """All but the commonest, which comes first."""
    codes = {each: SIGNS.get(each.upper(), each.upper()) for each in labels if each}
    return [each for each in codes if codes[each] != next(iter(codes.values()))]


def _void(name: str, labels: list[str]) -> list[str]:
    """The values that mark an order as one that did not go through, or that may mean that."""
    filled_in = [each for each in labels if each]
    is_tick = all(each in (*YES, *NO) for each in filled_in)
    if is_tick and named_like(name, WENT_THROUGH):
        return [each for each in filled_in if each in NO]
    if named_like(name, FLAG):
        return _flagged(filled_in, is_tick)
    if named_like(name, STATUS):
        return _not_through(filled_in)
    return list(filter(is_void, filled_in))


def _flagged(labels: list[str], is_tick: bool) -> list[str]:
    """Under a name such as "cancelled", a tick, a date or a reason counts, but no amount."""
    is_amount = not is_tick and all(re.fullmatch(r"-?[\d.,]+", each) for each in labels)
    return [] if is_amount else [each for each in labels if each not in NO]


def _not_through(statuses: list[str]) -> list[str]:
    """All but those known to mean a sale or, if none is, all but the commonest that may."""
    possible = [each for each in statuses if not is_void(each)]
    sure = [each for each in possible if named_like(each, f"{THROUGH}|{NOT_QUITE}")] or possible[:1]
    return [each for each in statuses if each not in sure]


def is_void(words: str) -> bool:
    """
    >>> [is_void(each) for each in ("Cancelled by shop", "partially_refunded", "returning")]
    [True, False, False]
    """
    return named_like(words, VOID) and not named_like(words, NOT_QUITE)


def _describes_the_customer(codes: np.ndarray, customer: np.ndarray) -> bool:
    """A membership that reads "cancelled" on all of a customer's rows cancels no order."""
    rows = np.bincount(customer)
    one = np.empty(len(rows), dtype=codes.dtype)
    one[customer] = codes
    varies = np.bincount(customer, codes != one[customer]) > 0
    return bool((rows > 1).any() and varies.sum() < 0.002 * (rows > 1).sum())


def as_a_setting(found: Filter) -> str:
    perhaps = ", …" if found.unknown else ""
    return f"{{{found.column}: [{listing(found.keep)}{perhaps}]}}"
