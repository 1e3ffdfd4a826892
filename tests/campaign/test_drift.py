"""Drift that changes the decision stops the run. Other drift does not."""

import re

import numpy as np
import pytest

from tests.studies import analyse, past, present, refusal, run, with_value

LOGISTIC = {"models": ["logistic"]}
CHANGES = {
    "average_basket": lambda frame: 100 * frame["average_basket"],
    "days_since_last_order": lambda frame: frame["days_since_last_order"] * 24,
    "open_complaint": lambda frame: frame["open_complaint"].map({"yes": "open", "no": "no"}),
    "late_deliveries": lambda frame: np.nan,
}


@pytest.mark.parametrize("column", CHANGES)
def test_a_changed_unit_or_definition_stops_until_it_is_accepted(tmp_path, column):
    current = present().assign(**{column: CHANGES[column]})
    said = refusal(tmp_path, past(), current, models=["blend"])
    assert [name for name in [*current, "risk"] if f'"{name}"' in said] == [column]
    assert "data.accept_drift" in said
    summary = analyse(
        tmp_path, past(), current, data={"accept_drift": [column.upper()]}, models=["blend"]
    )
    (shift,) = (each for each in summary["drift"] if each["column"] == column)
    assert max(shift["list_change"], shift["forecast_change"]) > 0.1


@pytest.mark.parametrize("column", ["average_basket", "open_complaint"])
def test_a_column_drifts_alike_whether_or_not_it_is_a_segment(tmp_path, column):
    current, accepted = present().assign(**{column: CHANGES[column]}), {"accept_drift": [column]}
    plain, by_level = (
        run(tmp_path, past(), current, data=accepted | more).drift
        for more in ({}, {"segments": [column]})
    )
    assert by_level == plain and plain[0].name == column


def test_values_in_cents_stop_it_though_the_list_is_the_same(tmp_path):
    history, current = with_value(past()), with_value(present(), seed=1)
    changes = {"economics": {"customer_value": "worth"}, "data": {"ignore": ["worth"]}}
    said = refusal(tmp_path, history, current.assign(worth=100 * current["worth"]), **changes)
    assert re.search(r'"worth" .median 220 then, 22,000 now.* \d% of the list and 99%', said)


@pytest.mark.parametrize("model", ["logistic", "boosting"])
def test_a_column_that_grows_with_time_or_that_no_model_needs_does_not(tmp_path, model):
    def aged(frame, days):
        return frame.assign(days_on_file=days + np.arange(len(frame)) % 60)

    current = aged(present(6000), 455).assign(region=None)
    current["months_as_customer"] += 3
    found = run(
        tmp_path, aged(past(6000), 365), current, models=[model], economics={"capacity": 360}
    )
    assert {"days_on_file", "region"} <= {each.name for each in found.drift}


def test_small_shifts_that_add_up_stop_it_as_the_risk(tmp_path):
    current, changes = present(6000), {"economics": {"capacity": None}, **LOGISTIC}
    for name in ("average_basket", "months_as_customer", "app_visits", "fresh_food_share"):
        current[name] = current[name].astype(float) * 0.92
    assert '"risk": it changes' in refusal(tmp_path, past(6000), current, **changes)
    analyse(tmp_path, past(6000), current, data={"accept_drift": "risk"}, **changes)


def test_an_unknown_name_is_not_accepted_in_silence(tmp_path):
    said = refusal(tmp_path, past(), present(), data={"accept_drift": ["regoin"]})
    assert 'Did you mean "region"' in said


def test_no_median_is_one_customers_value(tmp_path):
    history = past().assign(salary=np.random.default_rng(0).integers(20_000, 90_000, 2000))
    shifts = run(tmp_path, history, present().assign(salary=[83_217, *[None] * 1999])).drift
    assert [each.medians for each in shifts if each.name == "salary"] == [None]
