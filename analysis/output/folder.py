"""Move a finished run into its folder, so that nothing is lost and two runs never mix."""

import filecmp
import os
import shutil
from contextlib import suppress
from itertools import count, filterfalse
from pathlib import Path

from filelock import FileLock

from analysis.archive.manifest import WORKING, Manifest
from analysis.archive.records import REFUSALS, RISKS, SCORES, SENT_BACK, SUMMARY, SUPERSEDED
from analysis.config.kinds import KINDS
from analysis.errors import InputError
from analysis.output.git import keep_out_of_git

LISTS = [f"{kind.list_name}.{suffix}" for kind in KINDS.values() for suffix in ("csv", "xlsx")]
OUTPUTS = [*LISTS, REFUSALS, SCORES, RISKS, "report.html", "report.pdf", SUMMARY]
"""In the order in which they land. The summary vouches for the rest, so it is last."""
PRIVATE = [f"/{name}" for name in (*OUTPUTS[:-1], "*-list-*.xlsx", SENT_BACK, SUPERSEDED, WORKING)]
"""What git must not take from a period's folder."""


def refuse_to_overwrite(manifest: Manifest, names: list[str]) -> None:
    """Stop if the user has a file of their own under the name of one of these outputs."""
    for name in names:
        if os.path.lexists(path := manifest.folder / name) and not manifest.is_ours(name):
            cause = "no run wrote it, and this one would replace it"
            raise InputError(path, cause, "Move it, or give another --out.")


def publish(staged: Path, out: Path) -> Path | None:
    """Returns the folder that keeps the earlier run, if its list differed from this one's."""
    (out / WORKING).mkdir(parents=True, exist_ok=True)
    incoming, outgoing = out / WORKING / "incoming", out / WORKING / "outgoing"
    with FileLock(out / WORKING / "lock"):
        manifest, fresh = Manifest.of(out), [name for name in OUTPUTS if (staged / name).is_file()]
        refuse_to_overwrite(manifest, fresh)
        keep_out_of_git(out, PRIVATE)
        try:
            _copy(fresh, staged, incoming)
            return _land(fresh, incoming, outgoing, manifest)
        finally:
            for folder in (incoming, outgoing):
                shutil.rmtree(folder, ignore_errors=True)


def _land(fresh: list[str], incoming: Path, outgoing: Path, manifest: Manifest) -> Path | None:
    """All copying, which may fail or be killed, comes before the first rename. Each rename is
    atomic, and by then the earlier run is whole under superseded/."""
    out, earlier = manifest.folder, list(filter(manifest.is_ours, OUTPUTS))
    edited = set(filterfalse(manifest.is_untouched, earlier))
    differing = [name for name in earlier if not _same(out / name, incoming / name)]
    list_changed = not set(LISTS).isdisjoint(differing)
    is_rerun = _same(out / SUMMARY, incoming / SUMMARY)
    must_keep = list_changed or not is_rerun or edited.intersection(differing, fresh)
    _copy(earlier if must_keep else differing, out, kept := outgoing)
    landing = manifest.announce(incoming / name for name in fresh)
    if earlier and must_keep:
        manifest.write(manifest.entries, outgoing)
        kept = _keep(outgoing, out / SUPERSEDED)
    # Documents of other figures must not stay beside this summary.
    stale = [] if is_rerun else [name for name in earlier if name not in fresh]
    _swap(out, incoming, kept, fresh, stale, earlier)
    manifest.settle(landing)
    for name in {SCORES, RISKS} - edited:  # they are large, and can be made again
        (kept / name).unlink(missing_ok=True)
    return kept if list_changed else None


def refresh(folder: Path, charts: list[Path]) -> list[Path]:
    """Replace the last run's charts. Returns the user's own files that were in the way."""
    names = {chart.name for chart in charts}
    manifest, present = Manifest.of(folder, names), {each.name for each in folder.glob("*.svg")}
    ours = set(filter(manifest.is_untouched, present))
    if not (charts or ours):
        return []
    fresh = [each for each in charts if each.name not in present - ours]
    landing = manifest.announce(fresh)
    for name in ours - names:
        (folder / name).unlink(missing_ok=True)
    for chart in fresh:
        partial = folder / f".{chart.name}.{os.getpid()}"
        try:
            shutil.copyfile(chart, partial).replace(folder / chart.name)
        finally:
            partial.unlink(missing_ok=True)
    manifest.settle(landing)
    return [folder / name for name in sorted(names & present - ours)]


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
