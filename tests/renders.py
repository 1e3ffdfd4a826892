"""Whole renders by the command, in a process and a cache of their own."""

import os
import subprocess
import sys

from filelock import FileLock

from analysis.files.shipped import sample
from analysis.report import quarto


def report(folder, study, *options, **environment):
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "analysis", "report", study, "--out", "out", *options]
    own = {"XDG_CACHE_HOME": str(folder / "cache")} | environment
    own["PATH"] = f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
    (folder / "bin").mkdir()
    (folder / "bin" / "quarto").symlink_to(quarto.find_or_install())
    subprocess.run(command, cwd=folder, env=os.environ | own, check=True)
    return folder / "out"


def rendered_sample(tmp_path_factory, name, *options):
    """Made once, for all the workers of a test run."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / f"sample-{name}"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            report(folder, sample(name) / "study.yml", *options)
    return folder / "out"
