"""The two charts that teach: a ROC curve built by hand, and the confusion matrix."""

import seaborn
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from analysis.ranking.example import ten_customers
from analysis.report.charts.chart import WIDE, chart
from analysis.report.charts.labels import Label
from analysis.report.charts.models import roc_axes
from analysis.report.colours import Colours, readable
from analysis.report.formats import count, percent
from analysis.report.formatter import Formatter
from analysis.report.sections.decision import whole_counts


@chart()
def roc_by_hand(fmt: Formatter, ax: Axes, colour: Colours) -> list[Label]:
    sweep = ten_customers().sweep
    x, y = sweep.false_positive_rate, sweep.recall
    ax.fill_between(x, y, color=colour["light"], lw=0, zorder=0)
    ax.plot(x, y, "o-", ms=4, color=colour["primary"], clip_on=False)
    steps = zip(sweep.thresholds[1:], x[1:], y[1:], strict=True)
    return [
        *(Label(f"{score:.2f}", [(a, b)], colour["primary"]) for score, a, b in steps),
        roc_axes(fmt, ax, colour),
    ]


@chart(WIDE, 1.6)
def confusion_matrix(fmt: Formatter, ax: Axes, colour: Colours) -> list[Label]:
    m, rates = whole_counts(fmt.results), fmt.results.forecast.recommended.confusion
    cells = [
        [_cell(m.true_positive, "TPR", rates.tpr), _cell(m.false_negative, "FNR", rates.fnr)],
        [_cell(m.false_positive, "FPR", rates.fpr), _cell(m.true_negative, "TNR", rates.tnr)],
    ]
    seaborn.heatmap(
        [[1, 0], [0, 1]],
        annot=cells,
        fmt="",
        cmap=ListedColormap([colour["light"], readable(colour["primary"])]),
        cbar=False,
        linewidths=2,
        xticklabels=[fmt.say("charts.acted"), fmt.say("charts.not_acted")],
        yticklabels=[fmt.say(f"charts.{e}").replace(" ", "\n") for e in ("would", "would_not")],
        ax=ax,
    )
    ax.tick_params(axis="y", rotation=0)
    ax.grid(False)
    return []


def _cell(customers: float, name: str, rate: float) -> str:
    return f"{count(customers)}\n{name} {percent(rate)}"
