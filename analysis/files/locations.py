"""Where a table comes from: a file, a folder, or a DataFrame that was given to `analysis.run`."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
TABLES = (".csv", ".tsv", ".gz", ".zip", *WORKBOOKS, *PARQUET)
PERHAPS_TABLES = (".txt", ".tab", ".psv", ".dat")


@dataclass(frozen=True, eq=False)
class InMemory:
    frame: Any
    key: str

    def __str__(self) -> str:
        return f"the DataFrame given as {self.key}"


Location = Path | InMemory


def files_in(path: Path) -> list[Path]:
    """The files of tables in a folder and those below it. Any other path stands for itself."""
    if not path.is_dir():
        return [path]
    inside = (each.relative_to(path) for each in path.rglob("*") if each.is_file())
    return [path / each for each in tables_among(inside)]


def tables_among[AnyPath: PurePath](paths: Iterable[AnyPath]) -> list[AnyPath]:
    """Sorted, without what tools leave beside an export: _SUCCESS, .crc, ~$book.xlsx, a README."""
    shown = sorted(p for p in paths if not any(n.startswith((".", "_", "~$")) for n in p.parts))
    tables = [each for each in shown if each.suffix.lower() in TABLES]
    return tables or [each for each in shown if each.suffix.lower() in PERHAPS_TABLES]
