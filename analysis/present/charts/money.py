"""The charts in money: profit against threshold, the save rate, sensitivity and last period."""

import numpy as np
from matplotlib.axes import Axes

from analysis.campaign.follow_up import FollowUp
from analysis.decision.points import OperatingPoint
from analysis.present.charts.chart import Chart, Colours, ticks
from analysis.present.charts.labels import Label
from analysis.present.formats import Formatter, capital, counted, percent
from analysis.present.names import point_name


def profit_by_threshold(say: Formatter, compact: bool) -> Chart:
    """`compact` leaves room on page one for warnings."""
    forecast, w = say.results.forecast, say.words
    curve, issued = say.results.profit_curve, forecast.recommended
    spots = _spots(say)
    ceiling = forecast.points.get("capacity")

    def draw(ax: Axes, colour: Colours) -> list[Label]:
        x, y = curve.threshold.to_numpy()[1:], curve.profit.to_numpy()[1:]
        left, right = _x_range(say, [spot for spot, _ in spots.values()])
        ax.plot(
            [right, *x, left],
            [0, *y, curve.profit.iloc[-1]],
            drawstyle="steps-post",
            color=colour["primary"],
        )
        ax.axhline(0, color=colour["tertiary"], lw=0.6)
        marked = [point.profit.value for _, point in spots.values()]
        high = max(0, *y, *marked, 0.15 * abs(min(marked)), 0.02 * abs(y.min(initial=0))) or 1
        low = min(max(y.min(initial=0), -0.35 * high), *marked, 0)
        ax.set(xlim=(left, right), ylim=(low - 0.08 * (high - low), high + 0.3 * (high - low)))
        ticks(ax.xaxis, say.threshold)
        ticks(ax.yaxis, say.tick)
        measure = w.expectation if forecast.per_customer else "risk"
        ax.set(xlabel=f"Cut-off: {w.call} at this {measure} or more", ylabel="Profit")
        labels = []
        for name, (spot, point) in spots.items():
            is_issued = point is issued
            ink = colour["secondary" if is_issued else "foreground"]
            at = (min(spot, right), point.profit.value)
            marker, size = ("D", 7) if is_issued else ("o", 5.5)
            ax.plot(
                *at, marker, ms=size, color=ink, mec="white", zorder=4 + is_issued, clip_on=False
            )
            figures = f"{counted(point.contacts, w.call)}, {say.money(point.profit.value)}"
            labels.append(Label(f"{name}\n{figures}", [at], ink, bold=is_issued))
        limited = ceiling and ceiling.listed < curve.listed.iloc[-1]
        if ceiling and limited and (edge := min(ceiling.threshold, right)) > left:
            labels.append(_shade(ax, colour, left, edge))
        return labels

    best = forecast.points["best_profit"]
    if not issued.contacts:
        title = f"The model finds no {w.customer} whom it is possible and profitable to {w.call}"
    elif (
        forecast.binds
        and best.contacts > issued.contacts
        and best.profit.value > issued.profit.value
    ):
        title = f"Capacity stops the {w.calls} before profit reaches its peak"
    else:
        title = f"Profit at each cut-off: the list stops where a {w.call} stops paying"
        title = "Profit at each cut-off: the list fills capacity" if forecast.binds else title
    alt = " ".join(
        f"{name}: {counted(point.contacts, w.call)}, {say.money(point.profit.value)}."
        for name, (_, point) in spots.items()
    )
    return Chart("profit-by-threshold", title, alt, draw, wide=True, height=2.7 if compact else 3.9)


def _shade(ax: Axes, colour: Colours, left: float, edge: float) -> Label:
    ax.axvspan(left, edge, fc=colour["light"], ec=(colour["tertiary"], 0.35), lw=0.6, zorder=0)
    anchors = [((left + edge) / 2, height) for height in np.linspace(*ax.get_ylim(), 14)[-2:0:-1]]
    return Label("Shaded: beyond capacity", anchors, colour["tertiary"], area=True)


def _spots(say: Formatter) -> dict[str, tuple[float, OperatingPoint]]:
    """Each label -> where its point lies. Points that would read the same share one."""
    forecast = say.results.forecast
    groups: dict[tuple[str, str], list[str]] = {}
    for name, point in forecast.points.items():
        if name != "default" or not forecast.per_customer:
            reads = (counted(point.contacts, ""), say.money(point.profit.value))
            groups.setdefault(reads, []).append(name)
    spots = {}
    for names in groups.values():
        point = forecast.points[names[0]]
        first, *rest = (point_name(say, name) for name in names)
        text = ";\n".join([first, *map(str.lower, rest)])
        spots[text] = (point.threshold if point.contacts else np.inf, point)
    return spots


def _x_range(say: Formatter, spots: list[float]) -> tuple[float, float]:
    curve = say.results.profit_curve
    marked = [spot for spot in spots if np.isfinite(spot)]
    if not say.results.forecast.per_customer:
        return 0.0, min(1.0, max(1.15 * max([*curve.threshold[1:2], *marked, 0]), 0.01))
    # Expected profit has long tails, which would squeeze the part that matters.
    ends = [
        np.interp(s * curve.listed.max(), curve.listed[1:], curve.threshold[1:])
        for s in (0.9, 0.01)
        if len(curve) > 1
    ]
    left, right = min([*ends, *marked, 0]), max([*ends, *marked, 0])
    margin = 0.05 * (right - left) or 1
    return left - margin, right + margin


def profit_by_save_rate(say: Formatter) -> Chart:
    forecast = say.results.forecast
    now, zero = say.results.sensitivity.loc["save_rate", ["now", "zero"]]

    def draw(ax: Axes, colour: Colours) -> list[Label]:
        right = min(1.0, 1.5 * max(now, np.nan_to_num(zero), 0.05))
        ax.plot(
            [0, right], [forecast.profit_at(0), forecast.profit_at(right)], color=colour["primary"]
        )
        ax.axhline(0, color=colour["tertiary"], lw=0.6)
        marks = {f"Assumed: {percent(now)}": (now, forecast.recommended.profit.value)}
        if zero >= 0:
            marks[f"Breaks even: {percent(zero)}"] = (zero, 0.0)
        for at in marks.values():
            ax.plot(*at, "o", color=colour["foreground"], mec="white", clip_on=False, zorder=4)
        ax.set(
            xlim=(0, right), xlabel="Save rate: share of leavers that a call keeps", ylabel="Profit"
        )
        ticks(ax.xaxis)
        ticks(ax.yaxis, say.tick)
        return [Label(text, [at], colour["foreground"]) for text, at in marks.items()]

    title = "No save rate would make this list pay"
    if zero >= 0:
        title = f"The list pays if calls keep more than {percent(zero)} of the leavers reached"
    alt = f"Profit is {say.money(forecast.recommended.profit.value)} at the assumed {percent(now)}."
    return Chart("profit-by-save-rate", title, alt, draw)


def promise_to_outcome(say: Formatter, follow_up: FollowUp) -> Chart:
    promised, realised, gap = follow_up.promised, follow_up.realised, follow_up.gap
    assert realised is not None and gap is not None
    parts = {capital(say.words.rate): gap.outcome_rate, "Ranking": gap.ranking}
    if say.results.settings.rules.experiments:
        parts["Save rate"] = gap.save_rate

    def draw(ax: Axes, colour: Colours) -> list[Label]:
        starts = [0, *(promised.value + np.cumsum([0, *parts.values()]))[:-1], 0]
        sizes = [promised.value, *parts.values(), realised.value]
        inks = [colour["tertiary"], *[colour["secondary"]] * len(parts), colour["primary"]]
        rows = np.arange(len(sizes))
        ax.barh(rows, sizes, 0.6, left=starts, color=[(ink, 0.4) for ink in inks], edgecolor=inks)
        for row, each in ((0, promised), (rows[-1], realised)):
            ax.plot([each.low, each.high], [row, row], "|-", color=colour["foreground"], lw=1)
        names = ["Promised", *parts, "Realised"]
        signs = ["", *("+" * int(part > 0) for part in parts.values()), ""]
        said = zip(names, signs, sizes, strict=True)
        ax.set_yticks(rows, [f"{name}: {sign}{say.money(size)}" for name, sign, size in said])
        ax.invert_yaxis()
        ax.grid(False)
        ax.set_xlabel("Profit; lines show the likely range")
        ticks(ax.xaxis, say.tick, most=2 if ax.figure.bbox.width < 300 else 5)
        return []

    largest = max(parts, key=lambda name: abs(parts[name]))
    title = f"The {largest.lower()} is the largest part of the gap between promise and outcome"
    alt = " ".join(f"{name}: {say.money(part)}." for name, part in parts.items())
    return Chart("promise-to-outcome", title, alt, draw, wide=True, height=2.1)
