import subprocess
from pathlib import Path

import numpy as np
import pytest
import yaml

from analysis import cli
from analysis.samples import loans
from analysis.settings import load
from tests.studies import past, public


def init(*arguments):
    assert cli.main(["init", *map(str, arguments)]) == 0
    return yaml.safe_load(Path("study.yml").read_text(encoding="utf-8"))


def fill_in(**economics):
    text = Path("study.yml").read_text(encoding="utf-8")
    for key, value in economics.items():
        text = text.replace(f"  {key}:  #", f"  {key}: {value}  #")
    Path("study.yml").write_text(text, encoding="utf-8")


def test_from_an_export_to_the_numbers_by_filling_in_the_costs(capsys):
    history = past().rename(columns={"churned": "Left: #1"})
    history['the "reason"'] = np.where(history["Left: #1"] == "yes", "price", "")
    history.to_excel("my export.xlsx", index=False, startrow=2)
    data = init("my export.xlsx")["data"]
    assert (data["id"], data["outcome"], data["positive"]) == ("customer_id", "Left: #1", "yes")
    assert data["ignore"] == ['the "reason"']
    assert "whether it is blank" in Path("study.yml").read_text(encoding="utf-8")
    assert cli.main(["analyse"]) == 2
    assert "economics.contact_cost, economics.customer_value" in capsys.readouterr().err
    fill_in(contact_cost=4, customer_value=80, save_rate=0.2)
    assert cli.main(["analyse"]) == 0
    assert Path("reports", load(Path("study.yml")).period, "summary.json").exists()


def test_for_lending_protected_columns_are_proposed():
    frame = loans.applications(1000, 1).assign(Sex=["f", "m"] * 500, MaritalStatus=["a", "b"] * 500)
    frame.to_csv("loans.csv", index=False)
    study = init("loans.csv")
    assert (study["kind"], study["data"]["ignore"]) == ("lending", ["Sex", "MaritalStatus"])
    assert study["economics"]["default_loss"] is None


@pytest.mark.parametrize("existing", ["study.yml", "data/history.csv"])
def test_nothing_is_overwritten(tmp_path, existing):
    Path("data").mkdir()
    Path(existing).write_text("mine")
    assert cli.main(["init"]) == 2
    assert [path.read_text() for path in tmp_path.rglob("*.*")] == ["mine"]


def test_git_sees_the_study_and_its_summary_but_no_customer():
    subprocess.run(["git", "init", "--quiet"], check=True)
    Path(".gitignore").write_text("notes.txt")
    Path("notes.txt").touch()
    past().to_csv("export [1].txt", index=False)
    past().to_csv("TODAY.CSV", index=False)
    init("export [1].txt")
    fill_in(contact_cost=15, customer_value=300, save_rate=0.3, current="TODAY.CSV")
    with Path("study.yml").open("a") as file:
        file.write("models: [tree]\n")
    assert cli.main(["analyse", "--out", "elsewhere"]) == 0
    seen = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], text=True)
    assert seen.split() == [
        ".gitignore",
        "elsewhere/.gitignore",
        "elsewhere/summary.json",
        "study.yml",
    ]


@pytest.mark.parametrize(
    ("file", "guessed", "ignored"),
    [
        ("Telco-Customer-Churn.csv", ("retention", "customerID", "Churn", "Yes"), set()),
        (
            "Telco_customer_churn.xlsx",
            ("retention", "CustomerID", "Churn Label", "Yes"),
            {"Churn Value", "Churn Reason", "Churn Score"},
        ),
        ("iranian-churn.csv", ("retention", None, "Churn", "1"), set()),
        ("hmeq.csv", ("lending", None, "BAD", "1"), set()),
        ("bank-marketing.csv", ("retention", None, "y", "yes"), set()),
        ("hillstrom.csv", ("retention", None, "conversion", "1"), {"visit", "spend"}),
    ],
)
def test_the_public_files(file, guessed, ignored):
    study = init(public(file))
    data = study["data"]
    assert (study["kind"], data["id"], data["outcome"], data["positive"]) == guessed
    assert set(data["ignore"]) == ignored
