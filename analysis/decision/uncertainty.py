"""How far a campaign's profit may fall from its forecast.

The range has two parts: the error of a forecast that rests on a limited past, and the luck of who
leaves and who is kept. With several snapshots, the first takes in the swing between periods. The
save rate itself is taken as assumed.
"""

from itertools import zip_longest

import numpy as np

from analysis.decision.payoff import Amount, Payoff
from analysis.decision.policy import Plan
from analysis.decision.population import Population, shift_odds
from analysis.decision.sample import ScoredSample
from analysis.decision.swing import swing
from analysis.ranking.draws import RESAMPLES, Estimate

CAMPAIGNS_PER_RESAMPLE = 8
JEFFREYS = 0.5


def profit_range(population: Population, plan: Plan) -> Estimate:
    """The forecast, with the range that holds the next campaign's profit nine times in ten."""
    profit = plan.totals.profit
    if not plan.totals.contacts:
        return Estimate(0.0, 0.0, 0.0)
    campaigns, ends = profit + forecast_errors(population, plan), np.zeros(2)
    for action, (each, part) in enumerate(plan.parts(population)):
        if part.totals.contacts:
            campaigns = campaigns + _campaign_noise(each, part, action)
            ends += _worst_and_best(each, part)
    return Estimate.of(profit, np.clip(campaigns, *ends))


def _worst_and_best(population: Population, plan: Plan) -> np.ndarray:
    if any(population.relative_error):  # then not even these are sure
        return np.array([-np.inf, np.inf])
    top = population.candidates.top(plan.listed)
    gains = np.concatenate([np.ravel(gain) for _, gain in _gain_distribution(top.payoff, top.risk)])
    return np.array([gains.min(), gains.max()]) * plan.totals.contacts


def difference_range(other: tuple[Population, Plan], ours: tuple[Population, Plan]) -> Estimate:
    """What another plan earns beyond ours in the same campaign, with its 90% range.

    Luck counts only for those whom the two plans treat differently. Whoever a weaker action would
    keep, a stronger one is taken to keep too, so a change of action counts by the gap in rates.
    """
    population, plan = ours
    sample, variance = population.candidates.sample, 0.0
    theirs, own = (
        [
            e.candidates.shares(p.listed)[sample.place] * p.share_contacted
            for e, p in its.parts(each)
        ]
        for each, its in (other, ours)
    )
    # Which customers those are is luck too: by the lottery or, with no current file, altogether.
    unknown = plan.controls / (plan.listed or 1) if population.current else 1
    changes = [a - b for a, b in zip_longest(theirs, own, fillvalue=0)]
    menu = list(zip(sample.payoff.menu, changes, strict=False))
    rates = np.array([change * payoff.save_rate for payoff, change in menu])
    unshared = (np.abs(rates.sum(axis=0)) + 1e-300) / (np.abs(rates).sum(axis=0) + 1e-300)
    for payoff, change in menu:
        mean, luck = payoff.gain(sample.risk), unshared * gain_moment(payoff, sample.risk, 2)
        for side in (sample.weight * np.maximum(sign * change, 0) for sign in (1, -1)):
            between = (mean - np.average(mean, weights=side)) ** 2 if side.any() else 0
            variance += (side * (luck + unknown * between)).sum()
    random = np.random.default_rng([population.draws.seed, 3])
    luck = random.normal(0, np.sqrt(variance), (CAMPAIGNS_PER_RESAMPLE, RESAMPLES))
    difference = other[1].totals.profit - plan.totals.profit
    errors = forecast_errors(*other) - forecast_errors(*ours)
    return Estimate.of(difference, difference + errors + luck)


def forecast_errors(population: Population, plan: Plan) -> np.ndarray:
    """How the forecast moves when the past is resampled: a figure for each resample.

    Every plan of a population gets the same resamples, so two plans can be compared pair by pair.
    So do a plan's actions, whose errors therefore move together.
    """
    return np.sum([_errors_of_one_action(*each) for each in plan.parts(population)], axis=0)


def _errors_of_one_action(population: Population, plan: Plan) -> np.ndarray:
    if not plan.totals.contacts:
        return np.zeros(RESAMPLES)
    top, draws = population.past.top(population.depth(plan.listed)), population.draws
    assert top.outcome is not None
    random, payoff, size = np.random.default_rng(draws.seed), top.payoff, top.weight.sum()

    def resampled(amount: np.ndarray | float) -> np.ndarray:
        return np.bincount(np.asarray(top.block), top.weight * amount, draws.blocks) @ draws.weights

    # With today's customers known, all that is in doubt is how outcomes differ from risks.
    baseline = payoff.gain(top.risk) if population.current else np.zeros(len(top.risk))
    residual = payoff.gain(top.outcome.astype(float)) - baseline
    total, count = resampled(residual), resampled(1.0)
    # Half a customer of each outcome is added, as in a Jeffreys prior. Without it, a handful of
    # past customers who all left would promise certainty.
    past = population.past.sample
    extra = np.zeros(RESAMPLES)
    for outcome in (0.0, 1.0):
        half = random.gamma(JEFFREYS, _typical_weight(past, bool(outcome)), RESAMPLES)
        total = total + half * np.average(payoff.gain(outcome) - baseline, weights=top.weight)
        extra = extra + half
    errors = plan.totals.contacts * (
        total / (count + extra) - np.average(residual, weights=top.weight)
    )
    if not population.current:  # more or fewer such customers push the last ones out or in
        errors += _surplus_over_the_marginal(population, plan) * (count / size - 1)
    if top.weight_error is not None and top.outcome.any():
        error = np.average(top.weight_error, weights=top.weight * top.outcome + 1e-300)
        errors += plan.totals.saved * np.expm1(error * random.standard_normal(RESAMPLES))
    z = random.standard_normal(RESAMPLES)  # a split normal, since a ratio's interval is skewed
    errors += plan.totals.saved * np.where(z < 0, *population.relative_error) * z
    return errors + swing(population, plan)


def _typical_weight(sample: ScoredSample, outcome: bool) -> float:
    return float(sample.weight[sample.outcome == outcome].mean())


def _surplus_over_the_marginal(population: Population, plan: Plan) -> float:
    """What the list earns beyond as many customers like the last on it, or at least nothing."""
    top, last = population.candidates.top(plan.listed), plan.threshold
    if plan.surcharge is not None:
        last = plan.surcharge
    elif population.by_risk or not top.payoff.per_customer:  # then the threshold is a risk
        gains = np.broadcast_to(top.payoff.gain(last), top.weight.shape)
        last = float(np.average(gains, weights=top.weight))
    return max(plan.totals.profit - last * plan.totals.contacts, 0.0)


def _gain_distribution(payoff: Payoff, risk: np.ndarray) -> list[tuple[Amount, Amount]]:
    """The chance and the gain of each way in which a contact can end."""
    works, cost = np.abs(payoff.save_rate), payoff.cost
    sign = np.where(np.less(payoff.save_rate, 0), -1, 1)
    return [
        (risk * works, sign * (payoff.value - payoff.offer) - cost),
        (risk * (1 - works), -cost),
        ((1 - risk) * (1 - payoff.take_up), -payoff.margin - cost),
        ((1 - risk) * payoff.take_up, -payoff.margin - payoff.offer - cost),
    ]


def gain_moment(payoff: Payoff, risk: np.ndarray, power: int) -> np.ndarray:
    """A central moment of what each contact gains."""
    ends, mean = _gain_distribution(payoff, risk), payoff.gain(risk)
    return np.sum([chance * (gain - mean) ** power for chance, gain in ends], axis=0)


def _campaign_noise(population: Population, plan: Plan, action: int) -> np.ndarray:
    """Draws of one campaign's profit less its mean.

    Each contact ends in one of a few ways. The variance and the skew of their sum are exact, and
    the draws come from the shifted gamma distribution that has the same two.
    """
    top = population.candidates.top(plan.listed)
    past = population.past.top(population.depth(plan.listed))
    assert past.outcome is not None
    weight, payoff = top.weight * (plan.totals.contacts / plan.listed), top.payoff
    half = JEFFREYS * past.weight.mean()
    observed = ((past.weight * past.outcome).sum() + half) / (past.weight.sum() + 2 * half)
    risk = shift_odds(top.risk, np.average(past.risk, weights=past.weight), observed)
    mean = payoff.gain(risk)
    variance, third = (float((weight * gain_moment(payoff, risk, n)).sum()) for n in (2, 3))
    between = float((weight * (mean - np.average(mean, weights=weight)) ** 2).sum())
    if population.current:  # the lottery for the control group picks among known customers
        variance += between * plan.controls / plan.listed
    else:
        share = plan.listed / population.base
        variance += (
            between + _surplus_over_the_marginal(population, plan) ** 2 * (1 - share) / plan.listed
        )
    shape = (CAMPAIGNS_PER_RESAMPLE, RESAMPLES)
    if variance <= 0:
        return np.zeros(shape)
    skew = third / variance**1.5
    k = 4 / max(skew**2, 1e-6)
    draws = np.random.default_rng([population.draws.seed, 1, action]).standard_gamma(
        round(k, 6) or k, shape
    )
    return np.copysign(np.sqrt(variance / k), skew) * (draws - k)
