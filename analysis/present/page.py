"""What a section writes with."""

from dataclasses import dataclass, field

from analysis.present import escape, markup
from analysis.present.charts.chart import Chart
from analysis.present.formats import Formatter
from analysis.results import Results

Passages = dict[str, str]
"""Markdown, by the name that a .qmd file asks for. One that does not apply is empty."""


@dataclass(frozen=True)
class Page:
    results: Results
    provenance: dict[str, str]
    """Plain text: the commit, the hashes and the versions."""
    synthetic: bool
    charts: list[Chart] = field(default_factory=list)

    @property
    def say(self) -> Formatter:
        """For Markdown."""
        return Formatter(self.results, escape.markdown)

    @property
    def plain(self) -> Formatter:
        """For charts, and for markup that escapes its own text."""
        return Formatter(self.results, escape.one_line)

    def show(self, *charts: Chart) -> str:
        self.charts.extend(charts)
        return markup.figures(charts)
