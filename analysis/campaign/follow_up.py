"""Last period's promise against what happened."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from analysis.archive.call_results import Dialling
from analysis.archive.issued import IssuedList
from analysis.archive.records import ListResult
from analysis.campaign.correction import without_calls
from analysis.customers.customers import Customers
from analysis.decision.action import Action
from analysis.decision.effects import NEARLY_ALL, Observed
from analysis.decision.payoff import Payoff
from analysis.decision.save_rate import Trial, estimate_save_rate
from analysis.errors import InputError
from analysis.ranking.calibration import multiply_odds, odds_ratio
from analysis.ranking.draws import Estimate
from analysis.ranking.rounding import ranged, rounded
from analysis.settings import Settings
from analysis.sources.source import Outcomes, Source

Verdict = Literal["above", "below", "as_promised", "cannot_tell"]


@dataclass(frozen=True)
class ListOutcomes:
    """An issued list, joined by id to what became of its customers."""

    outcomes: Outcomes
    customers: Customers
    rows: np.ndarray
    """Where each of those who were to be acted on, and who have an outcome, is in `customers`."""
    value: np.ndarray
    """What the list said that each of them was worth."""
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
class Result:
    """What a list earned, where its outcomes can show that."""

    observed: Observed
    profit: Estimate
    gap: Gap
    if_no_effect: float
    """What the campaign would have earned had it kept nobody."""
    assumed_spend: float


@dataclass(frozen=True)
class FollowUp:
    period: str
    calls: int
    controls: int
    """As listed. `trials` count those who were found."""
    trials: tuple[Trial, ...]
    """Those of all periods, this one's last."""
    promised: Estimate
    promised_precision: float
    promised_rate: float
    promised_save_rate: float
    outcome_rate: float
    """What it would have been without the calls."""
    save_rate: Estimate | None
    """Pooled over all periods."""
    result: Result | None = None
    dialling: Dialling | None = None
    spent: float | None = None
    """On calls and offers, by the team's sheet."""
    trend: tuple[ListResult, ...] = ()
    """The `row` of each period that has been followed up, oldest first."""

    def with_trend(self, results: dict[str, ListResult]) -> FollowUp:
        rows = (results[each.period] for each in self.trials if each.period in results)
        return replace(self, trend=tuple(rows))

    @property
    def realised(self) -> Estimate | None:
        return self.result.profit if self.result else None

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
        if self.result is None:
            return "cannot_tell"
        promised, realised = self.promised, self.result.profit
        gap = realised.value - promised.value
        if gap > np.hypot(realised.value - realised.low, promised.high - promised.value):
            return "above"
        if -gap > np.hypot(realised.high - realised.value, promised.value - promised.low):
            return "below"
        return "cannot_tell" if realised.holds(self.result.if_no_effect) else "as_promised"

    @property
    def trial(self) -> Trial:
        return self.trials[-1]

    @property
    def is_patchy(self) -> bool:
        return self.not_joined > (1 - NEARLY_ALL) * (self.calls + self.controls)

    @property
    def not_joined(self) -> int:
        return round(self.calls + self.controls - self.trial.called - self.trial.controls)


def join(outcomes: Outcomes, settings: Settings) -> ListOutcomes:
    issued, customers = outcomes.issued, outcomes.customers
    assert customers is not None
    rows = issued.locate_in(customers)
    called, held = (group & (rows >= 0) for group in (issued.is_contact, issued.is_control))
    if settings.rules.needs_control_group:
        _require_most(issued, int((called | held).sum()), settings)
    left = customers.outcome[rows]
    trial = Trial(
        issued.period, *(int(e.sum()) for e in (called, called & left, held, held & left))
    )
    value = issued.rows["value"].to_numpy(float)[called]
    return ListOutcomes(outcomes, customers, rows[called], value, trial)


def _require_most(issued: IssuedList, found: int, settings: Settings) -> None:
    """Those who are missing may be the very ones who left, and their calls cannot be undone."""
    listed = int((issued.is_contact | issued.is_control).sum())
    is_accepted = settings.campaign.accept_missing and found
    if found < NEARLY_ALL * listed and not is_accepted:
        raise InputError(
            settings.data.source,
            f"only {found:,} of the {listed:,} ids listed in {issued.period} have an outcome",
            "Export all of last period's customers, leavers too, with the same ids. If the rest "
            "are missing by chance alone, set campaign.accept_missing: true.",
        )


def follow_up(
    joined: ListOutcomes,
    trials: tuple[Trial, ...],
    dialling: Dialling | None,
    source: Source,
    action: Action,
) -> FollowUp:
    """`trials` are those of all periods, and `dialling` is from this list's sheet."""
    issued, pooled, untreated = joined.outcomes.issued, estimate_save_rate(trials), joined.customers
    if action.effect.needs_control_group:
        untreated, _ = without_calls(untreated, joined.outcomes, source, pooled)
    prices, spent = issued.prices, None
    if dialling:
        spent = float(dialling.dialled * prices.cost + dialling.took_offer * prices.offer)
    followed = FollowUp(
        period=issued.period,
        calls=int(issued.is_contact.sum()),
        controls=int(issued.is_control.sum()),
        trials=trials,
        promised=issued.promised,
        promised_precision=issued.record.promise.precision,
        promised_rate=issued.record.forecast_outcome_rate,
        promised_save_rate=float(prices.save_rate),
        outcome_rate=untreated.rate,
        save_rate=pooled,
        dialling=dialling,
        spent=spent,
    )
    if (observed := action.effect.observed(joined.trial, followed.calls)) is None:
        return followed
    return replace(followed, result=_result(followed, observed, _realised_prices(joined, action)))


def _realised_prices(joined: ListOutcomes, action: Action) -> Payoff:
    """The list's prices, with the mean value of its leavers and the mean margin of its stayers."""
    customers, left = joined.customers, joined.customers.outcome[joined.rows]
    margins = np.broadcast_to(action.price("margin", customers), len(customers))[joined.rows]
    value, margin = _mean(joined.value, left), _mean(margins, ~left)
    return replace(joined.outcomes.issued.prices, value=value, margin=margin)


def _result(followed: FollowUp, observed: Observed, prices: Payoff) -> Result:
    """The gap is taken apart by changing one assumption at a time to what was observed."""
    calls, assumed, precision = followed.calls, followed.promised_save_rate, observed.precision

    def profit(precision: float, save_rate: float) -> float:
        return float(calls * replace(prices, save_rate=save_rate).gain(precision))

    odds = odds_ratio(followed.promised_rate, followed.outcome_rate)
    at_new_rate = profit(multiply_odds(followed.promised_precision, odds), assumed)
    from_rate = at_new_rate - profit(followed.promised_precision, assumed)
    as_assumed, priced = profit(precision, assumed), profit(precision, observed.save_rate.value)
    saved = float(calls * precision * observed.save_rate.value * prices.value)
    realised, if_no_effect, at_stake = priced, profit(precision, 0), prices.value - prices.offer
    if followed.spent is not None:
        realised, if_no_effect, at_stake = saved - followed.spent, -followed.spent, prices.value
    below, above = observed.half_widths
    estimate = Estimate.of(realised, realised + np.array([-below, above]) * calls * at_stake, 1)
    from_ranking = as_assumed - followed.promised.value - from_rate
    gap = Gap(from_rate, from_ranking, priced - as_assumed, realised - priced)
    return Result(observed, estimate, gap, if_no_effect, saved - priced)


def _mean(amounts: np.ndarray, among: np.ndarray) -> float:
    return float(amounts[among].mean() if among.any() else amounts.mean())
