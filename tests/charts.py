"""A check that every chart of a study can be read."""

from itertools import combinations

import matplotlib.style

from analysis import document, plots
from analysis.report.brand import OWN_FONTS
from analysis.report.charts.chart import HALF
from analysis.report.colours import default_colours


def assert_no_label_overlaps(results):
    style = [*document.style(default_colours(), OWN_FONTS), {"font.family": "Source Sans Pro"}]
    with matplotlib.style.context(style):
        for chart in (getattr(plots, name) for name in plots.__all__):
            for width in {chart.width, HALF}:
                figure = document.draw(chart, results, default_colours(), width)
                boxes = [each.get_window_extent() for each in figure.axes[0].texts]
                assert not any(a.overlaps(b) for a, b in combinations(boxes, 2)), chart.name
                corners = (at for box in boxes for at in box.corners())
                assert all(figure.bbox.contains(*at) for at in corners), chart.name
