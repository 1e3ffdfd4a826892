"""The user's own files are never replaced or deleted."""

import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from analysis import cli
from analysis.archive.manifest import WORKING, Manifest
from analysis.archive.records import digest
from analysis.output import folder
from analysis.report import quarto
from analysis.report.build import BUILD, CHART_MARK, LOCK
from tests.studies import analyse, past, present, write


@pytest.fixture
def charts(monkeypatch):
    """The names of the charts that a stand-in for Quarto draws."""
    names = ["roc.svg", "gains.svg"]

    def render(program, project, to, home, stop):
        with FileLock(project / LOCK):
            if stop.is_set():
                return
        made = (project.parent / "summary.json").read_text()
        for name in names:
            (project / BUILD / "figures" / name).write_text(f"{CHART_MARK} {made}")
        (project / f"report.{project.name}").write_text(f'Typst id="what-if-data" {made}')

    monkeypatch.setattr(quarto, "render", render)
    return names


def mine(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("mine")
    return path


@pytest.mark.parametrize("name", ["scores.csv", "summary.json", "call-list.xlsx", "report.pdf"])
def test_a_run_stops_at_a_namesake_of_an_output(tmp_path, capsys, charts, name):
    own = mine(tmp_path / "out" / name)
    assert cli.main(["report", str(write(tmp_path, past(), present())), "--out", "out"]) == 2
    assert "no run wrote it" in capsys.readouterr().err
    assert [each.read_text() for each in own.parent.iterdir()] == ["mine"]


def test_what_a_run_does_not_write_stays_where_it_is(tmp_path):
    own = [mine(tmp_path / "out" / name) for name in ("report.pdf", "decline-list.csv")]
    for seed in (1, 3):
        analyse(tmp_path, past(seed=seed), present())
    assert [each.read_text() for each in own] == ["mine", "mine"]
    mine(tmp_path / "out" / "scores.csv")
    assert cli.main(["analyse", "--out", "out"]) == 0
    assert (tmp_path / "out" / "superseded" / "2" / "scores.csv").read_text() == "mine"


@pytest.mark.parametrize("name", ["scores.csv", "report.pdf"])
def test_an_output_that_someone_has_added_to_is_kept(tmp_path, charts, name):
    analyse(tmp_path, command="report")
    with (tmp_path / "out" / name).open("a") as file:
        file.write("my note")
    analyse(tmp_path, command="report")
    assert (tmp_path / "out" / "superseded" / "1" / name).read_text().endswith("my note")


def test_a_folder_of_release_1_still_reruns_and_keeps_the_users_own_files(tmp_path, charts):
    analyse(tmp_path, past(), present(), command="report")
    for each in ("out", "out/figures"):
        shutil.rmtree(tmp_path / each / WORKING)
    chart, own = tmp_path / "out" / "figures" / "roc.svg", mine(tmp_path / "out" / "report.pdf")
    copy = Path(shutil.copy(chart, chart.with_stem("roc-q1")))
    assert cli.main(["report", "--out", "out"]) == 2
    own.unlink()
    summary = analyse(tmp_path, past(seed=3), present(), command="report")
    assert summary["inputs"]["history"] in chart.read_text() and copy.exists()


def test_the_hashes_and_seals_of_release_2_become_a_manifest(tmp_path):
    analyse(tmp_path, past(), present())
    (Path("out", WORKING) / "manifest").unlink()
    Path("out", WORKING, "written").write_text(f"{digest(Path('out/scores.csv'))}\n")
    found = Manifest.of(Path("out"))
    assert found.is_untouched("scores.csv") and found.is_ours("call-list.xlsx")
    assert not found.is_untouched("call-list.xlsx")

    sealed = "<svg/>\n<!-- mercafresh seal ed39c3faa0a4b3f3 -->\n"  # as release 2.1 wrote old.svg
    Path("figures").mkdir()
    for name in ("old.svg", "renamed.svg"):
        Path("figures", name).write_text(sealed, newline="\r\n")
    folder.refresh(Path("figures"), [])
    assert [each.name for each in Path("figures").glob("*.svg")] == ["renamed.svg"]


def test_only_charts_as_a_run_wrote_them_are_replaced(tmp_path, capsys, charts):
    own = mine(Path("figures/roc.svg"))
    charts += ["edited.svg", "dropped.svg"]
    assert cli.main(["report", str(write(tmp_path))]) == 0
    assert "roc.svg is not a chart as a run wrote it" in capsys.readouterr().err
    shutil.copy("figures/gains.svg", "figures/gains-q1.svg")
    Path("figures/edited.svg").write_text("arrow" + Path("figures/edited.svg").read_text())
    before = {each.name: each.read_text() for each in own.parent.glob("*.svg")}
    charts.pop()
    assert cli.main(["report", str(write(tmp_path, past(seed=3)))]) == 0
    after = {each.name: each.read_text() for each in own.parent.glob("*.svg")}
    assert {name for name in before if after.get(name) != before[name]} == {
        "gains.svg",
        "dropped.svg",
    }


def test_with_out_or_another_sample_the_charts_go_with_the_report(tmp_path, charts):
    analyse(tmp_path, command="report")
    assert cli.main(["report", str(write(Path("data/loans")))]) == 0
    assert {str(each.parent) for each in Path().rglob("*.svg")} == {
        "out/figures",
        "reports/Q1/figures",
    }
    analyse(tmp_path, past(seed=3))
    assert not list(Path("out").rglob("*.svg"))
