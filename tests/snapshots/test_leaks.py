"""Columns that give the outcome away, alone or together, and fair ones that must pass."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from analysis.checks import leaks
from tests.studies import analyse, inputs, past, refusal


def marked(history, share, seed=0):
    """A random share of the leavers."""
    return (history["churned"] == "yes") & (
        np.random.default_rng(seed).random(len(history)) < share
    )


def forms(is_marked):
    random, size = np.random.default_rng(1), len(is_marked)
    usual = random.uniform(10, 100, size).round(2)
    days = pd.Timestamp("2026-01-01") + pd.to_timedelta(random.integers(300, size=size), "D")
    return {
        "above_zero": usual * is_marked,
        "far_end": usual + 100 * is_marked,
        "low_end": usual - 100 * is_marked,
        "middle": np.where(is_marked, 0, usual * random.choice([-1, 1], size)),
        "emptied": np.where(is_marked, np.nan, usual),
        "filled": np.where(is_marked, random.choice(["price", "moved"], size), ""),
        "dated": pd.Series(days).where(is_marked),
        "one_level": np.where(is_marked, "closing", random.choice(list("abcde"), size)),
        "some_levels": np.where(
            is_marked, *(random.choice(list(each), size) for each in ("uvwxy", "abc"))
        ),
    }


@pytest.mark.parametrize(
    ("size", "rate", "share"), [(400, 0.3, 0.3), (4000, 0.2, 0.12), (8000, 0.02, 0.3)]
)
def test_a_pocket_of_leavers_stops_the_run_in_any_form(tmp_path, size, rate, share):
    history = past(size, rate=rate)
    columns = forms(marked(history, share))
    said = refusal(tmp_path, history.assign(**columns))
    assert [name for name in [*history, *columns] if f'"{name}":' in said] == list(columns)
    analyse(tmp_path, history.assign(**columns), data={"allow": list(columns)})


def test_a_stayer_or_two_do_not_hide_a_leak(tmp_path):
    history = past()
    is_marked = marked(history, 0.3)
    is_marked[history.index[history["churned"] == "no"][:2]] = True
    assert '"flag": a range' in refusal(tmp_path, history.assign(flag=is_marked * 1))


def test_a_small_pure_pocket_is_fair(tmp_path):
    history = past(4000)
    assert not inputs(
        tmp_path, history.assign(**forms(marked(history, 0.04)))
    ).facts.history.suspects


def test_the_far_end_of_a_strong_fair_column_seldom_stops_a_small_file(tmp_path):
    history, random, stops = inputs(tmp_path, past(400)).history, np.random.default_rng(0), 0
    for _ in range(300):
        strong = 1.4 * history.outcome + random.standard_normal(400)
        found = leaks.suspects(replace(history, columns=()), {"strong": strong})
        stops += "marks" in found.get("strong", "")
    assert stops <= 3


def test_an_amount_that_no_model_sees_can_still_leak(tmp_path):
    history = past()
    history["worth"] = 300 + 100 * marked(history, 0.5)
    changes = {"data": {"ignore": ["worth"]}, "economics": {"customer_value": "worth"}}
    assert "sorts the list" in refusal(tmp_path, history, **changes)


def test_columns_that_leak_only_together_are_named_and_allow_settles_it(tmp_path):
    history = past()
    lent = np.random.default_rng(0).uniform(1000, 9000, 2000).round()
    history = history.assign(lent=lent, repaid=lent - 900 * (history["churned"] == "yes"))
    history["repaid"] += np.random.default_rng(1).uniform(0, 300, 2000).round()
    history[["lent", "repaid"]] += np.random.default_rng(2).normal(0, 1500, (2000, 1)).round()
    said = refusal(tmp_path, history, data={"allow": ["late_deliveries"]})
    assert "too good to be true" in said
    assert [name for name in history if f'"{name}"' in said] == ["lent", "repaid"]
    allowed = analyse(tmp_path, history, data={"allow": ["lent", "Repaid"]})
    assert allowed["models"]["logistic"]["test"]["auc"] > 0.99
    analyse(tmp_path, history, data={"ignore": ["repaid"]})


def test_the_chance_of_a_pocket_is_fishers():
    group, others = np.repeat([True, False], [18, 2]), np.repeat([True, False], [30, 70])
    right = fisher_exact([[18, 2], [30, 70]], alternative="greater").pvalue
    assert leaks._chance(group, others) == pytest.approx(right)
