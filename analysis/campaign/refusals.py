"""Those who said "do not call again". A forgotten setting does not bring them back.

A run gathers them from every period of the study that it can see, its own included: from the
files that earlier runs wrote, and from sheets that were filled in where they lay. It then writes
them all into its own folder.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.campaign.filled_sheet import is_a_teams_sheet, read_filled_sheet
from analysis.campaign.issued import find_file, issued_lists, read_list
from analysis.customers.ids import locate
from analysis.errors import InputError
from analysis.records import (
    REFUSALS,
    REFUSALS_KEY,
    REPORTS,
    SUMMARY,
    SUPERSEDED,
    WORKING,
    digest,
    read_summary,
    written_by_us,
)
from analysis.settings import Settings
from analysis.source import WORKBOOKS, Source, files_in

LIST, SENT_BACK = "call-list", "results"
LARGEST_STRAY = 20_000_000
"""Bytes. A larger file under some other name is no team's sheet, and is not opened."""
WORKBOOK_STARTS = (b"PK", b"\xd0\xcf")
"""The first bytes of a workbook, and of an old one or one with a password."""
Issued = list[tuple[Path, Path, Path]]
"""As `issued_lists` gives it."""


@dataclass(frozen=True)
class Run:
    """A summary in a period's folder, or among that folder's superseded runs."""

    period: Path
    folder: Path
    summary: dict[str, Any]


def gather_refusals(settings: Settings, home: Path = Path(), out: Path | None = None) -> pd.Series:
    """Their ids and their persons', sorted. `home` is the study's folder, and `out` the run's."""
    id_ = settings.data.id or settings.data.person
    if not settings.rules.experiments or not id_:
        return pd.Series([], dtype="str")
    near = [out, *_periods_in(out.parent)] if out else []
    runs = list(_runs(settings, [*near, *_periods_in(REPORTS), *_periods_in(home / REPORTS)]))
    issued = issued_lists(settings.previous, settings.issued_list)
    _require_those_of_previous(issued)
    kept = [_read_kept(path) for each in runs if (path := each.folder / REFUSALS).is_file()]
    sheets: list[Source] = [*settings.data.call_results]
    named = {each.resolve() for each in settings.files.values()}
    sheets += [path for each in runs for path in _filled_in(each, id_, named)]
    ids = pd.concat([pd.Series([], dtype="str"), *kept, *_in_sheets(sheets, id_, runs, issued)])
    ids = ids.drop_duplicates().sort_values(ignore_index=True).astype("str")
    # Each run's file holds all refusals before it, so an older one need not be restored.
    for each in runs:
        record = each.summary.get(REFUSALS_KEY)
        if record and record["ids"] > len(ids) and not find_file(each.period, record):
            raise _lost(each.folder, record)
    return ids


def _runs(settings: Settings, near: Sequence[Path]) -> Iterator[Run]:
    named = [each.resolve() for each in settings.previous]
    named = [each.parents[1] if each.parent.name == SUPERSEDED else each for each in named]
    beside = [period for each in named for period in _periods_in(each.parent)]
    for period in dict.fromkeys([*named, *beside, *(each.resolve() for each in near)]):
        for folder in [period, *sorted(period.glob(f"{SUPERSEDED}/*"))]:
            with suppress(InputError, OSError, KeyError, TypeError):  # it may be anybody's file
                summary = read_summary(folder / SUMMARY)
                if period in named or _is_of_this_study(summary, settings):
                    yield Run(period, folder, summary)


def _is_of_this_study(summary: dict[str, Any], settings: Settings) -> bool:
    """Its title or the name of its id may have changed since, but hardly both."""
    theirs, ours = summary["settings"], settings.data.id or settings.data.person
    id_ = theirs["data"].get("id") or theirs["data"].get("person")
    is_alike = id_ == ours or theirs["title"] == settings.title
    return bool(id_) and is_alike and summary["kind"] == settings.kind


def _require_those_of_previous(issued: Issued) -> None:
    for folder, summary, _ in issued:
        for path in (folder / SUMMARY, summary):
            record = read_summary(path).get(REFUSALS_KEY)
            if record and not find_file(folder, record):
                raise _lost(path.parent, record)


def _lost(folder: Path, record: dict[str, Any]) -> InputError:
    return InputError(
        folder / REFUSALS,
        "it is missing or has changed, so people who asked not to be called could be listed",
        f"Restore it from your archive, as git does not hold it. SHA-256: {record['sha256']}.",
    )


def _read_kept(path: Path) -> pd.Series:
    try:
        return read_list(path)["id"]
    except (KeyError, ValueError):
        remedy = "Restore it from your archive. Give opt-outs of your own in campaign.do_not_call."
        raise InputError(path, "it is not as a run wrote it", remedy) from None


def _filled_in(run: Run, id_: str, but: set[Path]) -> Iterator[Path]:
    """The team's sheet and any copies of it, unless they are just as a run wrote them."""
    untouched = {*written_by_us(run.period / WORKING), run.summary.get("list", {}).get("sha256")}
    for path in (each for each in files_in(run.folder) if each not in but):
        name = path.relative_to(run.folder).as_posix().lower()
        if name.startswith(f"{SUPERSEDED}/") or path.name in ("scores.csv", REFUSALS):
            continue
        is_named = LIST in name or name.startswith(f"{SENT_BACK}/")
        if not is_named and path.stat().st_size > LARGEST_STRAY or digest(path) in untouched:
            continue
        if _can_hold_cells(path) if is_named else is_a_teams_sheet(path, id_):
            yield path


def _can_hold_cells(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() not in WORKBOOKS or file.read(2) in WORKBOOK_STARTS


def _in_sheets(
    sheets: list[Source], id_: str, runs: list[Run], issued: Issued
) -> Iterator[pd.Series]:
    """Each id as its list spells it, and the id of that row's person."""
    if not sheets:
        return
    recorded = (find_file(e.period, e.summary["list"]) for e in runs if "list" in e.summary)
    paths = dict.fromkeys([*(path for _, _, path in issued), *filter(None, recorded)])
    lists = [read_list(path) for path in paths]
    listed = pd.concat([pd.DataFrame({"id": []}, dtype="str"), *lists]).filter(["id", "person"])
    for path in sheets:
        typed = read_filled_sheet(path, id_, listed["id"]).refusals.drop_duplicates()
        rows = locate(typed, listed["id"])
        yield typed[rows < 0]
        yield from (each.dropna() for _, each in listed.iloc[rows[rows >= 0]].items())


def _periods_in(folder: Path) -> list[Path]:
    """In reports/ they may have been tidied into further folders."""
    found = folder.glob(f"{'**' if folder.name == REPORTS.name else '*'}/{SUMMARY}")
    return sorted(path.parent for path in found if path.parent.parent.name != SUPERSEDED)
