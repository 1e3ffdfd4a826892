"""Where a study's periods are: those that `previous` names, and those in a folder of periods."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Self

from analysis.archive.records import (
    REPORTS,
    SUMMARY,
    SUPERSEDED,
    Record,
    period_folder,
    read_record,
    records_among,
)
from analysis.errors import InputError
from analysis.settings import Settings


@dataclass(frozen=True)
class Run:
    """A summary in a period's folder, or among that folder's superseded runs."""

    period: Path
    summary: Path
    record: Record

    @property
    def list_path(self) -> Path | None:
        """None if it drew up no list, or if that file is missing or has changed."""
        return self.record.issued.find(self.period) if self.record.issued else None


@dataclass(frozen=True)
class Period:
    runs: tuple[Run, ...]
    """Those that drew up a list, the latest first."""
    is_named: bool
    """Whether `previous` names its own folder, and not a folder of periods."""

    @property
    def folder(self) -> Path:
        return self.runs[0].period

    @property
    def record(self) -> Record:
        return self.runs[0].record


@dataclass(frozen=True)
class Periods:
    earlier: tuple[Period, ...]
    """In the order of `previous`. Within a folder of periods, the oldest is first."""
    own: Period | None
    """The study's own period, if it has drawn up a list before."""
    later: tuple[Period, ...]

    @classmethod
    def of(cls, settings: Settings, out: Path | None, day: date | None) -> Self:
        """`day` is that of today's list, if it is known."""
        shelves = folders_of_periods(settings)
        found = {each: periods_in(each, settings) for each in shelves}
        inside = [*periods for periods in found.values()]
        own = next((each for each in inside if each.record.period == settings.period), None)
        later = [each for each in inside if _is_later(each.record, settings.period, own, day)]
        earlier: list[Period] = []
        for folder, _ in settings.previous:
            if folder in found:
                earlier += [each for each in found[folder] if each not in (own, *later)]
            else:
                earlier.append(_named(folder))
        if len({each.record.period for each in earlier}) < len(earlier):
            raise InputError("previous", "it names one period twice", "Keep one folder for each.")
        return cls(tuple(earlier), own or _written_to(out, settings.period), tuple(later))


def folders_of_periods(settings: Settings) -> list[Path]:
    """The entries of `previous` that are not one period's own folder."""
    signs = (SUMMARY, SUPERSEDED, f"{settings.rules.list_name}.csv")
    return [
        folder
        for folder, may_be_absent in settings.previous
        if (folder.is_dir() or may_be_absent) and not any((folder / n).exists() for n in signs)
    ]


def home_of_periods(settings: Settings) -> Path:
    """Where a new period goes, so that the next one finds it."""
    return next(iter(folders_of_periods(settings)), REPORTS)


def periods_in(folder: Path, settings: Settings) -> list[Period]:
    """Those of this study that have a list, oldest first. A damaged one stops the run."""
    signs = (SUMMARY, f"{settings.rules.list_name}.csv")
    by_name: dict[str, list[Run]] = {}
    for each in sorted({*(path.parent for path in folder.glob(f"*/{name}")) for name in signs}):
        runs = _runs_with_a_list(each)
        if runs and _is_of_this_study(runs[0].record, settings):
            name = runs[0].record.period
            others = by_name.get(name, [])  # a copy of its folder holds further runs of a period
            by_name[name] = runs + others if each.name == name else others + runs
    return sorted((Period(tuple(runs), False) for runs in by_name.values()), key=_age)


def runs_in_sight(
    settings: Settings, periods: Periods, home: Path, out: Path | None
) -> Iterator[Run]:
    """Those of `previous`, and any of this study beside those, beside `out` or in reports/."""
    named = [period_folder(each.folder.resolve()) for each in periods.earlier]
    parents = [*(e.parent for e in named), *folders_of_periods(settings), REPORTS, home / REPORTS]
    near = [out, *_summaries_in(out.parent)] if out else []
    near += [period for parent in dict.fromkeys(parents) for period in _summaries_in(parent)]
    for period in dict.fromkeys([*named, *(each.resolve() for each in near)]):
        folders = [period, *sorted(period.glob(f"{SUPERSEDED}/*"))]
        for path, record in records_among(each / SUMMARY for each in folders):
            if period in named or _is_of_this_study(record, settings):
                yield Run(period, path, record)


def overlooked(settings: Settings, home: Path) -> list[Path]:
    """The earlier periods in reports/, where `previous` is not set or names an absent folder."""
    if any(each.path.exists() for each in settings.previous):
        return []
    paths = {
        *(e.resolve() for e in each.glob(f"*/{SUMMARY}")) for each in (REPORTS, home / REPORTS)
    }
    return [
        path.parent
        for path, record in records_among(sorted(paths))
        if record.issued
        and _is_of_this_study(record, settings)
        and record.lapse_days == settings.data.lapse_days
        and settings.period not in (record.period, *record.follows)
    ]


def numbers_in(period: str) -> list[int]:
    """A key by which most names of periods sort.

    >>> numbers_in("2026-Q4") < numbers_in("2027-Q1"), numbers_in("M9") < numbers_in("M10")
    (True, True)
    """
    return [int(each) for each in re.findall(r"\d+", period)]


def _named(folder: Path) -> Period:
    if not (runs := _runs_with_a_list(folder)):
        raise InputError(
            folder / SUMMARY,
            "that period issued no list, so there is nothing to follow up",
            "Remove previous, or point it to a period that had data.current.",
        )
    return Period(tuple(runs), True)


def _written_to(out: Path | None, period: str) -> Period | None:
    """A folder under any other name is a trial's, and may be written over."""
    if out is None or out.name != period:
        return None
    runs = [Run(out, *each) for each in records_among([out / SUMMARY])]
    runs = [each for each in runs if each.record.issued and each.record.period == period]
    return Period(tuple(runs), True) if runs else None


def _runs_with_a_list(folder: Path) -> list[Run]:
    earlier = sorted(folder.glob(f"{SUPERSEDED}/*/{SUMMARY}"), key=_number, reverse=True)
    runs = [Run(folder, path, read_record(path)) for path in [folder / SUMMARY, *earlier]]
    # A folder that --out reuses also keeps the runs of other periods.
    return [e for e in runs if e.record.issued and e.record.period == runs[0].record.period]


def _is_of_this_study(record: Record, settings: Settings) -> bool:
    """Its title or the name of its id may have changed since, but hardly both."""
    id_ = settings.data.id or settings.data.person
    is_alike = record.id_column == id_ or record.title == settings.title
    return bool(record.id_column) and is_alike and record.kind == settings.kind


def _is_later(other: Record, period: str, own: Period | None, day: date | None) -> bool:
    if other.period == period:
        return False
    if period in other.follows:
        return True
    if day and other.day:
        return other.day > day
    is_unordered = own is not None and other.period not in own.record.follows
    return is_unordered and numbers_in(other.period) > numbers_in(period)


def _age(period: Period) -> tuple[date, int, list[int]]:
    record = period.record
    return record.day or date.min, len(set(record.follows)), numbers_in(record.period)


def _summaries_in(folder: Path) -> list[Path]:
    """In reports/ they may have been tidied into further folders."""
    found = folder.glob(f"{'**' if folder.name == REPORTS.name else '*'}/{SUMMARY}")
    return sorted(path.parent for path in found if path.parent.parent.name != SUPERSEDED)


def _number(summary: Path) -> tuple[int, str]:
    return len(summary.parent.name), summary.parent.name
