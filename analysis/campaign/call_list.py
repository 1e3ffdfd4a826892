"""A plan -> whom to call, whom to hold back and who is in reserve."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.campaign.exclusions import Exclusions
from analysis.customers.customers import CARRIED, Scored
from analysis.customers.split import rehash
from analysis.decision.decision import Decision, best_first
from analysis.decision.payoff import Payoff
from analysis.models.reasons import reasons
from analysis.ranking.calibration import RISK_DIGITS
from analysis.sources.source import Source

RESERVE_SHARE = 0.10


@dataclass(frozen=True)
class ListFacts:
    """All that the documents may know of the list."""

    contacts: int
    controls: int
    reserves: int
    barred: int
    """Today's customers who are in the do-not-call file."""
    barred_unknown: int
    """Ids in that file that are not among today's customers."""
    refused: int
    """Those who told the team not to call again."""
    waiting: int
    """Those who are left off because an earlier list of theirs is still open."""
    resting: int
    """Those who are left off for `campaign.rest_days`."""
    by_window: dict[int, float]
    """Days -> the share of the promised margin that falls within them, if values are measured."""

    @property
    def left_off(self) -> int:
        return self.barred + self.refused + self.waiting + self.resting


@dataclass(frozen=True)
class CallList:
    table: pd.DataFrame
    """The rows of call-list.csv."""
    carried: pd.DataFrame
    """The columns of `campaign.carry`, for the same rows."""
    facts: ListFacts
    listed: np.ndarray
    """Where those who are acted on or held back are among today's units."""
    contacted: np.ndarray


def draw_up(decision: Decision, exclusions: Exclusions, source: Source) -> CallList | None:
    """None if there is no file of today's customers."""
    if (model := decision.model) is None:
        return None
    plan, action, period = decision.plan, decision.action, source.settings.period
    length, contacts = round(plan.listed), round(plan.totals.contacts)
    payoff, most = action.sample(model.today).payoff, length + math.ceil(RESERVE_SHARE * contacts)
    rows = best_first(model.today, payoff, exclusions.is_barred, most, period)
    listed = model.today.take(rows)
    lottery = np.argsort(rehash(listed.customers.key[:length], "control", period), stable=True)
    actions = np.full(len(rows), "reserve", dtype=object)
    actions[lottery[:contacts]], actions[lottery[contacts:]] = action.name, "control"
    leading = source.leading_reasons(listed.customers)
    why = reasons(listed, model, decision.comparison.predicted, leading, source.settings)
    facts = ListFacts(
        contacts=contacts,
        controls=round(plan.controls),
        reserves=len(rows) - length,
        barred=int(exclusions.opted_out.sum()),
        barred_unknown=exclusions.unknown,
        refused=int(exclusions.refused.sum()),
        waiting=int(exclusions.waiting.sum()),
        resting=int(exclusions.resting.sum()),
        by_window=decision.values.by_window(model.today.take(rows[:length])),
    )
    table, carried = _table(listed, payoff.take(rows), actions), listed.customers.under(CARRIED)
    return CallList(table.assign(**why), carried, facts, rows[:length], rows[lottery[:contacts]])


def _table(listed: Scored, payoff: Payoff, actions: np.ndarray) -> pd.DataFrame:
    columns = {
        "id": listed.customers.ids,
        "rank": np.arange(1, len(actions) + 1),
        "risk": listed.risk,
        "expected_profit": payoff.gain(listed.risk).round(RISK_DIGITS),
        "action": pd.Series(actions, dtype="str"),
        "value": np.broadcast_to(payoff.value, len(actions)),
        **({"margin": payoff.margin} if np.ndim(payoff.margin) else {}),
        **listed.customers.frame.filter(["person"]),
    }
    return pd.DataFrame(columns)
