"""All that a study inherits from its earlier periods. It is read once for a run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Self

import pandas as pd

from analysis.archive.call_results import Dialled, count_dialling, restored
from analysis.archive.carried import CarriedRates, carried_measure
from analysis.archive.issued import IssuedList
from analysis.archive.periods import Period, Periods, folders_of_periods, runs_in_sight
from analysis.archive.records import SUMMARY, records_among
from analysis.archive.refusals import gather_refusals
from analysis.archive.sequence import check_timing, of_another_history
from analysis.archive.sheets import Returned, Sheets
from analysis.archive.went_out import issued_lists
from analysis.config.kinds import KINDS
from analysis.config.phrases import action_key
from analysis.customers.customers import Customers
from analysis.customers.segments import Cuts
from analysis.decision.effects import ByGroup, Effect, Measure
from analysis.errors import InputError
from analysis.settings import Settings


@dataclass(frozen=True)
class Issued:
    """The lists that went out, and what came back."""

    lists: list[IssuedList]
    """In the order of `previous`."""
    chosen: dict[str, str]
    returned: list[Returned]
    refusals: pd.Series

    @classmethod
    def read(cls, settings: Settings, periods: Periods, home: Path, out: Path | None) -> Self:
        can_refuse = settings.rules.needs_control_group and (
            settings.data.id or settings.data.person
        )
        runs = list(runs_in_sight(settings, periods, home, out)) if can_refuse else []
        sheets = Sheets.read(settings, runs)
        returned = sheets.returned(periods.earlier)
        lists, chosen = issued_lists(periods.earlier, returned, settings)
        # Each file of refusals holds all before it, so a folder of periods needs only its latest.
        named = [each.folder for each in periods.earlier if each.is_named]
        followed = [each for each in lists if each.folder in named or each is lists[-1]]
        return cls(lists, chosen, returned, gather_refusals(runs, sheets, followed))


@dataclass(frozen=True)
class Archive:
    lists: tuple[IssuedList, ...]
    """Oldest first."""
    files: dict[str, Path]
    """Their summaries and lists, by their keys under `inputs` in summary.json."""
    dialling: dict[str, Dialled]
    """For each period whose sheet has come back, or came back before it had a row."""
    refusals: pd.Series
    """The ids of all who have told the team not to call again."""
    carried: dict[str, tuple[CarriedRates | None, Measure | None]]
    """What an experiment measured of each action, as the latest list carried it."""
    chosen: dict[str, str]
    """Each period that drew up several lists -> which one counts, and why."""
    withdrawn: list[str]
    """The periods that the latest one knew, and that turn out never to have been issued."""
    in_doubt: Period | None
    """The study's own period, if its list came from another history. That may be an older one."""

    @classmethod
    def open(
        cls,
        settings: Settings,
        home: Path = Path(),
        out: Path | None = None,
        day: date | None = None,
    ) -> Self:
        """Refusals are also sought near the study's folder `home`, and near the run's `out`.

        `day` is that of today's list, if it is known.
        """
        periods = Periods.of(settings, out, day)
        check_timing(periods, settings, out, day)
        issued = Issued.read(settings, periods, home, out)
        files: dict[str, Path] = {}
        for number, each in enumerate(issued.lists[::-1], start=1):
            key = "previous" if number == 1 else f"previous_{number}"
            files |= {key: each.summary_path, f"{key}_list": each.path}
        lists = tuple(
            sorted(issued.lists, key=lambda each: (each.day or 0, len(set(each.record.follows))))
        )
        withdrawn = _withdrawn(lists, settings)
        gone = [each for each in withdrawn if lists and each in lists[-1].record.follows]
        lists = tuple(replace(each, record=each.record.without(withdrawn)) for each in lists)
        _require_the_same_names(lists, settings)
        latest = lists[-1].parts if lists else {}
        return cls(
            lists,
            files,
            _early_sheets(lists) | count_dialling(issued.returned, lists),
            issued.refusals,
            {
                name: (CarriedRates.of(latest.get(name), e), carried_measure(latest.get(name), e))
                for name, e in settings.actions.items()
            },
            issued.chosen,
            gone,
            of_another_history(periods.own, settings),
        )

    @property
    def cuts(self) -> Cuts:
        """The segments whose bands must stay as they were."""
        return {**rates.cuts for rates, _ in self.carried.values() if rates}

    def effects_for(self, customers: Customers) -> dict[str, Effect]:
        return {
            name: ByGroup(None, measure=measure, rates=rates.rates_for(customers))
            if rates
            else Effect(None, measure=measure)
            for name, (rates, measure) in self.carried.items()
        }


def _require_the_same_names(lists: Sequence[IssuedList], settings: Settings) -> None:
    """Results are pooled by an action's name, so another spelling would split its history."""
    known = {action_key(name): name for each in lists for name in each.record.action_names}
    for name in settings.actions:
        if (then := known.get(action_key(name), name)) != name and then not in settings.actions:
            cause = f'"{name}" was "{then}" in an earlier period'
            raise InputError("economics.actions", cause, "Spell it as it was, to pool its results.")


def _withdrawn(lists: Sequence[IssuedList], settings: Settings) -> list[str]:
    """Those that were deleted from a folder of periods, with no sheet and before a row closed."""
    if not (folders := folders_of_periods(settings)):
        return []
    records = [each.record for each in lists]
    stay = {*each.early_sheets for each in records} | {each.period for each in records}
    stay |= {
        e.period for each in records for e in each.results if e.closed or e.dialled is not None
    }
    if absent := {*each.follows for each in records} - stay:
        tidied = records_among(path for each in folders for path in each.rglob(SUMMARY))
        absent -= {each.period for _, each in tidied}
    return sorted(absent)


def _early_sheets(lists: Sequence[IssuedList]) -> dict[str, Dialled]:
    """Those that came back while their list's window was open, until its row has taken them in."""
    sheets = {
        period: restored(stored, KINDS[each.record.kind].action)
        for each in lists
        for period, stored in each.record.early_sheets.items()
    }
    taken = {row.period for each in lists for row in each.record.results if row.dialled is not None}
    return {e.period: sheets[e.period] for e in lists if e.period in sheets.keys() - taken}
