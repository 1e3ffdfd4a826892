"""Rows of text -> a Markdown table that a cell can show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from analysis.report import escape

NONE = "–"


@dataclass(frozen=True)
class Markdown:
    """As IPython's class of this name, which is slow to import."""

    data: str

    def _repr_markdown_(self) -> str:
        return self.data


def pipe_table(
    headings: Sequence[str],
    shares: Iterable[int],
    rows: Iterable[Sequence[str]],
    bold: int | None = None,
) -> Markdown:
    """Each column has a share of the width. A negative share aligns right."""
    rule = [":" + "-" * 8 * each if each > 0 else "-" * 8 * -each + ":" for each in shares]
    head, *cells = (list(map(escape.markdown, row)) for row in [headings, *rows])
    if bold is not None:
        cells[bold][0] = f"**{cells[bold][0]}**"
    return Markdown("\n".join("| " + " | ".join(row) + " |" for row in [head, rule, *cells]))
