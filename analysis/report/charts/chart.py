"""What a chart is, and what all charts share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import ArrayLike
lazy from matplotlib import pyplot

from analysis.report.charts.labels import Label, place
from analysis.report.colours import Colours, default_colours
from analysis.report.formats import percent
from analysis.report.formatter import Formatter
from analysis.results import Results

WIDE, HALF = 6.7, 3.3
"""Inches: the width of the PDF's text, and half of it, which is also a phone's."""
LONGEST_NAME = 26
DASHED = (0, (4, 1.5))
Draw = Callable[[Formatter, Axes, Colours], Sequence[Label]]
"""Draws a chart, and returns the labels that are to be placed on it."""


@dataclass(frozen=True)
class Chart:
    draw: Draw
    width: float
    height: float

    @classmethod
    def of_function(cls, draw: Callable[[Axes], object], height: float) -> Chart:
        """An analyst's own, which places its labels itself."""

        def own(fmt: Formatter, ax: Axes, colours: Colours) -> list[Label]:
            draw(ax)
            return []

        return cls(own, WIDE, height)

    @property
    def name(self) -> str:
        return self.draw.__name__.replace("_", "-")

    def __call__(
        self, results: Results, ax: Axes | None = None, colours: Colours | None = None
    ) -> Axes:
        """Draw on `ax`, or on a new pyplot figure, and return the Axes."""
        if ax is None:
            ax = pyplot.subplots(figsize=(max(self.width, 5), self.height + 0.7), layout="tight")[1]
        labels = self.draw(Formatter(results), ax, colours or default_colours())
        for text in ax.findobj(Text):
            text.set_parse_math(False)  # a dollar sign is a dollar sign
        figure = ax.get_figure(root=True)
        if figure and (engine := figure.get_layout_engine()):
            engine.execute(figure)
        place(ax, labels)
        return ax


def chart(width: float = HALF, height: float = 2.45) -> Callable[[Draw], Chart]:
    return lambda draw: Chart(draw, width, height)


def is_narrow(ax: Axes) -> bool:
    return ax.figure.bbox.width / ax.figure.dpi < 4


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
