"""The two charts that teach: a ROC curve built by hand, and the confusion matrix."""

import seaborn
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from analysis.present.charts.chart import Chart, Colours
from analysis.present.charts.labels import Label
from analysis.present.charts.models import roc_axes
from analysis.present.formats import Formatter, capital, count, percent
from analysis.ranking.example import Example


def roc_by_hand(say: Formatter, example: Example) -> Chart:
    x, y = example.sweep.false_positive_rate, example.sweep.recall

    def draw(ax: Axes, colour: Colours) -> list[Label]:
        ax.fill_between(x, y, color=colour["light"], lw=0, zorder=0)
        ax.plot(x, y, "o-", ms=4, color=colour["primary"], clip_on=False)
        chance = roc_axes(ax, say, colour)
        steps = zip(example.sweep.thresholds[1:], x[1:], y[1:], strict=True)
        return [
            *(Label(f"{score:.2f}", [(a, b)], colour["primary"]) for score, a, b in steps),
            chance,
        ]

    title = f"The shaded area is {sum(example.pairs_won)} of {example.pairs} squares"
    alt = f"A staircase: up for each {say.words.leaver}, and right for each {say.words.stayer}."
    return Chart("roc-by-hand", title, alt, draw)


def confusion_matrix(say: Formatter) -> Chart:
    m, w = say.results.forecast.recommended.confusion, say.words
    cells = [
        [_cell(m.true_positive, "TPR", m.tpr), _cell(m.false_negative, "FNR", m.fnr)],
        [_cell(m.false_positive, "FPR", m.fpr), _cell(m.true_negative, "TNR", m.tnr)],
    ]

    def draw(ax: Axes, colour: Colours) -> list[Label]:
        seaborn.heatmap(
            [[1, 0], [0, 1]],
            annot=cells,
            fmt="",
            cmap=ListedColormap([colour["light"], colour["primary"]]),
            cbar=False,
            linewidths=2,
            xticklabels=[capital(w.called), f"Not {w.called}"],
            yticklabels=[f"Would {w.leave}", "Would not"],
            ax=ax,
        )
        ax.set(xlabel="The recommendation", ylabel="The truth")
        ax.grid(False)
        return []

    title = f"The recommendation is right about {percent(m.accuracy)} of {w.customers}"
    alt = ". ".join(cell.replace("\n", ", ") for row in cells for cell in row) + "."
    return Chart("confusion-matrix", title, alt, draw)


def _cell(customers: float, name: str, rate: float) -> str:
    return f"{count(customers)}\n{name} {percent(rate)}"
