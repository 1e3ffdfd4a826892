"""What users stored with a release must open in every later one.

Each folder of tests/stored holds a period as one format wrote it. Never write them again.
"""

import json
from pathlib import Path

import pandas as pd
import pytest

from analysis import cli
from analysis.archive.migrations import margins_of, migrated
from analysis.archive.records import FORMAT
from analysis.config.yaml_files import read_yaml
from analysis.settings import load
from tests.studies import BASE, analyse, analyse_dict, of_orders, past, shop_orders

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_stored_period_is_followed_up_and_compared(tmp_path, capsys, number):
    folder = STORED / f"format-{number}"
    stored = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
    assert load(folder / "study.yml").period == stored["period"]
    later = analyse(tmp_path, past(seed=3), period="later", previous=str(folder))["follow_up"]
    assert later["promised_profit"] == stored["operating_points"]["recommended"]["profit"]
    assert later["trials"][:-1] == stored["follow_up"]["trials"]
    assert later["trials"][-1]["called"] == stored["list"]["contacts"]
    assert cli.main(["diff", str(folder / "summary.json"), "out/summary.json"]) == 0
    assert ("The method changed" in capsys.readouterr().out) == (number < FORMAT)


def test_a_stored_period_of_several_actions_is_followed_up_by_action(tmp_path):
    folder = STORED / "format-3-actions"
    stored = json.loads((folder / "summary.json").read_bytes())["actions"]
    prices = dict.fromkeys(BASE["economics"]) | read_yaml(folder / "study.yml")["economics"]
    later = analyse(tmp_path, past(seed=3), period="later", previous=str(folder), economics=prices)
    (row,) = later["follow_up"]["periods"]
    assert {name: (e["promised_profit"], e["spent"]) for name, e in row["actions"].items()} == {
        name: (each["profit"], each["spent"]) for name, each in stored.items()
    }


def test_lists_of_format_2_are_measured_in_sales_and_judged_at_their_horizon_only(tmp_path):
    folders = [STORED / f"format-2-orders{each}" for each in ("", "-next")]
    first, second = (json.loads((each / "summary.json").read_bytes()) for each in folders)
    study = of_orders(shop_orders(700, days=400), previous=list(map(str, folders)))
    found = analyse_dict(tmp_path, study)["follow_up"]
    closed, waiting = found["periods"]
    assert (closed["days"], closed["closed"], closed["basis"]) == (84, True, "sales")
    assert closed["promised_profit"] == first["operating_points"]["recommended"]["profit"]
    assert closed["realised_profit"] != second["follow_up"]["realised_profit"]
    point = first["operating_points"]["recommended"]
    takers = 60 * (0.3 * point["precision"] + 0.2 * (1 - point["precision"]))
    assert closed["spent"] == round(60 * 2 + 5 * takers)
    assert (waiting["days"], waiting["closed"], found["verdict"]) == (56, False, "cannot_tell")
    assert found["gap"] is None and found["total"]["verdict"] == closed["verdict"]
    assert cli.main(["diff", str(folders[1]), "out"]) == 0

    # Without its own folder, the first list keeps the result that was stored.
    study["previous"] = str(folders[1])
    kept = analyse_dict(tmp_path / "alone", study)["follow_up"]["periods"][0]
    assert kept.items() >= second["follow_up"]["periods"][0].items()


def test_an_older_lender_s_margins_are_worked_back_from_its_list():
    rows = {"risk": [0.5, 0.2], "value": [5000, 8000], "expected_profit": [2000, 1360]}
    assert list(margins_of(pd.DataFrame(rows))) == pytest.approx([1000, 300])


def test_an_experiment_of_format_2_has_rates_to_carry_on():
    levels = {
        "a": {"customers": 100, "middle": 0.3, "shrunk": 0.5, "low": 0.4, "high": 0.6},
        "b": {"customers": 100, "middle": 0.1, "shrunk": 0.1, "low": 0.0, "high": 0.2},
    }
    experiment = {"save_rate": 0.2, "save_rate_low": 0.1, "save_rate_high": 0.25}
    own, carried = (
        migrated({"format": 2} | each)["measured_rate"]
        for each in ({"experiment": experiment}, {"save_rates": {"levels": levels}})
    )
    assert (own["overall"], *own["error"]) == pytest.approx((0.2, 0.304, 0.152), abs=1e-3)
    assert carried["overall"] == pytest.approx(0.4)
