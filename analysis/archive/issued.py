"""The list that a period issued. A rerun keeps the earlier ones under superseded/."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.archive.formulas import unescape_formulas
from analysis.archive.migrations import margins_of
from analysis.archive.records import SUMMARY, SUPERSEDED, Record, digest, read_record
from analysis.config.kinds import KINDS
from analysis.customers.customers import Customers
from analysis.customers.ids import locate
from analysis.decision.payoff import Payoff
from analysis.decision.save_rate import Trial
from analysis.errors import InputError
from analysis.files.dates import to_day
from analysis.ranking.draws import Estimate
from analysis.settings import Settings

Runs = dict[Path, Record]
"""Each summary of one period that has a list -> its record, the latest first."""


@dataclass(frozen=True)
class IssuedList:
    folder: Path
    """As `previous` names it."""
    summary_path: Path
    path: Path
    record: Record
    rows: pd.DataFrame
    """Those of its CSV file."""

    @property
    def period(self) -> str:
        return self.record.period

    @property
    def where(self) -> str:
        return f"previous ({self.folder})"

    @property
    def day(self) -> int | None:
        return to_day(self.record.day) if self.record.day else None

    @property
    def promised(self) -> Estimate:
        promise = self.record.promise
        return Estimate(promise.profit, promise.profit_low, promise.profit_high)

    @property
    def prices(self) -> Payoff:
        """Its save rate, its cost and its offer. Each customer's value is in `rows`."""
        record = self.record
        prices = {
            field: record.economics[key]
            for key, field in KINDS[record.kind].levers.items()
            if key in record.economics and field not in ("value", "margin")
        }
        if record.save_rate is not None:
            prices["save_rate"] = record.save_rate
        return Payoff(0.0, **prices)

    @property
    def sales_margin(self) -> float | None:
        """The share of sales that was margin, if its values were measured with one."""
        return self.record.economics.get("margin")

    @property
    def good_margins(self) -> np.ndarray:
        """What acting on each row gives up if it was no risk: a lender's margin, or nothing."""
        levers = KINDS[self.record.kind].levers
        stated = next((self.record.economics[k] for k, f in levers.items() if f == "margin"), 0.0)
        if isinstance(stated, str):
            return margins_of(self.rows).to_numpy(float)
        return np.full(len(self.rows), float(stated))

    @property
    def relative_save_rates(self) -> np.ndarray:
        """Each row's save rate over the list's. Its expected profit was worked out with it."""
        if self.record.save_rates is None:
            return np.ones(len(self.rows))
        risk, value, gain = self.rows[["risk", "value", "expected_profit"]].to_numpy(float).T
        none, every = (replace(self.prices, value=value, save_rate=e).gain(risk) for e in (0, 1))
        rates = (gain - none) / np.where(every > none, every - none, np.inf)
        mean = np.average(rates, weights=risk * self.is_contact + 1e-12) if len(rates) else 0
        return rates / mean if mean > 0 else np.ones(len(rates))

    @property
    def planned_spend(self) -> float:
        if planned := self.record.actions.get(KINDS[self.record.kind].action):
            return planned["spent"]
        calls, prices = int(self.is_contact.sum()), self.prices
        leavers = calls * self.record.promise.precision
        return round(prices.spend(calls, leavers, leavers * float(prices.save_rate)))

    def promised_by(self, days: int) -> Estimate | None:
        """The margin promised for its first days, less all of the spend. None if not on record."""
        margins, spend = self.record.promised_margin, self.planned_spend
        if days >= (self.record.horizon_days or 0):
            return self.promised
        if not margins:
            return None
        ends, amounts = [0, *margins], [0, *margins.values()]
        share = float(np.interp(days, ends, amounts)) / (amounts[-1] or 1)
        ends_of_range = vars(self.promised).values()
        return Estimate(*(round((each + spend) * share - spend) for each in ends_of_range))

    @property
    def trials(self) -> list[Trial]:
        """The counts of all the periods before it."""
        return [Trial(**each) for each in self.record.trials]

    @property
    def is_contact(self) -> np.ndarray:
        return (self.rows["action"] == KINDS[self.record.kind].action).to_numpy()

    @property
    def is_control(self) -> np.ndarray:
        return (self.rows["action"] == "control").to_numpy()

    def locate_in(self, customers: Customers) -> np.ndarray:
        """Where each row of the list is among these customers, or -1."""
        if customers.by_person and "person" in self.rows and customers.people is not None:
            return locate(self.rows["person"], customers.people)
        return locate(self.rows["id"], customers.ids)


def issued_lists(settings: Settings) -> list[IssuedList]:
    """One for each folder of `previous`, in that order."""
    runs = {folder: _runs_with_a_list(folder) for folder in settings.previous}
    stated = {}
    for path in settings.issued_list:
        path = path.with_suffix(".csv") if path.suffix == ".xlsx" else path
        folder, summary = _run_that_wrote(path, runs)
        stated[folder] = summary, path
    found = []
    for folder in settings.previous:
        summary, path = stated.get(folder) or _only_list(folder, runs[folder])
        found.append(IssuedList(folder, summary, path, runs[folder][summary], read_list(path)))
        _require_joinable(found[-1], settings.kind)
    if len({each.period for each in found}) < len(found):
        raise InputError("previous", "it names one period twice", "Keep one folder for each.")
    return found


def read_list(path: Path) -> pd.DataFrame:
    texts = ["id", "person", "reason_1", "reason_2", "reason_3"]
    listed = pd.read_csv(path, dtype=dict.fromkeys(texts, "str"), keep_default_na=False)
    return listed.assign(**{n: unescape_formulas(listed[n]) for n in texts if n in listed})


def _require_joinable(issued: IssuedList, kind: str) -> None:
    if issued.record.kind != kind:
        cause = f"it is a {issued.record.kind} study"
        raise InputError(issued.where, cause, "Point it to the same kind.")
    if not issued.record.id_column:
        cause = "its list has row numbers, which are no ids"
        raise InputError(issued.where, cause, "Remove previous.")


def _runs_with_a_list(folder: Path) -> Runs:
    earlier = sorted(folder.glob(f"{SUPERSEDED}/*/{SUMMARY}"), key=_number, reverse=True)
    runs = {path: read_record(path) for path in [folder / SUMMARY, *earlier]}
    # A folder that --out reuses also keeps the runs of other periods.
    period = runs[folder / SUMMARY].period
    return {path: run for path, run in runs.items() if run.issued and run.period == period}


def _only_list(folder: Path, runs: Runs) -> tuple[Path, Path]:
    """Its summary and its file, provided that all the period's runs gave the same actions."""
    records = {path: run.issued for path, run in runs.items() if run.issued}
    if not records:
        raise InputError(
            folder / SUMMARY,
            "that period issued no list, so there is nothing to follow up",
            "Remove previous, or point it to a period that had data.current.",
        )
    files = {path: record.find(folder) for path, record in records.items()}
    summary, latest = next(iter(files.items()))
    if latest is None:
        name, expected = records[summary].name, records[summary].sha256
        raise InputError(
            summary.parent / name,
            "it has changed since it was issued" if (folder / name).exists() else "it is missing",
            f"Restore {name} from your archive, as git does not hold it. SHA-256: {expected}.",
        )
    others = {
        file or path.parent / latest.name: None
        for path, file in files.items()
        if file is None or (file != latest and _actions(file) != _actions(latest))
    }
    if others:
        raise InputError(
            f"previous ({folder})",
            "that period drew up lists whose actions differ:"
            + "".join(f"\n  {each}" for each in [latest, *others]),
            "Set issued_list to the one that went out.",
        )
    return summary, latest


def _run_that_wrote(stated: Path, runs: dict[Path, Runs]) -> tuple[Path, Path]:
    """Its period's folder, and its summary."""
    sha256 = digest(stated)
    found = [
        (folder, path)
        for folder in runs
        for path, run in runs[folder].items()
        if run.issued and run.issued.sha256 == sha256
    ]
    if not found:
        raise InputError(
            f"issued_list ({stated})",
            f"no run in {', '.join(map(str, runs))} wrote this very file",
            "If issued_list is left from last time, remove it. Otherwise name the list as it was "
            "written, and point previous to a folder with its summary.",
        )
    return next((each for each in found if each[1].parent.samefile(stated.parent)), found[0])


def _actions(path: Path) -> set[tuple[str, str]]:
    listed = read_list(path).query("action != 'reserve'")
    return set(zip(listed["id"], listed["action"], strict=True))


def _number(summary: Path) -> tuple[int, str]:
    return len(summary.parent.name), summary.parent.name
