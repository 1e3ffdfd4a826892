"""What a chart is, and how any chart becomes a file."""

import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import ArrayLike

from analysis.build import CHART_MARK
from analysis.present.brand import Brand
from analysis.present.charts.labels import Label, place
from analysis.present.formats import percent
from analysis.shipped_files import ROOT

WIDE, HALF = 6.7, 3.3
"""Inches: the width of the PDF's text, and half of it."""
TITLE_POINTS = 10
LONGEST_NAME = 26
Colours = dict[str, str]


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    """States the finding."""
    alt: str
    """Follows the title, for a reader who cannot see the chart."""
    draw: Callable[[Axes, Colours], Sequence[Label]]
    """Draws, and returns the labels that are to be placed."""
    wide: bool = False
    height: float = 2.55


@contextmanager
def styled(brand: Brand) -> Iterator[None]:
    for font in brand.fonts:
        font_manager.fontManager.addfont(font)
    # The brand's own files win over a namesake that the machine may have.
    fonts = font_manager.fontManager.ttflist
    fonts.sort(key=lambda font: Path(font.fname) not in brand.fonts)
    ink, muted = brand.colours["foreground"], brand.colours["tertiary"]
    own: dict[str, Any] = {
        "font.family": [brand.family, "DejaVu Sans"],
        "text.color": ink,
        "grid.color": brand.colours["light"],
        **dict.fromkeys(["axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], muted),
    }
    style = matplotlib.style.context([ROOT / "theme" / "charts.mplstyle", own], after_reset=True)
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
        yield


def draw(chart: Chart, brand: Brand, width: float) -> Figure:
    """Call it within `styled`."""
    figure = Figure((width, chart.height), dpi=72)
    FigureCanvasAgg(figure)
    ax = figure.add_axes((0.2, 0.2, 0.7, 0.6))
    labels = chart.draw(ax, brand.colours)
    title = figure.text(0.003, 0.995, "", size=TITLE_POINTS, weight="bold", va="top")
    for letters in range(int(width * 19), 10, -2):
        title.set_text(textwrap.fill(chart.title, letters))
        if title.get_window_extent().width < width * 71:
            break
    # Charts that stand side by side leave the same room for their titles.
    top = max(title.get_window_extent().height, 0 if width == WIDE else 24) + 9
    inner, outer = ax.get_window_extent(), ax.get_tightbbox()
    assert outer is not None
    left = inner.x0 - min(t.x0 for t in [inner, ax.yaxis.get_tightbbox() or inner]) + 2
    bottom = inner.y0 - outer.y0 + 2
    across, up = figure.bbox.size
    ax.set_position((left / across, bottom / up, 1 - (left + 14) / across, 1 - (bottom + top) / up))
    place(ax, labels)
    return figure


def save(charts: Sequence[Chart], brand: Brand, folder: Path) -> None:
    folder.mkdir()
    with styled(brand):
        for chart in charts:
            for suffix, width in (
                {"": WIDE, "-narrow": HALF}.items() if chart.wide else [("", HALF)]
            ):
                metadata = {"Title": chart.title, "Date": None, "Creator": CHART_MARK}
                draw(chart, brand, width).savefig(
                    folder / f"{chart.name}{suffix}.svg", metadata=metadata
                )


def ticks(axis: Axis, say: Callable[[float], str] = percent, most: int = 5) -> None:
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: say(value)))


def along(
    x: ArrayLike, y: ArrayLike, right: float = 1, top: float = 1
) -> list[tuple[float, float]]:
    """Anchors on the part of a line that is in view, those near its middle first."""
    xs, ys = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    length = np.concatenate([[0], np.hypot(np.diff(xs) / right, np.diff(ys) / top).cumsum()])
    at = np.linspace(0, length[-1], 2000)
    points = np.column_stack([np.interp(at, length, xs), np.interp(at, length, ys)])
    in_view = points[(points <= [right, top]).all(axis=1)]
    places = (int(share * len(in_view)) for share in (0.55, 0.65, 0.45, 0.75, 0.35, 0.85, 0.25))
    return [tuple(in_view[place]) for place in places] if len(in_view) else []


def shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 9]}…{name[-8:]}"
