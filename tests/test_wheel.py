"""The built wheel, as a user who has no checkout gets it."""

import os
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder
from pypdf import PdfReader

from analysis.publish import quarto
from analysis.shipped_files import ROOT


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
    assert tables == {f"analysis/shipped/data/{each}.csv" for each in samples}


def test_it_goes_from_init_to_a_report(unpacked, tmp_path):
    assert python(unpacked, "-c", "import analysis; print(analysis.__file__)").startswith(
        str(unpacked)
    )
    python(unpacked, "-m", "analysis", "init", "--kind", "lending")
    said = python(unpacked, "-m", "analysis", "report", "--out", "out")
    first = " ".join(PdfReader(tmp_path / "out" / "report.pdf").pages[0].extract_text().split())
    assert said.splitlines()[0].removesuffix(".") in first and "Synthetic" in first
