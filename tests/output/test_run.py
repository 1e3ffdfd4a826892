"""Reruns, failures and runs at once."""

import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from analysis import api, cli, study
from analysis.archive.manifest import Manifest
from analysis.archive.records import digest
from analysis.files.shipped import ROOT
from analysis.output import cache, fingerprint, folder
from analysis.output.diff import flatten
from tests.studies import analyse, past, present, write


def contents(path):
    return {each.name: each.read_bytes() for each in path.iterdir() if each.name in folder.OUTPUTS}


def stage(path, text, names=folder.OUTPUTS):
    path.mkdir(exist_ok=True)
    for name in names:
        (path / name).write_text(f"{text} {name}")
    Manifest.of(path).announce(path / name for name in names)
    return path


@pytest.fixture
def fits(monkeypatch):
    runs, original = [], study.run_study
    monkeypatch.setattr(api, "run_study", lambda *given: runs.append(1) or original(*given))
    return runs


def test_only_a_change_of_data_settings_or_code_refits(tmp_path, fits, monkeypatch):
    first = analyse(tmp_path, past(), present())
    assert analyse(tmp_path, past(), present()) == first
    assert analyse(tmp_path, past(), present(), title="Reworded")["settings"]["title"] == "Reworded"
    assert len(fits) == 1
    analyse(tmp_path, past(seed=5), present())
    analyse(tmp_path, past(seed=5), present(), economics={"save_rate": 0.2})
    monkeypatch.setattr(fingerprint, "code_hash", lambda: "edited")
    analyse(tmp_path, past(seed=5), present(), economics={"save_rate": 0.2})
    assert len(fits) == 4


def test_the_cache_and_the_summary_hold_no_customer(tmp_path):
    analyse(tmp_path, past(), present())
    for path in [*cache.folder().iterdir(), tmp_path / "out" / "summary.json"]:
        assert b"C000" not in path.read_bytes()


def test_a_rerun_keeps_the_list_that_may_have_been_issued(tmp_path, capsys):
    analyse(tmp_path, past(), present())
    before = contents(tmp_path / "out")
    analyse(tmp_path, past(), present(), economics={"capacity": 50})
    kept = tmp_path / "out" / "superseded" / "1"
    large = ("scores.csv", "risks.csv")
    assert contents(kept) == {name: data for name, data in before.items() if name not in large}
    assert str(kept) in capsys.readouterr().out
    later = analyse(tmp_path / "next", past(seed=2), period="Q2", previous=str(kept))
    assert later["follow_up"]["trials"][0]["called"] == 120


def test_notes_typed_into_the_workbook_are_kept(tmp_path):
    analyse(tmp_path, past(), present())
    (tmp_path / "out" / "call-list.xlsx").write_text("rang twice")
    analyse(tmp_path, past(), present())
    assert (tmp_path / "out" / "superseded" / "1" / "call-list.xlsx").read_text() == "rang twice"


def test_no_document_stays_beside_newer_figures(tmp_path):
    out = stage(tmp_path / "out", "old")
    (out / "minutes.txt").write_text("mine")
    folder.publish(stage(tmp_path / "same", "old", ["summary.json", *folder.LISTS]), out)
    assert (out / "report.pdf").exists() and not (out / "superseded").exists()
    folder.publish(stage(tmp_path / "new", "new", ["summary.json"]), out)
    assert list(contents(out)) == ["summary.json"] and (out / "minutes.txt").exists()


def test_a_huge_file_is_refused_before_it_is_even_hashed(tmp_path, capsys):
    with Path("huge.csv").open("wb") as sparse:
        sparse.truncate(10**11)
    assert cli.main(["analyse", str(write(tmp_path, Path("huge.csv")))]) == 2
    assert "limit of 4,000,000,000 bytes" in capsys.readouterr().err


def test_a_run_never_writes_over_its_own_input(tmp_path):
    past().to_csv("scores.csv", index=False)
    assert cli.main(["analyse", str(write(tmp_path, Path("scores.csv"))), "--out", "."]) == 2


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    ("owner", "step"), [(shutil, "copyfile"), (os, "fsync"), (Path, "replace")]
)
def test_a_failure_at_any_step_leaves_the_earlier_outputs(
    tmp_path, monkeypatch, owner, step, error
):
    out, new = stage(tmp_path / "out", "old", folder.OUTPUTS[2:]), stage(tmp_path / "new", "new")
    before, original = contents(out), getattr(owner, step)
    for failing in range(len(folder.OUTPUTS)):
        calls = iter(range(1000))

        def fail_once(*arguments, calls=calls, failing=failing):
            if next(calls) == failing:
                raise error
            return original(*arguments)

        monkeypatch.setattr(owner, step, fail_once)
        with pytest.raises(type(error)):
            folder.publish(new, out)
        assert contents(out) == before


KILLED_AT = """
import os, sys
from pathlib import Path
from analysis.output import folder
steps = iter(range(int(sys.argv[1]), -1, -1))
changes = ("os.rename", "os.remove", "shutil.copyfile")
sys.addaudithook(lambda event, _: event in changes and not next(steps) and os._exit(9))
folder.publish(Path("new"), Path(sys.argv[2]))
"""


def test_a_kill_at_any_step_leaves_the_earlier_run_whole(tmp_path):
    new = contents(stage(tmp_path / "new", "new"))
    for step in range(100):
        out = stage(tmp_path / f"out{step}", "old")
        old = contents(out)
        if not subprocess.run([sys.executable, "-c", KILLED_AT, str(step), out]).returncode:
            break
        now = contents(out)
        assert all(now[name] in (old[name], new[name]) for name in folder.OUTPUTS)
        assert now in (old, new) or contents(out / "superseded" / "1") == old
        folder.publish(tmp_path / "new", out)
        assert contents(out) == new
    assert 20 < step < 99


def test_two_runs_at_once_do_not_mix(tmp_path):
    studies = [
        write(tmp_path / str(n), past(), present(), economics={"capacity": n}) for n in (50, 90)
    ]
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    command = [sys.executable, "-m", "analysis", "analyse", "--out", "out"]
    runs = [subprocess.Popen([*command, each], env=environment) for each in studies]
    assert [each.wait() for each in runs] == [0, 0]
    for place in (Path("out"), Path("out/superseded/1")):
        recorded = json.loads((place / "summary.json").read_bytes())["list"]["sha256"]
        assert digest(place / "call-list.csv") == recorded


def test_the_committed_figures_are_those_of_a_rerun():
    committed = json.loads((ROOT / "reports" / "2027-Q1" / "summary.json").read_bytes())
    if committed["inputs"]["history"] != digest(ROOT / "data" / "grocer" / "history.csv"):
        pytest.skip("an analyst's own study has taken the sample's period")
    assert cli.main(["analyse", str(ROOT / "data" / "grocer" / "study.yml"), "--out", "out"]) == 0
    old, new = (
        {
            key: value
            for key, value in flatten(each)
            if not key.startswith(("inputs", "versions", "list.sha"))
        }
        for each in (committed, json.loads(Path("out/summary.json").read_bytes()))
    )
    # Another processor or NumPy may move a last digit, or one customer across a line.
    near = {
        k: pytest.approx(v, rel=0.01, abs=0.002) if type(v) in (int, float) else v
        for k, v in old.items()
    }
    assert new == near, "run `make report`, and commit it"


@pytest.mark.parametrize(
    "harm",
    [lambda b: b[:200], lambda b: b"cnothing\nat_all\n.", lambda b: b[:-99] + b"?" + b[-98:]],
)
def test_a_damaged_cache_entry_is_fitted_again(tmp_path, fits, harm):
    first = analyse(tmp_path, past(), present())
    for entry in cache.folder().iterdir():
        entry.write_bytes(harm(entry.read_bytes()))
    assert (analyse(tmp_path, past(), present()), len(fits)) == (first, 2)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_any_terminal_can_be_told_of_a_loss(tmp_path, encoding):
    path = write(tmp_path, past(600).assign(顧客=1), economics={"contact_cost": 60})
    own = {"PYTHONIOENCODING": encoding, "XDG_CACHE_HOME": str(tmp_path)}
    command = [sys.executable, "-m", "analysis", "analyse", path]
    said = subprocess.check_output(command, env=os.environ | own).decode(encoding)
    assert "(likely -" in said and "Left out" in said


@pytest.mark.parametrize("outputs", [folder.OUTPUTS, ["scores.csv", "summary.json"]])
def test_an_open_workbook_leaves_the_folder_as_it_was(tmp_path, monkeypatch, outputs):
    out, new = stage(tmp_path / "out", "old"), stage(tmp_path / "new", "new", outputs)
    before, locked = contents(out), out / "call-list.xlsx"

    def unless_locked(original):
        def step(*paths, **options):
            if locked in paths:
                raise PermissionError(errno.EACCES, "Access is denied")
            return original(*paths, **options)

        return step

    for name in ("replace", "unlink"):
        monkeypatch.setattr(Path, name, unless_locked(getattr(Path, name)))
    with pytest.raises(PermissionError, match="(?s)call-list.xlsx.*open in Excel.*close it"):
        folder.publish(new, out)
    assert contents(out) == before and not (out / "superseded").exists()
