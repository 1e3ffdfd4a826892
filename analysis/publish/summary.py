"""Results -> summary.json: rounded, in a stable order and with no time of day, so it diffs well."""

import json
import math
from dataclasses import asdict
from typing import Any

from analysis.campaign.follow_up import FollowUp
from analysis.decision.contender import Measures
from analysis.decision.points import OperatingPoint
from analysis.publish.fingerprint import stated, versions
from analysis.ranking.draws import Estimate
from analysis.records import FORMAT
from analysis.results import ModelResult, Results

RATE, MONEY = 6, 2


def summary_text(results: Results, inputs: dict[str, str], tables: dict[str, str]) -> str:
    settings, outlook = results.settings, results.outlook
    summary: dict[str, Any] = {
        "format": FORMAT,
        "period": settings.period,
        "kind": settings.kind,
        "customers": results.data.customers,
        "outcome_rate": _round(results.data.outcome_rate),
        "forecast_outcome_rate": _round(outlook.rate),
        "base": results.data.base,
        "chosen_model": results.choice.chosen,
        "too_close_to_call": [n for n in results.choice.tied if n != results.choice.chosen],
        "threshold_unit": "expected_profit" if outlook.per_customer else "risk",
        "operating_points": _points(outlook.points),
        "models": {name: _model(model) for name, model in results.models.items()},
        "crossings": [
            {"models": [c.early, c.late], "false_positive_rate": _round(c.false_positive_rate)}
            for c in results.choice.verdict.crossings
        ],
        "enough_data_to_judge_crossings": results.choice.verdict.can_tell,
        "rare": {
            "outcome_rate": outlook.rare.rate,
            "auc": _round(outlook.rare.auc),
            "average_precision": _round(outlook.rare.average_precision),
            "operating_points": _points(outlook.rare.points),
        },
        "columns": list(results.data.columns),
        "excluded_columns": dict(sorted(results.data.history.excluded.items())),
        "rows_without_outcome": results.data.history.no_outcome,
        "rows_with_other_outcome": results.data.history.other_outcome,
    }
    if today := results.today:
        name = f"{settings.rules.list_name}.csv"
        summary["list"] = {
            "file": name,
            "sha256": tables[name],
            "contacts": today.facts.calls,
            "controls": today.facts.controls,
            "reserves": today.facts.reserves,
        }
        summary["drift"] = [
            {"column": shift.name, "index": _round(shift.index), "voids_forecast": shift.voids}
            for shift in today.shifts
        ]
    if results.follow_up:
        summary["follow_up"] = _follow_up(results.follow_up)
    summary |= {"settings": stated(settings), "inputs": inputs, "versions": versions()}
    return json.dumps(summary, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _round(number: float, digits: int = RATE) -> float:
    return round(float(number), digits) + 0.0  # adding zero turns -0.0 into 0.0


def _ranged(name: str, estimate: Estimate | None, digits: int) -> dict[str, float | None]:
    parts = {name: "value", f"{name}_low": "low", f"{name}_high": "high"}
    return {k: _round(getattr(estimate, p), digits) if estimate else None for k, p in parts.items()}


def _points(points: dict[str, OperatingPoint]) -> dict[str, Any]:
    return {
        name: {
            "threshold": point.threshold if math.isfinite(point.threshold) else None,
            "contacts": _round(point.contacts, MONEY),
            "recall": _round(point.recall),
            "false_positive_rate": _round(point.false_positive_rate),
            "precision": _round(point.precision),
            **_ranged("profit", point.profit, MONEY),
        }
        for name, point in points.items()
    }


def _measures(measures: Measures) -> dict[str, float | None]:
    return {
        "auc": _round(measures.auc),
        "average_precision": _round(measures.average_precision),
        "profit": _round(measures.profit, MONEY),
    }


def _model(model: ModelResult) -> dict[str, Any]:
    validation = _measures(model.validation.measures) | _ranged("auc", model.validation.auc, RATE)
    return {"validation": validation, "test": _measures(model.test)}


def _follow_up(follow_up: FollowUp) -> dict[str, Any]:
    gap = follow_up.gap
    return {
        "period": follow_up.period,
        **_ranged("promised_profit", follow_up.promised, MONEY),
        **_ranged("realised_profit", follow_up.realised, MONEY),
        **_ranged("save_rate", follow_up.save_rate, RATE),
        "gap": {name: _round(part, MONEY) for name, part in asdict(gap).items()} if gap else None,
        "ids_not_joined": follow_up.not_joined,
        "trials": [asdict(trial) for trial in follow_up.trials],
    }
