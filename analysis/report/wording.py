"""The report's names and formats, for an analyst's own chart or table. See docs/report.md."""

from matplotlib.axis import Axis

from analysis.config.phrases import capital
from analysis.report import formats
from analysis.report.charts.chart import is_narrow, ticks
from analysis.report.formatter import Formatter
from analysis.results import Results


class Wording:
    """Each method gives plain text, so it can be passed to `rename` or to `map`."""

    count, percent = staticmethod(formats.count), staticmethod(formats.percent)

    def __init__(self, results: Results) -> None:
        self._fmt = Formatter(results)

    def option(self, key: str) -> str:
        """The name of a row of `operating_points`."""
        return self._fmt.first.point(key)

    def model(self, key: str) -> str:
        return self._fmt.model_tag(key)

    def assumption(self, key: str) -> str:
        """The name of a row of `sensitivity`."""
        return capital(self._fmt.lever(key))

    def column(self, name: str) -> str:
        return self._fmt.column(name)

    def money(self, amount: float) -> str:
        """An estimate, rounded as page one's profit is."""
        return self._fmt.money(amount)

    def price(self, amount: float) -> str:
        """An exact amount."""
        return self._fmt.price(amount)

    def money_axis(self, axis: Axis) -> None:
        """Give it round amounts in the study's currency, and fewer on a phone."""
        is_short = axis is axis.axes.xaxis and is_narrow(axis.axes)
        ticks(axis, self._fmt.tick, most=2 if is_short else 5)
        axis.grid(True)
        (axis.axes.yaxis if axis is axis.axes.xaxis else axis.axes.xaxis).grid(False)
