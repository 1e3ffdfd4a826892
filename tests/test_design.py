"""The shape that keeps the package easy to extend."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml
from pypdf import PdfReader
from radon.complexity import cc_visit

from analysis.files.shipped import PACKAGE, ROOT
from analysis.report import quarto
from tests.studies import BASE, past, present, write


def test_no_function_is_too_branched_to_follow():
    blocks = [(p.name, b) for p in PACKAGE.rglob("*.py") for b in cc_visit(p.read_text("utf-8"))]
    assert [(name, each.name) for name, each in blocks if each.complexity > 15] == []


def test_the_method_is_short_and_never_asks_which_source_it_has():
    text = (PACKAGE / "study.py").read_text("utf-8")
    functions = [each for each in ast.parse(text).body if isinstance(each, ast.FunctionDef)]
    assert max(each.end_lineno - each.lineno for each in functions) < 40
    assert not re.search(r"isinstance|is_dated|\.orders|\.kind|experiment", text)
    built = [
        p.name for p in PACKAGE.rglob("*.py") if re.search(r"\bResults\(", p.read_text("utf-8"))
    ]
    assert built == ["study.py"]


def add_a_kind(checkout):
    """Follow "A kind of study" in docs/contributing.md, with its own example."""
    guide = (ROOT / "docs" / "contributing.md").read_text("utf-8").partition("### A kind")[2]
    entry, words = re.findall(r"(?s)```\w+\n(.*?)```", guide)[:2]
    kinds, phrases = checkout / "analysis/config/kinds.py", checkout / "sections/phrases.yml"
    kinds.write_text(f"{kinds.read_text('utf-8')}\n{entry}", "utf-8")
    content = yaml.load(phrases.read_bytes(), yaml.BaseLoader)
    ((name, own),) = yaml.safe_load(words).items()
    content["kinds"][name] = own | {"words": content["kinds"]["retention"]["words"] | own["words"]}
    phrases.write_text(yaml.safe_dump(content), "utf-8")
    page = Path(shutil.copytree(checkout / "sections/retention", checkout / "sections" / name))
    text = (page / "_decision.qmd").read_text("utf-8")
    (page / "_decision.qmd").write_text(text.replace("Call ", "Visit "), "utf-8")
    return name


def test_a_third_kind_of_study_has_one_headline_its_own_list_and_a_follow_up(tmp_path):
    checkout = tmp_path / "checkout"
    for name in ("analysis", "sections", "theme"):
        shutil.copytree(ROOT / name, checkout / name)
    for name in ("_quarto.yml", "_brand.yml", "report.qmd"):
        shutil.copy(ROOT / name, checkout)
    prices = {"capacity": 120, "visit_cost": 15, "member_value": 300, "success_rate": 0.3}
    study = {"kind": add_a_kind(checkout), "economics": dict.fromkeys(BASE["economics"]) | prices}
    Path("bin").mkdir()
    Path("bin/quarto").symlink_to(quarto.find_or_install())
    own = {"PYTHONPATH": str(checkout), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    own["PATH"] = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"

    def command(*arguments):
        subprocess.run(
            [sys.executable, "-m", "analysis", *arguments], env=os.environ | own, check=True
        )

    command("report", write(tmp_path, past(), present(), **study), "--to", "pdf")
    page_one = " ".join(PdfReader("reports/Q1/report.pdf").pages[0].extract_text().split())
    assert re.findall(r"(\w+) 120 members, (?:for|to)", page_one) == ["Visit"]
    assert "The list still pays if that share is above" in page_one
    assert (pd.read_csv("reports/Q1/visit-list.csv")["action"] == "visit").sum() == 120

    command("analyse", write(tmp_path, past(seed=2), period="Q2", previous="reports/Q1", **study))
    followed = json.loads(Path("reports/Q2/summary.json").read_bytes())["follow_up"]
    assert followed["trials"][0]["called"] == 120 and followed["realised_profit"] is not None
