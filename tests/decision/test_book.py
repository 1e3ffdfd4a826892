import numpy as np
from pytest import approx

from analysis.decision.book import Book
from analysis.decision.forecast import next_campaigns
from analysis.decision.payoff import Payoff
from analysis.ranking.draws import Draws, Estimate

CALL = Payoff(value=300, save_rate=0.3, cost=15)


def book(risk, left, payoff=CALL, base=None):
    size = len(risk)
    draws = Draws.of(np.arange(size), seed=0)
    return Book(np.array(risk), np.array(left, bool), np.ones(size), payoff, base or size, draws)


def test_break_even():
    assert CALL.break_even == approx(1 / 6)
    assert -CALL.gain(1) / CALL.gain(0) == approx(5)


def test_a_declined_loan_avoids_a_loss_or_forgoes_a_margin():
    decline = Payoff(value=5000, margin=1000)
    assert (decline.gain(1), decline.gain(0), decline.break_even) == approx((5000, -1000, 1 / 6))


def test_a_call_that_keeps_nobody_never_pays():
    assert Payoff(value=300, save_rate=0, cost=0).break_even == np.inf


def test_the_rule_stops_at_break_even_though_capacity_is_left():
    assert book([0.9, 0.2, 0.16, 0.1], [1, 0, 1, 0]).follow_rule(4).contacts == 2


def test_a_value_per_customer_puts_expected_profit_first():
    payoff = Payoff(np.array([100.0, 2000.0, 10.0]), save_rate=0.3, cost=15)
    customers = book([0.9, 0.3, 0.8], [0, 1, 1], payoff)
    assert customers.follow_rule(1).profit == approx(585)
    assert customers.follow_rule(3).contacts == 2
    assert customers.sorted_by_risk.sweep.cut(capacity=1).profit == approx(-15)


def test_rare_churn_by_reweighting():
    usual = book([0.9] * 16 + [0.1] * 4 + [0.9] * 4 + [0.1] * 76, [1] * 20 + [0] * 80)
    rare = usual.at_rate(0.02, calibrated_at=0.20)
    assert (usual.sweep.precision[1], rare.sweep.precision[1]) == approx((4 / 5, 16 / 65))
    assert (rare.sweep.auc, rare.rate) == approx((usual.sweep.auc, 0.02))


def test_a_handful_who_all_left_promise_no_certainty():
    customers = book(
        [0.9] * 3 + [0.01] * 997, [1] * 3 + [0] * 990 + [1] * 7, Payoff(100, margin=100), 10_000
    )
    campaigns = next_campaigns(customers, 0.5, np.inf, calls=30, seed=0)
    assert np.quantile(campaigns, 0.05) < 0.5 * 30 * 100


def test_the_range_holds_the_next_campaign_when_values_differ():
    def draw(size, random):
        risk, value = random.beta(1, 4, size), random.lognormal(5.4, 0.8, size)
        return risk, random.random(size) < risk, Payoff(value, save_rate=0.3, cost=15)

    held = []
    for seed in range(300):
        random = np.random.default_rng(seed)
        test = book(*draw(1000, random), base=4000)
        forecast = Estimate.of(
            test.follow_rule(240).profit, next_campaigns(test, 0.0, 240, None, seed)
        )
        risk, left, payoff = draw(4000, random)
        called = np.argsort(-payoff.gain(risk))[:240]
        kept = left[called] & (random.random(240) < 0.3)
        held.append(forecast.holds(payoff.value[called][kept].sum() - 15 * 240))
    assert 0.85 <= np.mean(held) <= 0.95
