"""The charts that set models side by side, on validation."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from analysis.present.charts.chart import Chart, Colours, along, shortened, ticks
from analysis.present.charts.labels import Label
from analysis.present.formats import Formatter, capital, count, percent
from analysis.present.names import featured_crossing

STYLES = (("primary", "-"), ("secondary", (0, (4, 1.5))), ("foreground", (0, (1, 1.2))))


def roc_axes(ax: Axes, say: Formatter, colour: Colours, right: float = 1, top: float = 1) -> Label:
    """Name the axes, draw chance, and return its label."""
    w = say.words
    ax.plot([0, 1], [0, 1], color=colour["tertiary"], lw=0.6)
    ax.set(xlim=(-0.015 * right, right), ylim=(0, 1.04 * top))
    ax.set_xlabel(f"{capital(w.stayers)} {w.called} (FPR)")
    ax.set_ylabel(f"{capital(w.leavers)} {w.reached} (TPR)")
    ticks(ax.xaxis)
    ticks(ax.yaxis)
    reach = min(right, top)
    return Label(
        "Chance", [(s * reach, s * reach) for s in (0.7, 0.8, 0.6, 0.5)], colour["tertiary"]
    )


def roc(say: Formatter) -> Chart:
    results, crossing = say.results, featured_crossing(say.results)

    def draw(ax: Axes, colour: Colours) -> list[Label]:
        labels = _curves(ax, say, colour, "false_positive_rate", "recall")
        ax.plot(0, 1, "*", ms=8, color=colour["tertiary"], clip_on=False)
        ideal = Label("Ideal", [(0, 1)], colour["tertiary"])
        return [ideal, *labels, *_crossing(ax, say, colour, 1, 1), roc_axes(ax, say, colour)]

    chosen = results.metrics[results.choice.chosen].validation.auc
    title = f"The chosen model’s ROC curve has an area of {chosen:.2f}"
    if crossing:
        title = "The curves cross: which is ahead depends on the length of the list"
    alt = " ".join(
        f"{say.model_tag(name)} has an AUC of {results.metrics[name].validation.auc:.2f}."
        for name in _featured(say)
    )
    return Chart("roc", title, alt, draw, height=3.1)


def roc_enlarged(say: Formatter) -> Chart:
    results, w = say.results, say.words
    curve = results.metrics[results.choice.chosen].curve
    leavers = curve.precision.iloc[-1]
    stayers = 1 - leavers
    capacity = results.settings.economics.capacity
    has_ceiling = bool(capacity and capacity < results.data.base)
    calls = capacity if capacity and has_ceiling else results.forecast.recommended.contacts
    calls = calls or 0.05 * results.data.base
    contacts = calls / results.data.base * (leavers + stayers)
    reached = float(np.interp(contacts, curve.share, curve.recall))
    right, top = min(1.25 * contacts / stayers, 1), min(1.6 * max(reached, contacts / stayers), 1)

    def draw(ax: Axes, colour: Colours) -> list[Label]:
        # Every mix of leavers and stayers that adds up to the same number lies on one line.
        x, y = np.array([0, contacts / stayers]), np.array([contacts / leavers, 0])
        ax.fill_between(x, y, color=colour["light"], lw=0, zorder=0)
        ax.plot(x, y, color=colour["tertiary"], lw=0.9, ls="-.")
        labels = _curves(ax, say, colour, "false_positive_rate", "recall", right, top)
        line = Label(f"{count(calls)} {w.calls}", along(x, y, right, top), colour["tertiary"])
        roc_axes(ax, say, colour, right, top)
        return [*labels, line, *_crossing(ax, say, colour, right, top)]

    zone = "what capacity affords" if has_ceiling else "the top of the list"
    title = f"Enlarged: {zone}. The higher a curve meets the sloped line, the better"
    alt = f"In {count(calls)} {w.calls} the chosen model {w.reaches} {percent(reached)}."
    return Chart("roc-enlarged", title, alt, draw, height=3.1)


def precision_recall(say: Formatter) -> Chart:
    results, w = say.results, say.words
    curve = results.metrics[results.choice.chosen].curve
    rate = float(curve.precision.iloc[-1])

    def draw(ax: Axes, colour: Colours) -> list[Label]:
        labels = _curves(ax, say, colour, "recall", "precision", top=precision_axes(ax, say, curve))
        return [*labels, baseline(ax, rate, colour["tertiary"])]

    half = float(np.interp(0.5, curve.recall, curve.precision))
    title = f"To find half the {w.leavers}, {percent(1 - half)} of {w.calls} are false alarms"
    alt = f"Precision against recall. A random list has a precision of {percent(rate)}."
    return Chart("precision-recall", title, alt, draw, wide=True, height=2.5)


def precision_axes(ax: Axes, say: Formatter, *curves: pd.DataFrame) -> float:
    """Name the axes, and return the highest precision in view."""
    w = say.words
    top = min(1, 2.5 * max(each.precision[each.recall >= 0.05].max() for each in curves))
    ax.set(xlim=(0, 1), ylim=(0, 1.04 * top), xlabel=f"{capital(w.leavers)} {w.reached} (recall)")
    ax.set_ylabel(f"{capital(w.leavers)} in the list (precision)")
    ticks(ax.xaxis)
    ticks(ax.yaxis)
    return top


def baseline(ax: Axes, rate: float, ink: str) -> Label:
    ax.axhline(rate, color=ink, lw=0.7, ls=":")
    return Label(f"Chance: {percent(rate)}", [(x, rate) for x in (0.15, 0.3, 0.5, 0.7, 0.85)], ink)


def _featured(say: Formatter) -> list[str]:
    choice, crossing = say.results.choice, featured_crossing(say.results)
    if crossing:
        return list(dict.fromkeys([choice.chosen, crossing.early, crossing.late]))
    rival = choice.against_runner_up[:1] if choice.against_runner_up else ()
    return list(dict.fromkeys([choice.chosen, choice.best_auc, *rival]))


def _curves(
    ax: Axes, say: Formatter, colour: Colours, x: str, y: str, right: float = 1, top: float = 1
) -> list[Label]:
    """Up to three models stand out, each with its own dash. The rest are faint."""
    featured, labels, start = _featured(say), [], int(y == "precision")
    curves = {
        name: np.array([getattr(model.curve, each)[start:] for each in (x, y)])
        for name, model in say.results.metrics.items()
    }
    for name, (xs, ys) in curves.items():
        if name not in featured:
            ax.plot(xs, ys, color=colour["tertiary"], lw=0.5, alpha=0.3, zorder=1)
            continue
        role, dash = STYLES[featured.index(name)]
        ax.plot(xs, ys, color=colour[role], ls=dash)
        rivals = [curves[other] for other in featured if other != name]
        anchors = _clearest(along(xs, ys, right, top), rivals, right, top)
        labels.append(
            Label(shortened(say.model_tag(name)), anchors, colour[role], bold=True, leader=True)
        )
    return labels


def _clearest(
    anchors: list[tuple[float, float]], rivals: list[np.ndarray], right: float, top: float
) -> list[tuple[float, float]]:
    """The anchors furthest from the other curves, where a pointer can mean only one."""

    def room(at: tuple[float, float]) -> float:
        gaps = [np.hypot((xs - at[0]) / right, (ys - at[1]) / top).min() for xs, ys in rivals]
        return min(gaps, default=0.0)

    return sorted(anchors, key=room, reverse=True)[:3]


def _crossing(ax: Axes, say: Formatter, colour: Colours, right: float, top: float) -> list[Label]:
    crossing = featured_crossing(say.results)
    if not crossing or crossing.false_positive_rate > right or crossing.recall > top:
        return []
    at = (crossing.false_positive_rate, crossing.recall)
    ax.plot(*at, "o", ms=8, mfc="none", mec=colour["foreground"], zorder=5)
    return [Label("Crossing", [at], colour["foreground"])]
