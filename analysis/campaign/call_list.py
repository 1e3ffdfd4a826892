"""A plan -> whom to call, whom to hold back and who is in reserve."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.customers.customers import Scored
from analysis.customers.split import rehash
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Plan
from analysis.ranking.calibration import RISK_DIGITS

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


def in_order(
    today: Scored, payoff: Payoff, is_barred: np.ndarray, most: int, period: str
) -> np.ndarray:
    """The rows of the `most` best customers who may be listed and are worth it, best first."""
    priority = payoff.priority(today.risk)
    paying = np.flatnonzero((priority >= payoff.break_even) & ~is_barred)
    if 0 < most < len(paying):
        paying = paying[priority[paying] >= np.partition(priority[paying], -most)[-most]]
    # Each period has its own lotteries, so that the same people do not always lose a tie.
    lot = rehash(today.customers.key[paying], "tie", period)
    return paying[np.lexsort((lot, -today.score[paying], -priority[paying]))][:most]


def draw_up(
    plan: Plan, today: Scored, payoff: Payoff, is_barred: np.ndarray, action: str, period: str
) -> tuple[np.ndarray, pd.DataFrame]:
    """Where each customer on the list is among today's, and the list without its reasons."""
    listed, contacts, customers = round(plan.listed), round(plan.totals.contacts), today.customers
    rows = in_order(today, payoff, is_barred, listed + math.ceil(RESERVE_SHARE * contacts), period)
    actions = np.full(len(rows), "reserve", dtype=object)
    actions[:listed] = action
    lottery = np.argsort(rehash(customers.key[rows[:listed]], "control", period), stable=True)
    actions[lottery[contacts:]] = "control"
    table = pd.DataFrame(
        {
            "id": customers.ids.iloc[rows].reset_index(drop=True),
            "rank": np.arange(1, len(rows) + 1),
            "risk": today.risk[rows],
            "expected_profit": payoff.take(rows).gain(today.risk[rows]).round(RISK_DIGITS),
            "action": pd.Series(actions, dtype="str"),
            "value": np.broadcast_to(payoff.value, len(customers))[rows],
        }
    )
    if customers.people is not None:
        table["person"] = customers.people.iloc[rows].reset_index(drop=True)
    return rows, table
