"""Results -> summary.json: rounded, in a stable order and with no time of day, so it diffs well."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import pandas as pd

from analysis.archive.call_results import stored
from analysis.archive.records import FORMAT, REFUSALS, REFUSALS_KEY
from analysis.campaign.follow_up import FollowUp
from analysis.campaign.ledger import Ledger, stored_row
from analysis.checks.drift import Shift
from analysis.decision.budgeting import Budgeting
from analysis.decision.effects import Effect
from analysis.decision.experiment import Experiment
from analysis.decision.uplift import RISK, GroupRates
from analysis.output.fingerprint import stated, versions
from analysis.ranking.draws import Estimate
from analysis.ranking.rounding import RATE_DIGITS, ranged, rounded
from analysis.results import Results, points_frame

OF_ANY_ACTION = ("contacts", "controls", "spent", "profit", "save_rate")


def summary_text(results: Results, inputs: dict[str, str], tables: dict[str, str]) -> str:
    figures = _of_every_study(results) | _of_the_list(results, tables)
    figures |= _of_the_source(results) | _of_earlier_lists(results, tables)
    run = {"settings": stated(results.settings), "inputs": inputs, "versions": versions()}
    return json.dumps(_whole(figures) | run, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _of_every_study(results: Results) -> dict[str, Any]:
    settings = results.settings
    data = results.data
    choice = results.evidence.choice
    rare = results.scenarios.rare
    return {
        "format": FORMAT,
        "period": settings.period,
        "kind": settings.kind,
        "customers": results.evidence.customers,
        "leavers": results.evidence.leavers,
        "outcome_rate": rounded(results.evidence.outcome_rate),
        "forecast_outcome_rate": rounded(results.forecast.rate),
        "base": data.base,
        "chosen_model": choice.chosen,
        "too_close_to_call": [name for name in choice.tied if name != choice.chosen],
        "threshold_unit": "expected_profit" if results.forecast.per_customer else "risk",
        "operating_points": _records(results.operating_points),
        "actions": _actions(results),
        "test_check": ranged("profit", results.forecast.on_test, 0),
        "models": {
            name: {part: row[part].to_dict() for part in ("validation", "test")}
            for name, row in results.models.iterrows()
        },
        "crossings": [
            {"models": [c.early, c.late], "false_positive_rate": rounded(c.false_positive_rate, 3)}
            for c in choice.crossings.found
        ],
        "enough_data_to_judge_crossings": choice.crossings.can_tell,
        "rare": {
            "outcome_rate": rare.rate,
            "auc": rounded(rare.auc),
            "average_precision": rounded(rare.average_precision),
            "operating_points": _records(points_frame(rare.points)),
        },
        "columns": list(data.columns),
        "excluded_columns": dict(sorted(data.history.excluded.items())),
        "rows_without_outcome": data.history.no_outcome,
        "rows_with_other_outcome": data.history.other_outcome,
    }


def _actions(results: Results) -> dict[str, Any]:
    """One action's further figures are those at the summary's top, and are not repeated."""
    rows = _records(results.actions)
    if len(rows) == 1:
        return {name: {key: row[key] for key in OF_ANY_ACTION} for name, row in rows.items()}
    budgeting = results.scenarios.budgeting
    assert budgeting is not None
    for name, row in rows.items():
        row |= _of_the_effect(results.effects[name], results)
        row |= {"profit_alone": rounded(budgeting.alone[name][1].profit, 0)}
        if margins := _promised_margin(results, [name]):
            row["promised_margin"] = margins
    return rows


def _promised_margin(results: Results, actions: Iterable[str]) -> dict[str, float]:
    """Up to each number of days."""
    if results.list_facts is None:
        return {}
    found: Counter[int] = Counter()
    for name in actions:
        part = results.forecast.actions[name]
        gross = part.point.profit.value + part.spend
        found.update({days: gross * e for days, e in results.list_facts.by_window[name].items()})
    return {str(days): rounded(each, 0) for days, each in found.items()}


def _of_the_effect(effect: Effect, results: Results) -> dict[str, Any]:
    summary: dict[str, Any] = {}
    if effect.experiment:
        summary["experiment"] = _experiment(effect.experiment, effect.rates, results)
    if effect.rates:
        summary["save_rates"] = effect.rates.stored()
    if measure := effect.measure:
        summary["measured_rate"] = {
            "overall": rounded(measure.overall),
            "error": list(map(rounded, measure.error)),
            "optimism_correction": rounded(measure.optimism_correction),
        }
    return summary


def _budget(budgeting: Budgeting) -> dict[str, Any]:
    """The figures of page one that set the plan beside others."""
    best, (_, single) = budgeting.best_alone
    more = budgeting.more
    return {
        "best_single_action": best,
        **ranged("gain_over_it", single.shortfall, 0),
        "binds": more is not None,
        **ranged("gain_from_a_quarter_more", more.difference if more else None, 0),
        "gain_per_extra_unit": None if more is None else rounded(budgeting.per_unit, 2),
    }


def _of_the_list(results: Results, tables: dict[str, str]) -> dict[str, Any]:
    if (facts := results.list_facts) is None:
        return {}
    name, today = f"{results.settings.rules.list_name}.csv", results.data.current
    record: dict[str, Any] = {"file": name, "sha256": tables[name]}
    record |= {key: getattr(facts, key) for key in ("contacts", "controls", "reserves")}
    if today and today.snapshot and results.settings.data.date:
        record["date"] = today.snapshot.isoformat()
    if results.effect.measure:
        record["save_rate"] = rounded(float(results.forecast.prices.save_rate))
    if margins := _promised_margin(results, results.effects):
        record["promised_margin"] = margins
    return {"list": record, "drift": list(map(_shift, results.drift))}


def _of_the_source(results: Results) -> dict[str, Any]:
    summary: dict[str, Any] = {}
    if results.segments:
        summary["segments"] = {n: _records(_rounded(e)) for n, e in results.segments.items()}
    summary |= _of_the_effect(results.effect, results)
    if budgeting := results.scenarios.budgeting:
        summary["budget"] = _budget(budgeting)
    if orders := results.data.orders:
        summary["orders"] = {
            "as_of": orders.as_of.isoformat(),
            "active_customers": orders.active_customers,
            "count": orders.notes.totals.orders,
            "sales": rounded(orders.notes.totals.sales, 2),
            "came_back": None if orders.came_back is None else rounded(orders.came_back),
            "horizon_days": orders.horizon_days,
            "mean_loss": rounded(results.loss.margin, 2) if results.loss else None,
        }
    if results.backtest is not None:
        rows = _records(_rounded(results.backtest)).items()
        summary["backtest"] = [_whole({"date": str(day)} | row) for day, row in rows]
    return summary


def _of_earlier_lists(results: Results, tables: dict[str, str]) -> dict[str, Any]:
    review, usual = results.review, results.settings.rules.action
    summary: dict[str, Any] = {}
    if results.settling:
        summary["periods_to_settle"] = asdict(results.settling)
    if review.refusals:
        summary[REFUSALS_KEY] = {
            "file": REFUSALS,
            "sha256": tables[REFUSALS],
            "ids": review.refusals,
        }
    if review.open_lists:
        summary["open_lists"] = {n: e.isoformat() for n, e in review.open_lists.items()}
    if review.early_sheets:
        summary["early_sheets"] = {
            n: stored(each, usual) for n, each in review.early_sheets.items()
        }
    if review.follow_up:
        summary["follow_up"] = _follow_up(review.follow_up, results.rate_check.pooled, usual)
    return summary


def _records(frame: pd.DataFrame) -> dict[str, Any]:
    return frame.astype(object).where(frame.notna(), None).to_dict("index")


def _rounded(frame: pd.DataFrame) -> pd.DataFrame:
    """Money has no decimals, and a count of customers two, since it may be weighted."""

    def digits(name: str) -> int:
        is_count = name in ("customers", "contacts") or name.endswith("leavers")
        return 0 if "profit" in name else 2 if is_count else RATE_DIGITS

    numbers = frame.select_dtypes(float)
    return frame.assign(**{n: [rounded(e, digits(n)) for e in numbers[n]] for n in numbers})


def _experiment(
    experiment: Experiment, rates: GroupRates | None, results: Results
) -> dict[str, Any]:
    counts = asdict(experiment.trial)
    return {
        **ranged("save_rate", experiment.save_rate, RATE_DIGITS),
        "varies_by": rates and (rates.grouping.by or RISK),
        **{name: each for name, each in counts.items() if name not in ("period", "action")},
        **ranged("gain", results.forecast.uplift, 0),
        "controls_needed": None if rates else experiment.controls_needed,
    }


def _whole(node: Any) -> Any:
    """Write 600, and not 600.0."""
    if isinstance(node, dict):
        return {key: _whole(value) for key, value in node.items()}
    return int(node) if isinstance(node, float) and node.is_integer() else node


def _shift(shift: Shift) -> dict[str, Any]:
    return {
        "column": shift.name,
        "index": rounded(shift.index, 2),
        "list_change": rounded(shift.change.of_list, 2),
        "forecast_change": rounded(shift.change.of_forecast, 2),
    }


def _follow_up(follow_up: FollowUp, pooled: Estimate | None, usual: str) -> dict[str, Any]:
    """`usual` is the kind's own action, whose name is left out where it stands alone."""
    row, gap = follow_up.row, follow_up.gap
    rates = {n: ranged("save_rate", e, RATE_DIGITS) for n, e in follow_up.save_rates.items()}
    return {
        "period": row.period,
        "verdict": follow_up.verdict,
        **ranged("promised_profit", row.promised, 2),
        **ranged("realised_profit", row.realised, 0),
        "spent": row.spent,
        **ranged("save_rate", pooled, RATE_DIGITS),
        "gap": {name: rounded(each.profit, 0) for name, each in gap.steps.items()} if gap else None,
        "beyond_chance": list(gap.reasons) if gap else [],
        "ids_not_joined": follow_up.not_joined,
        **(asdict(follow_up.dialling) if follow_up.dialling else {}),
        "total": _total(follow_up.ledger),
        "periods": [_whole(stored_row(each)) for each in follow_up.ledger.rows],
        "more_ordered": {
            period: ranged("first_window", each.first_window, 1)
            | ranged("later_windows", each.later_windows, 1)
            for period, each in follow_up.visits.items()
        },
        "trials": [
            {key: e for key, e in asdict(trial).items() if (key, e) != ("action", usual)}
            for trial in follow_up.trials
        ],
    } | ({} if list(rates) in ([], [usual]) else {"save_rates": rates})


def _total(ledger: Ledger) -> dict[str, Any]:
    total = ledger.total
    return {
        "verdict": ledger.verdict,
        "lists": len(total.rows) if total else 0,
        "promised_profit": total.promised.value if total else None,
        **ranged("realised_profit", total.realised if total else None, 0),
        "spent": rounded(total.spent, 2) if total else None,
    }
