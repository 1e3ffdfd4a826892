"""No customer is left in the temporary folder, however a run ends."""

import os
import signal
import subprocess
import sys
import tempfile

import pytest

from tests.studies import analyse, past, present, write

WAITS_TO_LAND = """
import sys, time
from analysis import cli
from analysis.output import folder
folder.publish = lambda *_: print("staged", flush=True) or time.sleep(60)
sys.exit(cli.main(["analyse"]))
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "tmp" / "mercafresh-notes").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    return tmp_path / "tmp"


@pytest.fixture
def waiting(tmp_path, temporary):
    write(tmp_path, past(), present())
    own = {"TMPDIR": str(temporary), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    with subprocess.Popen(
        [sys.executable, "-c", WAITS_TO_LAND],
        env=os.environ | own,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # even under nohup
    ) as process:
        assert process.stdout.readline() == b"staged\n" and list(temporary.rglob("call-list.csv"))
        yield process
        process.kill()


@pytest.mark.parametrize("how", [signal.SIGHUP, signal.SIGTERM])
def test_a_closed_terminal_leaves_nothing(waiting, temporary, how):
    waiting.send_signal(how)
    assert waiting.wait() == 130
    assert [each.name for each in temporary.iterdir()] == ["mercafresh-notes"]


def test_the_next_run_clears_up_after_a_hard_kill_but_not_under_a_live_run(
    tmp_path, waiting, temporary
):
    analyse(tmp_path / "beside")
    assert list(temporary.rglob("call-list.csv"))
    waiting.kill()
    waiting.wait()
    analyse(tmp_path / "after")
    assert [each.name for each in temporary.iterdir()] == ["mercafresh-notes"]
