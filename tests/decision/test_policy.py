"""The policy on customers few enough to count by hand."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from analysis.decision.budgeting import Alternative
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Policy
from analysis.decision.population import Population
from analysis.decision.sample import ScoredSample
from analysis.decision.uncertainty import profit_range
from analysis.ranking.draws import Draws

CALL = Payoff(value=300, save_rate=0.3, cost=15)


def population(risk, left, payoff=CALL, base=None, today=None, barred=None):
    draws = Draws.of(np.arange(len(risk)), seed=0)
    past = ScoredSample(
        np.array(risk), payoff, np.ones(len(risk)), np.array(left, bool), draws.block
    )
    population = Population.of(past.scaled_to(base or len(risk)), draws)
    return population if today is None else population.with_today(today, barred)


def test_break_even():
    assert (CALL.break_even, -CALL.gain(1) / CALL.gain(0)) == approx((1 / 6, 5))
    assert Payoff(value=300, save_rate=0, cost=0).break_even == np.inf


def test_a_declined_loan_avoids_a_loss_or_forgoes_a_margin():
    decline = Payoff(value=5000, margin=1000)
    assert (decline.gain(1), decline.gain(0), decline.break_even) == approx((5000, -1000, 1 / 6))


def test_it_stops_at_break_even_though_capacity_is_left():
    totals = Policy(4).plan(population([0.9, 0.2, 0.16, 0.1], [1, 0, 1, 0])).totals
    assert (totals.contacts, totals.leavers, totals.profit) == approx((2, 1, 60))


def test_calling_nobody_can_be_best():
    plan = Policy().plan(population([0.1, 0.05], [1, 0]))
    assert (plan.listed, plan.totals.profit, plan.threshold) == (0, 0, np.inf)


@pytest.mark.parametrize("seed", range(3))
def test_a_tie_across_the_capacity_line_is_shared(seed):
    order = np.random.default_rng(seed).permutation(6)
    risk, left = np.array([0.9, 0.5, 0.5, 0.5, 0.5, 0.1]), np.array([1, 1, 0, 0, 0, 0])
    totals = Policy(3).plan(population(risk[order], left[order])).totals
    assert (totals.contacts, totals.leavers, totals.profit) == approx((3, 1.5, 90))


def test_the_control_group_lengthens_the_list_and_earns_nothing():
    customers = population([0.9] * 9 + [0.5] * 11, [1] * 9 + [0] * 11)
    plan = Policy(9, control_share=0.1).plan(customers)
    assert (plan.listed, plan.controls, plan.totals.profit) == approx((10, 1, 0.9 * (9 * 75 - 15)))


def test_each_customer_may_have_a_value_a_save_rate_and_a_cost():
    payoff = Payoff(*np.array([[100, 2000, 400, 10], [0.3, 0.1, 0.5, 0.3], [15, 20, 5, 15]]))
    customers = population([0.9, 0.3, 0.8, 0.95], [0, 1, 1, 1], payoff)
    profits = [Policy(capacity).plan(customers).totals.profit for capacity in (1, 2, 3, 4)]
    assert profits == approx([195, 195 + 180, 195 + 180 - 15, 195 + 180 - 15])
    assert Policy(2).plan(customers).totals.kept == approx(0.6)
    assert Policy(1, threshold=0.0).plan(customers.sorted_by_risk()).totals.profit == approx(-12)


def test_todays_risks_are_corrected_by_how_true_the_pasts_were():
    # The past's top half had odds of 1 to 1 by its risks, and of 3 to 1 in truth.
    today = ScoredSample(np.repeat([0.25, 0.01], 40), CALL, np.ones(80))
    customers = population([0.5] * 40 + [0.01] * 40, [1] * 30 + [0] * 50, today=today)
    assert Policy().plan(customers).totals.leavers == approx(20)


def test_those_who_are_barred_are_neither_listed_nor_counted_on():
    today = ScoredSample(np.array([0.9, 0.9, 0.5, 0.5]), CALL, np.ones(4))
    customers = population([0.5] * 4, [1, 0] * 2, today=today, barred=today.risk > 0.6)
    assert (Policy(3).plan(customers).totals.leavers, customers.rate) == approx((1, 0.7))


def test_rare_churn_by_reweighting():
    usual = population([0.9] * 16 + [0.1] * 4 + [0.9] * 4 + [0.1] * 76, [1] * 20 + [0] * 80)
    for customers, precision in ((usual, 4 / 5), (usual.at_rate(0.02), 16 / 65)):
        totals = Policy().plan(customers).totals
        assert totals.leavers / totals.contacts == approx(precision)
    assert usual.at_rate(0.02).rate == approx(0.02)


def test_a_list_that_keeps_half_of_what_its_rates_say_earns_half_and_pays_for_every_call():
    customers = replace(population([0.9] * 10, [1] * 10), optimism_correction=0.5)
    totals = Policy().plan(customers).totals
    assert (totals.kept, totals.profit) == approx((1.5, 450 - 150))


def test_the_error_of_a_measured_value_is_in_the_range():
    # All 10,000 leave and are kept, for a million in all. Only the value is in doubt.
    # From a thousand resamples, each end of a range has a standard error of 4%.
    sure = population([1 - 1e-9] * 10_000 + [0] * 10, [1] * 10_000 + [0] * 10, Payoff(100, cost=1))
    doubted = replace(sure, relative_error=(0.2, 0.1))
    found = profit_range(doubted, Policy().plan(doubted))
    assert (found.value - found.low, found.high - found.value) == approx(
        (329_000, 164_500), rel=0.15
    )


def test_the_error_of_weights_that_undo_calls_is_in_the_range():
    # A lognormal factor with a sigma of 0.2 lies between 0.72 and 1.39 nine times in ten.
    left, draws = np.arange(20_000) < 10_000, Draws.of(np.arange(20_000), seed=0)
    ones = np.ones(20_000)
    past = ScoredSample(ones / 2, Payoff(100), ones, left, draws.block, 0.2 * ones)
    customers = Population.of(past, draws)
    found = profit_range(customers, Policy().plan(customers))
    assert (found.low, found.high) == approx((720_000, 1_390_000), rel=0.05)


def test_a_handful_who_all_left_promise_no_certainty():
    left = [1] * 3 + [0] * 990 + [1] * 7
    customers = population([0.9] * 3 + [0.01] * 997, left, Payoff(100, margin=100), base=10_000)
    assert profit_range(customers, Policy().plan(customers)).low < 0.5 * 30 * 100


@pytest.mark.parametrize("knows_today", [True, False])
@pytest.mark.parametrize(
    ("prices", "policy"),
    [(CALL, Policy(120, 0.1)), (CALL, Policy()), (Payoff(value=300, margin=100), Policy())],
)
@pytest.mark.parametrize("spread", [0, 0.8])
def test_the_range_holds_the_next_campaign_nine_times_in_ten(knows_today, prices, policy, spread):
    def draw(random):
        risk, value = random.beta(1, 4, 2000), 300 * random.lognormal(0, spread, 2000)
        left = random.random(2000) < risk**1.2  # so the risks are a little too high
        return risk, left, replace(prices, value=value if spread else 300)

    held = []
    for seed in range(300):
        random = np.random.default_rng(seed)
        past, (risk, left, payoff) = draw(random), draw(random)
        today = ScoredSample(risk, payoff, np.ones(2000)) if knows_today else None
        customers = population(*past, today=today)
        gain = payoff.gain(risk)
        listed = np.argsort(-gain)[: int(min((gain >= 0).sum(), policy.room))]
        called = random.permutation(listed)[: int(policy.contacts(len(listed)))]
        kept = left & (random.random(2000) < payoff.save_rate)
        earned = (kept * payoff.value - ~left * payoff.margin - payoff.cost)[called].sum()
        held.append(profit_range(customers, policy.plan(customers)).holds(earned))
    assert 0.85 <= np.mean(held) <= 0.95


def test_one_past_leaver_does_not_make_a_list_of_one_certain():
    risk = np.linspace(0.5, 0.49, 100)
    customers = population(risk, [1, 0] * 50, today=ScoredSample(risk, CALL, np.ones(100)))
    assert Policy(1).plan(customers).totals.leavers == approx(0.5, abs=0.01)


def test_a_list_that_is_forecast_to_earn_nothing_is_not_recommended():
    # Six are called for 90. One leaver brings back just that, and two bring twice as much.
    even, ahead = (population([0.5] * 6, [1] * n + [0] * (6 - n)) for n in (1, 2))
    assert (Policy().plan(even).listed, Policy().recommend(even).listed) == (6, 0)
    assert Policy().recommend(ahead).totals.profit == approx(90)
    assert Policy(threshold=0.3).recommend(even).listed == 6  # an option is priced as it is


@pytest.mark.parametrize("knows_today", [True, False])
@pytest.mark.parametrize("change", ["twice the capacity", "sorted by risk"])
def test_the_range_of_a_difference_holds_the_next_campaign_nine_times_in_ten(knows_today, change):
    def draw(random):
        risk, value = random.beta(1, 4, 2000), 300 * random.lognormal(0, 0.8, 2000)
        return risk, random.random(2000) < risk, replace(CALL, value=value)

    held, policy = [], Policy(120)
    for seed in range(300):
        random = np.random.default_rng(seed)
        past, (risk, left, payoff) = draw(random), draw(random)
        today = ScoredSample(risk, payoff, np.ones(2000)) if knows_today else None
        ours = population(*past, today=today)
        other, top = (Policy(240), ours), np.argsort(-risk * payoff.value)
        theirs = top[:240]
        if change == "sorted by risk":
            other = Policy(120, threshold=-np.inf), ours.sorted_by_risk()
            theirs = np.argsort(-risk)[:120]
        earned = left * (random.random(2000) < 0.3) * payoff.value - 15
        plans = ((each, rule.plan(each)) for rule, each in (other, (policy, ours)))
        forecast = Alternative.of(*plans).difference
        held.append(forecast.holds(earned[theirs].sum() - earned[top[:120]].sum()))
    assert 0.85 <= np.mean(held) <= 0.95
