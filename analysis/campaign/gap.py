"""Why a list's result differs from its promise, and which of the reasons are more than chance."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analysis.archive.records import ListResult
from analysis.campaign.joining import ListOutcomes
from analysis.campaign.ledger import verdict
from analysis.decision.save_rate import estimate_save_rate
from analysis.ranking.calibration import multiply_odds, odds_ratio
from analysis.ranking.draws import LEVEL
from analysis.ranking.intervals import wilson

ORDER = ("outcome_rate", "ranking", "save_rate", "value", "spending")


@dataclass(frozen=True)
class Step:
    """One assumption of the promise, changed to what was found."""

    expected: float
    found: float
    profit: float
    is_clear: bool
    """Whether the two differ by more than chance."""


@dataclass(frozen=True)
class Gap:
    steps: dict[str, Step]
    """Their profits add up to the result less the promise."""
    is_clear: bool

    @classmethod
    def of(cls, joined: ListOutcomes, row: ListResult) -> Self | None:
        """The assumptions are changed one at a time. The ranking takes up any rounding."""
        issued, observed, realised = joined.issued, joined.observed, row.realised
        if not (observed and realised and row.comparable and row.spent is not None):
            return None
        calls, rate, planned = joined.calls, float(issued.prices.save_rate), issued.planned_spend
        promised, forecast = issued.record.promise.precision, issued.record.forecast_outcome_rate
        value, margin, is_uniform = _promised_prices(joined, row)
        outcome_rate, slope = row.outcome_rate, calls * (rate * value + margin)
        moved = float(multiply_odds(promised, odds_ratio(forecast, outcome_rate)))
        precision, kept = observed.precision, observed.kept.value
        as_priced = calls * (kept * value - (1 - precision.value) * margin)
        beyond = 0.0 if is_uniform else realised.value + row.spent - as_priced
        everyone, own = len(joined.customers), estimate_save_rate([joined.trial])
        steps = {
            "outcome_rate": Step(
                forecast,
                outcome_rate,
                slope * (moved - promised),
                not wilson(outcome_rate * everyone, everyone, LEVEL).holds(forecast),
            ),
            "save_rate": Step(
                rate,
                own.value if own else rate,
                calls * value * (kept - precision.value * rate),
                own is not None and not own.holds(rate),
            ),
            "value": Step(
                value,
                value + beyond / (calls * kept) if kept > 0 else np.nan,
                beyond,
                abs(beyond) > (realised.high - realised.low) / 2,
            ),
            "spending": Step(planned, row.spent, planned - row.spent, row.spent != planned),
        }
        rest = realised.value - row.promised_profit - sum(each.profit for each in steps.values())
        steps["ranking"] = Step(moved, precision.value, rest, not precision.holds(moved))
        return cls({name: steps[name] for name in ORDER}, verdict([row]) in ("above", "below"))

    @property
    def reasons(self) -> dict[str, Step]:
        """The steps that are more than chance, provided that the gap itself is."""
        return {name: e for name, e in self.steps.items() if self.is_clear and e.is_clear}


def _promised_prices(joined: ListOutcomes, row: ListResult) -> tuple[float, float, bool]:
    """The mean value and margin at which the promise adds up, and whether every row has them."""
    issued, called = joined.issued, joined.issued.is_contact
    values, margins = issued.rows["value"].to_numpy(float)[called], issued.good_margins[called]
    if row.basis == "stated_value" and not (np.ptp(values) or np.ptp(margins)):
        return float(values[0]), float(margins[0]), True
    margin = float(np.average(margins, weights=1 + 1e-9 - issued.rows["risk"][called]))
    precision = issued.record.promise.precision
    gross = (row.promised_profit + issued.planned_spend) / joined.calls + (1 - precision) * margin
    return gross / (precision * float(issued.prices.save_rate) or 1), margin, False
