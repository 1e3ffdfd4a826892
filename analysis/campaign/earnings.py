"""What one list has earned: in sales where the log shows them, and else at its stated values.

Every price is the list's own. Customers count by the group that they were assigned to.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from analysis.archive.issued import IssuedList
from analysis.archive.records import ListResult
from analysis.campaign.joining import ListOutcomes
from analysis.config.kinds import KINDS
from analysis.ranking.ancova import adjusted_difference
from analysis.ranking.draws import Estimate
from analysis.ranking.rounding import ranged, rounded
from analysis.settings import Data

type Counts = Mapping[str, tuple[int, int]]
"""An action -> how many were contacted, and how many took the offer."""
SUMMED = ("spent", "dialled", "took_offer", "extra_margin", "offers_in_margin")


@dataclass(frozen=True)
class Visits:
    """How many more of those called ordered than would have. A visit shows in the first alone."""

    first_window: Estimate
    later_windows: Estimate | None
    """In an average window after the first, once one has passed."""

    @classmethod
    def total(cls, parts: Sequence[Self]) -> Self:
        later = [each.later_windows for each in parts if each.later_windows]
        first = Estimate.total([each.first_window for each in parts])
        return cls(first, Estimate.total(later) if later else None)


def measure(joined: ListOutcomes, outcome_rate: float, data: Data) -> ListResult:
    """One action's row of the ledger, at its planned spend."""
    issued, trade = joined.issued, joined.outcomes.trade
    promised: Estimate | None = issued.promised
    if trade and (share := issued.sales_margin) is not None:
        horizon, sales = issued.record.horizon_days, None
        if trade.sales is not None:  # else the row waits for an export that has amounts
            sales = _extra(joined, trade.sales, trade.baseline)
        margin, promised = sales.times(share) if sales else None, issued.promised_by(trade.days)
        terms: dict[str, Any] = {"basis": "sales", "days": trade.days, "horizon_days": horizon}
        terms |= {
            "closed": trade.days == horizon and trade.sales is not None,
            "offers_in_margin": 0 if data.net_of_offers else None,
        }
    else:
        margin, days = _at_stated_values(joined), issued.record.lapse_days or data.outcome_days
        terms = {"days": days, "horizon_days": days}
    unpaid = ListResult(
        period=issued.period,
        outcome_rate=rounded(outcome_rate),
        **ranged("promised_profit", promised or issued.promised, 2),
        comparable=promised is not None,
        extra_margin=rounded(margin.value, 0) if margin else None,
        **ranged("realised_profit", margin, 0),
        **terms,
    )
    spent, prices = issued.planned_spend, issued.prices
    offers = spent - joined.calls * float(prices.cost) if prices.offer else 0
    return _charged(unpaid, issued, spent, offers)


def summed(parts: Mapping[str, ListResult], issued: IssuedList, promised: Estimate) -> ListResult:
    """A list's row from those of its actions.

    Each action had its own lottery, so the results are independent. The promises are not, so
    their range is that of `promised`, the whole list's.
    """
    if list(parts) == [KINDS[issued.record.kind].action]:
        return next(iter(parts.values()))
    rows = list(as_counted(parts).values())
    results = [each.realised for each in rows if each.realised]
    own = Estimate.total([each.promised for each in rows])
    if rows == list(parts.values()):
        own = promised.times(1, plus=own.value - promised.value)

    def total(name: str) -> float | None:
        known = [getattr(each, name) for each in rows if getattr(each, name) is not None]
        return round(sum(known), 2) if known else None

    changes: dict[str, Any] = {name: total(name) for name in SUMMED}
    changes |= ranged("promised_profit", own, 2)
    changes |= ranged("realised_profit", Estimate.total(results) if results else None, 0)
    changes |= {"spent_by_sheet": all(each.spent_by_sheet for each in rows), "actions": dict(parts)}
    return rows[0].model_copy(update=changes)


def as_counted(parts: Mapping[str, ListResult]) -> dict[str, ListResult]:
    """Beside actions with a result, one with none counts by its spend, in promise and result."""

    def spend_alone(row: ListResult) -> ListResult:
        loss = Estimate(*[-round(row.spent or 0)] * 3)
        changes = ranged("promised_profit", loss, 0) | ranged("realised_profit", loss, 0)
        return row.model_copy(update=changes | {"offers_in_margin": None})

    if not any(each.realised for each in parts.values()):
        return dict(parts)
    return {name: each if each.realised else spend_alone(each) for name, each in parts.items()}


def with_sheets(row: ListResult, issued: IssuedList, sheets: Counts) -> ListResult:
    """The row with what these actions' sheets show was spent. The others stay as they are."""
    parts = {
        name: _with_sheet(each, issued.parts[name], *sheets[name]) if name in sheets else each
        for name, each in rows_by_action(row, issued.record.kind).items()
    }
    return summed(parts, issued, row.promised)


def rows_by_action(row: ListResult, kind: str) -> dict[str, ListResult]:
    return row.actions or {KINDS[kind].action: row}


def _with_sheet(row: ListResult, issued: IssuedList, dialled: int, took_offer: int) -> ListResult:
    """The row with what the team's sheet shows was spent. Its measured margin stays."""
    offers = took_offer * issued.prices.offer
    row = _charged(row, issued, dialled * float(issued.prices.cost) + offers, offers)
    sheet = {"spent_by_sheet": True, "dialled": dialled, "took_offer": took_offer}
    return row.model_copy(update=sheet)


def visits(joined: ListOutcomes) -> Visits | None:
    trade, observed = joined.outcomes.trade, joined.observed
    if trade is None or observed is None:
        return None
    windows = trade.later_windows
    later = None if windows is None else _extra(joined, windows, trade.baseline)
    return Visits(observed.kept.times(joined.calls), later)


def _charged(row: ListResult, issued: IssuedList, spent: float, offers: float) -> ListResult:
    """The row with this spend in place of its own.

    An offer that the log has deducted has cost the measured margin only the margin's share of it.
    So all of it is charged as spend, and that share is given back.
    """
    spent, given_back = rounded(spent, 2), None
    if row.offers_in_margin is not None:
        given_back = rounded(offers * (issued.sales_margin or 0), 2)
    changes = {"spent": spent, "offers_in_margin": given_back}
    if realised := row.realised:
        margin = row.extra_margin
        if margin is None:  # the row is from before format 3
            margin = realised.value + (issued.planned_spend if row.spent is None else row.spent)
        change = round(margin) + round(given_back or 0) - round(spent) - realised.value
        changes |= ranged("realised_profit", realised.times(1, plus=change), 0)
    return row.model_copy(update=changes)


def _extra(joined: ListOutcomes, outcome: np.ndarray, baseline: np.ndarray) -> Estimate | None:
    """The total of an outcome over all who were called, less what it would have been."""
    rows = joined.is_called | joined.is_held
    each = adjusted_difference(outcome[rows], joined.is_called[rows], baseline[rows])
    return each.times(joined.calls) if each else None


def _at_stated_values(joined: ListOutcomes) -> Estimate | None:
    """Those who were kept are priced like the list's leavers, and any margin like its stayers."""
    if (observed := joined.observed) is None:
        return None
    issued, called, left = joined.issued, joined.is_called, joined.left[joined.is_called]
    value = _mean(issued.rows["value"].to_numpy(float)[called], left)
    forgone = (1 - observed.precision.value) * _mean(issued.good_margins[called], ~left)
    return observed.kept.times(value, plus=-forgone).times(joined.calls)


def _mean(amounts: np.ndarray, among: np.ndarray) -> float:
    return float(amounts[among].mean() if among.any() else amounts.mean())
