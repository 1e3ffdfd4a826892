"""Run the study and write its tables, unless the cache shows that nothing has changed."""

import logging
import shutil
from dataclasses import replace
from pathlib import Path

from analysis.archive.archive import Archive
from analysis.archive.records import digest
from analysis.errors import InputError
from analysis.output import cache
from analysis.output.fingerprint import cache_key, fingerprint
from analysis.settings import Settings
lazy from analysis import api
lazy from analysis.output.tables import write_tables

log = logging.getLogger(__name__)


def analyse(
    settings: Settings, archive: Archive, inputs: dict[str, str], staged: Path, out: Path | None
) -> cache.Entry:
    """The results, with their tables put in `staged`. With no `out`, the tables are not needed.

    Nothing is fitted again if the same data, settings and code have been run before.
    """
    key = cache_key(settings, inputs)
    if (entry := cache.recall(key)) and (out is None or _reuse(entry.tables, out, staged)):
        log.info("The data, settings and code are as before, so nothing is refitted")
        return replace(entry, results=replace(entry.results, settings=settings))
    results = api.run_with(settings, archive)
    if fingerprint(settings, archive) != inputs:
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
