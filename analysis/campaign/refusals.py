"""Those who said "do not call again". Each period's folder carries all of them forward."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from analysis.campaign.issued import find_file, read_list
from analysis.errors import InputError
from analysis.records import REFUSALS, REFUSALS_KEY, SUMMARY, SUPERSEDED, read_summary


def refusal_files(lists: Sequence[tuple[Path, Path, Path]]) -> list[Path]:
    """Those of every run in the earlier periods' folders. `lists` are as `issued_lists` gives."""
    found = []
    for folder, issued, _ in lists:
        for path in [folder / SUMMARY, *sorted(folder.glob(f"{SUPERSEDED}/*/{SUMMARY}"))]:
            if not (record := read_summary(path).get(REFUSALS_KEY)):
                continue
            if file := find_file(folder, record):
                found.append(file)
            elif path in (folder / SUMMARY, issued):
                raise InputError(
                    path.with_name(REFUSALS),
                    "it is missing or has changed, so people who asked not to be called could be",
                    f"Restore it from your archive, as git does not hold it. SHA-256: "
                    f"{record['sha256']}.",
                )
    return list(dict.fromkeys(found))


def all_refusals(files: Sequence[Path], new: pd.Series) -> pd.Series:
    ids = pd.concat([new, *(read_list(each)["id"] for each in files)])
    return ids.drop_duplicates().sort_values(ignore_index=True).astype("str")
