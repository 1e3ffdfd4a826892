"""The charts of what the AUC hides."""

import numpy as np
import pandas as pd
import seaborn
from matplotlib.axes import Axes

from analysis.report.charts.chart import DASHED, WIDE, along, chart, shortened, ticks
from analysis.report.charts.labels import Label
from analysis.report.charts.models import STYLES, baseline, precision_curves, roc_axes
from analysis.report.colours import Colours
from analysis.report.formats import percent
from analysis.report.formatter import Formatter

MOST_NAMED = 10


@chart(WIDE, 2.9)
def auc_and_profit(fmt: Formatter, ax: Axes, colour: Colours) -> list[Label]:
    results = fmt.results
    models = pd.DataFrame(
        {name: vars(each.validation) for name, each in results.evidence.metrics.items()}
    ).T
    models["role"] = np.where(
        models.index == results.evidence.choice.chosen, "primary", "secondary"
    )
    seaborn.scatterplot(
        models, x="auc", y="profit", hue="role", palette=colour, s=55, legend=False, ax=ax
    )
    ax.margins(0.15, 0.22)
    ax.set(xlabel=fmt.say("charts.auc"), ylabel=fmt.say("charts.profit"))
    ticks(ax.xaxis, lambda auc: f"{auc:.3g}", most=4)
    ticks(ax.yaxis, fmt.tick)
    # Points come to the label placer as the markers of a line.
    ax.plot(models["auc"], models["profit"], "o", alpha=0)
    return [
        Label(
            shortened(fmt.model_tag(str(name))),
            [(each["auc"], each["profit"])],
            colour[each["role"]],
            bold=each["role"] == "primary",
        )
        for name, each in models.sort_values(["role", "profit"], ascending=[True, False])[
            :MOST_NAMED
        ].iterrows()
    ]


@chart()
def calibration(fmt: Formatter, ax: Axes, colour: Colours) -> list[Label]:
    groups, labels = fmt.results.scenarios.auc_limits.reliability, []
    top = min(1, 1.1 * groups.to_numpy().max())
    ax.plot([0, top], [0, top], color=colour["tertiary"], lw=0.6)
    for (x, name), (role, dash) in zip(
        {"risk": fmt.say("charts.calibrated"), "overstated": fmt.say("charts.overstated")}.items(),
        STYLES,
        strict=True,
    ):
        style = {"color": colour[role], "ls": dash, "marker": "o", "ms": 4.5, "estimator": None}
        seaborn.lineplot(groups, x=x, y="observed", ax=ax, **style)
        labels.append(
            Label(
                name, list(zip(groups[x], groups["observed"], strict=True))[:3], colour[role], True
            )
        )
    ax.set(
        xlim=(0, top),
        ylim=(0, top),
        xlabel=fmt.say("charts.stated_risk"),
        ylabel=fmt.say("charts.observed"),
    )
    ticks(ax.xaxis)
    ticks(ax.yaxis)
    return [
        *labels,
        Label(
            fmt.say("charts.exactly_right"),
            [(s * top, s * top) for s in (0.9, 0.6, 0.4)],
            colour["tertiary"],
        ),
    ]


@chart()
def yes_no(fmt: Formatter, ax: Axes, colour: Colours) -> list[Label]:
    model = fmt.results.evidence.chosen
    hard = fmt.results.scenarios.auc_limits.yes_no
    soft = (model.curve["false_positive_rate"], model.curve["recall"])
    corner = ([0, hard.fpr, 1], [0, hard.tpr, 1])
    ax.plot(*soft, color=colour["primary"])
    ax.plot(*corner, marker="s", ms=4, markevery=[1], ls=DASHED, color=colour["secondary"])
    return [
        Label(
            fmt.say("charts.auc_of_risks", auc=f"{model.validation.auc:.2f}"),
            along(*soft),
            colour["primary"],
            bold=True,
        ),
        Label(
            fmt.say("charts.auc_of_labels", auc=f"{hard.auc:.2f}"),
            along(*corner),
            colour["secondary"],
            bold=True,
        ),
        roc_axes(fmt, ax, colour),
    ]


@chart(WIDE, 3.3)
def rare_precision(fmt: Formatter, ax: Axes, colour: Colours) -> list[Label]:
    results = fmt.results
    rates = (results.forecast.rate, results.scenarios.rare.rate)
    names = [
        fmt.say("charts.rate_now", share=percent(rates[0])),
        fmt.say("charts.rate_if_rare", share=percent(rates[1])),
    ]
    curves = dict(
        zip(
            names,
            (
                results.evidence.chosen.curve,
                results.scenarios.rare.curve,
            ),
            strict=True,
        )
    )
    labels = precision_curves(fmt, ax, colour, curves)
    for rate, cut, (role, _) in zip(rates, results.scenarios.rare.same_recall, STYLES, strict=True):
        ax.plot(cut.tpr, cut.precision, "o", color=colour[role], mec="white", ms=7, zorder=4)
        labels.insert(0, Label(percent(cut.precision), [(cut.tpr, cut.precision)], colour[role]))
        labels.append(baseline(fmt, ax, rate, colour[role]))
    return labels
