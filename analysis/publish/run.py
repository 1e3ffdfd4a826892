"""One run, from settings to the output folder."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from analysis.errors import InputError
from analysis.inputs import read_inputs
from analysis.publish import cache, folder
from analysis.publish.fingerprint import cache_key, fingerprint
from analysis.publish.git import ignore_if_exposed
from analysis.publish.staging import staging
from analysis.records import SUMMARY, digest
from analysis.settings import Settings
from analysis.shipped_files import is_sample

if TYPE_CHECKING:
    from analysis.results import Results

FIGURES = Path("figures")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    results: "Results"
    superseded: Path | None
    """Where an earlier, different list has been kept."""


def run(
    settings: Settings,
    out: Path,
    formats: Sequence[str] = (),
    home: Path = Path(),
    figures: Path | None = None,
) -> Outcome:
    """Everything is made in a folder of the run's own, and lands only when all of it is whole.

    `home` is the study file's folder, where a _brand.yml may be. The charts go to `figures`, or
    else to a folder of that name in `out`.
    """
    _check_the_folder(settings, out, formats)
    inputs = fingerprint(settings)
    with staging() as staged:
        entry = analyse(settings, inputs, staged, out)
        from analysis.publish.summary import summary_text

        text = summary_text(entry.results, inputs, entry.tables).encode()
        (staged / SUMMARY).write_bytes(text)
        is_rerun = (out / SUMMARY).is_file() and (out / SUMMARY).read_bytes() == text
        charts = []
        if formats:
            from analysis.publish import documents

            charts = sorted(
                documents.render(entry.results, inputs, formats, staged, home).iterdir()
            )
        superseded = folder.publish(staged, out)
        if not is_rerun:  # as with the documents, no chart of other figures stays
            folder.refresh(out / FIGURES, [])
        for path in folder.refresh(figures or out / FIGURES, charts) if charts else ():
            log.warning("%s is not a chart as a run wrote it, so it was left as it is.", path)
    return Outcome(entry.results, superseded)


def analyse(
    settings: Settings, inputs: dict[str, str], staged: Path, out: Path | None
) -> cache.Entry:
    """The results, with their tables put in `staged`. With no `out`, the tables are not needed.

    Nothing is fitted again if the same data, settings and code have been run before.
    """
    key = cache_key(settings, inputs)
    if (entry := cache.recall(key)) and (out is None or _reuse(entry.tables, out, staged)):
        log.info("The data, settings and code are as before, so nothing is refitted")
        return replace(entry, results=replace(entry.results, settings=settings))
    read = read_inputs(settings)
    if fingerprint(settings) != inputs:
        raise InputError(settings.data.history, "an input changed while it was read", "Run again.")
    # scikit-learn is slow to import, and is not needed to refuse a file.
    from analysis import study
    from analysis.publish.tables import write_tables

    results, tables = study.run(read)
    log.info("Writing the tables")
    entry = cache.Entry(results, write_tables(tables, settings.rules.list_name, staged))
    cache.remember(key, entry)
    return entry


def _reuse(tables: dict[str, str], out: Path, staged: Path) -> bool:
    return all(
        (out / name).is_file() and digest(Path(shutil.copy(out / name, staged))) == expected
        for name, expected in tables.items()
    )


def _check_the_folder(settings: Settings, out: Path, formats: Sequence[str]) -> None:
    read = [settings.data.history, settings.data.current, settings.campaign.do_not_call]
    for path in ignore_if_exposed(filter(None, [*read, settings.issued_list])):
        if not is_sample(settings.data.history):
            log.warning("Git holds %s, and so its customers. Take it out: git rm --cached", path)
    read += [settings.previous / SUMMARY] if settings.previous else []
    written = {(out / name).resolve() for name in folder.OUTPUTS}
    for path in filter(None, read):
        if path.resolve() in written:
            raise InputError(
                path, "this run would write over it", "Move period on, or give another --out."
            )
    if out.exists() and not out.is_dir():
        raise InputError(out, "it is a file, not a folder", "Give another --out.")
    lists = [f"{settings.rules.list_name}.{suffix}" for suffix in ("csv", "xlsx")]
    documents = [f"report.{suffix}" for suffix in formats]
    folder.refuse_to_overwrite(
        out, ["scores.csv", SUMMARY, *documents, *(lists if settings.data.current else [])]
    )
