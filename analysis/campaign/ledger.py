"""The ledger: a row for each list, the programme's total, and the verdict on either."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from analysis.archive.archive import Archive
from analysis.archive.call_results import Dialling
from analysis.archive.records import ListResult
from analysis.campaign.earnings import Counts, rows_by_action, with_sheets
from analysis.ranking.draws import Estimate

Verdict = Literal["above", "below", "as_promised", "cannot_tell"]


@dataclass(frozen=True)
class Total:
    """Of rows that have a result. Each had its own lottery, so their errors are independent."""

    rows: tuple[ListResult, ...]
    promised: Estimate
    realised: Estimate
    spent: float

    @classmethod
    def of(cls, rows: Iterable[ListResult]) -> Self | None:
        if not (rows := tuple(each for each in rows if each.realised)):
            return None
        promised = Estimate.total([each.promised for each in rows])
        realised = Estimate.total([each.realised for each in rows if each.realised])
        return cls(rows, promised, realised, sum(each.spent or 0 for each in rows))


def verdict(rows: Iterable[ListResult]) -> Verdict:
    """Whether the promises came true, allowing for their own range and for the measurement's."""
    if (total := Total.of(each for each in rows if each.comparable)) is None:
        return "cannot_tell"
    promised, realised = total.promised, total.realised
    gap = realised.value - promised.value
    if gap > math.hypot(realised.value - realised.low, promised.high - promised.value):
        return "above"
    if -gap > math.hypot(realised.high - realised.value, promised.value - promised.low):
        return "below"
    # A campaign that achieves nothing loses what it spends.
    is_effect_shown = realised.low > -total.spent or realised.low == realised.high
    return "as_promised" if is_effect_shown else "cannot_tell"


def stored_row(row: ListResult) -> dict[str, Any]:
    actions = {name: stored_row(each) for name, each in row.actions.items()}
    stored = row.model_dump(exclude={"actions"}) | {"verdict": verdict([row])}
    return stored | ({"actions": actions} if actions else {})


@dataclass(frozen=True)
class Ledger:
    rows: tuple[ListResult, ...]
    """Oldest first."""

    @classmethod
    def of(cls, archive: Archive, measured: Sequence[ListResult], periods: Sequence[str]) -> Self:
        """The rows that earlier periods stored, brought up to date. A final row is kept as it is.

        `measured` are this run's, at their planned spend, and `periods` gives the order.
        """
        rows, lists = _stored(archive), {each.period: each for each in archive.lists}
        for row in measured:
            known = rows.get(row.period, row)
            is_worse = not row.realised or known.basis == "sales" != row.basis
            if known.is_final or known.realised and is_worse:
                row = known
            elif known.dialled is not None:
                issued = lists[row.period]
                sheets = _counts(rows_by_action(known, issued.record.kind))
                row = with_sheets(row, issued, sheets)
            rows[row.period] = row
        for period, sheet in archive.dialling.items():
            if period in rows:
                rows[period] = with_sheets(rows[period], lists[period], _counts(sheet))
        return cls(tuple(rows[each] for each in periods if each in rows))

    @property
    def total(self) -> Total | None:
        return Total.of(self.rows)

    @property
    def verdict(self) -> Verdict:
        return verdict(self.rows)

    @property
    def has_sales(self) -> bool:
        return any(each.basis == "sales" and each.realised for each in self.rows)

    @property
    def has_lost_money(self) -> bool:
        """Only closed rows can show that, since an open one has paid for margin still to come."""
        closed = Total.of(each for each in self.rows if each.closed)
        return self.verdict == "below" and closed is not None and closed.realised.high < 0


def _counts(found: Mapping[str, ListResult | Dialling]) -> Counts:
    return {n: (e.dialled, e.took_offer or 0) for n, e in found.items() if e.dialled is not None}


def _stored(archive: Archive) -> dict[str, ListResult]:
    """The latest copy of each row, unless an earlier one is final or knows the spend."""
    rows = [row for each in archive.lists for row in each.record.results]
    return {
        row.period: row for row in sorted(rows, key=lambda e: (e.is_final, e.dialled is not None))
    }
