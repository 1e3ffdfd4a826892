"""Run the study and write its tables, unless the cache shows that nothing has changed."""

import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from analysis.archive.archive import Archive
from analysis.archive.records import digest
from analysis.errors import InputError
from analysis.output import cache
from analysis.output.fingerprint import cache_key, file_hashes, fingerprint, reading_key
from analysis.settings import Settings
from analysis.sources.opening import Export
lazy from analysis import api
lazy from analysis.output.tables import write_tables

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Study:
    """A study that has its place among the periods, and has not been run yet."""

    export: Export
    archive: Archive
    inputs: dict[str, str]
    out: Path | None

    @classmethod
    def open(cls, settings: Settings, home: Path, out: Callable[[Settings], Path | None]) -> Self:
        """`out` gives the run's folder, once the settings have their period."""
        files = file_hashes(settings)
        key = reading_key(settings, files)
        export = Export.of(settings, cache.recall(key))
        if export.file:  # a rerun need not read the log for its day alone
            cache.remember(key, export.file.last_day)
        settings, folder = export.settings, out(export.settings)
        archive = Archive.open(settings, home, folder, export.day)
        return cls(export, archive, fingerprint(settings, archive, files), folder)


def analyse(study: Study, staged: Path) -> cache.Entry:
    """The results, with their tables put in `staged`. With no `out`, the tables are not needed.

    Nothing is fitted again if the same data, settings and code have been run before.
    """
    settings, archive, out = study.export.settings, study.archive, study.out
    key = cache_key(settings, study.inputs)
    entry = None if archive.in_doubt else cache.recall(key)  # only the history can lift that doubt
    if entry and (out is None or _reuse(entry.tables, out, staged)):
        log.info("The data, settings and code are as before, so nothing is refitted")
        return replace(entry, results=replace(entry.results, settings=settings))
    results = api.run_with(study.export, archive)
    if fingerprint(settings, archive, file_hashes(settings)) != study.inputs:
        raise InputError(settings.data.source, "an input changed while it was read", "Run again.")
    log.info("Writing the tables")
    tables = write_tables(results, staged)
    entry = cache.Entry(results.without_customers(), tables)
    cache.remember(key, entry)
    return entry


def _reuse(tables: dict[str, str], out: Path, staged: Path) -> bool:
    return all(
        (out / name).is_file() and digest(Path(shutil.copy(out / name, staged))) == expected
        for name, expected in tables.items()
    )
