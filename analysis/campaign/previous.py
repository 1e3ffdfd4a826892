"""Last period's summary, and the very list that it issued."""

import logging
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from analysis.campaign.guard import unguard
from analysis.campaign.save_rate import Trial
from analysis.errors import InputError
from analysis.ranking.draws import Estimate
from analysis.records import SUMMARY, SUPERSEDED, digest, read_summary
from analysis.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Previous:
    period: str
    listed: pd.DataFrame
    """The columns id, risk, value and action."""
    profit: Estimate
    precision: float
    outcome_rate: float
    """The leaving rate that the forecast rested on."""
    save_rate: float
    cost: float
    trials: tuple[Trial, ...]
    """The counts of all periods before it."""


def read_previous(settings: Settings) -> Previous | None:
    if (folder := settings.previous) is None:
        return None
    summary = read_summary(folder / SUMMARY)
    try:
        _check_it_comes_before(settings, folder, summary)
        path = find_list(folder, summary)
        _warn_of_other_lists(folder, path)
        promise = summary["operating_points"]["recommended"]
        economics = summary["settings"]["economics"]
        stakes = {field: economics[key] for key, field in settings.rules.levers.items()}
        listed = pd.read_csv(path, dtype={"id": "str", "person": "str"}, keep_default_na=False)
        return Previous(
            period=summary["period"],
            listed=listed[["risk", "value", "action"]].assign(
                **{n: unguard(listed[n]) for n in ("id", "person") if n in listed}
            ),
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


def find_list(folder: Path, summary: dict) -> Path:
    """The file with the recorded hash, in the period's folder or among its superseded runs."""
    if not (record := summary.get("list")):
        raise InputError(
            folder / SUMMARY,
            "that period issued no list, so there is nothing to follow up",
            "Remove previous, or point it to a period that had data.current.",
        )
    name = Path(record["file"]).name
    for path in [folder / name, *_superseded(folder, name)]:
        if path.is_file() and digest(path) == record["sha256"]:
            return path
    raise InputError(
        folder / name,
        "it has changed since it was issued" if (folder / name).exists() else "it is missing",
        f"Restore {name} from your archive, as git does not hold it. "
        f"Its SHA-256 is {record['sha256']}.",
    )


def _superseded(folder: Path, name: str) -> list[Path]:
    return sorted(folder.glob(f"{SUPERSEDED}/*/{name}"))


def _warn_of_other_lists(folder: Path, used: Path) -> None:
    if any(digest(path) != digest(used) for path in _superseded(folder, used.name)):
        log.warning(
            "Following up %s. That period was run more than once: if an earlier list was the one "
            "issued, point previous to its folder in %s.",
            used,
            folder / SUPERSEDED,
        )


def _check_it_comes_before(settings: Settings, folder: Path, summary: dict) -> None:
    if summary["period"] == settings.period:
        cause, remedy = f"it is this same period, {settings.period}", "Move period on."
    elif summary["kind"] != settings.kind:
        cause, remedy = f"it is a {summary['kind']} study", "Point previous to the same kind."
    elif not {"id", "person"} & set(summary["settings"]["data"]):
        cause, remedy = (
            "its list has row numbers, not ids, and cannot be joined",
            "Remove previous.",
        )
    elif summary["inputs"]["history"] == digest(settings.data.history):
        cause = "that period read this same history, so it cannot hold the new outcomes"
        remedy = "Point data.history to an export of what happened since."
    else:
        return
    raise InputError(f"previous ({folder})", cause, remedy)
