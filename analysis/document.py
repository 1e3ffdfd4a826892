"""What report.qmd pulls from. It is light, since Quarto starts Python once for each format."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from analysis.build import BUILD, PASSAGES, PREPARED


@dataclass(frozen=True)
class Passage:
    markdown: str

    def __add__(self, other: "Passage") -> "Passage":
        return Passage(f"{self.markdown}\n\n{other.markdown}")

    def _repr_markdown_(self) -> str:
        return self.markdown or " "


def open_report() -> SimpleNamespace:
    """The passages, as `report.section.name`. They are never older than the data or the code."""
    if not os.environ.get(PREPARED):
        from analysis.publish.documents import prepare_here

        prepare_here()
    sections = json.loads(Path(BUILD, PASSAGES).read_bytes())
    return SimpleNamespace(
        **{
            section: SimpleNamespace(**{name: Passage(text) for name, text in passages.items()})
            for section, passages in sections.items()
        }
    )
