"""The errors that are told in a few lines, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """A fault in the user's input: where it is, its cause and its remedy."""

    def __init__(self, where: object, cause: str, remedy: str) -> None:
        super().__init__(where, cause, remedy)

    def __str__(self) -> str:
        return "{}: {}\n{}".format(*self.args)


class ToolError(Exception):
    """Quarto could not be installed, or failed."""


def listing(names: Iterable[object], most: int = 12) -> str:
    """Quote names for a message.

    >>> listing("abc", most=2)
    '"a", "b" and 1 more'
    """
    quoted = [f'"{str(name)[:60]}"' for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggest(name: str, known: Iterable[str]) -> str:
    """Point to the nearest known name or, when none is near, list them."""
    by_lower_case = {each.lower(): each for each in known}
    if nearest := get_close_matches(name.lower(), by_lower_case, n=1):
        return f'Did you mean "{by_lower_case[nearest[0]]}"?'
    return f"Choose from {listing(by_lower_case.values())}."
