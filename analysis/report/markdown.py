"""Rows of text -> a Markdown table."""

from collections.abc import Iterable, Sequence

from analysis.report import escape

NONE = "–"


def pipe_table(
    columns: dict[str, int], rows: Iterable[Sequence[str]], bold: int | None = None
) -> str:
    """`columns` gives each heading its share of the width. A negative share aligns right."""
    rule = [
        ":" + "-" * 8 * share if share > 0 else "-" * 8 * -share + ":" for share in columns.values()
    ]
    cells = [list(map(escape.markdown, row)) for row in rows]
    if bold is not None:
        cells[bold][0] = f"**{cells[bold][0]}**"
    return "\n".join("| " + " | ".join(row) + " |" for row in [list(columns), rule, *cells])
