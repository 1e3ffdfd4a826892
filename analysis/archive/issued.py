"""The list that a period issued. A rerun keeps the earlier ones under superseded/."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from analysis.archive.formulas import unescape_formulas
from analysis.archive.migrations import margins_of
from analysis.archive.periods import Run
from analysis.archive.records import Record
from analysis.config.economics import CONTROL, RESERVE
from analysis.config.kinds import KINDS
from analysis.customers.customers import Customers
from analysis.customers.ids import locate
from analysis.decision.payoff import Payoff
from analysis.decision.save_rate import Trial
from analysis.files.dates import to_day
from analysis.ranking.draws import Estimate


@dataclass(frozen=True)
class IssuedList:
    folder: Path
    """That of its period."""
    summary_path: Path
    path: Path
    record: Record
    rows: pd.DataFrame
    """Those of its CSV file."""

    @classmethod
    def of(cls, run: Run, path: Path) -> Self:
        return cls(run.period, run.summary, path, run.record, read_list(path))

    @property
    def period(self) -> str:
        return self.record.period

    @property
    def action(self) -> str:
        """The first."""
        return self.record.action_names[0]

    @cached_property
    def parts(self) -> dict[str, Self]:
        """Each action's own list, with its own lottery. Its rows keep their index."""
        planned = self.rows.get("planned", pd.Series(self.action, self.rows.index))
        return {
            name: replace(self, record=self.record.of_action(name), rows=self.rows[planned == name])
            for name in self.record.action_names
        }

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
        if self.record.actions:
            return sum(each.spent for each in self.record.actions.values())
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
        usual: dict[str, Any] = {"action": KINDS[self.record.kind].action}
        return [Trial(**usual | each) for each in self.record.trials]

    @property
    def is_contact(self) -> np.ndarray:
        return (~self.rows["action"].isin([CONTROL, RESERVE])).to_numpy()

    @property
    def is_control(self) -> np.ndarray:
        return (self.rows["action"] == CONTROL).to_numpy()

    def locate_in(self, customers: Customers) -> np.ndarray:
        """Where each row of the list is among these customers, or -1."""
        if customers.by_person and "person" in self.rows and customers.people is not None:
            return locate(self.rows["person"], customers.people)
        return locate(self.rows["id"], customers.ids)


def read_list(path: Path) -> pd.DataFrame:
    texts = ["id", "person", "action", "planned", "reason_1", "reason_2", "reason_3"]
    listed = pd.read_csv(path, dtype=dict.fromkeys(texts, "str"), keep_default_na=False)
    return listed.assign(**{n: unescape_formulas(listed[n]) for n in texts if n in listed})
