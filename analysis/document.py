"""What report.qmd pulls from: the results, the tables, and a way to show the study's charts."""

import hashlib
import io
import json
import os
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.style
from cycler import cycler
from filelock import FileLock
from IPython.display import SVG, Markdown, display
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from analysis.files.shipped import ROOT
from analysis.report import tables
from analysis.report.build import (
    BUILD,
    CHART_MARK,
    COLOURS,
    FAMILY,
    LOCK,
    METADATA,
    NARROW,
    PREPARED,
    RESULTS,
)
from analysis.report.charts.chart import HALF, WIDE, Chart
from analysis.report.charts.svg import lighten
from analysis.report.colours import Colours
from analysis.report.wording import Wording
from analysis.results import Results
lazy from analysis.output.documents import prepare_here

__all__ = ["Wording", "open_report", "show", "tables"]
ROLES = ("primary", "secondary", "tertiary")


@dataclass(frozen=True)
class _Report:
    build: Path
    results: Results
    colours: Colours
    for_phones: bool


_opened: list[_Report] = []


def open_report() -> Results:
    """Give the document its facts and flags, style its charts, and return the results.

    The results hold no row about a customer, and are never older than the data or the code.
    """
    if PREPARED not in os.environ:
        prepare_here()
    build = _opened[0].build if _opened else Path(BUILD).resolve()
    if PREPARED in os.environ:
        with FileLock(build.with_name(LOCK)):
            pass  # the study has run
    colours = json.loads((build / COLOURS).read_bytes())
    results = pickle.loads((build / RESULTS).read_bytes())
    _opened[:] = [_Report(build, results, colours, build.parent.name != "pdf")]
    # The analyst's own cells find their files where the study is, and get its look.
    os.chdir(os.environ.get(PREPARED, "."))
    matplotlib.style.use(style(colours, sorted((build / "fonts").iterdir())))
    metadata = json.loads((build / METADATA).read_bytes())
    lines = [
        f"{json.dumps(key)}: {json.dumps(each, ensure_ascii=False)}"
        for key, each in metadata.items()
    ]
    display(Markdown("\n".join(["", "---", *lines, "---", ""])))
    return results


def show(chart: Chart | Callable[[Axes], object], height: float = 2.4) -> SVG | None:
    """Draw one of `analysis.plots`, and keep it for figures/. A wide one is also drawn narrow.

    A function of the analyst's own gets the Axes to draw on, which are `height` inches high.
    """
    report, is_ours = _opened[0], isinstance(chart, Chart)
    drawing = chart if isinstance(chart, Chart) else Chart.of_function(chart, height)
    if (svg := _svg(drawing, report, drawing.width)) is None:
        return None
    if is_ours:
        (report.build / "figures" / f"{drawing.name}.svg").write_bytes(svg)
    if drawing.width == WIDE and report.for_phones and (narrow := _svg(drawing, report, HALF)):
        name = f"{NARROW}/{hashlib.sha256(narrow).hexdigest()}.svg"
        (report.build / name).write_bytes(narrow)
        svg = svg.replace(
            b"<svg ", f'<svg data-narrow="{BUILD}/{name}" '.encode(), 1
        )  # for layout.lua
    return SVG(svg)


def _svg(chart: Chart, report: _Report, width: float) -> bytes | None:
    """None if the chart does not apply to this study."""
    figure, svg = draw(chart, report.results, report.colours, width), io.StringIO()
    if not figure.axes[0].has_data():
        return None
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": CHART_MARK})
    return lighten(svg.getvalue()).encode()


def draw(chart: Chart, results: Results, colours: Colours, width: float) -> Figure:
    figure = Figure((width, chart.height), dpi=72)
    FigureCanvasAgg(figure)
    figure.set_layout_engine("tight", pad=0.3)
    chart(results, figure.add_subplot(), colours)
    figure.set_layout_engine(None)
    return figure


def style(colours: Colours, fonts: list[Path]) -> list[Any]:
    for font in fonts:
        font_manager.fontManager.addfont(font)
    muted = ["axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"]
    own = {
        "font.family": [FAMILY, "DejaVu Sans"],
        "text.color": colours["foreground"],
        "grid.color": colours["light"],
        "axes.prop_cycle": cycler(
            color=[*map(colours.get, ROLES), *matplotlib.color_sequences["Set2"]]
        ),
        **dict.fromkeys(muted, colours["tertiary"]),
    }
    return [ROOT / "theme" / "charts.mplstyle", own]
