"""The prose and the charts, in each branch of the study."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis.config.yaml_files import read_yaml
from analysis.files.shipped import ROOT, sample
from analysis.output.documents import document_facts
from analysis.ranking.draws import Estimate
from analysis.report import tables
from analysis.report.facts import facts
from analysis.report.formatter import Formatter
from analysis.samples import grocer
from analysis.settings import validate
from tests.charts import assert_no_label_overlaps
from tests.prose import prose, source
from tests.studies import (
    LENDING,
    analyse,
    of_orders,
    past,
    present,
    read_list,
    run,
    shop_orders,
    with_value,
)


def scored(size=2000, **skills):
    history, random = past(size), np.random.default_rng(0)
    left = history["churned"] == "yes"
    scores = {name: skill * left + random.standard_normal(size) for name, skill in skills.items()}
    return {"history": history.assign(**scores), "models": [], "data": {"scores": list(skills)}}


def followed(folder, save_rate, size=8000, **first):
    changes = {"economics": {"capacity": 480}, "models": ["tree"]}
    analyse(folder / "first", past(size), present(size), **changes | first)
    current, risk = grocer.customers(size, 2)
    called = current["customer_id"].isin(
        read_list(folder / "first").query("action == 'call'")["id"]
    )
    luck, kept = np.random.default_rng(0).random((2, size))
    history = grocer.with_outcomes(current, (luck < risk) & ~(called & (kept < save_rate)))
    return changes | {"history": history, "period": "Q2", "previous": "first/out"}


BRANCHES = {
    "a crossing": (
        lambda _: {"history": past(10_000), "economics": {"capacity": 600}},
        [
            "truly cross",
            "clearly earns the most",
            "Yet it earns more",
            "More calls would earn more",
        ],
        ["too close"],
    ),
    "no crossing": (
        lambda _: scored(20_000, good=2, poor=0.5),
        ["No curves cross"],
        ["truly cross"],
    ),
    "a tie, and too little data": (
        lambda _: scored(600, a=1, b=1),
        ["too close to call", "too little data to tell", "Few left"],
        ["clearly earns the most", "No curves cross"],
    ),
    "capacity does not bind": (
        lambda _: {"current": present(), "economics": {"capacity": 1900}},
        ["Capacity of 1,900 does not bind", "where a call stops paying"],
        ["would earn more", "lengthen"],
    ),
    "no call pays": (
        lambda _: {"current": present(), "economics": {"contact_cost": 95}},
        ["Call nobody", "even a certain leaver", "First calls pay at"],
        ["control group costs", "expect to keep", "blind to costs"],
    ),
    "calls keep nobody": (
        lambda _: {"economics": {"save_rate": 0}},
        ["Call nobody"],
        ["expect to keep"],
    ),
    "no capacity": (
        lambda _: {"economics": {"capacity": 0}},
        ["capacity is zero"],
        ["Twice the capacity"],
    ),
    "calls are free": (
        lambda _: {
            "economics": {"contact_cost": 0, "capacity": None},
            "campaign": {"control_share": 0},
        },
        ["Call 2,000 customers", "Nobody is held back"],
        ["wasted calls, and a call pays"],
    ),
    "a backwards score": (
        lambda _: scored(wrong=-1),
        ["ranks backwards", "only model"],
        ["too close"],
    ),
    "a perfect score": (
        lambda _: scored(perfect=30) | {"data": {"scores": ["perfect"], "allow": ["perfect"]}},
        ["only model"],
        ["It flatters", "It needs scores", "blind to calibration"],
    ),
    "a list of one": (
        lambda _: {"current": present(), "economics": {"capacity": 1}},
        ["Call 1 customer,"],
        ["keep 0,"],
    ),
    "a useless score": (lambda _: scored(noise=0), ["no proven skill"], ["ranks backwards"]),
    "rare churn": (
        lambda _: {"history": past(8000, rate=0.012)},
        ["look first at precision", "If 2% left"],
        ["If only"],
    ),
    "a value per customer": (
        lambda _: {
            "history": with_value(past()),
            "economics": {"customer_value": "worth", "currency": "CHF"},
        },
        ["highest expected profit", "sorted by risk alone", "CHF", "before costs, of at most"],
        ["€", "pays above a risk"],
    ),
    "a column now in cents": (
        lambda _: {
            "current": present().assign(average_basket=lambda f: 100 * f["average_basket"]),
            "data": {"accept_drift": ["average_basket"]},
        },
        ["has moved far", "accepted the change", "Average basket"],
        ["have moved between"],
    ),
    "lending": (
        lambda _: {"current": present(), "targets": {"false_positive_rate": 0.1}, **LENDING},
        ["to avoid a net loss", "Approving everyone would make", "good borrowers", "default rate"],
        [
            "leaver",
            "churn rate",
            " call ",
            "calls",
            "calling",
            "called",
            "save rate",
            "control",
            "customers",
        ],
    ),
    "the promise held": (
        lambda f: followed(f, 0.3),
        ["consistent with the assumed 30%", "we promised"],
        ["rejects"],
    ),
    "calls drove people away": (
        lambda f: followed(
            f, 0, size=40_000, economics={"capacity": 2400}, campaign={"control_share": 0.5}
        ),
        ["rejects the assumed save rate of 30%", "loses money", "below the promise"],
        ["consistent with"],
    ),
    "no control group": (
        lambda f: followed(f, 0.3, campaign={"control_share": 0}),
        ["cannot be known", "assumed and not measured"],
        ["realised"],
    ),
}


@pytest.mark.parametrize("branch", BRANCHES)
def test_each_branch_says_what_is_true_and_no_label_overlaps(tmp_path, branch):
    changes, said, unsaid = BRANCHES[branch]
    changes = changes(tmp_path)
    results = run(tmp_path, changes.pop("history", None), changes.pop("current", None), **changes)
    text = prose(results).replace("too close to call", "too close to_call")
    assert [each for each in said if each.replace("to call", "to_call") not in text] == []
    assert [each for each in unsaid if each in text] == []
    assert not re.search(
        r"\b(nan|inf|None)\b|np\.|(?<![\d.,])1 (leaver|call|customer|period|id)s", text
    )
    page_one = prose(results, "sections/_decision.qmd")
    assert page_one.count("## ") == 1 and not re.search("AUC|threshold|recall|ROC|_", page_one)
    assert_no_label_overlaps(results)


def number(text):
    return float(re.sub("[^-0-9.]", "", text.replace("−", "-"))) * (
        1e6 if text.endswith("m") else 1
    )


def test_the_lending_sample_adds_up_and_its_labels_are_apart():
    results = analysis.run(sample("loans") / "study.yml")
    said = facts(results)
    assert number(said["book_without"]) + number(said["profit"]) == number(said["book_with"])
    assert number(said["leavers"]) + number(said["wasted"]) == number(said["contacts"])
    rate = results.forecast.rate
    assert results.forecast.book == pytest.approx(1000 * (1000 * (1 - rate) - 5000 * rate))
    assert_no_label_overlaps(results)


def test_the_track_record_of_the_sample_adds_up_and_its_labels_are_apart():
    results = analysis.run(sample("orders") / "study.yml")
    rows = [
        line.split(" | ")
        for line in tables.track_record(results).data.replace("\\", "").splitlines()
    ]
    *periods, total = (number(row[7]) for row in rows[2:])
    assert sum(periods) == total == number(facts(results)["record_delivered"])
    assert "most who lapse come back" in prose(results)
    assert_no_label_overlaps(results)


def test_a_clear_gap_is_explained_by_its_clear_parts_which_add_up_as_printed(tmp_path):
    changes = followed(tmp_path, 0.05)
    text = prose(run(tmp_path, changes.pop("history"), **changes), "sections/_last-period.qmd")
    *parts, total = map(number, re.findall(r"[+−]?€[\d,]+(?= \|)", text.partition("The ledger")[0]))
    assert sum(parts) == total and "largest is the save rate" in text and "Ranking" not in text


def test_a_gap_that_could_be_chance_is_blamed_on_nothing(tmp_path):
    changes = followed(tmp_path, 0.3)
    results = run(tmp_path, changes.pop("history"), **changes)
    assert results.review.follow_up.verdict == "as_promised"
    assert not re.search("largest|Save rate", prose(results, "sections/_last-period.qmd"))


def test_a_column_goes_by_its_label(tmp_path):
    labels = {"OPEN_COMPLAINT": "Has an open complaint"}
    text = prose(
        run(tmp_path, past(6000), data={"labels": labels}, economics={"capacity": 360}),
        "sections/_who.qmd",
    )
    assert (
        "“Has an open complaint” is" in text and "“Late deliveries” is" in text and "_" not in text
    )
    with pytest.raises(analysis.InputError, match="data.labels"):
        run(tmp_path, data={"labels": {"complaint": "x"}})


def test_money_is_rounded_to_what_the_data_supports(tmp_path):
    fmt = Formatter(run(tmp_path, past(10_000), economics={"capacity": 600}))
    assert fmt.span(Estimate(37_412, 31_080, 43_300)) == "€31,000 to €43,000"
    assert fmt.span(Estimate(-8_000, -16_000, -0.9)) == "−€16,000 to €0"
    assert fmt.span(Estimate(8_000, -14, 16_000)) == "−€10 to €16,000"
    assert [fmt.money(x) for x in (0, -1e-9, -512, 3_249, 0.456)] == [
        "€0",
        "€0",
        "−€500",
        "€3,200",
        "€0",
    ]
    assert (fmt.price(7.4), fmt.exactly(12_500)) == ("€7.40", "€12,500")


def test_every_fact_and_flag_is_documented_and_used(tmp_path):
    known = {name for name in document_facts(run(tmp_path), {}) if not name.startswith("word.")}
    reference = (ROOT / "docs" / "facts.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`((?:is\.)?\w+)`", reference.partition("## Words")[0])) == known
    used = set(re.findall(r"""meta[ =]["']?([\w.]+)""", source("report.qmd")))
    assert known - used == {"title", "period", "is.synthetic", "is.unprofitable", "profit_by_risk"}


def test_a_frame_of_your_own_is_rounded_and_stays_text():
    frame = pd.DataFrame({"a|b": [25866.689, np.nan], "n": [-3, 4]}, index=["*x*", "y"])
    header, _, first, second = tables.frame(frame).data.replace("\\", "~").splitlines()
    assert "a~|b" in header and "25,867" in first.replace("~", "") and "−3" in first
    assert "~*x~*" in first and "–" in second


def test_a_tipping_rate_is_rounded_once_so_that_it_reads_the_same_everywhere(tmp_path):
    results = run(tmp_path)
    results.sensitivity.loc["save_rate", "zero"] = 0.09452
    assert "9.5%" in prose(results, "sections/_sensitivity.qmd")
    assert facts(results)["break_even_save_rate"] == "9.5%"


def test_no_line_of_a_section_is_long_and_no_span_is_nested():
    for path in (ROOT / "sections").rglob("*.qmd"):
        text = path.read_text(encoding="utf-8")
        assert max(map(len, text.splitlines())) <= 160, path
        assert not re.search(r"\[[^\]]*\[[^\]]*\]\{", text), path


def test_a_fact_that_does_not_apply_is_empty(tmp_path):
    retention, lending = facts(run(tmp_path)), facts(run(tmp_path, **LENDING))
    absent = "as_of first_day lapse_days mean_loss arm_called dialled record_promised n_barred"
    assert {retention[name] for name in [*absent.split(), "margin", "book_with"]} == {""}
    assert {lending[name] for name in ("save_rate", "cost", "capacity", "kept", "controls")} == {""}


@pytest.mark.parametrize("name", ["loans", "orders", "grocer-next"])
def test_page_one_as_release_2_1_wrote_it_still_says_the_same(name):
    study = read_yaml(sample(name) / "study.yml") | {"models": ["logistic"]}
    results = analysis.run(validate(study, name, sample(name)))
    copied = prose(results, "tests/stored/sections-2.1/_decision.qmd")
    ours = prose(results, "sections/_board.qmd")
    theirs, ours = (set(re.findall(r"\d[\d,.]*\d|\d", each)) for each in (copied, ours))
    assert len(theirs) > 10 and theirs <= ours
    assert set(facts(results)) == set(facts(run(Path("plain"))))


def test_page_one_does_not_vouch_for_how_a_ready_made_score_was_fitted(tmp_path):
    claim = "No model saw what it was tested on"
    assert claim in prose(run(tmp_path / "fitted", models=["logistic"]))
    assert claim not in prose(run(tmp_path / "ready", **scored(theirs=2)))


def test_large_amounts_keep_their_digits_and_a_ceiling_is_never_rounded_up(tmp_path):
    fmt = Formatter(run(tmp_path, models=["logistic"]))
    assert (fmt.money(1_240_000, -4), fmt.money(1_240_000, -5)) == ("€1.24m", "€1.2m")
    assert (fmt.ceiling(269.51), fmt.ceiling(2.699)) == ("€269", "€2.69")


def test_the_profit_of_more_capacity_is_what_a_rerun_adds(tmp_path):
    now, doubled = (
        run(tmp_path, past(10_000), economics={"capacity": each}, models=["logistic"])
        for each in (600, 1200)
    )
    added = doubled.forecast.recommended.profit.value - now.forecast.recommended.profit.value
    assert facts(now)["extra_profit"] == Formatter(now).money(added)


def test_a_figure_as_printed_lies_in_its_range_as_printed(tmp_path):
    fmt, random = Formatter(run(tmp_path, models=["logistic"])), np.random.default_rng(0)
    for value, below, above in random.lognormal(6, 2, (2000, 3)):
        ends = fmt.span(Estimate(value, value - below, value + above)).split(" to ")
        assert number(ends[0]) <= number(fmt.money(value)) <= number(ends[1])


SUMS = {
    "plain": {},
    "a short list": {"economics": {"capacity": 3}},
    "a thin profit": {"economics": {"contact_cost": 55}},
    "values and an offer": {
        "economics": {"customer_value": "worth", "offer_cost": 12.5, "take_up": 0.4}
    },
    "lending": LENDING,
    "loans that differ": LENDING | {"economics": LENDING["economics"] | {"good_margin": "worth"}},
}


@pytest.mark.parametrize("name", SUMS)
def test_page_one_s_sum_gives_its_headline_from_the_printed_figures(tmp_path, name):
    results = run(tmp_path, with_value(past()), with_value(present(), 1), **SUMS[name])
    page, said = prose(results, "sections/_decision.qmd"), facts(results)
    text = page.partition("The sum.")[2].partition(", is about")[0]
    for count, price, amount in re.findall(r"([\d,.]+) [a-z ]+ × (\S+) = (€[\d,.]*\d)", text):
        assert number(count) * number(price) == pytest.approx(number(amount), abs=0.5)
    gross, *costs = map(number, re.findall(r"(?<!× )€[\d,.]*\d", text))
    digits = Formatter(results).digits(results.forecast.recommended.profit.value)
    assert round(gross - sum(costs), digits) == number(said["profit"])
    if said["spend"]:
        assert costs[0] == number(said["contacts"]) * number(said["cost"])
        assert sum(costs) == number(said["spend"])


def test_page_one_states_the_days_of_a_lapse_and_of_the_horizon_whatever_the_window():
    results = analysis.run(of_orders(shop_orders(), economics={"window": "one quarter"}))
    page = prose(results, "sections/_decision.qmd")
    assert "campaign of 28 days" in page and "over 84 days" in page and "quarter" not in page


def test_a_larger_control_group_is_not_offered_where_one_period_settles_it(tmp_path):
    text = prose(run(tmp_path, past(10_000), economics={"capacity": 600}))
    assert "after about 1 period in all" in text and "with half held back" not in text


def test_a_replay_is_above_within_or_below_its_range():
    results = analysis.run(of_orders(shop_orders(days=420)))
    last = results.backtest.index[-3:]
    results.backtest.loc[last, ["profit_low", "promised_profit", "profit_high"]] = 100, 200, 300
    results.backtest.loc[last, "profit"] = 400, 150, 0
    *_, above, within, below, _ = tables.track_record(results).data.splitlines()
    assert "| above |" in above and "| within |" in within and "| below |" in below


def test_a_small_part_is_not_rounded_to_twice_its_size_to_make_a_column_add_up(tmp_path):
    fmt = Formatter(run(tmp_path, past(10_000), economics={"capacity": 600}))
    assert fmt.money(37_600) == "€38,000"
    small, *rest, whole = map(number, fmt.parts([453, 18_400, 18_747], 37_600))
    assert small == pytest.approx(453, rel=0.05) and small + sum(rest) == whole == 38_000


def test_more_capacity_says_when_only_some_of_it_would_pay(tmp_path):
    free = run(tmp_path, economics={"capacity": None}).forecast.recommended.contacts
    text = prose(run(tmp_path, economics={"capacity": round(free) - 66}))
    assert "Only 66 more are expected to pay" in text and "would allow" not in text


def test_no_gain_is_claimed_over_a_list_of_the_same_applicants(tmp_path):
    prices = LENDING["economics"] | {"default_loss": "45% of worth", "good_margin": "10% of worth"}
    tables_ = with_value(past()), with_value(present(), 1)
    results = run(tmp_path, *tables_, kind="lending", economics=prices)
    declined = results.call_list.query("action == 'decline'")["id"]
    assert set(declined) == set(results.risks["id"][: len(declined)])
    assert "a risk of 18% or more" in prose(results) and "this order adds" not in prose(results)


def test_the_gains_caption_is_page_one_s_profit_before_the_calls_are_paid(tmp_path):
    results = run(tmp_path, with_value(past()), economics={"customer_value": "worth"})
    point, said = results.forecast.recommended, facts(results)
    assert said["saved"] == Formatter(results).money(point.profit.value + 15 * point.contacts)
    assert number(said["saved"]) < number(said["most_saved"])
