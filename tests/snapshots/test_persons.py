"""One person, several rows."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.studies import LENDING, analyse, past, present, read_list, refusal

BY_CONTRACT = {"id": "contract", "person": "customer_id"}


def contracts(frame):
    rows = frame.loc[frame.index.repeat(1 + frame.index % 3)].reset_index(drop=True)
    rows["average_basket"] += np.random.default_rng(0).random(len(rows)).round(2)
    return rows.assign(contract=[f"K{n}" for n in range(len(rows))])


@pytest.mark.parametrize("name", ["customer_id", "MemberNo", "Kunde"])
@pytest.mark.parametrize("ignored", [True, False])
def test_it_stops_until_the_person_is_named(tmp_path, name, ignored):
    history = contracts(past(600)).rename(columns={"customer_id": name})
    data = {"id": "contract", "ignore": [name] * ignored}
    assert f'Set data.person to "{name}"' in refusal(tmp_path, history, data=data)
    analyse(tmp_path, history, data=data | {"person": name})


def test_repeats_in_todays_file_alone_stop_it_too(tmp_path):
    history = past().assign(contract=lambda frame: "K" + frame["customer_id"])
    assert "current.csv" in refusal(
        tmp_path, history, contracts(present()), data={"id": "contract"}
    )


def test_a_shared_shop_is_no_person(tmp_path):
    analyse(tmp_path, past().assign(shop_id=[f"S{n % 300}" for n in range(2000)]))


@pytest.mark.parametrize(
    "data", [BY_CONTRACT, {"person": "customer_id"}, {"id": None, "person": "customer_id"}]
)
def test_a_person_has_one_side_one_group_and_one_call(tmp_path, data):
    changes = {"models": ["logistic", "forest"], "economics": {"capacity": None}}
    single = analyse(tmp_path / "single", past(), present(), **changes)
    summary = analyse(tmp_path, contracts(past()), contracts(present()), data=data, **changes)
    scores, listed = pd.read_csv(tmp_path / "out" / "scores.csv"), read_list(tmp_path)
    sides = pd.read_csv(tmp_path / "single" / "out" / "scores.csv")
    assert (
        scores[["person", "part"]].to_numpy().tolist() == sides[["id", "part"]].to_numpy().tolist()
    )
    assert listed["person"].is_unique and summary["base"] == summary["customers"] == 2000
    promised = [each["operating_points"]["recommended"]["profit"] for each in (summary, single)]
    assert promised[0] == approx(promised[1], rel=0.1)


def test_an_opt_out_bars_the_whole_person_and_the_follow_up_joins_by_person(tmp_path):
    files = contracts(past()), contracts(present())
    analyse(tmp_path / "open", *files, data=BY_CONTRACT)
    top = files[1][files[1]["customer_id"].isin(read_list(tmp_path / "open")["person"][:20])]
    top.groupby("customer_id")["contract"].last().to_csv(tmp_path / "no.csv", index=False)
    analyse(tmp_path, *files, data=BY_CONTRACT, campaign={"do_not_call": "no.csv"})
    assert not set(read_list(tmp_path)["person"]) & set(top["customer_id"])

    later = contracts(past(seed=2)).assign(contract=lambda frame: "new " + frame["contract"])
    followed = analyse(tmp_path / "next", later, data=BY_CONTRACT, period="Q2", previous="../out")
    assert (
        followed["follow_up"]["ids_not_joined"],
        followed["follow_up"]["trials"][0]["called"],
    ) == (0, 120)


def test_a_lender_still_decides_each_application(tmp_path):
    summary = analyse(
        tmp_path, contracts(past()), contracts(present()), data=BY_CONTRACT, **LENDING
    )
    scores = pd.read_csv(tmp_path / "out" / "scores.csv")
    assert summary["base"] == len(scores) == 3999
    assert scores.groupby("person")["part"].nunique().max() == 1


@pytest.mark.parametrize("slip", ["c000002", "unknown"])
def test_a_person_is_spelled_in_one_way(tmp_path, slip):
    history = contracts(past(600))
    history.loc[1, "customer_id"] = slip
    assert "may not be one person each" in refusal(tmp_path, history, data=BY_CONTRACT)
    analyse(tmp_path, history, data=BY_CONTRACT | {"text": ["customer_id"]})
