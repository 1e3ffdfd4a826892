"""Those who said "do not call again". A forgotten setting does not bring them back.

A run gathers them from every period of the study that it can see, its own included: from the
files that earlier runs wrote, and from sheets that were filled in where they lay. It then writes
them all into its own folder.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from analysis.archive.filled_sheet import FilledSheet, is_a_teams_sheet, read_filled_sheets
from analysis.archive.issued import IssuedList, read_list
from analysis.archive.manifest import Manifest
from analysis.archive.records import (
    REFUSALS,
    REPORTS,
    RISKS,
    SCORES,
    SUMMARY,
    SUPERSEDED,
    FileRecord,
    Record,
    digest,
    period_folder,
    read_record,
    records_among,
)
from analysis.customers.ids import locate
from analysis.errors import InputError
from analysis.files.locations import WORKBOOKS, Location, files_in
from analysis.settings import Settings

SENT_BACK = "results"
LARGEST_STRAY = 20_000_000
"""Bytes. A larger file under some other name is no team's sheet, and is not opened."""
WORKBOOK_STARTS = (b"PK", b"\xd0\xcf")
"""The first bytes of a workbook, and of an old one or one with a password."""


@dataclass(frozen=True)
class Run:
    """A summary in a period's folder, or among that folder's superseded runs."""

    period: Path
    folder: Path
    record: Record


def gather_refusals(
    settings: Settings, lists: Sequence[IssuedList], home: Path, out: Path | None
) -> tuple[pd.Series, dict[Location, FilledSheet]]:
    """Their ids and their persons', sorted, and each of the team's sheets that was read."""
    id_, nobody = settings.data.id or settings.data.person, pd.Series([], dtype="str")
    if not settings.rules.needs_control_group or not id_:
        return nobody, {}
    runs = list(_runs(settings, home, out))
    _require_those_of_previous(lists)
    kept = [_read_kept(path) for each in runs if (path := each.folder / REFUSALS).is_file()]
    paths: list[Location] = [*settings.data.call_results]
    paths += [path for each in runs for path in _filled_in(each, id_, settings)]
    listed = _all_listed(runs, lists) if paths else pd.DataFrame({"id": nobody})
    sheets = read_filled_sheets(paths, id_, listed, settings.campaign.results)
    typed = (ids for each in sheets.values() for ids in _as_listed(each.refusals, listed))
    ids = pd.concat([nobody, *kept, *typed]).drop_duplicates().sort_values(ignore_index=True)
    _require_as_many_as_recorded(runs, len(ids))
    return ids.astype("str"), sheets


def _runs(settings: Settings, home: Path, out: Path | None) -> Iterator[Run]:
    """Those of `previous`, and any of this study beside those, beside `out` or in reports/."""
    named = [period_folder(each.resolve()) for each in settings.previous]
    parents = [*(each.parent for each in named), REPORTS, home / REPORTS]
    near = [out, *_periods_in(out.parent)] if out else []
    near += [period for parent in parents for period in _periods_in(parent)]
    for period in dict.fromkeys([*named, *(each.resolve() for each in near)]):
        folders = [period, *sorted(period.glob(f"{SUPERSEDED}/*"))]
        for path, record in records_among(each / SUMMARY for each in folders):
            if period in named or _is_of_this_study(record, settings):
                yield Run(period, path.parent, record)


def _is_of_this_study(record: Record, settings: Settings) -> bool:
    """Its title or the name of its id may have changed since, but hardly both."""
    id_ = settings.data.id or settings.data.person
    is_alike = record.id_column == id_ or record.title == settings.title
    return bool(record.id_column) and is_alike and record.kind == settings.kind


def _require_those_of_previous(lists: Sequence[IssuedList]) -> None:
    for each in lists:
        for path in (each.folder / SUMMARY, each.summary_path):
            file = read_record(path).refusals
            if file and not file.find(each.folder):
                raise _lost(path.parent, file)


def _require_as_many_as_recorded(runs: list[Run], found: int) -> None:
    """Each run's file holds all refusals before it, so an older one need not be restored."""
    for each in runs:
        file = each.record.refusals
        if file and each.record.refusal_count > found and not file.find(each.period):
            raise _lost(each.folder, file)


def _lost(folder: Path, file: FileRecord) -> InputError:
    return InputError(
        folder / REFUSALS,
        "it is missing or has changed, so people who asked not to be called could be listed",
        f"Restore it from your archive, as git does not hold it. SHA-256: {file.sha256}.",
    )


def _read_kept(path: Path) -> pd.Series:
    try:
        return read_list(path)["id"]
    except KeyError, ValueError:
        remedy = "Restore it from your archive. Give opt-outs of your own in campaign.do_not_call."
        raise InputError(path, "it is not as a run wrote it", remedy) from None


def _filled_in(run: Run, id_: str, settings: Settings) -> Iterator[Path]:
    """The team's sheet and any copies of it, unless they are just as a run wrote them."""
    untouched = {
        *Manifest.of(run.folder).hashes,
        run.record.issued and run.record.issued.sha256,
    }
    inputs = {each.resolve() for each in settings.files.values()}
    for path in (each for each in files_in(run.folder) if each not in inputs):
        name = path.relative_to(run.folder).as_posix().lower()
        if name.startswith(f"{SUPERSEDED}/") or path.name in (SCORES, RISKS, REFUSALS):
            continue
        is_named = settings.rules.list_name in name or name.startswith(f"{SENT_BACK}/")
        if not is_named and path.stat().st_size > LARGEST_STRAY or digest(path) in untouched:
            continue
        if _can_hold_cells(path) if is_named else is_a_teams_sheet(path, id_):
            yield path


def _can_hold_cells(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() not in WORKBOOKS or file.read(2) in WORKBOOK_STARTS


def _all_listed(runs: list[Run], lists: Sequence[IssuedList]) -> pd.DataFrame:
    """The rows of every list in sight."""
    recorded = (each.record.issued.find(each.period) for each in runs if each.record.issued)
    frames = {each.path.resolve(): each.rows for each in lists}
    frames |= {path: read_list(path) for path in recorded if path and path not in frames}
    none = pd.DataFrame({"id": []}, dtype="str")
    return pd.concat([none, *frames.values()])


def _as_listed(typed: pd.Series, listed: pd.DataFrame) -> Iterator[pd.Series]:
    """Each id as its list spells it, and the id of that row's person."""
    typed = typed.drop_duplicates()
    rows = locate(typed, listed["id"])
    yield typed[rows < 0]
    yield from (
        each.dropna() for _, each in listed.filter(["id", "person"]).iloc[rows[rows >= 0]].items()
    )


def _periods_in(folder: Path) -> list[Path]:
    """In reports/ they may have been tidied into further folders."""
    found = folder.glob(f"{'**' if folder.name == REPORTS.name else '*'}/{SUMMARY}")
    return sorted(path.parent for path in found if path.parent.parent.name != SUPERSEDED)
