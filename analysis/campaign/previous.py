"""Earlier periods' summaries, and the very lists that they issued."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.campaign.issued import read_list
from analysis.campaign.save_rate import Trial
from analysis.customers.customers import Customers
from analysis.customers.ids import locate
from analysis.customers.periods import to_day
from analysis.decision.payoff import Payoff
from analysis.errors import InputError
from analysis.ranking.draws import Estimate
from analysis.records import SUMMARY, read_summary
from analysis.settings import Settings


@dataclass(frozen=True)
class Previous:
    period: str
    listed: pd.DataFrame
    """The columns id, risk, value and action, and person if that period had one."""
    profit: Estimate
    precision: float
    outcome_rate: float
    """The leaving rate that the forecast rested on."""
    prices: Payoff
    """Its save rate, its cost and its offer. Values are in the list."""
    trials: tuple[Trial, ...]
    """The counts of all periods before it."""
    folder: Path
    summary: dict[str, Any]
    day: int | None
    """The day that its customers were described on, if it is on record."""

    @property
    def save_rate(self) -> float:
        return float(self.prices.save_rate)

    @property
    def trend(self) -> list[dict[str, Any]]:
        """The periods that it knew the results of. An older release stored only the last."""
        last = self.summary.get("follow_up")
        if not last or "periods" in last:
            return last["periods"] if last else []
        money = {key: last[key] for key in last if key.startswith(("promised_", "realised_"))}
        return [{"period": last["period"], "outcome_rate": self.summary["outcome_rate"], **money}]

    def rows_in(self, customers: Customers) -> np.ndarray:
        """Where each row of the list is among these customers, or -1."""
        if customers.by_person and "person" in self.listed and customers.people is not None:
            return locate(self.listed["person"], customers.people)
        return locate(self.listed["id"], customers.ids)


def read_previous(settings: Settings, issued: list[tuple[Path, Path, Path]]) -> list[Previous]:
    """Oldest first. `issued` is as `issued_lists` gives it."""
    found = [_read(settings, *each) for each in issued]
    if len({each.period for each in found}) < len(found):
        raise InputError("previous", "it names one period twice", "Keep one folder for each.")
    return sorted(found, key=lambda each: (each.day or 0, len(each.trials)))


def _read(settings: Settings, folder: Path, summary_path: Path, list_path: Path) -> Previous:
    try:
        summary = read_summary(summary_path)
        _check_it_can_be_joined(settings, folder, summary)
        day = summary["list"].get("date") or summary["settings"]["data"].get("current_date")
        promise = summary["operating_points"]["recommended"]
        economics = summary["settings"]["economics"]
        prices = {
            field: economics[key]
            for key, field in settings.rules.levers.items()
            if key in economics and field not in ("value", "margin")
        }
        if "save_rate" in summary["list"]:  # it was measured, and may have varied
            prices["save_rate"] = summary["list"]["save_rate"]
        return Previous(
            period=summary["period"],
            listed=read_list(list_path).filter(["id", "person", "risk", "value", "action"]),
            profit=Estimate(promise["profit"], promise["profit_low"], promise["profit_high"]),
            precision=promise["precision"],
            outcome_rate=summary["forecast_outcome_rate"],
            prices=Payoff(0.0, **prices),
            trials=tuple(Trial(**each) for each in summary.get("follow_up", {}).get("trials", [])),
            folder=folder,
            summary=summary,
            day=day and to_day(date.fromisoformat(day)),
        )
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            folder / SUMMARY, f"it lacks or garbles {error}", "Restore it from git."
        ) from None


def _check_it_can_be_joined(settings: Settings, folder: Path, summary: dict[str, Any]) -> None:
    where = f"previous ({folder})"
    if summary["kind"] != settings.kind:
        raise InputError(where, f"it is a {summary['kind']} study", "Point it to the same kind.")
    if not {"id", "person"} & set(summary["settings"]["data"]):
        raise InputError(where, "its list has row numbers, which are no ids", "Remove previous.")
