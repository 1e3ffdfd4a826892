"""How figures and names are said: rounded to what the data supports, in the study's words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.present.words import WORDS, Words
from analysis.ranking.draws import Estimate
from analysis.results import Results

MILLION = 1e6
RATE_LEVERS = ("save_rate", "outcome_rate")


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


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class Formatter:
    results: Results
    text: Callable[[str], str]
    """Makes the user's text safe where it is going."""

    @property
    def words(self) -> Words:
        return WORDS[self.results.settings.kind]

    def quoted(self, name: str) -> str:
        return f"“{self.text(name)}”"

    def model(self, name: str) -> str:
        return self.results.trained[name][0] if name in self.results.trained else self.quoted(name)

    def model_tag(self, name: str) -> str:
        """For a table or a chart: no article."""
        label = self.model(name) if name in self.results.trained else None
        return capital(label.removeprefix("the ")) if label else self.text(name)

    def price(self, amount: float) -> str:
        """An assumption, which is exact."""
        is_whole = abs(amount - round(amount)) < 0.005 or abs(amount) >= 100
        return self._signed(amount, 0 if is_whole else 2)

    def tick(self, amount: float) -> str:
        if abs(amount) < MILLION:
            return self.price(amount)
        decimals = len(f"{amount / MILLION:.2f}".rstrip("0").partition(".")[2])
        return self._signed(amount / MILLION, decimals) + "m"

    def money(self, amount: float, beside: float = 0.0) -> str:
        """An estimate: rounded to the width of the headline range, but to two digits at least."""
        size = max(abs(amount), beside)
        profit = self.results.forecast.recommended.profit
        spread = (profit.high - profit.low) / 4 or size / 10
        if size < 0.005:
            return self._signed(0, 0)
        digits = min(-math.floor(math.log10(min(spread, size / 10))), 2)
        if abs(amount) >= 0.005 and not round(amount, digits):  # a small loss is still a loss
            digits = min(-math.floor(math.log10(abs(amount))), 2)
        if abs(amount) >= MILLION and digits <= -4:
            return self._signed(round(amount, digits) / MILLION, max(6 + digits, 0)) + "m"
        return self._signed(round(amount, digits), 2 if digits > 0 else 0)

    def earn(self, profit: float, ending: str = "") -> str:
        return f"{'earn' if profit >= 0 else 'lose'}{ending} {self.money(abs(profit))}"

    def span(self, estimate: Estimate) -> str:
        size = max(abs(estimate.value), (estimate.high - estimate.low) / 2)
        return f"{self.money(estimate.low, size)} to {self.money(estimate.high, size)}"

    def likely(self, estimate: Estimate) -> str:
        return f"{self.money(estimate.value)} (likely {self.span(estimate)})"

    def threshold(self, threshold: float) -> str:
        if not math.isfinite(threshold):
            return "none"
        return self.price(threshold) if self.results.forecast.per_customer else percent(threshold)

    def lever(self, key: str, value: float) -> str:
        if key == "capacity":
            return count(value)
        return percent(value) if key in RATE_LEVERS else self.price(value)

    def _signed(self, amount: float, digits: int) -> str:
        sign = self.results.settings.economics.currency
        gap = "\u00a0" if sign[-1:].isalpha() else ""
        minus = "−" if round(amount, digits) < 0 else ""
        return f"{minus}{self.text(sign)}{gap}{abs(amount):,.{digits}f}"
