import subprocess
import sys

import pytest

from analysis import cli
from analysis.errors import InputError
from analysis.settings import load
from tests.studies import past, present, write


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"economics": {"contact_cost": -1}}, ["economics.contact_cost", "0"]),
        ({"economics": {"customer_value": -300}}, ["economics.customer_value"]),
        ({"economics": {"customer_value": "nan"}}, ["economics.customer_value"]),
        ({"economics": {"save_rate": 30}}, ["economics.save_rate", "1"]),
        ({"economics": {"save_rate": None}}, ["economics.save_rate", "Fill in"]),
        ({"economics": {"capacty": 5}}, ["capacty", 'Did you mean "capacity"']),
        ({"economics": {"default_loss": 5}}, ["default_loss", "retention"]),
        ({"economics": {"base": 5}}, ["economics.base", "2,000 rows"]),
        ({"economics": {"customer_value": "wealth"}}, ["history.csv", "wealth"]),
        ({"targets": {"rare_rate": 0}}, ["targets.rare_rate"]),
        ({"campaign": {"control_share": 1}}, ["campaign.control_share"]),
        ({"campaign": {"do_not_call": "nowhere.csv"}}, ["nowhere.csv", "no such file"]),
        ({"data": {"outcome": None}}, ["data.outcome is missing"]),
        ({"data": {"outcome": "churn"}}, ["history.csv", 'Did you mean "churned"']),
        ({"data": {"ignore": ["regoin"]}}, ["data.ignore", 'Did you mean "region"']),
        ({"data": {"positive": "si"}}, ["churned", '"si"', "never occurs", '"yes"']),
        ({"data": {"scores": ["tree"]}}, ["data.scores", "tree"]),
        ({"data": {"id": None}, "previous": "old"}, ["previous", "data.id"]),
        ({"models": ["logistc"]}, ['Did you mean "logistic"']),
        ({"models": []}, ["data.scores"]),
        ({"kind": "loans"}, ["loans", "lending"]),
        ({"period": "../up"}, ["period"]),
        ({"economics": {"capacity": "2.000"}}, ["economics.capacity", "Write 2000"]),
        ({"economics": {"base": "2,000"}}, ["economics.base", "Write 2000"]),
        ({"economics": {"customer_value": "1.200"}}, ["customer_value", "Write 1200"]),
        ({"economics": {"contact_cost": "15.000"}}, ["contact_cost", "Write 15000"]),
        ({"economics": {"capacity": [1]}}, ["economics.capacity"]),
    ],
)
def test_a_mistake_exits_with_2_and_names_its_place(tmp_path, capsys, changes, told):
    assert cli.main(["analyse", str(write(tmp_path, past(), present(), **changes))]) == 2
    said = capsys.readouterr().err
    assert all(part in said for part in told), said
    assert 2 <= len(said.splitlines()) <= 7
    assert not (tmp_path / "reports").exists()


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "key: value"),
        ("title: [", "not valid YAML"),
        ("title: a\ntitle: b", "given twice"),
        ("- a", "key: value"),
    ],
)
def test_a_broken_file_is_explained(tmp_path, text, told):
    (tmp_path / "study.yml").write_text(text)
    with pytest.raises(InputError, match=told):
        load(tmp_path / "study.yml")


def test_values_stay_as_typed_and_paths_are_relative_to_the_file(tmp_path):
    (tmp_path / "study.yml").write_text(
        "title: No\nperiod: 2027.10\n"
        "data: {history: a/h.csv, outcome: on, positive: yes, id: 007}\n"
        "economics: {contact_cost: 15, customer_value: 3e2, save_rate: 30%}\n"
    )
    settings = load(tmp_path / "study.yml")
    data = settings.data
    assert (settings.title, settings.period) == ("No", "2027.10")
    assert (data.outcome, data.positive, data.id) == ("on", ("yes",), "007")
    assert data.history == tmp_path / "a" / "h.csv"
    assert settings.stakes == {"cost": 15, "value": 300, "save_rate": 0.3}


@pytest.mark.parametrize("changes", [None, {"sed": 1}, {"data": {"outcome": "churn"}}])
def test_help_and_mistakes_do_not_load_scikit_learn(tmp_path, changes):
    arguments = ["report", str(write(tmp_path, **changes))] if changes else ["--help"]
    command = [sys.executable, "-X", "importtime", "-m", "analysis", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == (2 if changes else 0)
    assert "analysis.cli" in done.stderr and "sklearn" not in done.stderr
