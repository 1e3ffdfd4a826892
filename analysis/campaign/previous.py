"""Last period's summary, and the very list that it issued."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.campaign.issued import find_issued, read_list
from analysis.campaign.save_rate import Trial
from analysis.campaign.sequence import check_sequence
from analysis.customers.customers import Customers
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
    save_rate: float
    cost: float
    trials: tuple[Trial, ...]
    """The counts of all periods before it."""


def read_previous(settings: Settings, history: Customers) -> Previous | None:
    if (folder := settings.previous) is None:
        return None
    try:
        summary_path, list_path = find_issued(folder, settings.issued_list)
        summary = read_summary(summary_path)
        _check_it_can_be_joined(settings, folder, summary)
        check_sequence(settings, folder, summary, history)
        promise = summary["operating_points"]["recommended"]
        economics = summary["settings"]["economics"]
        stakes = {field: economics[key] for key, field in settings.rules.levers.items()}
        return Previous(
            period=summary["period"],
            listed=read_list(list_path).filter(["id", "person", "risk", "value", "action"]),
            profit=Estimate(promise["profit"], promise["profit_low"], promise["profit_high"]),
            precision=promise["precision"],
            outcome_rate=summary["forecast_outcome_rate"],
            save_rate=stakes.get("save_rate", 1.0),
            cost=stakes.get("cost", 0.0),
            trials=tuple(Trial(**each) for each in summary.get("follow_up", {}).get("trials", [])),
        )
    except (KeyError, TypeError) as error:
        raise InputError(
            folder / SUMMARY, f"it lacks or garbles {error}", "Restore it from git."
        ) from None


def _check_it_can_be_joined(settings: Settings, folder: Path, summary: dict[str, Any]) -> None:
    where = f"previous ({folder})"
    if summary["kind"] != settings.kind:
        raise InputError(where, f"it is a {summary['kind']} study", "Point it to the same kind.")
    if not {"id", "person"} & set(summary["settings"]["data"]):
        raise InputError(where, "its list has row numbers, which are no ids", "Remove previous.")
