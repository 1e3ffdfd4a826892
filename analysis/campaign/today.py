"""Refit the chosen model on all history, score today's customers and apply the rule."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.campaign import drift, profile, reasons
from analysis.campaign.call_list import ListFacts, draw_up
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
    current: Customers,
    barred: pd.Series,
    chosen: str,
    calibration: Calibration,
    scored: CrossValidation,
    settings: Settings,
) -> tuple[Today, Plan, pd.DataFrame]:
    if chosen in settings.data.scores:
        score = comparable = current.figures[chosen]
        listed = draw_up(current, score, calibration(score), barred, settings)
        why = reasons.explain_score(chosen, score[listed.rows])
    else:
        final = Fitted.to(history, [chosen], settings.seed)
        score = final.score(current.features)[chosen]
        listed = draw_up(current, score, calibration(score), barred, settings)
        why = reasons.explain(
            current.take(listed.rows), history, lambda rows: final.score(rows)[chosen]
        )
        # Drift compares like with like: one model, on two sets of customers that it never saw.
        comparable = scored.fitted.only(chosen).score(current.features[: drift.MOST_ROWS])[chosen]
    table = listed.table.assign(
        **{f"reason_{n + 1}": pd.Series(each, dtype="str") for n, each in enumerate(why.T)}
    )
    on_list = np.zeros(len(current), dtype=bool)
    on_list[listed.rows[(table["action"] != "reserve").to_numpy()]] = True
    risks = (calibration(each) for each in (scored.test[chosen], comparable))
    today = Today(
        listed.facts, profile.traits(current, on_list), drift.drift(history, current, *risks)
    )
    return today, listed.plan, table
