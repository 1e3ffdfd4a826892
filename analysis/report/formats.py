"""Numbers and names as plain text: rounded to what the data supports, in the study's words."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from analysis.files.spelling import fold_name
from analysis.ranking.draws import Estimate
from analysis.report.words import WORDS, Words
from analysis.results import Results
lazy from analysis.models.candidates import LABELS

MILLION = 1e6
RATE_LEVERS = ("save_rate", "take_up", "outcome_rate")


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


def count(number: float) -> str:
    return f"{number:,.0f}"


def counted(number: float, noun: str) -> str:
    return f"{count(number)} {noun}{'s' * (count(number) != '1')}"


def series(items: Sequence[str], most: int | None = None) -> str:
    """
    >>> series(["a", "b", "c"]), series(["a", "b", "c", "d"], most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    if most and len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def quoted(text: str) -> str:
    return f"“{text}”"


def adding_up(parts: Sequence[float], total: float, digits: int = 0) -> list[float]:
    """Round the parts so that they add up to `total`, each moving as little as it can.

    >>> adding_up([1.4, 1.35, 1.25], 4)
    [2.0, 1.0, 1.0]
    """
    unit, shown = 10.0**-digits, [round(float(each), digits) for each in parts]
    for _ in range(round(abs(total - sum(shown)) / unit)):
        step = math.copysign(unit, total - sum(shown))
        shown[max(range(len(parts)), key=lambda n: (parts[n] - shown[n]) * step)] += step
    return shown


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class Formatter:
    results: Results

    @property
    def words(self) -> Words:
        return WORDS[self.results.settings.kind]

    def column(self, name: str) -> str:
        """A column as the documents name it: by `data.labels`, or else without its underscores."""
        labels = {fold_name(key): label for key, label in self.results.settings.data.labels.items()}
        if not re.fullmatch(r"[\w ]+", name):
            return labels.get(fold_name(name), name)
        words = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda m: f" {m[0].lower()}", name)
        return labels.get(fold_name(name), capital(words.replace("_", " ").strip()) or name)

    def model(self, name: str) -> str:
        trained = LABELS
        return trained[name][0] if name in trained else quoted(self.column(name))

    def model_tag(self, name: str) -> str:
        """For a table or a chart: no article."""
        trained = LABELS
        return (
            capital(trained[name][0].removeprefix("the ")) if name in trained else self.column(name)
        )

    def point(self, name: str) -> str:
        targets, w = self.results.settings.targets, self.words
        return {
            "recommended": "Recommended",
            "capacity": "Full capacity",
            "best_profit": "No ceiling",
            "recall_target": f"Aim at {percent(targets.recall)} of {w.leavers}",
            "fpr_target": f"Tolerate {percent(targets.false_positive_rate or 0)} false alarms",
            "default": "Risk of 50% or more",
        }[name]

    def price(self, amount: Any) -> str:
        """An assumption, which is exact."""
        is_whole = abs(amount - round(amount)) < 0.005 or abs(amount) >= 100
        return self._signed(amount, 0 if is_whole else 2)

    def tick(self, amount: float) -> str:
        if abs(amount) < MILLION:
            return self.price(amount)
        decimals = len(f"{amount / MILLION:.2f}".rstrip("0").partition(".")[2])
        return self._signed(amount / MILLION, decimals) + "m"

    def digits(self, size: float) -> int:
        """The decimals, usually negative, to which an estimate of this size is rounded.

        The headline is rounded to its range. A smaller amount keeps two digits, but goes at most
        one place further, so that no cents stand beside thousands. Ten or more never reads as zero.
        """
        profit = self.results.forecast.recommended.profit
        spread = (profit.high - profit.low) / 4
        own = -math.floor(math.log10(max(abs(size), 0.1) / 10))
        if not spread:
            return min(own, 0 if abs(size) >= 1 else 2)
        headline = -math.floor(math.log10(min(spread, max(abs(profit.value), 2 * spread) / 10)))
        never_nothing = own - 1 if abs(size) >= 10 else headline
        return min(max(min(own, headline + 1), headline, never_nothing), 2 if headline > 0 else 0)

    def money(self, amount: float, digits: int | None = None) -> str:
        digits = self.digits(amount) if digits is None else digits
        if abs(amount) >= MILLION and digits <= -4:
            return self._signed(round(amount, digits) / MILLION, max(6 + digits, 0)) + "m"
        return self._signed(round(amount, digits), 2 if digits > 0 and amount else 0)

    def span(self, estimate: Estimate) -> str:
        digits = self.digits(max(abs(estimate.value), (estimate.high - estimate.low) / 2))
        return f"{self.money(estimate.low, digits)} to {self.money(estimate.high, digits)}"

    def shown(self, amount: float) -> float:
        """The amount as `money` prints it, for a sum that must add up on the page."""
        return round(amount, self.digits(amount))

    def exactly(self, amount: float) -> str:
        """A sum or a difference of shown amounts, with all its digits."""
        digits = next(
            (d for d in range(self.digits(amount), 2) if abs(round(amount, d) - amount) < 1e-6), 2
        )
        return self.money(amount, digits)

    def threshold(self, threshold: float) -> str:
        if not math.isfinite(threshold):
            return "–"
        return self.price(threshold) if self.results.forecast.per_customer else percent(threshold)

    def lever(self, key: str, value: float) -> str:
        if key == "capacity":
            return count(value)
        return percent(value) if key in RATE_LEVERS else self.price(value)

    def _signed(self, amount: float, digits: int) -> str:
        sign = self.results.settings.economics.currency
        gap = "\u00a0" if sign[-1:].isalpha() else ""
        minus = "−" if round(amount, digits) < 0 else ""
        return f"{minus}{sign}{gap}{abs(amount):,.{digits}f}"
