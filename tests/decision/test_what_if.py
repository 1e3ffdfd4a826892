import pytest
from pytest import approx

from tests.studies import LENDING, past, present, run, with_value

STUDIES = {
    "capacity binds": {},
    "capacity is spare": {"economics": {"capacity": 1900}},
    "no ceiling": {"economics": {"capacity": None}},
    "a value each": {"economics": {"customer_value": "worth"}},
    "lending": LENDING,
    "some are barred": {"economics": {"capacity": None}, "campaign": {"do_not_call": "no.csv"}},
}


@pytest.mark.parametrize("has_current", [True, False])
@pytest.mark.parametrize("name", STUDIES)
def test_the_ladder_gives_page_one_at_the_studys_own_prices(tmp_path, name, has_current):
    present()["customer_id"][::3].to_csv(tmp_path / "no.csv", index=False)
    current = with_value(present()) if has_current else None
    results, _ = run(tmp_path, with_value(past()), current, models=["logistic"], **STUDIES[name])
    outlook, settings = results.outlook, results.settings
    replayed = outlook.what_if.measured.replay(
        outlook.what_if.prices, settings.economics.capacity or float("inf"), settings.control_share
    )
    assert replayed == approx((outlook.issued.contacts, outlook.issued.profit.value))


def test_sensitivity_agrees_with_running_the_study_again(tmp_path):
    def outlook(**economics):
        return run(tmp_path, past(), present(), models=["logistic"], economics=economics)[0].outlook

    now = outlook()
    for key in ("save_rate", "contact_cost", "customer_value"):
        lever = now.lever(key)
        assert outlook(**{key: lever.now * 0.75}).issued.profit.value == approx(lever.profits[0])
    edge = now.lever("contact_cost").edge
    assert outlook(contact_cost=0.93 * edge).issued.contacts == 120
    assert outlook(contact_cost=1.07 * edge).issued.contacts < 120
    assert now.lever("save_rate").zero == approx(15 / (300 * now.issued.precision))
    # Churn breaks even where the list's odds of leaving have fallen to 1 to 5.
    odds = [x / (1 - x) for x in (now.lever("outcome_rate").zero, now.rate, now.issued.precision)]
    assert odds[0] / odds[1] * odds[2] == approx(1 / 5)
