"""Move a finished run into its folder, so that nothing is lost and two runs never mix."""

import filecmp
import os
import shutil
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from filelock import FileLock

from analysis.document import CHART_MARK
from analysis.kinds import KINDS
from analysis.records import SUMMARY, SUPERSEDED

LISTS = [f"{kind.list_name}.{suffix}" for kind in KINDS.values() for suffix in ("csv", "xlsx")]
OUTPUTS = [*LISTS, "scores.csv", "report.html", "report.pdf", SUMMARY]
"""In the order in which they land. The summary vouches for the rest, so it is last."""
WORKING = ".mercafresh"


def keep_out_of_git(folder: Path, patterns: Iterable[str]) -> None:
    """Add what the folder's .gitignore lacks, and change nothing that it has."""
    path = folder / ".gitignore"
    present = path.read_bytes() if path.exists() else b""
    if lacking := [line for line in map(str.encode, patterns) if line not in present.splitlines()]:
        with path.open("ab") as file:
            file.write(b"\n" * bool(present) + b"\n".join(lacking) + b"\n")


def publish(staged: Path, out: Path) -> Path | None:
    """Returns the folder that keeps the earlier run, if its list differed from this one's.

    All copying, which may fail or be killed, comes before the first rename. Each rename is
    atomic, and by then the earlier run is whole under superseded/.
    """
    working = out / WORKING
    working.mkdir(parents=True, exist_ok=True)
    incoming, outgoing = working / "incoming", working / "outgoing"
    with FileLock(working / "lock"):
        keep_out_of_git(out, [f"/{name}" for name in (*OUTPUTS[:-1], SUPERSEDED, WORKING)])
        earlier = [name for name in OUTPUTS if (out / name).is_file()]
        fresh = [name for name in OUTPUTS if (staged / name).is_file()]
        differing = [name for name in earlier if not _same(out / name, staged / name)]
        list_changed = any(name in LISTS for name in differing)
        is_rerun = _same(out / SUMMARY, staged / SUMMARY)
        kept = outgoing
        try:
            _copy(fresh, staged, incoming)
            _copy(differing if is_rerun and not list_changed else earlier, out, outgoing)
            if earlier and (list_changed or not is_rerun):
                kept = _keep(outgoing, out / SUPERSEDED)
            # Documents of other figures must not stay beside this summary.
            stale = [] if is_rerun else [name for name in earlier if name not in fresh]
            _swap(out, incoming, kept, fresh, stale, earlier)
            (kept / "scores.csv").unlink(missing_ok=True)  # large, and can be made again
        finally:
            for folder in (incoming, outgoing):
                shutil.rmtree(folder, ignore_errors=True)
    return kept if list_changed else None


def refresh(folder: Path, charts: Path) -> None:
    """Replace the last run's charts, in a folder that may hold other people's files too."""
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("*.svg"):
        if not (charts / old.name).exists() and CHART_MARK.encode() in old.read_bytes():
            old.unlink(missing_ok=True)
    for chart in charts.iterdir():
        partial = folder / f".{chart.name}.{os.getpid()}"
        try:
            shutil.copyfile(chart, partial)
            partial.replace(folder / chart.name)
        finally:
            partial.unlink(missing_ok=True)


def _swap(
    out: Path, incoming: Path, kept: Path, fresh: list[str], stale: list[str], earlier: list[str]
) -> None:
    try:
        for name in stale:
            (out / name).unlink()
        for name in fresh:
            (incoming / name).replace(out / name)
    except BaseException:  # Ctrl-C, or a workbook that a spreadsheet holds open
        for name in [*stale, *(name for name in fresh if not (incoming / name).exists())]:
            if (kept / name).exists():
                (kept / name).replace(out / name)
            elif name not in earlier:
                (out / name).unlink()
        raise


def _same(first: Path, second: Path) -> bool:
    filecmp.clear_cache()
    return first.is_file() and second.is_file() and filecmp.cmp(first, second, shallow=False)


def _copy(names: list[str], source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)  # what a killed run left
    target.mkdir()
    for name in names:
        with Path(shutil.copyfile(source / name, target / name)).open("ab") as file:
            os.fsync(file.fileno())


def _keep(folder: Path, superseded: Path) -> Path:
    superseded.mkdir(exist_ok=True)
    return folder.rename(next(p for n in count(1) if not (p := superseded / str(n)).exists()))
