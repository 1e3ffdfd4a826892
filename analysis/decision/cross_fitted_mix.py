"""What a mix of actions achieves, measured on rows of the experiment that did not choose it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.customers.customers import Scored
from analysis.customers.split import rehash
from analysis.decision.allocation import gains_and_spends
from analysis.decision.cross_fitting import FEWEST_LEAVERS, FOLDS, LEAST_SHRINKAGE
from analysis.decision.effects import Effect, Measure
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Policy
from analysis.decision.uplift import Covariates, most_significant_grouping
from analysis.ranking.knapsack import Knapsack


def cross_fitted_mix(
    effects: Sequence[Effect], rows: Scored, payoff: Payoff, policy: Policy, base: float
) -> list[Effect]:
    """The effects, each measured one with the optimism of the whole plan and the error of that.

    Each fold is allocated with save rates that were fitted to the other nine. Its arms then show
    what such a plan keeps, by augmented inverse-propensity scores. `payoff` is that of `rows`, with
    the rates that were fitted to all of them, and `base` the size of a campaign.
    """
    measured = [n for n, each in enumerate(effects) if each.experiment and each.is_measured]
    history, risk = rows.customers, rows.risk
    fold, menu = rehash(history.key, "persuasion") % np.uint64(FOLDS), list(payoff.menu)
    scores, fitted, worth = np.zeros((3, len(effects), len(risk)))
    is_pooled = np.zeros(scores.shape, bool)
    for number in measured:
        rate, is_pooled[number] = _out_of_fold(effects[number], rows, fold)
        scores[number], fitted[number] = _scores(effects[number], rows, rate), risk * rate
        worth[number] = menu[number].value - menu[number].offer
        menu[number] = replace(menu[number], save_rate=rate)
    limits = np.array([policy.budget, *policy.capacities]) / (1 - policy.control_share) / base
    # A short list is priced on a longer one, whose smallest arm should hold enough leavers.
    enough = FEWEST_LEAVERS * len(risk) / np.bincount(history.arm).min()
    leavers = (_allocated(payoff, risk, limits)[measured] @ risk).sum()
    limits = limits * max(enough / (leavers or enough), 1)
    share, by_folds = np.zeros(scores.shape), Payoff.of_all(menu)
    for held_out in (fold == number for number in range(FOLDS)):
        share[:, held_out] = _allocated(by_folds.take(held_out), risk[held_out], limits)
    ours, in_sample = (
        _weights(each * worth, risk, fold, is_pooled)
        for each in (share, _allocated(payoff, risk, limits))
    )
    if (promised := (ours * fitted).sum()) <= 0:
        return list(effects)
    ratio = max((ours * scores).sum() / promised, LEAST_SHRINKAGE)
    # Folds share training rows, so a row whose allocation is unstable counts twice.
    noise = scores - ratio * fitted
    error = np.linalg.norm([(each * noise).sum(axis=0) for each in (ours, ours - in_sample)])
    ratio = min(ratio, 1 / max(float(np.max(payoff.menu[n].save_rate)) + 1e-9 for n in measured))
    error = float(error / (ratio * promised))
    return [
        replace(each, measure=Measure(each.common_rate, (error, error), float(ratio)))
        if number in measured
        else each
        for number, each in enumerate(effects)
    ]


def _out_of_fold(effect: Effect, rows: Scored, fold: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's save rate as the other folds would have it, and whether that is one for all."""
    assert effect.experiment is not None
    history, known = rows.customers, Covariates.of(rows)
    rate, is_pooled = np.empty(len(fold)), np.empty(len(fold), bool)
    for held_out in (fold == number for number in range(FOLDS)):
        train = ~held_out & effect.experiment.rows(history)
        called, left = history.called[train], history.outcome[train]
        rates, differs = most_significant_grouping(
            known.take(train), called, left, effect.experiment.arms
        )
        common = 1 - left[called].sum() / max(called.sum(), 1) / max(left[~called].mean(), 1e-9)
        rate[held_out] = rates(known.take(held_out)) if differs else max(common, 0)
        is_pooled[held_out] = not differs
    return rate, is_pooled


def _weights(
    stake: np.ndarray, risk: np.ndarray, fold: np.ndarray, is_pooled: np.ndarray
) -> np.ndarray:
    """What each row's score counts for. Where an action has one rate, its whole fold shows that."""
    fold = fold.astype(int)
    spread = [
        np.bincount(fold, each * risk)[fold] / np.bincount(fold, risk)[fold] for each in stake
    ]
    return np.where(is_pooled, spread, stake)


def _scores(effect: Effect, rows: Scored, rate: np.ndarray) -> np.ndarray:
    """For each row, an unbiased estimate of the chance that the action keeps them."""
    assert effect.experiment is not None
    arm, left, risk = rows.customers.arm, rows.customers.outcome, rows.risk
    is_held, is_treated = arm == 0, arm == effect.experiment.arm
    untreated = is_held * (left - risk) / is_held.mean()
    return risk * rate + untreated - is_treated * (left - risk * (1 - rate)) / is_treated.mean()


def _allocated(payoff: Payoff, risk: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """`limits` are per customer."""
    knapsack = Knapsack(*gains_and_spends(payoff, risk), np.ones(len(risk)))
    return knapsack.solve(limits * len(risk)).share
