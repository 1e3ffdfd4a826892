"""The built wheel, as a user who has no checkout gets it."""

import json
import os
import subprocess
import sys
import tomllib
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from analysis.files.shipped import ROOT
from analysis.report import quarto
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
