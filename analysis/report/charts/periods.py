"""The charts over time."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num

from analysis.campaign.follow_up import FollowUp
from analysis.report.charts.chart import HALF, WIDE, chart, is_narrow, shortened, ticks
from analysis.report.charts.labels import Label
from analysis.report.colours import Colours
from analysis.report.formats import count
from analysis.report.formatter import Formatter
from analysis.report.sections.last_period import FOLLOWED
from analysis.report.sections.orders import ORDERS
from analysis.report.sections.track_record import PROMISED
from analysis.sources.orders.snapshots import OrderFacts


@chart(WIDE, 2.6)
@PROMISED.drawing
def track_record(fmt: Formatter, made: pd.DataFrame, ax: Axes, colour: Colours) -> list[Label]:
    """Each past period's promise and its range, against what the list would have delivered."""
    x, low = np.arange(len(made)), made["profit_low"]
    ax.bar(
        x,
        made["profit_high"] - low,
        0.5,
        low,
        color=(colour["primary"], 0.16),
        label=fmt.say("charts.likely"),
    )
    ax.hlines(
        made["promised_profit"],
        x - 0.25,
        x + 0.25,
        colour["primary"],
        label=fmt.say("charts.promised"),
    )
    style: dict[str, Any] = {"ls": "none", "mec": "white", "zorder": 4}
    ax.plot(
        x,
        made["profit"],
        marker="D",
        ms=7,
        color=colour["secondary"],
        label=fmt.say("charts.delivered"),
        **style,
    )
    if "recency_rule_profit" in made:
        ax.plot(
            x,
            made["recency_rule_profit"],
            "o",
            color=colour["tertiary"],
            label=fmt.say("charts.recency_rule"),
            **style,
        )
    _profit_by_period(
        fmt, ax, colour, [f"{each.day} {each:%b}\n{each.year}" for each in made.index]
    )
    ax.use_sticky_edges = False
    return []


@chart(WIDE, 2.6)
@FOLLOWED.drawing
def trend(fmt: Formatter, last: FollowUp, ax: Axes, colour: Colours) -> list[Label]:
    """Every period that was followed up: its promise, its result and, by its name, its rate."""
    rows = pd.DataFrame(list(map(dict, last.ledger.rows)))
    for name, shift, role, marker in (
        ("promised", -0.1, "primary", "o"),
        ("realised", 0.1, "secondary", "D"),
    ):
        x = np.arange(len(rows)) + shift
        value, low, high = (
            rows[f"{name}_profit{end}"].astype(float) for end in ("", "_low", "_high")
        )
        ax.vlines(x, low, high, (colour[role], 0.35), lw=3)
        ax.plot(
            x, value, marker=marker, color=colour[role], lw=0.8, label=fmt.say(f"charts.{name}")
        )
    rates = (fmt.say("charts.share_left", share=f"{each:.1%}") for each in rows["outcome_rate"])
    names = [f"{shortened(n)}\n{rate}" for n, rate in zip(rows["period"], rates, strict=True)]
    ax.set_xlabel(fmt.say("charts.bars_are_ranges"))
    _profit_by_period(fmt, ax, colour, names)
    return []


def _profit_by_period(fmt: Formatter, ax: Axes, colour: Colours, names: list[str]) -> None:
    """Finish a chart of profit with its zero line, its axes and its legend."""
    ax.axhline(0, color=colour["tertiary"], lw=0.6)
    name_places(ax, names)
    ax.set_ylabel(fmt.say("charts.profit"))
    ticks(ax.yaxis, fmt.tick)
    legend_above(ax)


@chart(HALF, 2.0)
@ORDERS.drawing
def weekly_buyers(fmt: Formatter, orders: OrderFacts, ax: Axes, colour: Colours) -> list[Label]:
    """The customers who ordered in each week of the log."""
    return _by_week(fmt, orders, ax, colour, "buyers", count)


@chart(HALF, 2.0)
@ORDERS.drawing
def weekly_sales(fmt: Formatter, orders: OrderFacts, ax: Axes, colour: Colours) -> list[Label]:
    """Their sales, less refunds."""
    return _by_week(fmt, orders, ax, colour, "sales", fmt.tick)


def _by_week(
    fmt: Formatter,
    orders: OrderFacts,
    ax: Axes,
    colour: Colours,
    name: str,
    say: Callable[[float], str],
) -> list[Label]:
    if not (weeks := orders.notes.totals.weeks[name]).any():  # the log has no amounts
        return []
    ax.plot(weeks.index - pd.Timedelta(days=3), weeks.to_numpy(), color=colour["primary"], lw=1.2)
    for each in orders.unusual:
        first, last = date2num([each.first, each.last])
        ax.axvspan(first, last + 1, color=(colour["secondary"], 0.2), lw=0)
    ax.set(
        ylabel=fmt.say(f"charts.weekly_{name}"), ylim=(min(weeks.min(), 0), 1.1 * weeks.max() or 1)
    )
    ax.xaxis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=5))
    ax.xaxis.set_major_formatter(ConciseDateFormatter(locator, show_offset=False))
    ticks(ax.yaxis, say, 4)
    return []


def name_places(ax: Axes, names: list[str]) -> None:
    """Name the periods along the axis: the latest, and as many others as there is room for."""
    step = -(-len(names) // (3 if is_narrow(ax) else 8))
    places = range(len(names) - 1, -1, -step)
    ax.set_xticks(places, [names[each] for each in places])
    ax.set_xlim(-0.7, len(names) - 0.3)


def legend_above(ax: Axes) -> None:
    columns = 2 if is_narrow(ax) else 4
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, frameon=False, borderpad=0)
