"""The built wheel, as a user who has no checkout gets it."""

import json
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import statsmodels.api as sm
from hatchling.builders.wheel import WheelBuilder

from analysis.files.shipped import ROOT
from analysis.report import quarto
from tests.orders.analyst import ORDERS, date, export, fill, folder, listed, summary
from tests.output.test_documents import pages, visible


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def python(unpacked, *arguments):
    path = f"{unpacked / 'bin'}{os.pathsep}{os.environ['PATH']}"
    own = {"PYTHONPATH": str(unpacked), "XDG_CACHE_HOME": str(unpacked / "cache"), "PATH": path}
    if not (unpacked / "bin").exists():
        (unpacked / "bin").mkdir()
        (unpacked / "bin" / "quarto").symlink_to(quarto.find_or_install())
    return subprocess.check_output([sys.executable, *arguments], env=os.environ | own, text=True)


def test_it_holds_the_samples_and_no_other_table(unpacked):
    tables = {each.relative_to(unpacked).as_posix() for each in unpacked.rglob("*.csv")}
    samples = (f"{name}/{file}" for name in ("grocer", "loans") for file in ("history", "current"))
    assert tables == {f"analysis/shipped/data/{e}.csv" for e in [*samples, "orders/customers"]}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a checkout")
def test_git_holds_all_that_it_packs_so_a_fresh_clone_builds():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    packed = build["targets"]["wheel"]["force-include"]
    assert [each for each in packed if not held(each)] == []


def held(name):
    return subprocess.check_output(["git", "ls-files", name], cwd=ROOT)


OWN = """
## What we make of it

The branches expect {{< meta contacts >}} declines, as @fig-ours shows.

```{python}
#| label: fig-ours
#| fig-cap: Our own chart
import pandas as pd

ax = results.operating_points["profit"].plot.barh()
ax.axvline(pd.read_csv("budget.csv")["target"][0]);
```

::: {.callout-note}
Ask the credit desk.
:::
"""


def test_a_new_user_makes_the_report_their_own(unpacked, tmp_path):
    home = python(unpacked, "-c", "import analysis; print(analysis.__file__)")
    assert home.startswith(str(unpacked))
    for arguments in (
        ["init", "--kind", "lending"],
        ["copy", "decision"],
        ["analyse", "--out", "out"],
    ):
        python(unpacked, "-m", "analysis", *arguments)
    report, decision = tmp_path / "report.qmd", tmp_path / "sections" / "_decision.qmd"
    report.write_text(report.read_text().replace("<!--", f"{OWN}\n<!--"))
    decision.write_text(decision.read_text().replace("## Decline", "## Turn down"))
    (tmp_path / "sections" / "_glossary.qmd").touch()
    (tmp_path / "budget.csv").write_text("target\n100000\n")
    (cached,) = (unpacked / "cache" / "mercafresh" / "results").iterdir()
    fitted = cached.stat().st_mtime_ns
    python(unpacked, "-m", "analysis", "report", "--out", "out")
    assert cached.stat().st_mtime_ns == fitted
    contacts = json.loads((tmp_path / "out" / "summary.json").read_bytes())["list"]["contacts"]
    for text in (
        " ".join(pages(tmp_path / "out" / "report.pdf")),
        visible(tmp_path / "out" / "report.html"),
    ):
        ours = [
            f"Turn down {contacts} applicants",
            f"expect {contacts} declines, as Figure",
            "Our own chart",
            "credit desk",
        ]
        assert [each for each in [*ours, "Synthetic"] if each not in text] == []
        assert "Glossary" not in text


SAID = ["Left message", "took the offer", "call back", "wrong number", "reached", "", "not called"]


def by_hand(orders, rows, sheet, day, today):
    """A list's days, spend and result, from the orders, the list and the sheet alone."""
    since = (orders["ordered_at"] - pd.Timestamp(date(day))).dt.days

    def each(first, last, how="sum"):
        within = orders[since.between(first, last)].groupby("customer_id")
        totals = within["total"].sum() if how == "sum" else within["ordered_at"].nunique()
        return rows["id"].map(totals).fillna(0)

    usual, days, is_called = each(-223, 0), min(today - day, 84), rows["action"] == "call"
    known = [usual, each(-27, 0), each(-223, 0, "days"), rows["risk"], rows["risk"] * usual]
    design = sm.add_constant(pd.concat([1 * is_called, *known], axis=1).to_numpy())
    margin = 0.25 * is_called.sum() * sm.OLS(each(1, days).to_numpy(), design).fit().params[1]
    results = sheet["result"]
    spent = (~results.isin(["", "not called"])).sum() + 5 * (results == "took the offer").sum()
    return days, spent, pytest.approx(margin - spent, abs=1)


def test_six_periods_need_only_newer_exports(unpacked):
    """The third month is skipped, day 98 is early, day 28 is run twice, and two sheets are late."""
    orders, sheets, lists, barred = ORDERS, {}, {}, {}

    def mercafresh(*arguments):
        return python(unpacked, "-m", "analysis", *arguments)

    def team(day):
        """It works from the first list of that day. Offers bring an order, and three refuse."""
        sheet = folder(day) / "call-list.xlsx"
        lists[day] = listed(folder(day), "call", "control")
        sheets[day] = fill(sheet, f"{day}.xlsx", ["angry, don't call"] * 3 + SAID * 8)
        took = sheets[day]["id"][sheets[day]["result"] == "took the offer"]
        again = {"customer_id": took, "ordered_at": pd.Timestamp(date(day + 2)), "total": 80}
        return pd.concat([orders, pd.DataFrame(again)])

    def comes_back(day, name):
        (folder(day) / name).parent.mkdir(exist_ok=True)
        Path(f"{day}.xlsx").replace(folder(day) / name)
        barred[day] = set(sheets[day]["id"][:3])

    export(0)
    mercafresh("init", "orders.csv")
    study, figures = Path("study.yml"), {"margin": "25%", "horizon_days": 84, "lapse_days": 28}
    figures |= {
        "contact_cost": 1,
        "save_rate": 0.4,
        "offer_cost": 5,
        "take_up": 0.1,
        "capacity": 90,
    }
    for key, figure in figures.items():
        study.write_text(re.sub(rf"(?m)^  {key}:.*", f"  {key}: {figure}", study.read_text()))
    written = study.read_bytes()
    returns = {
        28: [(0, "call-list.xlsx")],
        98: [(28, "results/late.xlsx")],
        126: [(98, "results/ana.xlsx")],
        154: [(84, "back.xlsx"), (126, "call-list.xlsx")],
    }
    for day in (0, 28, 84, 98, 126, 154):
        for each in returns.get(day, ()):
            comes_back(*each)
        export(day, orders)
        mercafresh(*(["report", "--to", "pdf"] if day == 154 else ["analyse"]))
        everyone = listed(folder(day), "call", "control", "reserve")["id"]
        assert not everyone.isin({*ids for ids in barred.values()}).any()
        orders = team(day)
        if day == 28:  # a corrected export of the same day gives a list that never goes out
            late = {"customer_id": lists[day]["id"][:9], "ordered_at": pd.Timestamp(date(day))}
            orders = pd.concat([orders, pd.DataFrame(late).assign(total=40)])
            export(day, orders)
            assert "The list has changed" in mercafresh("analyse")

    assert study.read_bytes() == written and len(barred) == 5
    last = summary(154)["follow_up"]
    rows = {e["period"]: (e["days"], e["spent"], e["realised_profit"]) for e in last["periods"]}
    counted = {date(day): by_hand(orders, lists[day], sheets[day], day, 154) for day in barred}
    assert rows == counted
    assert last["total"]["spent"] == sum(each[1] for each in counted.values())
    assert last["total"]["realised_profit"] == sum(each[2] for each in rows.values())
    assert all(date(day) in " ".join(pages(folder(154) / "report.pdf")) for day in barred)
