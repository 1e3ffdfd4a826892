import numpy as np
import pytest
from pytest import approx
from statsmodels.stats.proportion import confint_proportions_2indep

from analysis import cli
from analysis.campaign import ledger
from analysis.decision.effects import Effect
from analysis.decision.save_rate import Trial, risk_difference_margins
from analysis.errors import InputError
from analysis.ranking.draws import Estimate
from analysis.samples import grocer
from benchmarks.harness import row_of
from tests.charts import assert_no_label_overlaps
from tests.prose import prose
from tests.studies import (
    LENDING,
    analyse,
    inputs,
    past,
    present,
    read_list,
    refusal,
    run,
    with_value,
    write,
)

SIZE = 8000
FIRST = {"economics": {"capacity": 480}, "models": ["tree"]}
NEXT = FIRST | {"period": "Q2", "previous": "../out"}


def play(folder, save_rate, seed=2):
    """What happens to `present(SIZE, seed)` after the calls, and what would have without them."""
    current, risk = grocer.customers(SIZE, seed)
    called = current["customer_id"].isin(read_list(folder).query("action == 'call'")["id"])
    luck, kept = np.random.default_rng(seed).random((2, SIZE))
    return grocer.with_outcomes(
        current, (luck < risk) & ~(called & (kept < save_rate))
    ), luck < risk


@pytest.fixture
def promise(tmp_path):
    return analyse(tmp_path, past(SIZE), present(SIZE), **FIRST)["operating_points"]["recommended"]


def test_promised_against_realised_by_hand(tmp_path, promise):
    history, _ = play(tmp_path, 0.3)
    summary = analyse(tmp_path / "next", history, **NEXT)["follow_up"]
    joined = read_list(tmp_path).merge(history, left_on="id", right_on="customer_id")
    left = (joined["churned"] == "yes").groupby(joined["action"]).mean()
    assert summary["promised_profit"] == promise["profit"]
    assert summary["save_rate"] == approx(1 - left["call"] / left["control"], abs=6e-5)
    assert summary["realised_profit"] == approx(
        480 * (300 * (left["control"] - left["call"]) - 15), abs=0.5
    )
    assert sum(summary["gap"].values()) == approx(
        summary["realised_profit"] - promise["profit"], abs=2
    )


def test_our_own_calls_are_undone(tmp_path):
    analyse(tmp_path, past(SIZE), present(SIZE), campaign={"control_share": 0.4}, **FIRST)
    history, would_have_left = play(tmp_path, 0.6)
    results = run(tmp_path / "next", history, **NEXT)
    called = history["customer_id"].isin(read_list(tmp_path).query("action == 'call'")["id"])
    is_called = results.scores["id"].isin(history["customer_id"][called])
    rows = results.scores[is_called]
    assert set(results.scores["weight"][~is_called]) == {1}
    assert rows["weight"].sum() == approx(480)
    controls = history["customer_id"].isin(read_list(tmp_path).query("action == 'control'")["id"])
    leavers, rate = (rows["weight"] * rows["outcome"]).sum(), would_have_left[controls].mean()
    assert leavers == approx(480 * rate)
    error = 480 * np.sqrt(rate * (1 - rate) * (1 / 480 + 1 / 320))
    assert (
        abs(leavers - would_have_left[called].sum()) < 3 * error < leavers - rows["outcome"].sum()
    )


def test_calls_that_do_nothing_reject_the_assumption_but_do_not_change_it(tmp_path, promise):
    results = run(tmp_path / "next", play(tmp_path, 0)[0], **NEXT)
    assert results.rate_check.is_rejected and results.rate_check.measured.high < 0.3
    assert results.review.correction.save_rates["call"] == approx(0, abs=0.12)
    assert results.forecast.prices.save_rate == 0.3


def test_the_evidence_of_all_periods_is_pooled(tmp_path, promise):
    second = analyse(tmp_path / "2", play(tmp_path, 0.3)[0], present(SIZE, 3), **NEXT)["follow_up"]
    changes = NEXT | {"period": "Q3", "previous": "../2/out"}
    (tmp_path / "out" / "summary.json").unlink()  # the counts travel in the latest summary
    third = analyse(tmp_path / "3", play(tmp_path / "2", 0.3, seed=3)[0], **changes)["follow_up"]
    assert [trial["period"] for trial in third["trials"]] == ["Q1", "Q2"]
    widths = [each["save_rate_high"] - each["save_rate_low"] for each in (second, third)]
    assert widths[1] < widths[0]


def test_without_a_control_group_nothing_is_claimed(tmp_path):
    analyse(tmp_path, past(SIZE), present(SIZE), campaign={"control_share": 0}, **FIRST)
    summary = analyse(tmp_path / "next", play(tmp_path, 0.3)[0], **NEXT)["follow_up"]
    assert summary["realised_profit"] is summary["save_rate"] is summary["save_rate_low"] is None


def test_ids_that_do_not_join_are_counted(tmp_path, promise):
    history, _ = play(tmp_path, 0.3)
    gone = history["customer_id"].isin(read_list(tmp_path)["id"][:25])
    assert analyse(tmp_path / "next", history[~gone], **NEXT)["follow_up"]["ids_not_joined"] == 25
    with pytest.raises(InputError, match="only 0 of the 533 ids"):
        run(tmp_path / "next", history.assign(customer_id="X" + history["customer_id"]), **NEXT)


def test_declined_loans_have_no_outcome_to_check(tmp_path):
    analyse(tmp_path, past(), present(), **LENDING)
    history = past(seed=2)
    declined = read_list(tmp_path, "decline-list.csv")["id"]
    granted = history[~history["customer_id"].isin(declined[3:])]  # with three exceptions
    results = run(tmp_path / "next", granted, period="Q2", previous="../out", **LENDING)
    assert results.review.follow_up.row.realised is results.review.correction is None

    on_paper = run(tmp_path / "next", history, period="Q2", previous="../out", **LENDING)
    defaults = (history["churned"][history["customer_id"].isin(declined)] == "yes").sum()
    by_hand = 5000 * defaults - 1000 * (len(declined) - defaults)
    assert on_paper.review.follow_up.row.realised.value == approx(by_hand)


@pytest.mark.parametrize(
    "harm", [lambda path: path.unlink(), lambda path: path.write_text("id\n1\n")]
)
def test_only_the_list_with_the_recorded_hash_will_do(tmp_path, promise, harm):
    history, _ = play(tmp_path, 0.3)
    harm(tmp_path / "out" / "call-list.csv")
    with pytest.raises(InputError, match="Restore call-list.csv"):
        inputs(tmp_path / "next", history, **NEXT)


@pytest.mark.parametrize(
    ("changes", "told"),
    [({}, "same history"), ({"period": "Q1"}, "same period"), (LENDING, "retention study")],
)
def test_previous_must_come_before(tmp_path, promise, changes, told):
    with pytest.raises(InputError, match=told):
        run(tmp_path / "next", past(SIZE), **NEXT | changes)


def test_many_missing_ids_stop_it_unless_accepted(tmp_path, promise):
    history, _ = play(tmp_path, 0.3)
    history = history[~history["customer_id"].isin(read_list(tmp_path)["id"][:100])]
    assert "campaign.accept_missing" in refusal(tmp_path / "next", history, **NEXT)
    accepted = analyse(tmp_path / "next", history, campaign={"accept_missing": True}, **NEXT)
    assert accepted["follow_up"]["ids_not_joined"] == 100


def test_ids_that_lost_their_leading_zeros_still_join(tmp_path):
    def digits(frame):
        return frame.assign(customer_id=frame["customer_id"].str[1:])

    analyse(tmp_path, past(SIZE), present(SIZE), **FIRST)
    history = digits(play(tmp_path, 0.3)[0])
    analyse(tmp_path / "zeros", digits(past(SIZE)), digits(present(SIZE)), **FIRST)
    changes = NEXT | {"previous": "../zeros/out"}
    whole = analyse(tmp_path / "whole", history, **changes)["follow_up"]
    cut = analyse(tmp_path / "cut", history.astype({"customer_id": int}), **changes)["follow_up"]
    assert cut == whole and whole["ids_not_joined"] == 0


@pytest.mark.parametrize("has_scores", [True, False])
def test_last_periods_history_again_in_any_order_stops_it(tmp_path, promise, has_scores):
    again = past(SIZE).sample(frac=0.995 if has_scores else 1, random_state=0)
    if not has_scores:
        (tmp_path / "out" / "scores.csv").unlink()
    assert "saved another way" in refusal(tmp_path / "next", again, **NEXT)
    analyse(tmp_path / "next", again, campaign={"accept_previous": True}, **NEXT)


@pytest.mark.parametrize("is_chained", [True, False])
def test_previous_left_on_the_period_before_last_stops_it(tmp_path, is_chained):
    def period(name, seed, **changes):
        path = write(tmp_path, past(seed=seed), present(seed=seed + 1), period=name, **changes)
        return cli.main(["analyse", str(path)])

    stale = {"previous": "reports/2026-Q4"}
    assert period("2026-Q4", 1) == period("2027-Q1", 2, **stale if is_chained else {}) == 0
    assert period("2027-Q2", 3, **stale) == 2
    assert period("2027-Q2", 3, campaign={"accept_previous": True}, **stale) == 0
    assert period("2027-Q2", 3, previous="reports/2027-Q1") == 0
    assert period("2027-Q1", 2, **stale) == 0  # an earlier period can still be run again


def test_of_two_lists_the_one_that_went_out_must_be_named(tmp_path, promise):
    history, _ = play(tmp_path, 0.3)
    analyse(tmp_path, past(SIZE), present(SIZE), title="Only reworded", **FIRST)
    right = analyse(tmp_path / "next", history, **NEXT)["follow_up"]
    analyse(tmp_path, past(SIZE), present(SIZE), **FIRST | {"economics": {"capacity": 200}})
    assert "Set issued_list" in refusal(tmp_path / "next", history, **NEXT)
    for issued in ("../out/superseded/1/call-list.csv", "../out/superseded/2/call-list.xlsx"):
        assert analyse(tmp_path / "next", history, issued_list=issued, **NEXT)["follow_up"] == right
    latest = analyse(tmp_path / "next", history, issued_list="../out/call-list.csv", **NEXT)
    assert latest["follow_up"]["trials"][0]["called"] == 200
    assert "no run in" in refusal(tmp_path / "next", history, issued_list="history.csv", **NEXT)


def test_the_realised_range_is_newcombes_own_example():
    # Newcombe (1998), table II: 56/70 against 48/80 gives 0.0524 to 0.3339 at 95%.
    below, above = risk_difference_margins(Trial("", 80, 48, 70, 56), level=0.95)
    assert (0.2 - below, 0.2 + above) == approx((0.0524, 0.3339), abs=1e-4)


def test_the_realised_range_is_the_interval_of_statsmodels_in_money(tmp_path, promise):
    history, _ = play(tmp_path, 0.3)
    found = analyse(tmp_path / "next", history, **NEXT)["follow_up"]
    joined = read_list(tmp_path).merge(history, left_on="id", right_on="customer_id")
    counts = (joined["churned"] == "yes").groupby(joined["action"]).agg(["sum", "size"])
    kept = confint_proportions_2indep(
        *counts.loc["control"], *counts.loc["call"], method="newcomb", alpha=0.1
    )
    assert [found["realised_profit_low"], found["realised_profit_high"]] == approx(
        [480 * (300 * each - 15) for each in kept], abs=0.5
    )


def test_those_who_were_kept_are_priced_like_the_leavers_and_not_like_the_loyal(tmp_path):
    current, risk = grocer.customers(SIZE, 2)
    would_leave = np.random.default_rng(2).random((2, SIZE))[0] < risk
    worth, valued = np.where(would_leave, 400, 250), {"capacity": 480, "customer_value": "worth"}
    first = FIRST | {"economics": valued}
    analyse(tmp_path, past(SIZE).assign(worth=worth), current.assign(worth=worth), **first)
    history, _ = play(tmp_path, 0.3)
    found = analyse(tmp_path / "next", history, **NEXT)["follow_up"]
    joined = read_list(tmp_path).merge(history, left_on="id", right_on="customer_id")
    left = (joined["churned"] == "yes").groupby(joined["action"]).mean()
    kept = 480 * (left["control"] - left["call"])
    assert found["realised_profit"] == approx(400 * kept - 480 * 15, abs=0.5)


@pytest.mark.parametrize(
    ("realised", "verdict"),
    [
        ((22, 10, 34), "as_promised"),  # outside the promised range, but not by both errors
        ((10, -2, 22), "below"),
        ((45, 33, 57), "above"),
        ((17, -10, 40), "cannot_tell"),
        ((20, -5, 45), "as_promised"),  # perhaps a loss, but less than the 9 that was spent
        (None, "cannot_tell"),
    ],
)
def test_the_verdict_allows_for_both_errors(realised, verdict):
    assert (
        ledger.verdict([row_of(Estimate(30, 25, 35), realised and Estimate(*realised), 9)])
        == verdict
    )


@pytest.mark.parametrize("margin", [1000, "worth"])
def test_a_lender_s_list_keeps_its_own_prices(tmp_path, margin):
    def lending(good_margin):
        return LENDING | {"economics": LENDING["economics"] | {"good_margin": good_margin}}

    today = with_value(present(), 1)
    analyse(tmp_path, with_value(past()), today, **lending(margin))
    history, declined = past(seed=2), read_list(tmp_path, "decline-list.csv")
    is_declined = history["customer_id"].isin(declined.query("action == 'decline'")["id"])
    earned = np.where(history["churned"] == "yes", 5000, -today.get(margin, 1000))
    found = analyse(tmp_path / "next", history, period="Q2", previous="../out", **lending(9000))
    assert found["follow_up"]["realised_profit"] == approx(earned[is_declined].sum(), abs=0.5)


def test_a_list_whose_controls_all_stayed_is_in_the_total(tmp_path, promise):
    history, _ = play(tmp_path, 0.3)
    is_held = history["customer_id"].isin(read_list(tmp_path).query("action == 'control'")["id"])
    history.loc[is_held, "churned"] = "no"
    found = analyse(tmp_path / "next", history, **NEXT)["follow_up"]
    assert found["total"]["realised_profit"] == -300 * found["trials"][0]["called_left"] - 480 * 15


def ledgers(lists, calls, controls, precision, save_rate, draws=1000):
    """Rows at a value of 1, and what the calls truly earned."""
    random = np.random.default_rng(0)
    for _ in range(draws):
        would, held = (random.binomial(n, precision, lists) for n in (calls, controls))
        kept = random.binomial(would, save_rate)
        trials = (Trial("", calls, a, controls, b) for a, b in zip(would - kept, held, strict=True))
        found = (Effect(None).observed(each, calls).kept.times(calls) for each in trials)
        promise = Estimate(*[calls * precision * save_rate] * 3)
        yield [row_of(promise, each, 0) for each in found], kept.sum()


@pytest.mark.parametrize(("controls", "precision"), [(11, 0.3), (11, 0.85), (67, 0.85)])
def test_the_total_of_six_at_a_stated_value_holds_nine_times_in_ten(controls, precision):
    drawn = ledgers(6, 9 * controls, controls, precision, 0.3)
    held = [ledger.Total.of(rows).realised.holds(truth) for rows, truth in drawn]
    assert 0.87 <= np.mean(held) <= 0.93


def test_after_the_periods_that_should_settle_it_four_in_five_right_promises_are_shown(tmp_path):
    prices = {"capacity": 100, "save_rate": 0.1, "contact_cost": 1}
    results = run(tmp_path, past(SIZE), present(SIZE), economics=prices)
    periods, point = results.settling.as_planned, results.forecast.recommended
    assert results.settling.half_held_back < periods
    assert f"after about {periods} periods in all" in prose(results)
    drawn = ledgers(periods, 100, 11, point.precision, 0.1)
    shown = [ledger.verdict(rows) in ("as_promised", "above") for rows, _ in drawn]
    assert 0.7 < np.mean(shown) < 0.9


@pytest.mark.parametrize("last_share", [0, 0.1])
def test_lists_with_no_result_have_rows_and_a_chart_but_are_not_in_the_total(tmp_path, last_share):
    analyse(tmp_path / "1", past(), present(), campaign={"control_share": 0})
    second = {"period": "Q2", "previous": "../1/out", "campaign": {"control_share": last_share}}
    analyse(tmp_path / "2", past(seed=2), present(seed=3), **second)
    results = run(tmp_path / "3", past(seed=3), period="Q3", previous="../2/out")
    assert list(results.ledger["realised_profit"].isna()) == [True, not last_share]
    assert ("It leaves out Q1" in prose(results)) == bool(last_share)
    assert_no_label_overlaps(results)


def test_each_part_of_the_gap_by_hand(tmp_path, promise):
    history, _ = play(tmp_path, 0.1)
    found = analyse(tmp_path / "next", history, **NEXT)["follow_up"]
    joined = read_list(tmp_path).merge(history, left_on="id", right_on="customer_id")
    left = (joined["churned"] == "yes").groupby(joined["action"]).mean()
    would_have_left, gap = 480 * left["control"], found["gap"]
    assert gap["save_rate"] == approx(300 * (0.7 * would_have_left - 480 * left["call"]), abs=1)
    more_leavers = would_have_left - 480 * promise["precision"]
    assert gap["outcome_rate"] + gap["ranking"] == approx(90 * more_leavers, abs=5)
    assert (gap["value"], gap["spending"]) == (0, 0)
