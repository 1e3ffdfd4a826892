"""Two summaries -> Markdown that tells a reviewer what moved, and which inputs changed."""

import re
from collections.abc import Iterator
from typing import Any, TypeGuard

from analysis.present.escape import markdown

CAUSES = {
    "data": ("history", "current", "do_not_call", "previous", "previous_list"),
    "settings": ("settings",),
    "code": ("code",),
}
UNSHOWN = ("inputs.", "list.sha256", "follow_up.trials")
FIRST = ("chosen_model", "operating_points.recommended.", "follow_up.", "settings.")
METHOD_CHANGED = (
    "**The method changed** between these two, so a figure can move though nothing else did. From "
    "format 2, the forecast rests on the whole history, and every profit is net of the control "
    "group."
)
ABSENT = "—"
HARMLESS = re.compile(r"[^\W_][\w .,-]*")
"""Left unescaped, so that the table reads well in a terminal too."""


def diff(old: dict[str, Any], new: dict[str, Any]) -> str:
    before, after = dict(flatten(old)), dict(flatten(new))
    moved = [key for key in after | before if before.get(key) != after.get(key)]
    causes = []
    for cause, names in CAUSES.items():
        if changed := [name for name in names if f"inputs.{name}" in moved]:
            causes.append(f"{cause} ({', '.join(changed)})" if cause == "data" else cause)
    causes += ["library versions"] * any(key.startswith("versions.") for key in moved)
    lines = [f"**Inputs that changed:** {', '.join(causes) or 'none'}.", ""]
    if "format" in moved:
        lines += [METHOD_CHANGED, ""]
    if "list.sha256" in moved:
        lines += ["The list of customers changed.", ""]
    shown = sorted((key for key in moved if not key.startswith(UNSHOWN)), key=_place)
    if not shown:
        return "\n".join([*lines, "No figure moved."])
    lines += ["| figure | old | new | change |", "|---|--:|--:|--:|"]
    for key in shown:
        a, b = before.get(key), after.get(key)
        change = _show(b - a, "+") if _is_number(a) and _is_number(b) else ""
        name = f"`{key}`" if HARMLESS.fullmatch(key) else markdown(key)
        lines.append(f"| {name} | {_show(a)} | {_show(b)} | {change} |")
    return "\n".join(lines)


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
        text = ABSENT if value is None else str(value)
        return text if HARMLESS.fullmatch(text) else markdown(text)
    return f"{value:{sign},.{2 if abs(value) >= 100 else 6}f}".rstrip("0").rstrip(".")
