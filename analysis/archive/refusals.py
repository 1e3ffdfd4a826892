"""Those who said "do not call again". A forgotten setting does not bring them back.

A run gathers them from every period of the study that it can see, its own included: from the
files that earlier runs wrote, and from sheets that were filled in where they lay. It then writes
them all into its own folder.
"""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from analysis.archive.issued import IssuedList, read_list
from analysis.archive.periods import Run
from analysis.archive.records import (
    REFUSALS,
    SUMMARY,
    FileRecord,
    read_record,
)
from analysis.archive.sheets import Sheets
from analysis.errors import InputError


def gather_refusals(
    runs: Sequence[Run], sheets: Sheets, followed: Sequence[IssuedList]
) -> pd.Series:
    """Their ids and their persons', sorted. The periods of `followed` must have their own file."""
    _require_those_of_previous(followed)
    kept = [_read_kept(p) for each in runs if (p := each.summary.with_name(REFUSALS)).is_file()]
    found = [pd.Series([], dtype="str"), *kept, *sheets.refusals]
    ids = pd.concat(found).drop_duplicates().sort_values(ignore_index=True)
    _require_as_many_as_recorded(runs, len(ids))
    return ids.astype("str")


def _require_those_of_previous(lists: Sequence[IssuedList]) -> None:
    for each in lists:
        for path in (each.folder / SUMMARY, each.summary_path):
            file = read_record(path).refusals
            if file and not file.find(each.folder):
                raise _lost(path.parent, file)


def _require_as_many_as_recorded(runs: Sequence[Run], found: int) -> None:
    """Each run's file holds all refusals before it, so an older one need not be restored."""
    for each in runs:
        file = each.record.refusals
        if file and each.record.refusal_count > found and not file.find(each.period):
            raise _lost(each.summary.parent, file)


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
