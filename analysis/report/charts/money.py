"""The charts in money: profit against threshold, the gains, the save rate and last period."""

import numpy as np
from matplotlib.axes import Axes

from analysis.campaign.follow_up import FollowUp
from analysis.config.phrases import capital
from analysis.decision.budgeting import Budgeting
from analysis.decision.effects import Effect
from analysis.decision.points import OperatingPoint
from analysis.report.charts.chart import WIDE, chart, is_narrow, shortened, ticks
from analysis.report.charts.labels import Label
from analysis.report.colours import Colours
from analysis.report.formats import count, percent
from analysis.report.formatter import Formatter
from analysis.report.section import is_mix
from analysis.report.sections.last_period import CHECKED, FALLIBLE, gap_parts
from analysis.report.sections.options import points_of_the_first
from analysis.report.sections.plan import PLANNED

NEAR = 0.02
"""Points this close, as a share of the chart in both directions, share a label."""
type Points = dict[str, OperatingPoint]


@chart(WIDE, 3.5)
def profit_by_threshold(fmt: Formatter, ax: Axes, colour: Colours) -> list[Label]:
    forecast, curve, fmt = fmt.results.forecast, fmt.results.profit_curve, fmt.first
    points = points_of_the_first(fmt.results)
    if forecast.per_customer:  # a cut by risk is then on another list
        del points["default"]
    if fmt.results.settings.prices.capacity is None and not fmt.results.scenarios.budgeting:
        del points["best_profit"]  # there is no ceiling to lift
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
    ax.set(xlabel=fmt.say("charts.cut_off", measure=fmt.ranked_by), ylabel=fmt.say("charts.profit"))
    _count_along_the_top(fmt, ax, left, right)
    spots = _spots(points, right, NEAR * np.array([right - left, high - low]))
    labels = [_mark(fmt, ax, colour, at, group) for at, group in spots.items()]
    ceiling = forecast.points.get("capacity")
    if ceiling and ceiling.listed < curve["listed"].max() and min(ceiling.threshold, right) > left:
        labels.append(
            _shade(fmt, ax, colour, left, min(ceiling.threshold, right), "beyond_capacity")
        )
    return labels


def _count_along_the_top(fmt: Formatter, ax: Axes, left: float, right: float) -> None:
    """A second axis with round numbers of contacts, each at the cut-off that gives so many."""
    curve, places = fmt.results.profit_curve[1:], dict[int, float]()
    apart = (0.17 if is_narrow(ax) else 0.08) * (right - left)
    for contacts in (digit * 10**power for digit in (1, 5, 2) for power in range(9, -1, -1)):
        if curve["contacts"].min() <= contacts <= curve["contacts"].max():
            at = float(np.interp(contacts, curve["contacts"], curve["threshold"]))
            if left <= at <= right and all(abs(at - each) >= apart for each in places.values()):
                places[contacts] = at
    if places:
        top = ax.secondary_xaxis("top")
        top.set_xticks(list(places.values()), list(map(count, places)))
        top.set_xlabel(fmt.say("charts.contacts"), parse_math=False)


def _spots(points: Points, right: float, near: np.ndarray) -> dict[tuple[float, float], Points]:
    """Each place to mark -> the points at or near it. A list of nobody lies at the right edge."""
    spots: dict[tuple[float, float], Points] = {}
    for name, point in points.items():
        at = min(point.threshold, right), point.profit.value
        at = next((each for each in spots if (abs(np.subtract(at, each)) <= near).all()), at)
        spots.setdefault(at, {})[name] = point
    return spots


def _mark(
    fmt: Formatter, ax: Axes, colour: Colours, at: tuple[float, float], group: Points
) -> Label:
    is_ours = not {"recommended", "alone"}.isdisjoint(group)
    ink = colour["secondary" if is_ours else "foreground"]
    marker, size = ("D", 7) if is_ours else ("o", 5.5)
    ax.plot(*at, marker, ms=size, color=ink, mec="white", zorder=4 + is_ours, clip_on=False)
    return Label(_text(fmt, group, is_ours or not is_narrow(ax)), [at], ink, bold=is_ours)


def _text(fmt: Formatter, group: Points, with_figures: bool) -> str:
    """The names of the options at one spot. Those with the same figures give them once."""
    names: dict[str, list[str]] = {}
    for name, point in group.items():
        figures = f"{fmt.counted(point.contacts, 'call')}, {fmt.money(point.profit.value)}"
        names.setdefault(figures, []).append(fmt.point(name))
    blocks = [
        [first, *(f"= {each.lower()}" for each in rest)] + ([figures] if with_figures else [])
        for figures, (first, *rest) in names.items()
    ]
    return "\n".join(line for block in blocks for line in block)


def _shade(fmt: Formatter, ax: Axes, colour: Colours, left: float, edge: float, key: str) -> Label:
    ax.axvspan(left, edge, fc=colour["light"], lw=0, zorder=0)
    ax.axvline(
        left if key == "beyond_budget" else edge, color=(colour["tertiary"], 0.35), lw=0.6, zorder=0
    )
    anchors = [((left + edge) / 2, height) for height in np.linspace(*ax.get_ylim(), 14)[-2:0:-1]]
    return Label(fmt.say(f"charts.{key}"), anchors, colour["tertiary"], area=True)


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


@chart(WIDE, 2.7)
@PLANNED.drawing
def profit_by_spend(fmt: Formatter, found: Budgeting, ax: Axes, colour: Colours) -> list[Label]:
    """The plan at each budget, with each action alone at the stated one."""
    forecast, curve = fmt.results.forecast, found.curve
    ax.plot(curve["spend"], curve["profit"], color=colour["primary"])
    ours = forecast.spend, forecast.recommended.profit.value
    marks = {ours: [fmt.say("plan.name")]}
    for name, (_, each) in found.alone.items() if is_mix(fmt.results) else ():
        marks.setdefault((each.spend, each.profit), []).append(fmt.of_action(name).point("alone"))
    right = 1.05 * max(curve["spend"].max(), *(x for x, _ in marks)) or 1
    top = max(curve["profit"].max(), *(y for _, y in marks)) or 1
    ax.set(xlim=(0, right), ylim=(0, (1.45 if is_narrow(ax) else 1.25) * top))
    ax.set(xlabel=fmt.say("charts.spend"), ylabel=fmt.say("charts.profit"))
    ticks(ax.xaxis, fmt.tick, most=3 if is_narrow(ax) else 5)
    ticks(ax.yaxis, fmt.tick, most=4)
    labels = []
    for at, names in marks.items():
        ink, marker = (colour["secondary"], "D") if at == ours else (colour["foreground"], "o")
        ax.plot(*at, marker, ms=6.5, color=ink, mec="white", zorder=4 + (at == ours), clip_on=False)
        text = ",\n".join(map(shortened, names))
        labels.append(Label(f"{text}: {fmt.money(at[1])}", [at], ink, bold=at == ours))
    budget = fmt.results.settings.economics.budget
    if found.more and budget and budget < 0.9 * right:
        labels.append(_shade(fmt, ax, colour, budget, right, "beyond_budget"))
    return labels


@chart()
def gains(fmt: Formatter, ax: Axes, colour: Colours) -> list[Label]:
    """Leavers reached or, if amounts vary, the money that the list is sorted by."""
    results, fmt = fmt.results, fmt.first
    curve = results.profit_curve
    name, point = next(iter(points_of_the_first(results).items()))
    in_money = results.forecast.per_customer
    x, y = curve["contacts"] / results.data.base, curve["saved" if in_money else "recall"]
    ax.plot(x, y, color=colour["primary"])
    ax.plot([0, x.max()], [0, y.iloc[-1]], color=colour["tertiary"], lw=0.6)
    at = point.contacts / results.data.base, float(np.interp(point.listed, curve["listed"], y))
    ax.plot(*at, "D", color=colour["secondary"], mec="white", ms=7, zorder=4)
    money = "saved_less_offers" if results.forecast.prices.offer else "saved"
    ax.set(xlabel=fmt.say("charts.contacted"), ylim=(0, None))
    ax.set_ylabel(fmt.say(f"charts.{money if in_money else 'reached'}"))
    ticks(ax.xaxis)
    ticks(ax.yaxis, fmt.tick if in_money else percent)
    chance = [(each * x.max(), each * y.iloc[-1]) for each in (0.7, 0.5, 0.8)]
    return [
        Label(fmt.point(name), [at], colour["secondary"], bold=True),
        Label(fmt.say("charts.chance"), chance, colour["tertiary"]),
    ]


@chart()
@FALLIBLE.drawing
def profit_by_save_rate(fmt: Formatter, effect: Effect, ax: Axes, colour: Colours) -> list[Label]:
    forecast = fmt.results.forecast
    now, zero = float(forecast.prices.save_rate), fmt.results.tipping("save_rate", "zero")
    name = "measured_rate" if effect.stated is None else "assumed_rate"
    name = "list_rate" if effect.rates else name
    right = min(1.0, 1.5 * max(now, np.nan_to_num(zero), 0.05))
    ax.plot(
        [0, right],
        [forecast.first.profit_at(0), forecast.first.profit_at(right)],
        color=colour["primary"],
    )
    ax.axhline(0, color=colour["tertiary"], lw=0.6)
    marks = {
        fmt.say(f"charts.{name}", share=percent(now)): (now, forecast.recommended.profit.value)
    }
    if zero >= 0:
        marks[fmt.say("charts.breaks_even", share=percent(zero))] = (zero, 0.0)
    for at in marks.values():
        ax.plot(*at, "o", color=colour["foreground"], mec="white", clip_on=False, zorder=4)
    ax.set(xlim=(0, right), xlabel=fmt.say("charts.save_rate"), ylabel=fmt.say("charts.profit"))
    ticks(ax.xaxis)
    ticks(ax.yaxis, fmt.tick)
    return [Label(text, [at], colour["foreground"]) for text, at in marks.items()]


@chart(WIDE, 1.9)
@CHECKED.drawing
def promise_to_outcome(fmt: Formatter, last: FollowUp, ax: Axes, colour: Colours) -> list[Label]:
    promised, realised, parts = last.row.promised, last.row.realised, gap_parts(last)
    assert realised is not None
    starts = [0, *(promised.value + np.cumsum([0, *parts.values()]))[:-1], 0]
    sizes = [promised.value, *parts.values(), realised.value]
    inks = [colour["tertiary"], *[colour["secondary"]] * len(parts), colour["primary"]]
    rows = np.arange(len(sizes))
    ax.barh(rows, sizes, 0.6, left=starts, color=[(ink, 0.4) for ink in inks], edgecolor=inks)
    for row, each in ((0, promised), (len(sizes) - 1, realised)):
        ax.plot([each.low, each.high], [row, row], "|-", color=colour["foreground"], lw=1)
    steps = [capital(fmt.say(f"gap.{key}")) for key in parts]
    ax.set_yticks(rows, [fmt.say("charts.promised"), *steps, fmt.say("charts.realised")])
    ax.invert_yaxis()
    ax.grid(False)
    ax.set_xlabel(fmt.say("charts.lines_are_ranges"))
    ticks(ax.xaxis, fmt.tick, most=2 if is_narrow(ax) else 5)
    return []
