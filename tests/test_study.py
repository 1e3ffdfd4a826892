import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import average_precision_score, roc_auc_score

from analysis.files.shipped import sample
from analysis.samples import grocer
from tests.studies import LENDING, analyse, past, present, read_list, run, with_value

BY_THE_RULE = ("recommended", "best_profit")


def test_changing_test_outcomes_moves_no_choice(tmp_path):
    history, targets = past(), {"false_positive_rate": 0.1}
    before = run(tmp_path, history, targets=targets)
    tested = history["customer_id"].isin(before.scores.query("part == 'test'")["id"])
    history.loc[tested, "churned"] = np.random.default_rng(0).choice(["yes", "no"], tested.sum())
    after = run(tmp_path, history, targets=targets)

    def choices(results):
        # At the rare rate this list is marginal, and the whole past says whether to draw it up.
        rare = [e for e in results.scenarios.rare.points.items() if e[0] not in BY_THE_RULE]
        points = [*results.forecast.points.items(), *rare]
        return results.evidence.choice, [
            point.threshold for name, point in points if name != "default"
        ]

    assert choices(after) == choices(before)
    assert after.scores.drop(columns="outcome").equals(before.scores.drop(columns="outcome"))
    assert after.forecast.recommended.profit != before.forecast.recommended.profit


@pytest.mark.parametrize("value", [300, "worth"])
def test_anyone_can_check_the_summary_from_scores_csv(tmp_path, value):
    summary = analyse(
        tmp_path,
        with_value(past()),
        economics={"customer_value": value, "base": 10_000, "capacity": 600},
        campaign={"control_share": 0},
        models=["logistic", "splines"],
    )
    scores = pd.read_csv(tmp_path / "out" / "scores.csv")
    for name, model in summary["models"].items():
        for part, rows in scores.groupby("part"):
            assert model[part]["auc"] == approx(
                roc_auc_score(rows["outcome"], rows[name]), abs=6e-5
            )
            by_risk = average_precision_score(rows["outcome"], rows[f"{name}_risk"])
            assert model[part]["average_precision"] == approx(by_risk, abs=6e-5)

    risk, each = scores[f"{summary['chosen_model']}_risk"], 10_000 / len(scores)
    priority = risk if value == 300 else 0.3 * (risk * scores["value"]) - 15
    gain = (0.3 * scores["value"] * scores["outcome"] - 15) * each
    points = summary["operating_points"]
    assert summary["threshold_unit"] == ("risk" if value == 300 else "expected_profit")
    for name, by in {"best_profit": priority, "recall_target": priority, "default": risk}.items():
        flagged = by >= points[name]["threshold"]
        assert points[name]["contacts"] == approx(flagged.sum() * each, abs=0.01)
        assert points[name]["profit"] == approx(gain[flagged].sum(), abs=0.5)
    share = np.clip(600 / each - np.arange(len(scores)), 0, 1)
    at_capacity = (gain.to_numpy()[np.argsort(-priority)] * share).sum()
    assert (
        points["recommended"]["profit"]
        == points["capacity"]["profit"]
        == approx(at_capacity, abs=0.5)
    )
    assert summary["rare"]["auc"] == summary["models"][summary["chosen_model"]]["validation"]["auc"]


def test_a_score_survives_the_round_trip(tmp_path):
    history = past(400)
    left = history["churned"] == "yes"
    history["vendor"] = np.where(left, 0.30000000000000004, 0.3)
    summary = analyse(tmp_path, history, models=[], data={"scores": ["vendor"]})
    scores = pd.read_csv(tmp_path / "out" / "scores.csv")
    assert set(scores["vendor"]) == {0.3, 0.30000000000000004}
    flagged = scores["vendor_risk"] >= summary["operating_points"]["best_profit"]["threshold"]
    assert list(flagged) == list(scores["outcome"] == 1)


def test_the_label_of_interest_sorts_first(tmp_path):
    five = pd.DataFrame(
        {
            "churned": ["Cancelled", "Retained", "Cancelled", "Retained", "Retained"],
            "score": [0.9, 0.2, 0.6, 0.7, 0.1],
        }
    )
    data = {"id": None, "positive": "Cancelled", "scores": ["score"]}
    results = run(tmp_path, pd.concat([five] * 40), models=[], data=data)
    assert roc_auc_score(results.scores["outcome"], results.scores["score"]) == approx(5 / 6)


def test_a_ready_made_score_on_any_scale_stands_beside_the_models(tmp_path):
    history, current = past(), present()
    for frame, seed in ((history, 1), (current, 2)):
        frame["Vendor"] = 300 + 550 * grocer.customers(2000, seed)[1]
    summary = analyse(tmp_path, history, current, data={"scores": ["vendor"]})
    assert list(summary["models"]) == ["logistic", "tree", "vendor"]
    assert summary["chosen_model"] == "vendor"
    assert "Vendor" in summary["excluded_columns"] and "Vendor" not in summary["columns"]
    listed = read_list(tmp_path)
    assert list(listed["id"]) == list(current.nlargest(len(listed), "Vendor")["customer_id"])


def test_values_earn_more_than_risk_alone(tmp_path):
    results = run(
        tmp_path, with_value(past(6000)), economics={"customer_value": "worth", "capacity": 360}
    )
    assert results.scenarios.alternatives.sorted_by_risk.difference.high < 0


def test_lending_meets_the_banks_targets_on_validation(tmp_path):
    summary = analyse(tmp_path, past(), present(), targets={"false_positive_rate": 0.1}, **LENDING)
    scores = pd.read_csv(tmp_path / "out" / "scores.csv")
    seen, points = scores.query("part == 'validation'"), summary["operating_points"]
    risk, bad = seen[f"{summary['chosen_model']}_risk"], seen["outcome"] == 1
    assert (risk[bad] >= points["recall_target"]["threshold"]).mean() >= 0.8
    assert (risk[bad] > points["recall_target"]["threshold"]).mean() < 0.8
    assert (risk[~bad] >= points["fpr_target"]["threshold"]).mean() <= 0.1
    assert "capacity" not in points
    assert set(read_list(tmp_path, "decline-list.csv")["action"]) == {"decline"}


def test_the_crossing_comes_from_the_customers_and_not_from_a_seed(tmp_path):
    shown = 0
    for seed in range(20):
        results = run(tmp_path, past(10_000, seed), economics={"capacity": 600})
        choice = results.evidence.choice
        crossed = [(each.early, each.late) for each in choice.crossings.found]
        clear = choice.best_auc == "logistic" and choice.gaps["tree", "logistic"].low > 0
        shown += clear and crossed == [("tree", "logistic")]
    assert shown >= 18


def test_the_committed_sample_is_what_the_generator_writes():
    written = grocer.history(10_000, seed=1).to_csv(index=False, lineterminator="\n")
    assert (sample("grocer") / "history.csv").read_text() == written
