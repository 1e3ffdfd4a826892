"""The largest input that is accepted. docs/your-data.md states the same figures."""

from analysis.errors import InputError

BYTES = 4 * 10**9
ROWS = 20_000_000
COLUMNS = 1_000
LEVELS = 100_000
SMALLER = "Export fewer rows or columns."


def check(where: object, amount: int, limit: int, unit: str, remedy: str = SMALLER) -> None:
    if amount > limit:
        raise InputError(where, f"it has more than the limit of {limit:,} {unit}", remedy)
