"""A check that every chart of a study can be read."""

from itertools import combinations
from math import dist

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
                assert_each_label_is_by_its_own_point(figure.axes[0], chart.name)
                assert all(figure.bbox.contains(*at) for at in corners), chart.name


def assert_each_label_is_by_its_own_point(ax, name):
    """Or else a line leads to it."""
    lines = {each: ax.transData.transform(each.get_xydata()) for each in ax.lines}
    dots = [at for each, xy in lines.items() if each.get_marker() != "None" for at in xy]
    leaders = [xy[0] for each, xy in lines.items() if each.get_linewidth() == 0.5]
    for text in (each for each in ax.texts if hasattr(each, "xy")):
        own, box = ax.transData.transform(text.xy), text.get_window_extent()
        if any(dist(own, at) < 1 for at in dots) and not any(dist(own, at) < 1 for at in leaders):
            nearest = min(dots, key=lambda at: dist(at, at.clip(box.min, box.max)))
            assert dist(nearest, own) < 1, (name, text.get_text())
