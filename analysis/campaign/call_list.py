"""A plan -> whom to call, whom to hold back and who is in reserve."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.campaign.exclusions import Exclusions
from analysis.config.economics import CONTROL, RESERVE
from analysis.customers.customers import CARRIED, Scored
from analysis.customers.split import rehash
from analysis.decision.decision import Decision
from analysis.decision.payoff import Payoff
from analysis.decision.selection import best_first, select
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
    by_window: dict[str, dict[int, float]]
    """For each action, if values are measured: days -> the share of its promised margin that
    falls within them."""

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
    contacted: list[np.ndarray]
    """Likewise those who get each action."""


def draw_up(decision: Decision, exclusions: Exclusions, source: Source) -> CallList | None:
    """None if there is no file of today's customers. Each action has a lottery of its own."""
    if (model := decision.model) is None:
        return None
    today, period = model.today, source.settings.period
    payoff, is_taken = decision.action.sample(today).payoff, exclusions.is_barred
    chosen = select((decision.population, decision.plan), today, payoff, is_taken, period)
    is_taken[np.concatenate(chosen)] = True
    blocks, reserves, contacted = [], [], []
    for (name, (_, plan)), rows, own in zip(
        decision.parts.items(), chosen, payoff.menu, strict=True
    ):
        contacts = round(plan.totals.contacts)
        lottery = np.argsort(rehash(today.customers.key[rows], "control", period), stable=True)
        actions = np.full(len(rows), CONTROL, dtype=object)
        actions[lottery[:contacts]] = name
        spare = best_first(today, own, is_taken, math.ceil(RESERVE_SHARE * contacts), period)
        is_taken[spare] = True
        blocks.append(_block(today, rows, own, actions, name))
        reserves.append(_block(today, spare, own, np.full(len(spare), RESERVE), name))
        contacted.append(rows[lottery[:contacts]])
    table = pd.concat([*blocks, *reserves])
    listed = today.take(table.index.to_numpy())
    leading = source.leading_reasons(listed.customers)
    why = reasons(listed, model, decision.comparison.predicted, leading, source.settings)
    table = table.reset_index(drop=True).assign(rank=np.arange(1, len(table) + 1), **why)
    facts = ListFacts(
        contacts=sum(map(len, contacted)),
        controls=round(decision.plan.controls),
        reserves=sum(map(len, reserves)),
        barred=int(exclusions.opted_out.sum()),
        barred_unknown=exclusions.unknown,
        refused=int(exclusions.refused.sum()),
        waiting=int(exclusions.waiting.sum()),
        resting=int(exclusions.resting.sum()),
        by_window={
            name: decision.values.by_window(today.take(rows))
            for name, rows in zip(decision.parts, chosen, strict=True)
        },
    )
    table["planned"] = table.pop("planned")  # last, so that the other columns keep their places
    return CallList(
        table, listed.customers.under(CARRIED), facts, np.concatenate(chosen), contacted
    )


def _block(
    today: Scored, rows: np.ndarray, payoff: Payoff, actions: np.ndarray, planned: str
) -> pd.DataFrame:
    """Some rows of the list, with their places among today's units for an index."""
    listed, payoff = today.take(rows), payoff.take(rows)
    columns = {
        "id": listed.customers.ids,
        "rank": 0,
        "risk": listed.risk,
        "expected_profit": payoff.gain(listed.risk).round(RISK_DIGITS),
        "action": pd.Series(actions, dtype="str"),
        "value": np.broadcast_to(payoff.value, len(actions)),
        **({"margin": payoff.margin} if np.ndim(payoff.margin) else {}),
        **listed.customers.frame.filter(["person"]),
        "planned": pd.Series([planned] * len(rows), dtype="str"),
    }
    return pd.DataFrame(columns).set_axis(rows)
