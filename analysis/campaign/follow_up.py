"""The earlier lists' promises against what happened."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from analysis.archive.archive import Archive
from analysis.archive.call_results import Dialling
from analysis.archive.records import ListResult
from analysis.campaign.correction import without_calls
from analysis.campaign.earnings import Visits, measure, visits
from analysis.campaign.gap import Gap
from analysis.campaign.joining import ListOutcomes
from analysis.campaign.ledger import Ledger, Verdict, verdict
from analysis.decision.effects import NEARLY_ALL, Effect
from analysis.decision.save_rate import Trial, estimate_save_rate
from analysis.ranking.draws import Estimate
from analysis.sources.source import Source


@dataclass(frozen=True)
class FollowUp:
    """The latest list whose outcomes are known, with the ledger of all of them."""

    row: ListResult
    calls: int
    controls: int
    """As listed. `trials` count those who were found."""
    gap: Gap | None
    dialling: Dialling | None
    ledger: Ledger
    visits: dict[str, Visits]
    """For each list that a log of orders covers."""
    trials: tuple[Trial, ...]
    """Those of all periods, oldest first."""
    save_rate: Estimate | None
    """Pooled over all periods."""
    promised_save_rate: float

    @classmethod
    def of(
        cls,
        joins: Sequence[ListOutcomes],
        trials: tuple[Trial, ...],
        source: Source,
        archive: Archive,
        effect: Effect,
    ) -> Self:
        pooled, last = estimate_save_rate(trials), joins[-1]

        def untreated_rate(joined: ListOutcomes) -> float:
            if not effect.needs_control_group:
                return joined.customers.rate
            return without_calls(joined.customers, joined.outcomes, source, pooled)[0].rate

        rows = [measure(each, untreated_rate(each), source.settings.data) for each in joins]
        ledger = Ledger.of(archive, rows, [each.period for each in trials])
        row = next(each for each in ledger.rows if each.period == last.issued.period)
        return cls(
            row=row,
            calls=last.calls,
            controls=int(last.issued.is_control.sum()),
            gap=Gap.of(last, row),
            dialling=archive.dialling.get(row.period),
            ledger=ledger,
            visits={each.issued.period: found for each in joins if (found := visits(each))},
            trials=trials,
            save_rate=pooled,
            promised_save_rate=float(last.issued.prices.save_rate),
        )

    @property
    def verdict(self) -> Verdict:
        return verdict([self.row])

    @property
    def trial(self) -> Trial:
        return next(each for each in self.trials if each.period == self.row.period)

    @property
    def is_patchy(self) -> bool:
        return self.not_joined > (1 - NEARLY_ALL) * (self.calls + self.controls)

    @property
    def not_joined(self) -> int:
        return round(self.calls + self.controls - self.trial.called - self.trial.controls)
