"""Page one's sum, in figures that give the headline when a reader works it through."""

from dataclasses import dataclass
from itertools import product

from analysis.report.formatter import Formatter
from analysis.report.section import ALWAYS, Facts
from analysis.results import Results

DECIMALS = sorted(product(range(5), (False, True)), key=sum)
"""For the counts, and whether a large price keeps its cents. The plainest are first."""


@dataclass(frozen=True)
class Sum:
    """Its figures as they are printed. Each product is of printed figures."""

    leavers: float
    kept: float
    wasted: float
    value: float
    margin: float
    gross: float
    calls: float
    offers: float
    forgone: float

    @classmethod
    def of(cls, results: Results, decimals: int, with_cents: bool) -> Sum:
        forecast, point = results.forecast, results.forecast.recommended
        value, margin = (
            round(float(each), 2 if with_cents or abs(each) < 100 else 0)
            for each in (forecast.value, forecast.prices.margin)
        )
        leavers, kept = round(point.leavers, decimals), round(point.kept, decimals)
        wasted = round(point.contacts, decimals) - leavers
        calls = sum(e.point.contacts * float(e.prices.cost) for e in forecast.actions.values())
        amounts = kept * value, calls, results.forecast.spend - calls, wasted * margin
        digits = 2 if with_cents and kept * value < 100 else 0
        return cls(leavers, kept, wasted, value, margin, *(round(e, digits) for e in amounts))

    @property
    def profit(self) -> float:
        return self.gross - self.calls - self.offers - self.forgone


def plainest_sum(fmt: Formatter) -> Sum:
    """With the fewest decimals at which it rounds to the headline, and no count is out by 5%."""
    point = fmt.results.forecast.recommended
    digits, sums = fmt.digits(point.profit.value), [Sum.of(fmt.results, *e) for e in DECIMALS]

    def will_do(each: Sum) -> bool:
        is_near = abs(each.kept - point.kept) <= 0.05 * abs(point.kept)
        return is_near and round(each.profit, digits) == round(point.profit.value, digits)

    return next(filter(will_do, sums), sums[-1])


@ALWAYS.facts()
def terms(fmt: Formatter, results: Results) -> Facts:
    shown, used = plainest_sum(fmt), results.settings.stakes
    may_fail = results.effect.needs_control_group
    # Calls' leavers are no term of the sum, so they need no decimals unless they are very few.
    leavers = round(shown.leavers) if may_fail and shown.leavers >= 10 else shown.leavers
    return {
        "leavers": _count(leavers),
        "wasted": _count(shown.wasted + shown.leavers - leavers),
        "kept": may_fail and _count(shown.kept),
        "value": fmt.to_the_cent(shown.value),
        "margin": "margin" in used and fmt.to_the_cent(shown.margin),
        "gross": fmt.to_the_cent(shown.gross),
        "forgone": "margin" in used and fmt.to_the_cent(shown.forgone),
        "call_spend": "cost" in used and fmt.to_the_cent(shown.calls),
        "offer_spend": "offer" in used and fmt.to_the_cent(shown.offers),
        "spend": "cost" in used and fmt.to_the_cent(shown.calls + shown.offers),
    }


def _count(customers: float) -> str:
    return f"{customers:,.4f}".rstrip("0").rstrip(".")
