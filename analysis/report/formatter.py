"""One study's figures and names as text: rounded to what its data supports, and in its words."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from analysis.config.phrases import capital
from analysis.decision.sensitivity import BUDGET, HORIZON, RATE, RATE_FIELDS
from analysis.files.spelling import fold_name
from analysis.ranking.draws import Estimate
from analysis.ranking.rounding import adding_up
from analysis.report.formats import count, counted, percent, quoted
from analysis.report.markdown import Markdown, pipe_table
from analysis.results import Results

MILLION = 1e6
TRIFLING = 0.002


class Formatter:
    def __init__(self, results: Results, action: str | None = None) -> None:
        """With `action`, it speaks of that one, and otherwise of all that the study has."""
        say = results.settings.phrases
        self.results, self.say = results, say.of_action(action) if action else say
        self.words = self.say.words

    def of_action(self, name: str) -> Formatter:
        return Formatter(self.results, name)

    @property
    def first(self) -> Formatter:
        """For an exhibit that is of the first action alone."""
        return self.of_action(next(iter(self.results.effects)))

    def lever(self, key: str) -> str:
        """The name of a row of the sensitivity table."""
        action, _, own = key.rpartition(".")
        if key == BUDGET:
            return self.say("plan.budget")
        if not action:
            return self.say.assumption(key)
        say = self.of_action(action).say
        if self.results.settings.rules.levers.get(own) != "cost":
            return say("plan.own", assumption=say.assumption(own))
        has_offer = self.results.forecast.actions[action].prices.offer
        return (
            say("plan.before_offer", assumption=say.assumption(own))
            if has_offer
            else say.assumption(own)
        )

    def counted(self, number: float, word: str) -> str:
        """A count with one of the study's nouns, such as `call`."""
        return f"{count(number)} {self.words[word if count(number) == '1' else f'{word}s']}"

    def table(
        self,
        name: str,
        columns: dict[str, int],
        rows: Iterable[Sequence[str]],
        bold: int | None = None,
        **values: str,
    ) -> Markdown:
        """`columns` has the key of each heading under `tables.NAME`, and its share of the width."""
        headings = [self.say(f"tables.{name}.{key}", **values) for key in columns]
        return pipe_table(headings, columns.values(), rows, bold)

    def column(self, name: str) -> str:
        """A column as the documents name it: by `data.labels`, or else without its underscores."""
        labels = {fold_name(key): label for key, label in self.results.settings.data.labels.items()}
        if not re.fullmatch(r"[\w ]+", name):
            return labels.get(fold_name(name), name)
        words = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda m: f" {m[0].lower()}", name)
        return labels.get(fold_name(name), capital(words.replace("_", " ").strip()) or name)

    def level(self, column: str, level: str) -> str:
        """A level such as "1" or "yes" means nothing without its column."""
        is_bare = re.fullmatch(r"(?i)[-\d.,]+|y|n|yes|no|true|false", level)
        return quoted(f"{self.column(column)}: {level}" if is_bare else level)

    def model(self, name: str) -> str:
        return (
            self.say(f"models.{name}.name")
            if self._is_built_in(name)
            else quoted(self.column(name))
        )

    def model_tag(self, name: str) -> str:
        """For a table or a chart: no article."""
        if self._is_built_in(name):
            return capital(self.model(name).removeprefix("the "))
        return self.column(name)

    def model_description(self, name: str) -> str:
        if self._is_built_in(name):
            return self.say(f"models.{name}.what")
        is_score = name in self.results.settings.data.scores
        return self.say(f"tables.model_details.{'ready_made' if is_score else 'own'}")

    def point(self, name: str) -> str:
        targets = self.results.settings.targets
        tolerated = percent(targets.false_positive_rate or 0)
        return self.say(f"points.{name}", recall=percent(targets.recall), false_alarms=tolerated)

    @property
    def ranked_by(self) -> str:
        return self.words["expectation"] if self.results.forecast.per_customer else "risk"

    def price(self, amount: Any) -> str:
        """An assumption, which is exact."""
        is_whole = abs(amount - round(amount)) < 0.005 or abs(amount) >= 100
        return self._signed(amount, 0 if is_whole else 2)

    def to_the_cent(self, amount: float) -> str:
        """With its cents, if it has any."""
        return self._signed(amount, 2 if round(amount, 2) % 1 else 0)

    def ceiling(self, amount: float) -> str:
        """The most that may be paid, so it is never rounded up."""
        return self.price(math.floor(amount) if amount >= 100 else math.floor(100 * amount) / 100)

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

    def digits_of_parts(self, parts: Iterable[float], whole: float) -> int:
        """For a column that adds up: those of the whole, or enough that no part is far off.

        Making it add up can move a part by a whole step, so a step is at most a tenth of any part
        but a trifling one.
        """
        sizes = [abs(each) for each in parts if abs(each) > TRIFLING * abs(whole)]
        finest = -math.floor(math.log10(min(sizes) / 10)) if sizes else -99
        return max(self.digits(whole), min(finest, 0))

    def parts(self, amounts: Iterable[float], whole: float) -> list[str]:
        """Amounts that are scaled to add up to the whole as `money` prints it, and then that."""
        total = self.shown(whole)
        scaled = [each * total / whole if whole else 0.0 for each in amounts]
        digits = self.digits_of_parts(scaled, whole)
        return [self.money(each, digits) for each in [*adding_up(scaled, total, digits), total]]

    def money(self, amount: float, digits: int | None = None) -> str:
        digits = self.digits(amount) if digits is None else digits
        if abs(amount) >= MILLION and digits <= -4:
            return self._signed(round(amount, digits) / MILLION, max(6 + digits, 0)) + "m"
        return self._signed(round(amount, digits), 2 if digits > 0 and amount else 0)

    def span(self, estimate: Estimate) -> str:
        """A range, rounded so that it holds its figure as `money` prints that."""
        digits = self.digits(max(abs(estimate.value), (estimate.high - estimate.low) / 2))
        low, high = (round(each, digits) for each in (estimate.low, estimate.high))
        if not low <= self.shown(estimate.value) <= high:
            digits = self.digits(estimate.value)

        def end(amount: float) -> str:
            """One on the other side of zero keeps a digit, so that no loss is rounded away."""
            if amount * estimate.value < 0 and not round(amount, digits):
                return self.money(amount, min(-math.floor(math.log10(abs(amount))), 0))
            return self.money(amount, digits)

        return f"{end(estimate.low)} to {end(estimate.high)}"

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

    def assumption(self, key: str, value: float) -> str:
        """The value of a row of the sensitivity table."""
        if key.rpartition(".")[2] == "capacity":
            return count(value)
        if key == HORIZON:
            return counted(value, "day")
        return percent(value) if self.is_rate(key) else self.price(value)

    def is_rate(self, key: str) -> bool:
        return (
            key == RATE
            or self.results.settings.rules.levers.get(key.rpartition(".")[2]) in RATE_FIELDS
        )

    def _is_built_in(self, name: str) -> bool:
        return (
            f"models.{name}.name" in self.say.texts
            and name not in self.results.settings.data.scores
        )

    def _signed(self, amount: float, digits: int) -> str:
        sign = self.results.settings.economics.currency
        gap = "\u00a0" if sign[-1:].isalpha() else ""
        minus = "−" if round(amount, digits) < 0 else ""
        return f"{minus}{sign}{gap}{abs(amount):,.{digits}f}"
