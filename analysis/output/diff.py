"""Two summaries -> Markdown that tells a reviewer what moved, and which inputs changed."""

from collections.abc import Iterator
from typing import Any, TypeGuard

from analysis.output.changes import Flat, causes, findings
from analysis.report.escape import plain_markdown

UNSHOWN = ("inputs.", "list.sha256", "follow_up.trials")
FIRST = ("chosen_model", "operating_points.recommended.", "follow_up.", "settings.")
ABSENT = "—"


def diff(old: dict[str, Any], new: dict[str, Any], in_full: bool = False) -> str:
    """With `in_full`, a table of every entry that moved follows the summary."""
    before, after = dict(flatten(old)), dict(flatten(new))
    moved = [key for key in after | before if before.get(key) != after.get(key)]
    shown = sorted((key for key in moved if not key.startswith(UNSHOWN)), key=_place)
    found = list(findings(before, after)) or [
        "No figure of page one moved." if shown else "No figure moved."
    ]
    more = f" (`--all` lists every entry that moved: {len(shown)})" if shown and not in_full else ""
    lines = ["**What changed**", "", *causes(before, after), "", f"**What it did**{more}", ""]
    lines += found
    if shown and in_full:
        lines += ["", *_table(shown, before, after)]
    return "\n".join(lines)


def _table(shown: list[str], before: Flat, after: Flat) -> Iterator[str]:
    yield from (f"<details><summary>All {len(shown)} entries that moved</summary>", "")
    yield from ("| entry | old | new | change |", "|---|--:|--:|--:|")
    for key in shown:
        a, b = before.get(key), after.get(key)
        change = _show(b - a, "+") if _is_number(a) and _is_number(b) else ""
        name = f"`{key}`" if plain_markdown(key) == key else plain_markdown(key)
        yield f"| {name} | {_show(a)} | {_show(b)} | {change} |"
    yield from ("", "</details>")


def flatten(node: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(node, dict):
        for name, value in node.items():
            yield from flatten(value, f"{key}.{name}" if key else name)
    elif isinstance(node, list) and any(isinstance(each, dict) for each in node):
        yield from flatten({str(number): each for number, each in enumerate(node, start=1)}, key)
    else:
        yield key, ", ".join(map(str, node)) or None if isinstance(node, list) else node


def _place(key: str) -> int:
    return next((place for place, start in enumerate(FIRST) if key.startswith(start)), len(FIRST))


def _is_number(value: Any) -> TypeGuard[float]:
    return type(value) in (int, float)


def _show(value: Any, sign: str = "") -> str:
    if not _is_number(value):
        return ABSENT if value is None else plain_markdown(str(value))
    return f"{value:{sign},.{2 if abs(value) >= 100 else 6}f}".rstrip("0").rstrip(".")
