"""Refit the chosen model on all history, score today's customers and apply the rule."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.campaign import drift, profile, reasons
from analysis.campaign.call_list import ListFacts, draw_up
from analysis.campaign.opt_outs import OptOuts
from analysis.customers.customers import Customers
from analysis.decision.rule import Plan
from analysis.models.fitting import Fitted
from analysis.models.validation import CrossValidation
from analysis.ranking.calibration import Calibration
from analysis.settings import Settings


@dataclass(frozen=True)
class Today:
    facts: ListFacts
    traits: tuple[profile.Trait, ...]
    shifts: tuple[drift.Shift, ...]


def rank_today(
    history: Customers,
    rows: Customers,
    opt_outs: OptOuts | None,
    chosen: str,
    calibration: Calibration,
    scored: CrossValidation,
    test_weight: np.ndarray,
    settings: Settings,
) -> tuple[Today, Plan, pd.DataFrame]:
    is_ready_made = chosen in settings.data.scores
    if is_ready_made:
        score = comparable = rows.supplied[chosen]
    else:
        final = Fitted.to(history, [chosen], settings.seed)
        score = final.score(rows.features)[chosen]
        # Drift compares like with like: one model, on two sets of customers that it never saw.
        comparable = scored.fitted.only(chosen).score(rows.features[: drift.MOST_ROWS])[chosen]
    current, barred = rows, opt_outs.barred if opt_outs else np.zeros(len(rows), dtype=bool)
    if settings.by_person:
        comparable = rows.take(slice(len(comparable))).highest(comparable)
        current, score, barred = rows.one_row_each(score), rows.highest(score), rows.highest(barred)
    unknown = opt_outs.unknown if opt_outs else 0
    listed = draw_up(current, score, calibration(score), barred, unknown, settings)
    if is_ready_made:
        why = reasons.explain_score(chosen, score[listed.rows])
    else:
        why = reasons.explain(
            current.take(listed.rows), history, lambda each: final.score(each)[chosen]
        )
    table = listed.table.assign(
        **{f"reason_{n + 1}": pd.Series(each, dtype="str") for n, each in enumerate(why.T)}
    )
    on_list = np.zeros(len(current), dtype=bool)
    on_list[listed.rows[(table["action"] != "reserve").to_numpy()]] = True
    before, now = calibration(scored.test[chosen]), calibration(comparable)
    shifts = drift.drift(history, rows, before, test_weight, now)
    return Today(listed.facts, profile.traits(current, on_list), shifts), listed.plan, table
