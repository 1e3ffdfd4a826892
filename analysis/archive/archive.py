"""All that a study inherits from its earlier periods. It is read once for a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd

from analysis.archive.call_results import Dialling, count_dialling
from analysis.archive.carried import CarriedRates, carried_measure
from analysis.archive.issued import IssuedList, issued_lists
from analysis.archive.refusals import gather_refusals
from analysis.customers.customers import Customers
from analysis.customers.segments import Cuts
from analysis.decision.effects import ByGroup, Effect, Measure
from analysis.settings import Settings


@dataclass(frozen=True)
class Archive:
    lists: tuple[IssuedList, ...]
    """Oldest first."""
    files: dict[str, Path]
    """Their summaries and lists, by their keys under `inputs` in summary.json."""
    dialling: dict[str, Dialling]
    """For each period whose sheet `data.call_results` names, or named before it had a row."""
    refusals: pd.Series
    """The ids of all who have told the team not to call again."""
    carried: CarriedRates | None
    measure: Measure | None

    @classmethod
    def open(cls, settings: Settings, home: Path = Path(), out: Path | None = None) -> Self:
        """Refusals are also sought near the study's folder `home`, and near the run's `out`."""
        named = issued_lists(settings)
        files: dict[str, Path] = {}
        for number, each in enumerate(named[::-1], start=1):
            key = "previous" if number == 1 else f"previous_{number}"
            files |= {key: each.summary_path, f"{key}_list": each.path}
        lists = tuple(sorted(named, key=lambda each: (each.day or 0, len(each.trials))))
        refusals, sheets = gather_refusals(settings, lists, home, out)
        dialling = count_dialling(
            {each: sheets[each] for each in settings.data.call_results}, lists
        )
        dialling = _early_sheets(lists) | dialling
        carried = CarriedRates.of(lists, settings), carried_measure(lists, settings)
        return cls(lists, files, dialling, refusals, *carried)

    @property
    def cuts(self) -> Cuts:
        """The segments whose bands must stay as they were."""
        return self.carried.cuts if self.carried else {}

    def effect_for(self, customers: Customers) -> Effect | None:
        """What an experiment measured, as the latest list carried it."""
        if self.carried:
            return ByGroup(None, measure=self.measure, rates=self.carried.rates_for(customers))
        return Effect(None, measure=self.measure) if self.measure else None


def _early_sheets(lists: Sequence[IssuedList]) -> dict[str, Dialling]:
    """Those that came back while their list's window was open, until its row has taken them in."""
    sheets = {p: Dialling(**e) for each in lists for p, e in each.record.early_sheets.items()}
    taken = {row.period for each in lists for row in each.record.results if row.spent_by_sheet}
    return {e.period: sheets[e.period] for e in lists if e.period in sheets.keys() - taken}
