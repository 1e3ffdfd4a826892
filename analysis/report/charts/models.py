"""The charts that set models side by side, on validation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import seaborn
from matplotlib.axes import Axes

from analysis.report.charts.chart import DASHED, WIDE, along, chart, is_narrow, shortened, ticks
from analysis.report.charts.labels import Label
from analysis.report.colours import Colours
from analysis.report.formats import count, percent
from analysis.report.formatter import Formatter
from analysis.report.sections.models import featured_crossing

type Style = tuple[str, Any]
"""The role of a colour, and a dash."""
STYLES: tuple[Style, ...] = (("primary", "-"), ("secondary", DASHED))
ROOTS = np.linspace(0, 1, 400)
"""Places along the stretched axis. Their squares are false positive rates."""


def roc_axes(fmt: Formatter, ax: Axes, colour: Colours) -> Label:
    """Name the axes, draw chance, and return its label."""
    ax.plot(ROOTS**2, ROOTS**2, color=colour["tertiary"], lw=0.6)
    ax.set(xlim=(-0.015, 1), ylim=(0, 1.04))
    ax.set_xlabel(fmt.say("charts.fpr"))
    ax.set_ylabel(fmt.say("charts.tpr"))
    ticks(ax.xaxis)
    ticks(ax.yaxis)
    return Label(
        fmt.say("charts.chance"),
        [(each, each) for each in (0.6, 0.7, 0.5, 0.4)],
        colour["tertiary"],
    )


@chart(WIDE, 3.5)
def roc(fmt: Formatter, ax: Axes, colour: Colours) -> list[Label]:
    """The two curves that cross or, if none do, those of the chosen model and its rival."""
    results, crossing, x = fmt.results, featured_crossing(fmt.results), ROOTS**2
    chance = roc_axes(fmt, ax, colour)
    ax.set_xscale("function", functions=(lambda each: np.sqrt(np.abs(each)), np.square))
    rates = [0, 0.05, 0.25, 0.5, 1] if is_narrow(ax) else [0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1]
    ax.set_xticks(rates, list(map(percent, rates)))
    ax.set_xlim(0, 1)
    curves = {name: results.evidence.metrics[name].curve for name in _featured(fmt)}
    heights = [
        np.interp(x, each["false_positive_rate"], each["recall"]) for each in curves.values()
    ]
    labels = []
    styles = _styles(fmt, list(curves))
    for number, (name, y, (role, dash)) in enumerate(zip(curves, heights, styles, strict=False)):
        ax.plot(x, y, color=colour[role], ls=dash)
        text = shortened(fmt.model_tag(name))
        lead = np.abs(y - heights[-1 - number]) * (ROOTS > 0.05)
        if crossing:
            is_ahead = (x > crossing.false_positive_rate) == bool(number)
            ax.fill_between(
                x,
                heights[0],
                heights[1],
                where=is_ahead.tolist(),
                color=colour[role],
                alpha=0.16,
                lw=0,
            )
            text, lead = f"{text}\n{fmt.say('charts.ahead')}", lead * is_ahead
        best = int(lead.argmax()) if lead.any() else 200
        anchors = [
            (float(x[each]), y[each]) for each in np.clip([best, best - 12, best + 12], 0, 399)
        ]
        labels.append(Label(text, anchors, colour[role], bold=True, leader=True))
    if crossing:
        at = (crossing.false_positive_rate, crossing.recall)
        ax.plot(*at, "o", ms=9, mfc="none", mec=colour["foreground"], zorder=5)
        labels.insert(0, Label(fmt.say("charts.crossing"), [at], colour["foreground"], bold=True))
    return [*labels, *_list_length(fmt, ax, colour), chance]


def _list_length(fmt: Formatter, ax: Axes, colour: Colours) -> list[Label]:
    """Every mix of leavers and stayers that adds up to one length of list lies on one line."""
    forecast = fmt.results.forecast
    is_capped = "capacity" in forecast.points and not fmt.results.scenarios.budgeting
    point = forecast.points["capacity" if is_capped else "recommended"]
    share, rate = point.listed / fmt.results.data.base, forecast.rate
    if not 0 < share < 1:
        return []
    x = ROOTS**2 * min(share / (1 - rate), 1)
    y = (share - x * (1 - rate)) / rate
    ax.plot(x, y, color=colour["foreground"], lw=0.9, ls="-.")
    name = "capacity" if is_capped else "our_list"
    seen = [(a, b) for a, b in zip(x, y, strict=True) if 0.03 < b < 0.9][::-1]
    anchors = seen[: len(seen) // 4 + 1 : len(seen) // 16 + 1]
    return [
        Label(
            fmt.say(f"charts.{name}", count=count(point.contacts)),
            anchors,
            colour["foreground"],
            leader=True,
        )
    ]


@chart(WIDE, 2.7)
def precision_recall(fmt: Formatter, ax: Axes, colour: Colours) -> list[Label]:
    curves = {
        fmt.model_tag(name): fmt.results.evidence.metrics[name].curve for name in _featured(fmt)
    }
    rate = next(iter(curves.values()))["precision"].iloc[-1]
    styles = _styles(fmt, _featured(fmt))
    return [
        *precision_curves(fmt, ax, colour, curves, styles),
        baseline(fmt, ax, rate, colour["tertiary"]),
    ]


def precision_curves(
    fmt: Formatter,
    ax: Axes,
    colour: Colours,
    curves: dict[str, pd.DataFrame],
    styles: Sequence[Style] = STYLES,
) -> list[Label]:
    """Draw one or two curves, and return their labels."""
    labels = []
    top = min(1, 1.5 * max(c["precision"][c["recall"] >= 0.05].max() for c in curves.values()))
    for (name, curve), (role, dash) in zip(curves.items(), styles, strict=False):
        style = {"color": colour[role], "ls": dash, "estimator": None, "sort": False}
        seaborn.lineplot(curve[1:], x="recall", y="precision", ax=ax, **style)
        anchors = along(curve["recall"][1:], curve["precision"][1:], top=top)
        labels.append(Label(shortened(name), anchors, colour[role], bold=True, leader=True))
    ax.set(xlim=(0, 1), ylim=(0, 1.04 * top), xlabel=fmt.say("charts.recall"))
    ax.set_ylabel(fmt.say("charts.precision"))
    ticks(ax.xaxis)
    ticks(ax.yaxis)
    return labels


def baseline(fmt: Formatter, ax: Axes, rate: float, ink: str) -> Label:
    ax.axhline(rate, color=ink, lw=0.7, ls=":")
    return Label(
        fmt.say("charts.chance_at", share=percent(rate)),
        [(x, rate) for x in (0.15, 0.3, 0.5, 0.7, 0.85)],
        ink,
    )


def _styles(fmt: Formatter, names: list[str]) -> list[Style]:
    """For the first two. In every chart, the chosen model alone has the primary colour."""
    rivals = iter([STYLES[1], ("tertiary", "-")])
    return [
        STYLES[0] if e == fmt.results.evidence.choice.chosen else next(rivals) for e in names[:2]
    ]


def _featured(fmt: Formatter) -> list[str]:
    choice, crossing = fmt.results.evidence.choice, featured_crossing(fmt.results)
    if crossing:
        return [crossing.early, crossing.late]
    rival = choice.against_runner_up[:1] if choice.against_runner_up else ()
    return list(dict.fromkeys([choice.chosen, choice.best_auc, *rival]))
