"""An offer that only some take, and amounts that are a share of a column."""

import numpy as np
import pytest
from pytest import approx

import analysis
from analysis.decision.payoff import Payoff
from analysis.decision.uncertainty import _gain_distribution
from analysis.report.facts import facts
from tests.prose import prose
from tests.studies import LENDING, past, present, run, with_value

OFFER = {"contact_cost": 5, "offer_cost": 20, "take_up": "50%"}


def test_a_worked_call():
    call = Payoff(value=300, save_rate=0.3, cost=5, offer=20, take_up=0.5)
    assert (call.gain(1), call.gain(0), call.break_even) == approx((79, -15, 15 / 94))


def test_the_profit_is_that_of_the_customers_counted_one_by_one(tmp_path):
    prices = OFFER | {"customer_value": "worth", "offer_cost": 120, "capacity": None}
    results = run(tmp_path, with_value(past()), economics=prices, campaign={"control_share": 0})
    rows, risk = results.scores, results.scores[f"{results.evidence.choice.chosen}_risk"]
    earned = np.where(rows["outcome"], 0.3 * (rows["value"] - 120) - 5, -65)
    assert (rows["value"] < 120).any()
    for name, point in results.operating_points.iterrows():
        expected = risk * 0.3 * (rows["value"] - 120) - 5 - (1 - risk) * 60
        is_listed = risk >= 0.5 if name == "default" else expected >= point["threshold"]
        assert point["profit"] == approx(earned[is_listed].sum(), abs=1), name
    assert "An offer of €120" in prose(results) and "take_up" in results.sensitivity.index


def test_an_offer_needs_its_take_up(tmp_path):
    with pytest.raises(analysis.InputError, match="economics.take_up"):
        run(tmp_path, economics={"offer_cost": 20})


def test_a_share_of_a_column_is_as_a_column_of_those_shares(tmp_path):
    def points(loss, margin):
        tables = (
            with_value(each).eval("loss = 0.45 * worth").eval("gain = 0.08 * worth")
            for each in (past(), present())
        )
        economics = LENDING["economics"] | {"default_loss": loss, "good_margin": margin}
        data = {"ignore": ["loss", "gain"]}
        return run(
            tmp_path, *tables, kind="lending", economics=economics, data=data
        ).operating_points

    assert points("45% of worth", "8 % of WORTH").to_numpy() == approx(
        points("loss", "gain").to_numpy()
    )


def test_a_declined_loan_s_expected_profit_allows_for_the_margin_given_up(tmp_path):
    listed = run(tmp_path, past(), present(), models=["logistic"], **LENDING).call_list
    avoided, given_up = 5000 * listed["risk"], 1000 * (1 - listed["risk"])
    assert list(listed["expected_profit"]) == approx(list(avoided - given_up), abs=0.5)


def test_page_one_s_average_value_is_before_the_offer(tmp_path):
    history, prices = past(), OFFER | {"customer_value": "worth", "offer_cost": 120}
    history["worth"] = 300 + history.index % 2 / 100
    assert facts(run(tmp_path, history, economics=prices, models=["logistic"]))["value"] == "€300"


def test_the_ways_in_which_a_call_ends_are_those_worked_by_hand():
    call = Payoff(value=300, save_rate=0.3, cost=5, offer=20, take_up=0.5)
    found = np.array(_gain_distribution(call, np.float64(0.5)), dtype=float)
    assert found == approx(np.array([(0.15, 275), (0.35, -5), (0.25, -5), (0.25, -25)]))
