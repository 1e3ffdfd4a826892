"""The study's charts, each drawn from `Results` on an Axes of the caller's.

With no `ax`, a chart gets a new pyplot figure. Each returns its Axes, and changes no setting of
Matplotlib's.
"""

from typing import TYPE_CHECKING

from matplotlib.axes import Axes

from analysis.present.brand import find_brand
from analysis.present.charts import models, money
from analysis.present.charts.chart import Chart
from analysis.present.charts.labels import place
from analysis.present.escape import one_line
from analysis.present.formats import Formatter

if TYPE_CHECKING:
    from analysis.results import Results


def profit_by_threshold(results: "Results", ax: Axes | None = None) -> Axes:
    """The forecast profit at each cut-off, with the operating points marked."""
    return _draw(money.profit_by_threshold(Formatter(results, one_line), compact=False), ax)


def roc(results: "Results", ax: Axes | None = None) -> Axes:
    """The models' ROC curves on validation, with any crossing marked."""
    return _draw(models.roc(Formatter(results, one_line)), ax)


def precision_recall(results: "Results", ax: Axes | None = None) -> Axes:
    """The models' precision against their recall, on validation."""
    return _draw(models.precision_recall(Formatter(results, one_line)), ax)


def _draw(chart: Chart, ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(gridspec_kw={"left": 0.18, "bottom": 0.13})[1]
    place(ax, chart.draw(ax, find_brand().colours))
    return ax
