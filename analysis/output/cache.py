"""Results of recent runs, in the user's cache. They are aggregates: no customer is kept here."""

import hashlib
import pickle
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

lazy from analysis.results import Results

KEPT = 20
CHECKSUM = 16


@dataclass(frozen=True)
class Entry:
    results: Results
    tables: dict[str, str]
    """The name of each file of customers that the run wrote -> its hash."""


def folder() -> Path:
    return user_cache_path("mercafresh") / "results"


def recall(key: str) -> Any:
    """What was remembered. None if there is no entry, or if it is not as it was written."""
    with suppress(OSError):
        content = (folder() / key).read_bytes()
        if content[:CHECKSUM] == _checksum(key, content[CHECKSUM:]):
            return pickle.loads(content[CHECKSUM:])
    return None


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.blake2b(key.encode() + content, digest_size=CHECKSUM).digest()


def remember(key: str, entry: Entry | date) -> None:
    results = folder()
    with suppress(OSError):  # without a cache, the next run only takes longer
        results.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.NamedTemporaryFile(dir=results, delete=False) as file:
            content = pickle.dumps(entry)
            file.write(_checksum(key, content) + content)
        Path(file.name).replace(results / key)
        for old in sorted(results.iterdir(), key=lambda path: -path.stat().st_mtime)[KEPT:]:
            old.unlink()
