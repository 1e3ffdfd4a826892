"""What one run leaves for the next: summary.json, and the hashes that tie files to it."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.files.limits import check_file

FORMAT = 2
"""Format 1 has the same keys for all that a later run reads, so it needs no migration."""
SUMMARY = "summary.json"
REFUSALS = "do-not-call-again.csv"
"""All who have told the team so, in any period up to this one."""
REFUSALS_KEY = "do_not_call_again"
"""In a summary: that file's name, its hash and its count."""
SUPERSEDED = "superseded"
"""The folder, within a period's, that keeps its earlier runs."""
REPORTS = Path("reports")
"""Where the periods' folders are, unless --out names another place."""
WORKING, LEDGER = ".mercafresh", "written"
"""A folder within a period's, and the file in it with the hash of each output as it was written."""


def digest(path: Path) -> str:
    with check_file(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_summary(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(path, "no such file", "Check the path, or restore the file from git.")
    try:
        summary = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(path, f"it is not JSON ({error})", "Restore it from git.") from None
    if not isinstance(summary, dict) or not isinstance(summary.get("format"), int):
        raise InputError(path, "it is not a study's summary", f"Name a {SUMMARY} of this product.")
    if summary["format"] > FORMAT:
        raise InputError(
            path, f"its format, {summary['format']}, is newer than this release", "Upgrade."
        )
    return summary


def written_by_us(working: Path) -> set[str]:
    """The hashes of the outputs that are as a run wrote them, and so can be made again."""
    with suppress(OSError):
        return set((working / LEDGER).read_text(errors="replace").split())
    return set()
