"""The policy with several actions or a budget, against sums by hand and a linear programme."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from analysis.decision.payoff import Payoff
from analysis.decision.policy import Policy
from analysis.decision.sample import ScoredSample
from analysis.decision.uncertainty import profit_range
from tests.decision.test_policy import population
from tests.ranking.test_knapsack import highs

EMAIL, CALL = Payoff(100, 0.1, 1), Payoff(100, 0.5, 10)
BOTH = Payoff.of_all([EMAIL, CALL])


def contacts(plan):
    return [part.totals.contacts for _, part in plan.shared_out]


def known(risk, payoff):
    """Today's customers, with a past in which these risks came true exactly."""
    risk = np.array(risk)
    past = payoff.take(np.tile(np.arange(len(risk)), 2))
    customers = population([*risk, *risk], [1] * len(risk) + [0] * len(risk), past)
    weighted = customers.past.sample
    chance = np.where(weighted.outcome, weighted.risk, 1 - weighted.risk)
    customers = customers.of(replace(weighted, weight=chance), customers.draws)
    return customers.with_today(ScoredSample(risk, payoff, np.ones(len(risk))))


@pytest.mark.parametrize(
    ("budget", "calls", "expected", "profit"),
    [
        (np.inf, np.inf, [1, 2], 35 + 20 + 1),
        (np.inf, 1, [2, 1], 35 + 5 + 1),
        (12, np.inf, [2, 1], 35 + 5 + 1),
        (11, np.inf, [1, 1], 35 + 5),
        (9, np.inf, [3, 0], 8 + 5 + 1),
        (0, np.inf, [0, 0], 0),
    ],
)
def test_four_customers_by_hand(budget, calls, expected, profit):
    """An e-mail earns 8, 5, 1 and -0.5 of them, and a call 35, 20, 0 and -7.5."""
    plan = Policy(budget=budget, others=(calls,)).recommend(known([0.9, 0.6, 0.2, 0.05], BOTH))
    assert contacts(plan) == expected and plan.totals.profit == approx(profit)
    assert plan.spend == approx(expected[0] + 10 * expected[1])


@pytest.mark.parametrize("calls", [1, 4, 5, 9, 50, 95])
@pytest.mark.parametrize("spare", [0, 9.99, -1e-13])
def test_a_budget_for_so_many_calls_is_that_capacity(calls, spare):
    customers = known(np.linspace(0.3, 0.9, 200), CALL)
    ours = Policy(control_share=0.1, budget=10 * calls + spare).plan(customers)
    assert ours.totals.contacts == calls and ours.controls == approx(calls / 9, abs=1)
    assert ours.totals.profit == approx(Policy(calls, 0.1).plan(customers).totals.profit, rel=0.01)


@pytest.mark.parametrize("seed", range(12))
def test_it_is_within_a_hundredth_of_the_linear_programme_and_of_every_limit(seed):
    random = np.random.default_rng(seed)
    risk = random.choice(random.beta(1, 5, random.choice([6, 1500])), 1500)
    value, share = random.lognormal(5, random.choice([0, 0.8]), 1500), random.choice([0, 0.1, 0.5])
    prices = [(0.03, 0.05, 0, 0), (0.1, 0.05, 6, 0.3), (0.3, 4, 0, 0)]
    payoff = Payoff.of_all(Payoff(value, s, c, offer=o, take_up=t) for s, c, o, t in prices)
    limits = np.array([600, 700, 150, 60]) * np.where(random.random(4) < 0.6, 1, np.inf)
    budget, first, *others = limits
    plan = Policy(first, share, None, budget, tuple(others)).plan(known(risk, payoff))
    spend = np.array([c + o * (risk * s + (1 - risk) * t) for s, c, o, t in prices])
    gain = np.array([risk * s * value for s, *_ in prices]) - spend
    best = -highs(gain, spend, np.full(1500, 1 - share), limits).fun
    assert plan.totals.profit == approx(best, rel=0.01)
    assert (np.array([plan.spend, *contacts(plan)]) <= limits).all()


def test_offers_that_the_past_makes_dearer_still_fit_the_budget():
    voucher = Payoff(100, 0.5, 0, offer=20)
    today = ScoredSample(np.full(100, 0.2), voucher, np.ones(100))
    customers = population([0.2] * 100, [1] * 40 + [0] * 60, voucher, today=today)
    plan = Policy(budget=100).plan(customers)
    assert (plan.totals.contacts, plan.spend) == approx((25, 100))


def test_each_action_is_corrected_by_its_own_past_and_one_that_loses_is_closed():
    risk = np.repeat([0.8, 0.2], 100)
    today, left = ScoredSample(risk, BOTH, np.ones(200)), [1] * 60 + [0] * 40 + [1] * 5 + [0] * 95
    customers = population(risk, left, BOTH, today=today)
    policy = Policy(others=(np.inf,))
    assert [part.totals.leavers for _, part in policy.plan(customers).shared_out] == approx([5, 60])
    assert contacts(policy.recommend(customers)) == [0, 100]


def test_the_luck_of_two_actions_adds_as_that_of_one_list():
    risk = np.repeat([0.8, 0.4], 2000)
    left = np.random.default_rng(0).random(4000) < risk
    twins = Payoff.of_all([CALL, CALL])
    customers = population(risk, left, twins, today=ScoredSample(risk, twins, np.ones(4000)))
    one = profit_range(customers, Policy().plan(customers))
    two = profit_range(customers, Policy(2000, others=(2000,)).plan(customers))
    assert two.high - two.low == approx(one.high - one.low, rel=0.1)


def test_the_threshold_under_a_budget_is_the_least_risk_listed():
    risk = np.linspace(0.999, 0.5, 3000)
    plan = Policy(control_share=0.1, budget=375).plan(known(risk, Payoff(1000, 0.08, 1)))
    assert (plan.listed, plan.threshold) == (417, approx(risk[416], abs=1e-3))
