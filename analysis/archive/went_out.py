"""Which list each period issued, where it was run more than once."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from analysis.archive.call_results import best_match, by_period
from analysis.archive.issued import IssuedList
from analysis.archive.periods import Period, Run
from analysis.archive.records import digest
from analysis.archive.sheets import Returned
from analysis.errors import InputError
from analysis.settings import Settings


def issued_lists(
    periods: Sequence[Period], returned: Sequence[Returned], settings: Settings
) -> tuple[list[IssuedList], dict[str, str]]:
    """One for each period, in that order. Where there was a choice: the period -> what counts.

    `issued_list` settles it, then the team's sheet, and then the latest run.
    """
    stated = {each.period: each for each in (_stated(e, periods) for e in settings.issued_list)}
    needed = {e.record.period: e for e in periods if _is_needed(e, periods, settings)}
    rivals = {n: [stated[n]] if n in stated else _lists_of(each) for n, each in needed.items()}
    everyone = [*lists[::-1] for lists in rivals.values()]
    _require_joinable(everyone, settings.kind)
    sheets = by_period(returned, everyone) if len(everyone) > len(rivals) else {}
    found, said = [], {}
    for name, period in needed.items():
        chosen, why = rivals[name][0], "the latest"
        if name in sheets:
            ids = pd.concat(sheet.ids for sheet in sheets[name])
            chosen, why = best_match(ids, rivals[name][::-1])[0], "which the team's sheet matches"
        elif period.is_named and name not in stated:
            _refuse_a_choice(period, rivals[name])
        if rivals[name][1:]:
            said[name] = f"{chosen.path}, {why}"
        found.append(chosen)
    return found, said


def _is_needed(period: Period, periods: Sequence[Period], settings: Settings) -> bool:
    """A single snapshot follows up only the latest list, so older ones need not be restored."""
    is_in_use = period is periods[-1] or settings.data.date or settings.campaign.rest_days
    return bool(is_in_use or period.is_named or period.runs[0].list_path)


def _lists_of(period: Period) -> list[IssuedList]:
    """The latest first. Of those with the same actions, only the latest counts."""
    if (latest := period.runs[0]).list_path is None:
        assert latest.record.issued is not None
        name, expected = latest.record.issued.name, latest.record.issued.sha256
        is_there = (period.folder / name).exists()
        raise InputError(
            latest.summary.with_name(name),
            "it has changed since it was issued" if is_there else "it is missing",
            f"Restore {name} from your archive, as git does not hold it. SHA-256: {expected}. "
            "If it never went out, or is lost for good, take that folder out of previous.",
        )
    distinct: dict[frozenset[tuple[str, str]], IssuedList] = {}
    for each in (IssuedList.of(run, path) for run in period.runs if (path := run.list_path)):
        listed = each.rows.query("action != 'reserve'")
        distinct.setdefault(frozenset(zip(listed["id"], listed["action"], strict=True)), each)
    return list(distinct.values())


def _refuse_a_choice(period: Period, lists: Sequence[IssuedList]) -> None:
    """Outside a folder of periods, any run may have been a trial."""
    lost = [e.summary.with_name(lists[0].path.name) for e in period.runs if e.list_path is None]
    if lists[1:] or lost:
        raise InputError(
            f"previous ({period.folder})",
            "that period drew up lists whose actions differ:"
            + "".join(f"\n  {each}" for each in [*(each.path for each in lists), *lost]),
            "Set issued_list to the one that went out, or put the team's sheet in that folder.",
        )


def _stated(path: Path, periods: Sequence[Period]) -> IssuedList:
    path = path.with_suffix(".csv") if path.suffix == ".xlsx" else path
    sha256, runs = digest(path), [*each.runs for each in periods]
    found: list[Run] = [e for e in runs if e.record.issued and e.record.issued.sha256 == sha256]
    if not found:
        folders = ", ".join(str(each.folder) for each in periods) or "previous"
        raise InputError(
            f"issued_list ({path})",
            f"no run in {folders} wrote this very file",
            "If issued_list is left from last time, remove it. Otherwise name the list as it was "
            "written, and point previous to a folder with its summary.",
        )
    beside = (each for each in found if each.summary.parent.samefile(path.parent))
    return IssuedList.of(next(beside, found[0]), path)


def _require_joinable(lists: Sequence[IssuedList], kind: str) -> None:
    for issued in lists:
        if issued.record.kind != kind:
            cause = f"it is a {issued.record.kind} study"
            raise InputError(issued.where, cause, "Point it to the same kind.")
        if not issued.record.id_column:
            cause = "its list has row numbers, which are no ids"
            raise InputError(issued.where, cause, "Remove previous.")
