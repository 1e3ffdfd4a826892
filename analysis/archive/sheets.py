"""The team's sheets: those that `data.call_results` names, and those in a period's folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pandas as pd

from analysis.archive.filled_sheet import RESULT, FilledSheet, is_a_teams_sheet, read_filled_sheets
from analysis.archive.issued import read_list
from analysis.archive.manifest import Manifest
from analysis.archive.periods import Period, Run, folders_of_periods
from analysis.archive.records import (
    REFUSALS,
    RISKS,
    SCORES,
    SENT_BACK,
    SUPERSEDED,
    digest,
    period_folder,
)
from analysis.config.call_outcomes import REFUSED
from analysis.customers.ids import locate
from analysis.errors import InputError
from analysis.files.locations import WORKBOOKS, Location, files_in, tables_among
from analysis.settings import Settings

APART = "[apart]"
"""In place of a tab's name, which can have no brackets."""
LARGEST_STRAY = 20_000_000
"""Bytes. A larger file under some other name is no team's sheet, and is not opened."""
WORKBOOK_STARTS = (b"PK", b"\xd0\xcf")
"""The first bytes of a workbook, and of an old one or one with a password."""


@dataclass(frozen=True)
class Returned:
    """A sheet with results."""

    path: Location
    tries: pd.DataFrame
    """A `tab`, an `id` and a `result`, which is blank where no call was made."""
    lies_in: str | None
    """The period in whose folder it was found."""

    @classmethod
    def of(cls, path: Location, filled: FilledSheet, lies_in: str | None) -> Self:
        results = filled.results[["tab", "id", RESULT]]
        # A refusal in a note counts as a call only where the row has no result.
        has_result = filled.noted.isin(results["id"][results[RESULT] != ""])
        apart = pd.DataFrame({"id": filled.noted[~has_result], RESULT: REFUSED})
        tabs = results.drop_duplicates("id", keep="last").set_index("id")["tab"]
        apart["tab"] = apart["id"].map(tabs).fillna(APART)
        tries = pd.concat([results, apart], ignore_index=True)
        if (tries[RESULT] == "").all():
            raise InputError(
                path,
                'no result is filled in under the columns "id" and "result"',
                "Point data.call_results to the sheet as the team saved it. A rerun of its period "
                "moves that to superseded/.",
            )
        return cls(path, tries, lies_in)

    @property
    def ids(self) -> pd.Series:
        """Those by which its list is recognised. Refusals that stand apart may be of any list."""
        is_apart = self.tries["tab"] == APART
        return self.tries["id"][~is_apart | is_apart.all()]

    def tabs(self) -> list[Self]:
        return [replace(self, tries=each) for _, each in self.tries.groupby("tab", sort=False)]

    @property
    def shows_dialling(self) -> bool:
        """A sheet that was only found may be no more than a note of refusals."""
        said = set(self.tries[RESULT]) - {""}
        return bool(said if self.lies_in is None else said - {REFUSED})


@dataclass(frozen=True)
class Sheets:
    filled: dict[Location, FilledSheet]
    found_with: dict[Location, Run]
    """For each that no setting names, the run beside which it lies."""
    listed: pd.DataFrame
    """The rows of every list in sight."""

    @classmethod
    def read(cls, settings: Settings, runs: Sequence[Run]) -> Self:
        id_ = settings.data.id or settings.data.person or ""
        _refuse_sheets_of_no_period(settings, id_)
        found: dict[Location, Run] = {
            path: each for each in runs for path in _filled_in(each, id_, settings)
        }
        paths = [*settings.data.call_results, *found]
        lists = dict.fromkeys(filter(None, (each.list_path for each in runs))) if paths else {}
        listed = pd.concat([pd.DataFrame({"id": []}, dtype="str"), *map(read_list, lists)])
        return cls(read_filled_sheets(paths, id_, listed, settings.campaign.results), found, listed)

    @property
    def refusals(self) -> list[pd.Series]:
        return [*_as_listed(each.refusals, self.listed) for each in self.filled.values()]

    def returned(self, periods: Sequence[Period]) -> list[Returned]:
        """Those that are named, and those with results in these periods' folders."""
        places = {_place(run) for each in periods for run in each.runs}
        found = []
        for path, filled in self.filled.items():
            if (run := self.found_with.get(path)) is None:
                found.append(Returned.of(path, filled, None))
            elif _place(run) in places and (filled.results[RESULT] != "").any():
                found.append(Returned.of(path, filled, run.record.period))
        return found


def _refuse_sheets_of_no_period(settings: Settings, id_: str) -> None:
    """One that lies a level too high would be passed over, with its refusals."""
    inputs = {each.resolve() for each in settings.files.values()}
    for folder in (each for each in folders_of_periods(settings) if each.is_dir()):
        near = [*folder.iterdir(), *folder.glob(f"{SENT_BACK}/*")]
        for path in (folder / each for each in tables_among(e.relative_to(folder) for e in near)):
            is_stray = path.resolve() not in inputs and path.stat().st_size <= LARGEST_STRAY
            if is_stray and is_a_teams_sheet(path, id_):
                cause = "it looks like a sheet of the team's, but is in no period's folder"
                raise InputError(path, cause, f"Move it to {folder / 'PERIOD' / SENT_BACK}.")


def _place(run: Run) -> tuple[Path, str]:
    return period_folder(run.period.resolve()), run.record.period


def _filled_in(run: Run, id_: str, settings: Settings) -> Iterator[Path]:
    """The team's sheet and any copies of it, unless they are just as a run wrote them."""
    untouched = {
        *Manifest.of(run.summary.parent).hashes,
        run.record.issued and run.record.issued.sha256,
    }
    inputs = {each.resolve() for each in settings.files.values()}
    for path in (each for each in files_in(run.summary.parent) if each not in inputs):
        name = path.relative_to(run.summary.parent).as_posix().lower()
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


def _as_listed(typed: pd.Series, listed: pd.DataFrame) -> Iterator[pd.Series]:
    """Each id as its list spells it, and the id of that row's person."""
    typed = typed.drop_duplicates()
    rows = locate(typed, listed["id"])
    yield typed[rows < 0]
    yield from (
        each.dropna() for _, each in listed.filter(["id", "person"]).iloc[rows[rows >= 0]].items()
    )
