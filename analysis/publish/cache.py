"""Results of recent runs, in the user's cache. They are aggregates: no customer is kept here."""

import pickle
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

if TYPE_CHECKING:
    from analysis.results import Results

KEPT = 20


@dataclass(frozen=True)
class Entry:
    results: "Results"
    tables: dict[str, str]
    """The name of each file of customers that the run wrote -> its hash."""


def home() -> Path:
    return user_cache_path("mercafresh")


def folder() -> Path:
    return home() / "results"


def recall(key: str) -> Entry | None:
    try:
        return pickle.loads((folder() / key).read_bytes())
    except (OSError, EOFError, pickle.UnpicklingError):
        return None


def remember(key: str, entry: Entry) -> None:
    results = folder()
    with suppress(OSError):  # without a cache, the next run only takes longer
        results.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.NamedTemporaryFile(dir=results, delete=False) as file:
            pickle.dump(entry, file)
        Path(file.name).replace(results / key)
        for old in sorted(results.iterdir(), key=lambda path: -path.stat().st_mtime)[KEPT:]:
            old.unlink()
