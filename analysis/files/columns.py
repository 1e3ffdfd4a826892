"""Cells -> columns of numbers, dates or text, typed the same way in both files."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from analysis.errors import InputError, listing
from analysis.files import dates, numbers
from analysis.files.dates import without_placeholders
from analysis.files.spelling import MISSING_WORDS, as_text, fold, fold_label
from analysis.files.table import Table

Type = Literal["number", "date", "text"]
READERS: dict[Type, Callable[[pd.Series], dict[str, np.ndarray]]] = {
    "number": numbers.read_numbers,
    "date": dates.read_dates,
}
NEW_LEVEL = -1
FEW_LEVELS = 30
MOSTLY = 0.9
ISO_DAY = r"\d{4}-\d\d-\d\d(?:[T ].*)?|"


LONGEST_VALUE = 100
"""No number or date has more characters, so a longer cell is not searched for one."""


@dataclass(frozen=True)
class Reading:
    """A column's values under each convention that fits all its cells."""

    type: Type
    options: dict[str, np.ndarray] = field(default_factory=dict)
    misfits: tuple[str, ...] = ()
    """The cells that fit no convention."""


def read(cells: pd.Series, expected: Type | None = None) -> Reading:
    """Type the cells, or hold them to the type that the history gave the column."""
    if expected == "text":
        return Reading("text")
    if cells.dtype.kind == "M" and expected != "number":
        days = cells.to_numpy().astype("datetime64[D]")
        return Reading("date", {"": np.where(np.isnat(days), np.nan, days.astype(float))})
    reading = _plain_numbers(cells) or _spelled(cells, "number" if expected == "number" else None)
    if reading.type == "number" and reading.options and expected != "number":
        values = next(iter(reading.options.values()))
        days = dates.dates_as_numbers(str(cells.name), values, is_known_date=expected == "date")
        if days is not None:
            return Reading("date", {"": days})
    return reading if expected in (None, reading.type) else _spelled(cells, expected)


def _spelled(cells: pd.Series, expected: Type | None) -> Reading:
    """Numbers or dates as people write them, or else text."""
    codes, distinct = pd.factorize(as_text(cells))
    spellings = pd.Series(distinct)
    for type_ in [expected] if expected else READERS:
        text, missing = _cleaned(spellings, type_, is_expected=bool(expected))
        if not expected and not _worth_trying(type_, text[~missing]):
            continue
        readings = READERS[type_](text)
        failed = {key: np.isnan(values) & ~missing for key, values in readings.items()}
        if options := {key: readings[key][codes] for key in readings if not failed[key].any()}:
            return Reading(type_, options)
        fewest = min(failed.values(), key=lambda wrong: wrong[codes].sum())
        neither = np.logical_and.reduce(list(failed.values()))
        mostly = neither.sum() <= (1 - MOSTLY) * len(text) and len(text) > FEW_LEVELS
        if expected or mostly or not neither.any():
            return Reading(type_, misfits=tuple(sorted(spellings[fewest])[:3]))
    return Reading("text")


def _cleaned(spellings: pd.Series, type_: Type, is_expected: bool) -> tuple[pd.Series, np.ndarray]:
    """The spellings as that type's reader takes them, and which of them mean "no value"."""
    text = spellings.mask(spellings.str.len() > LONGEST_VALUE, "…")
    missing = text.str.lower().isin(MISSING_WORDS).to_numpy()
    if type_ == "date":
        return text, missing | text.str.fullmatch(dates.NO_DATE).to_numpy()
    has_amounts = is_expected or len(text) > FEW_LEVELS  # "3G" and "4G" are levels, not amounts
    return numbers.without_unit(text) if has_amounts else text, missing


def _plain_numbers(cells: pd.Series) -> Reading | None:
    if cells.dtype.kind == "M":
        return None
    is_text = cells.dtype == "str"
    values = numbers.plain_numbers(cells) if is_text else cells.to_numpy(float, na_value=np.nan)
    if values is None:
        return None
    values = np.where(np.isfinite(values), values, np.nan)
    pointed = cells[cells.str.contains(".", regex=False)] if is_text else cells[:0]
    if not len(pointed):
        return Reading("number", {"": values})
    could_be_thousands = all(
        part.str.fullmatch(numbers.PATTERNS[","]).all() for part in (pointed[:100], pointed)
    )
    return None if could_be_thousands else Reading("number", {".": values})


def _worth_trying(type_: Type, distinct: pd.Series) -> bool:
    """A look at a few cells spares millions of names the full reading."""
    few = distinct.iloc[:: len(distinct) // 200 + 1]
    if few.str.contains(r"\d").sum() < len(few) / 2:
        return False
    fits = ~np.isnan(np.stack(list(READERS[type_](few).values()))).all(axis=0)
    return bool(fits.sum() >= len(few) / 2)


def settle(
    table: Table,
    readings: Mapping[str, Reading],
    name: str,
    decimal: str | None,
    date_order: str | None,
) -> np.ndarray:
    """One reading of a column: the only one, the stated one, or the one its neighbours use."""
    reading = readings[name]
    if reading.misfits:
        raise InputError(
            table.where(name),
            f"it holds {reading.type}s, but also {listing(reading.misfits)}",
            "If they mean that the value is not known, list them under data.blanks. Otherwise "
            "correct them, or list the column under data.text or data.ignore.",
        )
    first, *others = reading.options.values()
    if all(np.array_equal(first, other, equal_nan=True) for other in others):
        return first
    is_number = reading.type == "number"
    if stated := decimal if is_number else date_order:
        return reading.options[stated]
    proven = {key for each in readings.values() if len(each.options) == 1 for key in each.options}
    if len(proven := proven.intersection(reading.options)) == 1:
        return reading.options[proven.pop()]
    differ = ~np.isnan(first) & (first != others[0])
    example = as_text(table.cells[name]).iloc[int(differ.argmax())]
    if is_number and table.decimal_point and "." in example:
        return reading.options["."]
    raise InputError(
        table.where(name),
        f'"{example}" can be read in two ways',
        'Set data.decimal to "." or ",", whichever marks the decimals.'
        if is_number
        else "Set data.date_order to day-first or month-first.",
    )


def read_by_part(
    table: Table, name: str, type_: Type, decimal: str | None, date_order: str | None
) -> np.ndarray:
    """Each file or sheet in its own spelling. One that reads in two ways follows the rest."""
    parts = table.split() if table.cells[name].dtype == "str" else [table]
    readings = {f"{name} {n}": read(each.cells[name], type_) for n, each in enumerate(parts)}
    values = [
        settle(part, readings | {name: own}, name, decimal, date_order)
        for part, own in zip(parts, readings.values(), strict=True)
    ]
    return np.concatenate(values) if values[1:] else values[0]


def read_days(table: Table, name: str, key: str, date_order: str | None) -> np.ndarray:
    """A column of dates, as days since 1970. A blank is NaN, and a time of day is dropped."""
    name = table.require(name, key)
    cells = table.cells[name]
    if cells.dtype == "str" and cells.str.fullmatch(ISO_DAY).all():
        cells = cells.str.slice(0, 10)  # far fewer spellings are left to read
    table = replace(table, cells=pd.DataFrame({name: cells}, copy=False))
    return without_placeholders(read_by_part(table, name, "date", None, date_order))


def learn_levels(cells: pd.Series) -> tuple[str, ...]:
    """Each level in its commonest spelling, commonest first."""
    counts = as_text(cells).value_counts().drop("", errors="ignore")
    totals: dict[str, int] = {}
    spelling: dict[str, str] = {}
    for text, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        level = fold_label(text)
        totals[level] = totals.get(level, 0) + count
        spelling.setdefault(level, text)
    return tuple(spelling[level] for level in sorted(totals, key=lambda k: (-totals[k], k)))


def encode(cells: pd.Series, levels: tuple[str, ...]) -> np.ndarray:
    index = {fold_label(level): float(code) for code, level in enumerate(levels)}
    codes, distinct = pd.factorize(as_text(cells))
    known = [index.get(fold_label(text), NEW_LEVEL) if fold(text) else np.nan for text in distinct]
    return np.array(known, dtype=float)[codes]
