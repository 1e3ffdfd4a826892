"""The charts in money: profit against threshold, the gains, the save rate and last period."""

import numpy as np
from matplotlib.axes import Axes

from analysis.decision.points import OperatingPoint
from analysis.report.charts.chart import WIDE, chart, is_narrow, ticks
from analysis.report.charts.labels import Label
from analysis.report.colours import Colours
from analysis.report.formats import Formatter, capital, counted, percent
from analysis.report.names import gap_parts

NEAR = 0.02
"""Points this close, as a share of the chart in both directions, share a label."""


@chart(WIDE, 3.5)
def profit_by_threshold(ax: Axes, fmt: Formatter, colour: Colours) -> list[Label]:
    forecast, curve, w = fmt.results.forecast, fmt.results.profit_curve, fmt.words
    # With amounts that vary, a cut by risk is on another list.
    points = {
        n: p for n, p in forecast.points.items() if n != "default" or not forecast.per_customer
    }
    left, right = _x_range(fmt, [each.threshold for each in points.values()])
    x, y = curve["threshold"].to_numpy()[1:], curve["profit"].to_numpy()
    ax.plot([right, *x, left], [*y, y[-1]], drawstyle="steps-post", color=colour["primary"])
    ax.axhline(0, color=colour["tertiary"], lw=0.6)
    marked = [each.profit.value for each in points.values()]
    high = max(y.max(), *marked, 0.15 * abs(min(marked)), 0.02 * abs(y.min())) or 1
    low = min(max(y.min(), -0.35 * high), *marked, 0)
    room = 0.55 if is_narrow(ax) else 0.3
    ax.set(xlim=(left, right), ylim=(low - 0.08 * (high - low), high + room * (high - low)))
    ticks(ax.xaxis, fmt.threshold, most=3 if is_narrow(ax) and forecast.per_customer else 5)
    ticks(ax.yaxis, fmt.tick)
    measure = w.expectation if forecast.per_customer else "risk"
    ax.set(xlabel=f"Cut-off: the least {measure} on the list", ylabel=capital(w.profit))

    def place(point: OperatingPoint) -> tuple[float, float]:
        return min(point.threshold, right), point.profit.value

    groups: list[dict[str, OperatingPoint]] = []
    for name, point in points.items():
        gaps = (np.subtract(place(point), place(next(iter(g.values())))) for g in groups)
        near = [
            g
            for g, gap in zip(groups, gaps, strict=True)
            if (abs(gap) <= NEAR * np.array([right - left, high - low])).all()
        ]
        if near:
            near[0][name] = point
        else:
            groups.append({name: point})
    labels = []
    for group in groups:
        is_ours, at = "recommended" in group, place(next(iter(group.values())))
        ink = colour["secondary" if is_ours else "foreground"]
        marker, size = ("D", 7) if is_ours else ("o", 5.5)
        ax.plot(*at, marker, ms=size, color=ink, mec="white", zorder=4 + is_ours, clip_on=False)
        labels.append(
            Label(_text(fmt, group, is_ours or not is_narrow(ax)), [at], ink, bold=is_ours)
        )
    ceiling = forecast.points.get("capacity")
    if ceiling and ceiling.listed < curve["listed"].max() and min(ceiling.threshold, right) > left:
        labels.append(_shade(ax, colour, left, min(ceiling.threshold, right)))
    return labels


def _text(fmt: Formatter, group: dict[str, OperatingPoint], with_figures: bool) -> str:
    """The names of the options at one spot. Those with the same figures give them once."""
    names: dict[str, list[str]] = {}
    for name, point in group.items():
        figures = f"{counted(point.contacts, fmt.words.call)}, {fmt.money(point.profit.value)}"
        names.setdefault(figures, []).append(fmt.point(name))
    blocks = [
        [first, *(f"= {each.lower()}" for each in rest)] + [figures] * with_figures
        for figures, (first, *rest) in names.items()
    ]
    return "\n".join(line for block in blocks for line in block)


def _shade(ax: Axes, colour: Colours, left: float, edge: float) -> Label:
    ax.axvspan(left, edge, fc=colour["light"], ec=(colour["tertiary"], 0.35), lw=0.6, zorder=0)
    anchors = [((left + edge) / 2, height) for height in np.linspace(*ax.get_ylim(), 14)[-2:0:-1]]
    return Label("Shaded: beyond capacity", anchors, colour["tertiary"], area=True)


def _x_range(fmt: Formatter, thresholds: list[float]) -> tuple[float, float]:
    curve, marked = fmt.results.profit_curve[1:], [each for each in thresholds if np.isfinite(each)]
    if not fmt.results.forecast.per_customer:
        return 0.0, min(1.0, 1.15 * max([*curve["threshold"], *marked, 0.01]))
    # Expected profit has long tails, which would squeeze the part that matters.
    depths = np.array([0.9, 0.01]) * curve["listed"].max()
    ends = [
        *marked,
        0,
        *(np.interp(depths, curve["listed"], curve["threshold"]) if len(curve) else ()),
    ]
    margin = 0.05 * (max(ends) - min(ends)) or 1
    return min(ends) - margin, max(ends) + margin


@chart()
def gains(ax: Axes, fmt: Formatter, colour: Colours) -> list[Label]:
    """Leavers reached or, if amounts vary, the money that the list is sorted by."""
    results, w = fmt.results, fmt.words
    curve, point, in_money = (
        results.profit_curve,
        results.forecast.recommended,
        results.forecast.per_customer,
    )
    x, y = curve["contacts"] / results.data.base, curve["saved" if in_money else "recall"]
    ax.plot(x, y, color=colour["primary"])
    ax.plot([0, x.max()], [0, y.iloc[-1]], color=colour["tertiary"], lw=0.6)
    at = point.contacts / results.data.base, float(np.interp(point.listed, curve["listed"], y))
    ax.plot(*at, "D", color=colour["secondary"], mec="white", ms=7, zorder=4)
    money = (
        "Value kept, before calls"
        if results.settings.rules.needs_control_group
        else "Losses avoided"
    )
    ax.set(xlabel=f"{capital(w.customers)} {w.called}", ylim=(0, None))
    ax.set_ylabel(money if in_money else f"{capital(w.leavers)} {w.reached}")
    ticks(ax.xaxis)
    ticks(ax.yaxis, fmt.tick if in_money else percent)
    chance = [(each * x.max(), each * y.iloc[-1]) for each in (0.7, 0.5, 0.8)]
    return [
        Label("Recommended", [at], colour["secondary"], bold=True),
        Label("Chance", chance, colour["tertiary"]),
    ]


@chart()
def profit_by_save_rate(ax: Axes, fmt: Formatter, colour: Colours) -> list[Label]:
    forecast = fmt.results.forecast
    if "save_rate" not in fmt.results.sensitivity.index:
        return []
    now, zero = fmt.results.sensitivity.loc["save_rate", ["now", "zero"]]
    name = "Measured" if fmt.results.settings.stakes["save_rate"] is None else "Assumed"
    name = "This list" if fmt.results.effect.rates else name
    right = min(1.0, 1.5 * max(now, np.nan_to_num(zero), 0.05))
    ax.plot([0, right], [forecast.profit_at(0), forecast.profit_at(right)], color=colour["primary"])
    ax.axhline(0, color=colour["tertiary"], lw=0.6)
    marks = {f"{name}: {percent(now)}": (now, forecast.recommended.profit.value)}
    if zero >= 0:
        marks[f"Breaks even: {percent(zero)}"] = (zero, 0.0)
    for at in marks.values():
        ax.plot(*at, "o", color=colour["foreground"], mec="white", clip_on=False, zorder=4)
    ax.set(xlim=(0, right), xlabel="Share of leavers that a call keeps", ylabel="Profit")
    ticks(ax.xaxis)
    ticks(ax.yaxis, fmt.tick)
    return [Label(text, [at], colour["foreground"]) for text, at in marks.items()]


@chart(WIDE, 1.9)
def promise_to_outcome(ax: Axes, fmt: Formatter, colour: Colours) -> list[Label]:
    if not ((last := fmt.results.review.follow_up) and last.realised):
        return []
    promised, realised, parts = last.promised, last.realised, gap_parts(fmt, last)
    first = fmt.shown(promised.value)
    starts = [0, *(first + np.cumsum([0, *parts.values()]))[:-1], 0]
    sizes = [first, *parts.values(), fmt.shown(realised.value)]
    inks = [colour["tertiary"], *[colour["secondary"]] * len(parts), colour["primary"]]
    rows = np.arange(len(sizes))
    ax.barh(rows, sizes, 0.6, left=starts, color=[(ink, 0.4) for ink in inks], edgecolor=inks)
    for row, each in ((0, promised), (len(sizes) - 1, realised)):
        ax.plot([each.low, each.high], [row, row], "|-", color=colour["foreground"], lw=1)
    ax.set_yticks(rows, ["Promised", *map(capital, parts), "Realised"])
    ax.invert_yaxis()
    ax.grid(False)
    ax.set_xlabel("Lines show the likely range")
    ticks(ax.xaxis, fmt.tick, most=2 if is_narrow(ax) else 5)
    return []
