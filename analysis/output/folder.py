"""Move a finished run into its folder, so that nothing is lost and two runs never mix."""

import filecmp
import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from analysis.archive.records import REFUSALS, SUMMARY, SUPERSEDED, WORKING, digest, written_by_us
from analysis.config.kinds import KINDS
from analysis.errors import InputError
from analysis.output import ownership
from analysis.output.git import keep_out_of_git

LISTS = [f"{kind.list_name}.{suffix}" for kind in KINDS.values() for suffix in ("csv", "xlsx")]
OUTPUTS = [*LISTS, REFUSALS, "scores.csv", "report.html", "report.pdf", SUMMARY]
"""In the order in which they land. The summary vouches for the rest, so it is last."""


def refuse_to_overwrite(out: Path, names: list[str]) -> None:
    """Stop if the user has a file of their own under the name of one of these outputs."""
    for path in (out / name for name in names):
        if os.path.lexists(path) and not _is_ours(path):
            raise InputError(
                path,
                "no run wrote it, and this one would replace it",
                "Move it, or give another --out.",
            )


def _is_ours(path: Path) -> bool:
    known = written_by_us(path.parent / WORKING)
    return path.is_file() and (ownership.is_ours(path) or digest(path) in known)


def publish(staged: Path, out: Path) -> Path | None:
    """Returns the folder that keeps the earlier run, if its list differed from this one's.

    All copying, which may fail or be killed, comes before the first rename. Each rename is
    atomic, and by then the earlier run is whole under superseded/.
    """
    working = out / WORKING
    working.mkdir(parents=True, exist_ok=True)
    incoming, outgoing = working / "incoming", working / "outgoing"
    with FileLock(working / "lock"):
        fresh = [name for name in OUTPUTS if (staged / name).is_file()]
        refuse_to_overwrite(out, fresh)
        keep_out_of_git(out, [f"/{name}" for name in (*OUTPUTS[:-1], SUPERSEDED, WORKING)])
        earlier = [name for name in OUTPUTS if _is_ours(out / name)]
        known = written_by_us(working)
        edited = {name for name in earlier if digest(out / name) not in known}
        differing = [name for name in earlier if not _same(out / name, staged / name)]
        list_changed = any(name in LISTS for name in differing)
        is_rerun = _same(out / SUMMARY, staged / SUMMARY)
        must_keep = list_changed or not is_rerun or bool(edited.intersection(differing, fresh))
        kept = outgoing
        try:
            _copy(fresh, staged, incoming)
            _copy(earlier if must_keep else differing, out, outgoing)
            ownership.record(working, [incoming / name for name in fresh])
            if earlier and must_keep:
                kept = _keep(outgoing, out / SUPERSEDED)
            # Documents of other figures must not stay beside this summary.
            stale = [] if is_rerun else [name for name in earlier if name not in fresh]
            _swap(out, incoming, kept, fresh, stale, earlier)
            if "scores.csv" not in edited:  # large, and can be made again
                (kept / "scores.csv").unlink(missing_ok=True)
        finally:
            for folder in (incoming, outgoing):
                shutil.rmtree(folder, ignore_errors=True)
    return kept if list_changed else None


def refresh(folder: Path, charts: list[Path]) -> list[Path]:
    """Replace the last run's charts. Returns the user's own files that were in the way."""
    names = {chart.name for chart in charts}
    theirs = []
    for old in sorted(folder.glob("*.svg")):
        if not (old.is_file() and ownership.is_our_chart(old, old.name in names)):
            theirs.append(old)
        elif old.name not in names:
            old.unlink(missing_ok=True)
    for chart in (each for each in charts if folder / each.name not in theirs):
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / f".{chart.name}.{os.getpid()}"
        try:
            partial.write_bytes(ownership.sealed(chart.name, chart.read_bytes()))
            partial.replace(folder / chart.name)
        finally:
            partial.unlink(missing_ok=True)
    return [each for each in theirs if each.name in names]


def _swap(
    out: Path, incoming: Path, kept: Path, fresh: list[str], stale: list[str], earlier: list[str]
) -> None:
    try:
        for name in stale:
            (out / name).unlink()
        for name in fresh:
            (incoming / name).replace(out / name)
    except BaseException as error:  # Ctrl-C, or a workbook that a spreadsheet holds open
        gone = [each for each in stale if not (out / each).exists()]
        for each in [*gone, *(each for each in fresh if not (incoming / each).exists())]:
            if (kept / each).exists():
                (kept / each).replace(out / each)
            elif each not in earlier:
                (out / each).unlink()
        shutil.rmtree(kept)
        with suppress(OSError):  # unless it holds other runs
            (out / SUPERSEDED).rmdir()
        if isinstance(error, PermissionError):
            raise PermissionError(
                f"{out / name}: it cannot be replaced, so the earlier outputs are as they were.\n"
                "If it is open in Excel or another program, close it, and run again."
            ) from error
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
