"""Today's customers -> whom to call, whom to hold back and who is in reserve."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.customers.customers import Customers
from analysis.customers.split import rehash
from analysis.decision.payoff import Payoff
from analysis.decision.rule import Plan, Queue, calls_among, capacity_of, list_length
from analysis.settings import Settings

RESERVE_SHARE = 0.10


@dataclass(frozen=True)
class ListFacts:
    """All that the documents may know of the list."""

    calls: int
    controls: int
    reserves: int
    barred: int
    """Today's customers who are in the do-not-call file."""
    barred_unknown: int
    """Ids in that file that are not among today's customers."""


@dataclass(frozen=True)
class CallList:
    rows: np.ndarray
    """Where each listed customer is among today's."""
    table: pd.DataFrame
    facts: ListFacts
    plan: Plan


def draw_up(
    current: Customers,
    score: np.ndarray,
    risk: np.ndarray,
    is_barred: np.ndarray,
    unknown: int,
    settings: Settings,
) -> CallList:
    payoff = Payoff.of(settings.stakes, current.supplied)
    priority, capacity = payoff.priority(risk), capacity_of(settings)
    # Each period has its own lotteries, so that the same people are not always held back.
    lot = rehash(current.key, "tie", settings.period)
    paying = np.flatnonzero(priority >= payoff.break_even)
    paying = paying[np.lexsort((lot[paying], -score[paying], -priority[paying]))]
    places = np.flatnonzero(~is_barred[paying])

    listed = int(min(list_length(capacity, settings.control_share), len(places)))
    calls = int(calls_among(listed, capacity, settings.control_share))
    depth = int(places[listed - 1]) + 1 if listed else 0
    rows = paying[places[: listed + math.ceil(RESERVE_SHARE * calls)]]
    action = np.full(len(rows), "reserve", dtype=object)
    action[:listed] = settings.rules.action
    lottery = np.argsort(
        rehash(current.key[rows[:listed]], "control", settings.period), stable=True
    )
    action[lottery[calls:]] = "control"

    table = pd.DataFrame(
        {
            "id": current.ids.iloc[rows].reset_index(drop=True),
            "rank": np.arange(1, len(rows) + 1),
            "risk": risk[rows],
            "expected_profit": payoff.gain(risk)[rows],
            "action": pd.Series(action, dtype="str"),
            "value": np.broadcast_to(payoff.value, len(current))[rows],
        }
    )
    if current.people is not None:
        table["person"] = current.people.iloc[rows].reset_index(drop=True)
    queue = Queue(risk, payoff, current.weight, ~is_barred)
    facts = ListFacts(
        calls=calls,
        controls=listed - calls,
        reserves=len(rows) - listed,
        barred=int(is_barred.sum()),
        barred_unknown=unknown,
    )
    return CallList(rows, table, facts, Plan(queue, calls, listed, depth))
