"""The largest input that is accepted. docs/your-data.md states the same figures."""

from pathlib import Path

from analysis.errors import InputError

BYTES = 4 * 10**9
ROWS = 20_000_000
LOG_ROWS = 60_000_000
COLUMNS = 1_000
LEVELS = 100_000
CELL = 1_000_000
EXCEL_ROWS = 1_048_576
SMALLER = "Export fewer rows or columns."


def check(where: object, amount: int, limit: int, unit: str, remedy: str = SMALLER) -> None:
    if amount > limit:
        raise InputError(where, f"it has more than the limit of {limit:,} {unit}", remedy)


def check_file(path: Path) -> Path:
    """Before a byte is read: that the file is there, and not too large."""
    if path.is_dir():
        raise InputError(path, "it holds no CSV, Excel or Parquet file", "Check the path.")
    if not path.is_file():
        raise InputError(
            path, "no such file", "Check the path. A study's paths start at its folder."
        )
    check(path, path.stat().st_size, BYTES, "bytes")
    return path


def check_cell(path: object, characters: int) -> None:
    remedy = "Export it without that column, or look for a quote that is never closed."
    check(path, characters, CELL, "characters in one cell", remedy)


def check_not_cut(where: object, rows: int, lines_above: int) -> None:
    if EXCEL_ROWS in (rows, rows + max(lines_above, 1)):
        raise InputError(
            where,
            f"it has exactly the {EXCEL_ROWS:,} rows that Excel can hold, so it was probably cut",
            "Export it as CSV or Parquet, and do not save it from Excel. If it really is whole, "
            "save it as two files in one folder, and name the folder.",
        )
