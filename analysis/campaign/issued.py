"""Which of a period's lists went out. A rerun keeps the earlier ones under superseded/."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.campaign.formulas import unescape_formulas
from analysis.errors import InputError
from analysis.records import SUMMARY, SUPERSEDED, digest, read_summary


def issued_lists(folders: Sequence[Path], stated: Sequence[Path]) -> list[tuple[Path, Path, Path]]:
    """Each folder, with the summary and the list that it issued. `stated` is `issued_list`."""
    records = {folder: _records(folder) for folder in folders}
    found = {}
    for path in stated:
        path = path.with_suffix(".csv") if path.suffix == ".xlsx" else path
        folder, summary = _run_that_wrote(path, records)
        found[folder] = summary, path
    return [(each, *(found.get(each) or _only_list(each, records[each]))) for each in folders]


def _records(folder: Path) -> dict[Path, Any]:
    """Each summary of the folder's period -> its record of the list, the latest first."""
    earlier = sorted(folder.glob(f"{SUPERSEDED}/*/{SUMMARY}"), key=_number, reverse=True)
    runs = {path: read_summary(path) for path in [folder / SUMMARY, *earlier]}
    # A folder that --out reuses also keeps the runs of other periods.
    period = runs[folder / SUMMARY].get("period")
    return {
        path: run["list"] for path, run in runs.items() if "list" in run and run["period"] == period
    }


def _only_list(folder: Path, records: dict[Path, Any]) -> tuple[Path, Path]:
    if not records:
        raise InputError(
            folder / SUMMARY,
            "that period issued no list, so there is nothing to follow up",
            "Remove previous, or point it to a period that had data.current.",
        )
    files = {path: find_file(folder, record) for path, record in records.items()}
    summary, latest = next(iter(files.items()))
    if latest is None:
        name, expected = Path(records[summary]["file"]).name, records[summary]["sha256"]
        raise InputError(
            summary.parent / name,
            "it has changed since it was issued" if (folder / name).exists() else "it is missing",
            f"Restore {name} from your archive, as git does not hold it. SHA-256: {expected}.",
        )
    others = {
        file or path.parent / latest.name: None
        for path, file in files.items()
        if file is None or (file != latest and _actions(file) != _actions(latest))
    }
    if others:
        raise InputError(
            f"previous ({folder})",
            "that period drew up lists whose actions differ:"
            + "".join(f"\n  {each}" for each in [latest, *others]),
            "Set issued_list to the one that went out.",
        )
    return summary, latest


def read_list(path: Path) -> pd.DataFrame:
    listed = pd.read_csv(path, dtype={"id": "str", "person": "str"}, keep_default_na=False)
    return listed.assign(
        **{n: unescape_formulas(listed[n]) for n in ("id", "person") if n in listed}
    )


def _run_that_wrote(stated: Path, records: dict[Path, dict[Path, Any]]) -> tuple[Path, Path]:
    """Its period's folder, and its summary."""
    found = digest(stated)
    runs = [
        (f, path) for f in records for path in records[f] if records[f][path]["sha256"] == found
    ]
    if not runs:
        raise InputError(
            f"issued_list ({stated})",
            f"no run in {', '.join(map(str, records))} wrote this very file",
            "If issued_list is left from last time, remove it. Otherwise name the list as it was "
            "written, and point previous to a folder with its summary.",
        )
    return next((each for each in runs if each[1].parent.samefile(stated.parent)), runs[0])


def find_file(folder: Path, record: dict[str, Any]) -> Path | None:
    """The file with the recorded hash, in the period's folder or among its superseded runs."""
    name = Path(record["file"]).name
    paths = [folder / name, *sorted(folder.glob(f"{SUPERSEDED}/*/{name}"))]
    return next((p for p in paths if p.is_file() and digest(p) == record["sha256"]), None)


def _actions(path: Path) -> set[tuple[str, str]]:
    listed = read_list(path).query("action != 'reserve'")
    return set(zip(listed["id"], listed["action"], strict=True))


def _number(summary: Path) -> tuple[int, str]:
    return len(summary.parent.name), summary.parent.name
