"""The charts of the chosen model."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from analysis.present.charts.chart import Chart, Colours, along, ticks
from analysis.present.charts.labels import Label
from analysis.present.charts.models import STYLES, baseline, precision_axes, roc_axes
from analysis.present.formats import Formatter, capital, percent

DASHED = STYLES[1][1]


def gains(say: Formatter, wide: bool) -> Chart:
    results, w = say.results, say.words
    curve, issued, base = results.profit_curve, results.forecast.recommended, results.data.base
    share = issued.contacts / base if issued.contacts else 0.1
    recall = issued.recall or np.interp(share * base, curve.contacts, curve.recall)

    def draw(ax: Axes, colour: Colours) -> list[Label]:
        ax.plot(curve.contacts / base, curve.recall, color=colour["primary"])
        chance = roc_axes(ax, say, colour)
        ax.set(
            xlabel=f"{capital(w.customers)} {w.called}", ylabel=f"{capital(w.leavers)} {w.reached}"
        )
        if not issued.contacts:
            return [chance]
        ax.plot(share, recall, "D", color=colour["secondary"], mec="white", ms=7, zorder=4)
        return [Label("Recommended", [(share, recall)], colour["secondary"], bold=True), chance]

    title = (
        f"{capital(w.calling)} {percent(share)} of {w.customers} {w.reaches} {percent(recall)} "
        f"of {w.leavers}"
    )
    alt = f"A random list of that length would find {percent(share)} of them."
    return Chart("gains", title, alt, draw, wide=wide)


def calibration(say: Formatter) -> Chart:
    risk, inflated, observed = say.results.auc_limits.reliability.to_numpy().T

    def draw(ax: Axes, colour: Colours) -> list[Label]:
        top = min(1, 1.1 * max(inflated.max(), observed.max()))
        ax.plot([0, top], [0, top], color=colour["tertiary"], lw=0.6)
        ax.plot(risk, observed, "o-", ms=4, color=colour["primary"])
        ax.plot(inflated, observed, marker="s", ms=4, ls=DASHED, color=colour["secondary"])
        ax.set(xlim=(0, top), ylim=(0, top), xlabel="Stated risk")
        ax.set_ylabel(f"Share that {say.words.left}")
        ticks(ax.xaxis)
        ticks(ax.yaxis)
        return [
            Label(
                "As calibrated", list(zip(risk, observed, strict=True))[:3], colour["primary"], True
            ),
            Label(
                "Inflated",
                list(zip(inflated, observed, strict=True))[:3],
                colour["secondary"],
                True,
            ),
            Label(
                "Exactly right", [(s * top, s * top) for s in (0.9, 0.6, 0.4)], colour["tertiary"]
            ),
        ]

    alt = (
        f"In the riskiest group {percent(observed[0])} {say.words.left}. The calibrated risk was "
        f"{percent(risk[0])}, and the inflated one {percent(inflated[0])}."
    )
    return Chart("calibration", "Two sets of risks with the same AUC", alt, draw)


def yes_no(say: Formatter) -> Chart:
    results = say.results
    curve, hard = results.metrics[results.choice.chosen].curve, results.auc_limits.yes_no
    auc = results.metrics[results.choice.chosen].validation.auc

    def draw(ax: Axes, colour: Colours) -> list[Label]:
        x, y = [0, hard.fpr, 1], [0, hard.tpr, 1]
        ax.plot(curve.false_positive_rate, curve.recall, color=colour["primary"])
        ax.plot(x, y, ls=DASHED, color=colour["secondary"])
        ax.plot(hard.fpr, hard.tpr, "s", ms=4, color=colour["secondary"])
        on_curve = along(curve.false_positive_rate, curve.recall)
        return [
            Label(f"Risks: {auc:.2f}", on_curve, colour["primary"], bold=True),
            Label(f"Yes or no: {hard.auc:.2f}", along(x, y), colour["secondary"], True),
            roc_axes(ax, say, colour),
        ]

    alt = f"The AUC is {auc:.2f} from risks, and {hard.auc:.2f} from yes or no."
    return Chart("yes-no", "A yes or no keeps only one point of the curve", alt, draw)


def rare_roc(say: Formatter) -> Chart:
    def draw(ax: Axes, colour: Colours) -> list[Label]:
        return [
            *_both_rates(ax, say, colour, "false_positive_rate", "recall"),
            roc_axes(ax, say, colour),
        ]

    alt = f"The two curves coincide, with an AUC of {say.results.rare.auc:.2f}."
    return Chart("rare-roc", "The ROC curve does not move", alt, draw)


def rare_precision(say: Formatter) -> Chart:
    results = say.results
    forecast = results.forecast

    def draw(ax: Axes, colour: Colours) -> list[Label]:
        top = precision_axes(
            ax, say, results.metrics[results.choice.chosen].curve, results.rare.curve
        )
        labels = _both_rates(ax, say, colour, "recall", "precision", top)
        rates = {"primary": forecast.rate, "secondary": results.rare.rate}
        return [*labels, *(baseline(ax, rate, colour[role]) for role, rate in rates.items())]

    before = results.metrics[results.choice.chosen].validation.average_precision
    alt = f"Average precision goes from {before:.2f} to {results.rare.average_precision:.2f}."
    moves = "falls" if results.rare.rate < forecast.rate else "rises"
    title = f"Precision {moves} with the {say.words.rate}"
    return Chart("rare-precision", title, alt, draw)


def _both_rates(
    ax: Axes, say: Formatter, colour: Colours, x: str, y: str, top: float = 1
) -> list[Label]:
    results = say.results
    forecast, labels, start = say.results.forecast, [], int(y == "precision")
    curves: list[tuple[pd.DataFrame, float]] = [
        (results.metrics[results.choice.chosen].curve, forecast.rate),
        (results.rare.curve, results.rare.rate),
    ]
    for (curve, rate), (role, dash) in zip(curves, STYLES, strict=False):
        xs, ys = getattr(curve, x)[start:], getattr(curve, y)[start:]
        ax.plot(xs, ys, color=colour[role], ls=dash)
        text = f"{percent(rate)} {say.words.leave}"
        labels.append(Label(text, along(xs, ys, top=top), colour[role], bold=True, leader=True))
    return labels
