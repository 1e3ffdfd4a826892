"""Shares, counts, days and lists as plain text."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from analysis.ranking.draws import Estimate


def percent(share: Any) -> str:
    """
    >>> percent(0.271), percent(0.0585), percent(0.02), percent(0.0004), percent(0.997)
    ('27%', '5.9%', '2%', '0.04%', '99.7%')
    """
    points = 100 * abs(share)
    digits = 2 if points < 0.1 else 1 if points < 9.95 or 99.5 <= points < 100 else 0
    text = f"{points:,.{digits}f}"
    text = text.rstrip("0").rstrip(".") if digits else text
    return f"{'−' * int(share < 0 and text != '0')}{text}%"


def percent_range(estimate: Estimate) -> str:
    return f"{percent(estimate.low)} to {percent(estimate.high)}"


def count(number: float) -> str:
    return f"{number:,.0f}"


def counted(number: float, noun: str) -> str:
    return f"{count(number)} {noun}{'s' * (count(number) != '1')}"


def series(items: Sequence[str], most: int | None = None, last: str = "and") -> str:
    """
    >>> series(["a", "b", "c"]), series(["a", "b", "c", "d"], most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    if most and len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def time_span(days: int) -> str:
    """What follows "the last".

    >>> time_span(7), time_span(28), time_span(30), time_span(224), time_span(364)
    ('week', '4 weeks', '30 days', '7 months or so', '12 months or so')
    """
    if days > 70:
        return f"{days / 30.4:.0f} months or so"
    return counted(*((days, "day") if days % 7 else (days // 7, "week"))).removeprefix("1 ")


def quoted(text: str) -> str:
    return f"“{text}”"
