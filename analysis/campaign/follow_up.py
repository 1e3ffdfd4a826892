"""Last period's promise against what happened."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from analysis.archive.call_results import Dialling
from analysis.archive.issued import IssuedList
from analysis.archive.records import ListResult
from analysis.customers.customers import Customers
from analysis.decision.action import Action
from analysis.decision.save_rate import Trial, estimate_save_rate
from analysis.errors import InputError
from analysis.ranking.calibration import multiply_odds, odds_ratio
from analysis.ranking.draws import Estimate
from analysis.rounding import ranged, rounded
from analysis.settings import Settings

NEARLY_ALL = 0.95
Verdict = Literal["above", "below", "as_promised", "cannot_tell"]


@dataclass(frozen=True)
class Joined:
    """Last period's list, found in the new history."""

    previous: IssuedList
    rows: np.ndarray
    """Where those who were acted on are in the history."""
    risk: np.ndarray
    value: np.ndarray
    calls: int
    controls: int
    """As listed. `trial` counts those who were found."""
    trial: Trial


@dataclass(frozen=True)
class Gap:
    """Realised less promised profit, in parts that add up to it."""

    outcome_rate: float
    ranking: float
    save_rate: float
    spending: float
    """What the team's sheet shows was spent, against what the prices assume."""


@dataclass(frozen=True)
class FollowUp:
    period: str
    calls: int
    controls: int
    trials: tuple[Trial, ...]
    promised: Estimate
    promised_precision: float
    promised_rate: float
    promised_save_rate: float
    outcome_rate: float
    save_rate: Estimate | None
    """Pooled over all periods."""
    own_save_rate: Estimate | None = None
    precision: float | None = None
    """The share of those called who would have left."""
    realised: Estimate | None = None
    gap: Gap | None = None
    if_no_effect: float = 0.0
    """What the campaign would have earned had it kept nobody."""
    dialling: Dialling | None = None
    spent: float | None = None
    """On calls and offers, by the team's sheet."""
    assumed_spend: float = 0.0
    trend: tuple[ListResult, ...] = ()
    """The `row` of each period that has been followed up, oldest first."""

    @property
    def row(self) -> ListResult:
        return ListResult(
            period=self.period,
            outcome_rate=rounded(self.outcome_rate),
            **ranged("promised_profit", self.promised, 0),
            **ranged("realised_profit", self.realised, 0),
        )

    @property
    def verdict(self) -> Verdict:
        """Whether the promise came true, allowing for its own range and for the measurement's."""
        promised, realised = self.promised, self.realised
        if realised is None:
            return "cannot_tell"
        gap = realised.value - promised.value
        if gap > np.hypot(realised.value - realised.low, promised.high - promised.value):
            return "above"
        if -gap > np.hypot(realised.high - realised.value, promised.value - promised.low):
            return "below"
        return "cannot_tell" if realised.holds(self.if_no_effect) else "as_promised"

    @property
    def trial(self) -> Trial:
        return self.trials[-1]

    @property
    def is_patchy(self) -> bool:
        return self.not_joined > (1 - NEARLY_ALL) * (self.calls + self.controls)

    @property
    def not_joined(self) -> int:
        return round(self.calls + self.controls - self.trial.called - self.trial.controls)


def join(previous: IssuedList, history: Customers, settings: Settings) -> Joined:
    listed = previous.rows.assign(row=previous.locate_in(history))
    called, held = (listed[listed["action"] == a] for a in (settings.rules.action, "control"))
    found, held_found = called[called["row"] >= 0], held[held["row"] >= 0]
    if settings.rules.needs_control_group:
        _require_most(len(called) + len(held), len(found) + len(held_found), previous, settings)
    trial = Trial(
        period=previous.period,
        called=len(found),
        called_left=int(history.outcome[found["row"]].sum()),
        controls=len(held_found),
        controls_left=int(history.outcome[held_found["row"]].sum()),
    )
    return Joined(
        previous=previous,
        rows=found["row"].to_numpy(dtype=int),
        risk=found["risk"].to_numpy(dtype=float),
        value=found["value"].to_numpy(dtype=float),
        calls=len(called),
        controls=len(held),
        trial=trial,
    )


def _require_most(listed: int, found: int, previous: IssuedList, settings: Settings) -> None:
    """Those who are missing may be the very ones who left, and their calls cannot be undone."""
    is_accepted = settings.campaign.accept_missing and found
    if found < NEARLY_ALL * listed and not is_accepted:
        raise InputError(
            settings.data.source,
            f"only {found:,} of the {listed:,} ids listed in {previous.period} have an outcome",
            "Export all of last period's customers, leavers too, with the same ids. If the rest "
            "are missing by chance alone, set campaign.accept_missing: true.",
        )


def follow_up(
    joined: Joined,
    trials: tuple[Trial, ...],
    history: Customers,
    dialling: Dialling | None,
    action: Action,
) -> FollowUp:
    """`history` is already corrected for the calls, so its rate is what no calls would give.

    `trials` are those of all periods, this one's last.
    """
    previous, trial, prices = joined.previous, joined.trial, joined.previous.prices
    spent = None
    if dialling:
        spent = float(dialling.dialled * prices.cost + dialling.took_offer * prices.offer)
    known = FollowUp(
        period=previous.period,
        calls=joined.calls,
        controls=joined.controls,
        trials=trials,
        promised=previous.promised,
        promised_precision=previous.record.promise.precision,
        promised_rate=previous.record.forecast_outcome_rate,
        promised_save_rate=float(previous.prices.save_rate),
        outcome_rate=history.rate,
        save_rate=estimate_save_rate(trials),
        dialling=dialling,
        spent=spent,
    )
    if (observed := action.effect.observed(trial, joined.calls)) is None:
        return known
    own, precision, (low, high) = observed.save_rate, observed.precision, observed.margins

    left, calls = history.outcome[joined.rows], joined.calls
    margins = action.price("margin", history)
    value = _mean(joined.value, left)
    margin = _mean(np.broadcast_to(margins, len(history))[joined.rows], ~left)

    def profit(precision: float, save_rate: float) -> float:
        payoff = replace(previous.prices, value=value, save_rate=save_rate, margin=margin)
        return float(calls * payoff.gain(precision))

    at_new_rate = multiply_odds(
        previous.record.promise.precision,
        odds_ratio(previous.record.forecast_outcome_rate, history.rate),
    )
    from_rate = profit(at_new_rate, float(previous.prices.save_rate)) - profit(
        previous.record.promise.precision, float(previous.prices.save_rate)
    )
    as_assumed, priced = (
        profit(precision, float(previous.prices.save_rate)),
        profit(precision, own.value),
    )
    kept = calls * precision * own.value
    assumed_spend, at_stake = kept * value - priced, calls * (value - prices.offer)
    realised, if_no_effect = priced, profit(precision, 0)
    if spent is not None:
        realised, if_no_effect, at_stake = kept * value - spent, -spent, calls * value
    from_ranking = as_assumed - previous.promised.value - from_rate
    return replace(
        known,
        own_save_rate=own,
        if_no_effect=if_no_effect,
        assumed_spend=assumed_spend,
        precision=precision,
        realised=Estimate.of(realised, np.array([-low, high]) * at_stake + realised, 1),
        gap=Gap(from_rate, from_ranking, priced - as_assumed, realised - priced),
    )


def _mean(amounts: np.ndarray, among: np.ndarray) -> float:
    return float(amounts[among].mean() if among.any() else amounts.mean())
