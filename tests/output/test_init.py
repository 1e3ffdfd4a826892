import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from analysis import cli
from analysis.files.shipped import sample
from analysis.files.table import read_table
from analysis.init import snapshot_guess
from analysis.samples import loans
from analysis.settings import load
from tests.studies import past, present, public, write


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
    Path(".gitignore").write_text("notes.md")
    Path("notes.md").touch()
    past().to_csv("export [1].txt", index=False)
    present().to_csv("TODAY.TXT", index=False)
    Path("no calls [2]").write_text("C000001")
    init("export [1].txt")
    subprocess.run(["git", "check-ignore", "--quiet", "TODAY.TXT"], check=True)
    fill_in(contact_cost=15, customer_value=300, save_rate=0.3, current="TODAY.TXT")
    with Path("study.yml").open("a") as file:
        file.write("models: [tree]\ncampaign: {do_not_call: 'no calls [2]'}\n")
    assert cli.main(["analyse", "--out", "elsewhere"]) == 0
    seen = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], text=True)
    assert seen.split() == [
        ".gitattributes",
        ".gitignore",
        "elsewhere/.gitignore",
        "elsewhere/summary.json",
        "report.qmd",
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
        ("bank-marketing.csv", ("retention", None, "y", None), set()),
        ("hillstrom.csv", ("retention", None, None, None), set()),
    ],
)
def test_the_public_files(file, guessed, ignored):
    study = init(public(file))
    data = study["data"]
    assert (study["kind"], data["id"], data["outcome"], data["positive"]) == guessed
    assert set(data["ignore"]) == ignored


def relabelled(name, bad, good, **more):
    history = past(600)
    left = history.pop("churned") == "yes"
    outcome = np.where(left, np.resize(bad, 600), np.resize(good, 600))
    history.assign(**{name: outcome}, **more).to_csv("a.csv", index=False)
    return "a.csv"


@pytest.mark.parametrize(
    ("name", "bad", "good", "right"),
    [
        ("not_churned", 0, 1, ("retention", "0", None)),
        ("IsRetained", "N", "Y", ("retention", "N", None)),
        ("non-default", False, True, ("lending", "False", None)),
        ("churn", "Churn", "No churn", ("retention", "Churn", None)),
        (
            "Attrition_Flag",
            "Attrited Customer",
            "Existing Customer",
            ("retention", "Attrited Customer", None),
        ),
        ("status", "Churned", ["Stayed", "Stayed", "Joined"], ("retention", "Churned", "Stayed")),
        ("class", "bad", "good", ("lending", "bad", None)),
        ("default.payment.next.month", 1, 0, ("lending", "1", None)),
        (
            "loan_status",
            ["Charged Off", "Charged Off", "Default"],
            ["Fully Paid", "Current"],
            ("lending", ["Charged Off", "Default"], "Fully Paid"),
        ),
        ("target", 1, 0, ("retention", None, None)),
    ],
)
def test_the_outcome_and_its_side_come_from_words(name, bad, good, right):
    study = init(relabelled(name, bad, good, paperless=["Yes", "No"] * 300))
    data = study["data"]
    assert (data["outcome"], study["kind"], data["positive"], data["negative"]) == (name, *right)


@pytest.mark.parametrize("name", ["conversion", "prior_default", "left_review", "is_active", "x9"])
def test_where_unsure_it_lists_the_candidates(capsys, name):
    data = init(relabelled(name, 1, 0))["data"]
    assert data["outcome"] is data["positive"] is None
    said = capsys.readouterr().out
    assert f'"{name}" (0 ' in said and '"open_complaint" (no ' in said


def test_two_outcomes_that_disagree_are_not_chosen_between():
    assert init(relabelled("churn", 1, 0, cancelled=[0, 1] * 300))["data"]["outcome"] is None


@pytest.mark.parametrize(("more", "kind"), [({}, None), ({"interest_rate": 0.05}, "lending")])
def test_a_credit_file_is_not_taken_for_retention(more, kind):
    assert init(relabelled("y", 1, 0, loan_amount=9, debt_to_income=1, **more))["kind"] == kind


def test_it_prefers_the_member_number_to_a_count_of_rows():
    history = past().drop(columns="customer_id")
    history.assign(id=range(2000), member_no=range(2000, 0, -1)).to_csv("a.csv", index=False)
    assert init("a.csv")["data"]["id"] == "member_no"


def test_it_sets_the_person_and_the_day_and_the_study_then_runs():
    history = pd.concat([past(600)] * 2).assign(contract=[f"K{n}x" for n in range(1200)])
    history["last_order"] = pd.Timestamp("2026-09-30") - pd.to_timedelta(history.index % 60, "D")
    history["contract_end"] = history["last_order"] + pd.Timedelta(days=300)
    history.to_csv("a.csv", index=False)
    data = init("a.csv")["data"]
    assert (data["id"], data["person"], str(data["history_date"])) == (
        "contract",
        "customer_id",
        "2026-09-30",
    )
    fill_in(contact_cost=4, customer_value=80, save_rate=0.2)
    assert cli.main(["analyse"]) == 0


def test_a_file_with_no_header_writes_no_study(capsys):
    past().to_csv("a.csv", index=False, header=False)
    assert cli.main(["init", "a.csv"]) == 2
    assert "header" in capsys.readouterr().err and not Path("study.yml").exists()


def test_an_export_that_git_already_holds_is_pointed_out(tmp_path, capsys):
    subprocess.run(["git", "init", "--quiet"], check=True)
    write(tmp_path)
    subprocess.run(["git", "add", "history.csv"], check=True)
    assert cli.main(["analyse"]) == 0
    assert "Git holds history.csv" in capsys.readouterr().err


def test_git_takes_the_charts_for_generated_and_keeps_the_users_attributes():
    Path(".gitattributes").write_text("*.md text")
    subprocess.run(["git", "init", "-q"], check=True)
    assert cli.main(["init"]) == 0
    said = subprocess.check_output(
        ["git", "check-attr", "-a", "figures/roc.svg", "a.md"], text=True
    )
    assert sorted(said.splitlines()) == [
        "a.md: text: set",
        "figures/roc.svg: diff: unset",
        "figures/roc.svg: linguist-generated: true",
    ]


def test_a_history_with_its_current_file_is_not_taken_for_a_log(capsys):
    files = [str(sample("grocer") / f"{each}.csv") for each in ("history", "current")]
    assert cli.main(["init", *files]) == 2 and not Path("study.yml").exists()
    assert "Give the history alone" in capsys.readouterr().err


def test_a_long_file_is_searched_in_a_sample_and_any_trouble_is_told_of_the_whole(monkeypatch):
    monkeypatch.setattr(snapshot_guess, "MOST_ROWS", 1000)
    history = past(4000).sort_values("churned")
    history.assign(closed=history["churned"] == "yes").to_csv("leaky.csv", index=False)
    found = snapshot_guess.guess(read_table(Path("leaky.csv")), None, "churned")
    assert (found.id, list(found.ignore), found.trouble) == ("customer_id", ["closed"], None)
    history[: (history["churned"] == "no").sum() + 15].to_csv("few.csv", index=False)
    assert "has 15 rows" in str(
        snapshot_guess.guess(read_table(Path("few.csv")), None, None).trouble
    )
