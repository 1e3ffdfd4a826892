import pandas as pd
from pytest import approx

from analysis.samples import grocer
from tests.studies import analyse, past, read_list, refusal


def balanced(stayers_each=1):
    history = past(30_000, rate=0.1)
    leavers = history[history["churned"] == "yes"]
    return pd.concat([leavers, history.drop(leavers.index)[: stayers_each * len(leavers)]])


def test_a_history_split_in_half_stops_until_its_true_rate_is_given(tmp_path):
    assert "data.true_rate" in refusal(tmp_path, balanced())
    assert analyse(tmp_path, balanced(), data={"true_rate": "50%"})["forecast_outcome_rate"] == 0.5


def test_the_true_rate_gives_the_figures_of_a_fair_sample(tmp_path):
    current, risk = grocer.customers(20_000, 2, rate=0.1)
    for stayers_each in (1, 3):
        changes = {"data": {"true_rate": "10%"}, "economics": {"capacity": None}}
        summary = analyse(tmp_path, balanced(stayers_each), current, models=["splines"], **changes)
        called = read_list(tmp_path).query("action == 'call'")
        true_risk = risk[pd.Index(current["customer_id"]).get_indexer(called["id"])]
        promise = summary["operating_points"]["recommended"]
        assert promise["profit_low"] < (90 * true_risk - 15).sum() < promise["profit_high"]
        assert called["risk"].mean() == approx(true_risk.mean(), rel=0.1)
        assert (summary["forecast_outcome_rate"], summary["drift"]) == (approx(0.1, abs=0.005), [])


def test_leavers_copied_under_new_ids_stop_the_run(tmp_path):
    history = past()
    copies = history[history["churned"] == "yes"]
    copies = copies.assign(customer_id=copies["customer_id"] + "-2")
    assert "copies of each other" in refusal(tmp_path, pd.concat([history, copies]))
