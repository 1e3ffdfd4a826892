"""The earlier lists' promises against what happened."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from analysis.archive.archive import Archive
from analysis.archive.call_results import Dialling
from analysis.archive.records import ListResult
from analysis.campaign.correction import without_calls
from analysis.campaign.earnings import Visits, measure, rows_by_action, summed, visits
from analysis.campaign.gap import Gap
from analysis.campaign.joining import ListOutcomes
from analysis.campaign.ledger import Ledger, Verdict, verdict
from analysis.decision.effects import NEARLY_ALL, Effect
from analysis.decision.save_rate import Trial, estimate_save_rate
from analysis.ranking.draws import Estimate
from analysis.sources.source import Source

type Parts = Mapping[str, ListOutcomes]
"""A list's outcomes, by action."""


def pooled_rates(trials: Sequence[Trial]) -> dict[str, Estimate]:
    """Each action's save rate over all periods, where its control groups have measured one."""
    names = dict.fromkeys(each.action for each in trials)
    found = {name: estimate_save_rate([e for e in trials if e.action == name]) for name in names}
    return {name: each for name, each in found.items() if each}


def row_of(
    joined: ListOutcomes,
    parts: Parts,
    source: Source,
    effect: Effect,
    pooled: Mapping[str, Estimate],
) -> ListResult:
    """A list's row of the ledger, at its planned spend."""
    customers, issued, trade = joined.customers, joined.issued, joined.outcomes.trade
    if effect.needs_control_group:
        customers, _ = without_calls(customers, joined.outcomes, source, pooled)
    rows = {n: measure(each, customers.rate, source.settings.data) for n, each in parts.items()}
    promised = issued.promised_by(trade.days) if trade and issued.sales_margin is not None else None
    return summed(rows, issued, promised or issued.promised)


@dataclass(frozen=True)
class ActionResult:
    """What became of one action of the latest list."""

    row: ListResult
    trial: Trial
    gap: Gap | None
    promised_save_rate: float


@dataclass(frozen=True)
class FollowUp:
    """The latest list whose outcomes are known, with the ledger of all of them."""

    row: ListResult
    whole_promise: float
    """For the whole horizon. An open row has only that of its days so far."""
    calls: int
    controls: int
    """As listed. `trial` counts those who were found."""
    trial: Trial
    actions: dict[str, ActionResult]
    dialling: Dialling | None
    ledger: Ledger
    visits: dict[str, Visits]
    """For each list that a log of orders covers."""
    trials: tuple[Trial, ...]
    """Those of all periods and actions, oldest first."""
    save_rates: dict[str, Estimate]
    """For each action, pooled over all periods."""

    @classmethod
    def of(
        cls,
        last: ListOutcomes,
        lists: Sequence[Parts],
        ledger: Ledger,
        trials: tuple[Trial, ...],
        pooled: dict[str, Estimate],
        archive: Archive,
    ) -> Self:
        row = next(each for each in ledger.rows if each.period == last.issued.period)
        rows, dialled = (
            rows_by_action(row, last.issued.record.kind),
            archive.dialling.get(row.period),
        )
        actions = {
            n: ActionResult(rows[n], e.trial, Gap.of(e, rows[n]), float(e.issued.prices.save_rate))
            for n, e in lists[-1].items()
            if n in rows
        }
        seen = [
            [(e.issued.period, its) for e in each.values() if (its := visits(e))] for each in lists
        ]
        return cls(
            row=row,
            whole_promise=last.issued.promised.value,
            calls=last.calls,
            controls=int(last.issued.is_control.sum()),
            trial=last.trial,
            actions=actions,
            dialling=Dialling.total(dialled) if dialled else None,
            ledger=ledger,
            visits={each[0][0]: Visits.total([its for _, its in each]) for each in seen if each},
            trials=trials,
            save_rates=pooled,
        )

    @property
    def verdict(self) -> Verdict:
        return verdict([self.row])

    @property
    def gap(self) -> Gap | None:
        """Each action has its own, so a list has one only if it had one action."""
        gaps = [each.gap for each in self.actions.values()]
        return gaps[0] if len(gaps) == 1 else None

    @property
    def is_patchy(self) -> bool:
        return self.not_joined > (1 - NEARLY_ALL) * (self.calls + self.controls)

    @property
    def not_joined(self) -> int:
        return round(self.calls + self.controls - self.trial.called - self.trial.controls)
