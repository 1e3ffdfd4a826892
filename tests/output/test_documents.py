"""Whole renders, through Quarto."""

import base64
import html
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from fontTools.ttLib import TTFont
from matplotlib import font_manager
from PIL import Image
from pypdf import PdfReader

from analysis import cli
from analysis.files.shipped import ROOT, sample
from analysis.report import quarto
from tests.renders import rendered_sample, report
from tests.studies import LENDING, analyse, past, present, write

AWKWARD = ["$60K - $80K", "@home #1", "a|b \\ c ~d~", "{{< meta title >}}", "<i>x</i> & `y`"]


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def visible(path):
    text = re.sub(r"(?s)<(script|style)\b.*?</\1>", "", path.read_text(encoding="utf-8"))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", text)).split())


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    return rendered_sample(tmp_path_factory, "grocer-next")


def test_both_documents_show_the_figures_of_the_summary(rendered):
    summary = json.loads((rendered / "summary.json").read_bytes())
    point, first, *_ = summary["operating_points"]["recommended"], *pages(rendered / "report.pdf")
    money = [f"€{round(point[key], -3):,.0f}" for key in ("profit", "profit_low", "profit_high")]
    headline = [
        f"Call {point['contacts']:.0f} customers",
        "{} profit, likely {} to {}".format(*money),
    ]
    assert all(each in first for each in [*headline, "Synthetic", "Last period", "How sure"])
    aucs = [
        f"{part['auc']:.4f}"[:4] for model in summary["models"].values() for part in model.values()
    ]
    rest = [
        f"{summary['follow_up']['save_rate']:.0%}",
        summary["inputs"]["history"][:12],
        *summary["columns"],
    ]
    for text in (" ".join(pages(rendered / "report.pdf")), visible(rendered / "report.html")):
        assert [each for each in [*headline, *aucs, *rest] if each not in text] == []
        assert not re.search(r"C0\d{5}|\{python\}|```|meta|:::|\?@| [.,] ", text)


def test_the_documents_can_be_mailed_and_read(rendered):
    pdf, text = PdfReader(rendered / "report.pdf"), pages(rendered / "report.pdf")
    assert (rendered / "report.pdf").stat().st_size < 1e6
    assert (rendered / "report.html").stat().st_size < 3e6
    assert pdf.root_object["/MarkInfo"]["/Marked"] and "/StructTreeRoot" in pdf.root_object
    assert next(number for number, page in enumerate(text) if "APPENDIX" in page) <= 10
    assert all(
        "MercaFresh" in page and f"{n} of {len(text)}" in page for n, page in enumerate(text, 1)
    )
    page = (rendered / "report.html").read_text(encoding="utf-8")
    assert not re.search(r"C0\d{5}(?![\w+/=])", page)
    assert "<!--" not in page  # an author's comment is not for the reader


def test_one_core_gives_the_same_bytes(rendered, tmp_path):
    study = sample("grocer-next") / "study.yml"
    again = report(tmp_path, study, "--to", "html", LOKY_MAX_CPU_COUNT="1", OMP_NUM_THREADS="1")
    charts = [f"figures/{each.name}" for each in (rendered / "figures").glob("[!.]*")]
    assert len(charts) > 10 and not (again / "report.pdf").exists()
    for name in ["summary.json", "scores.csv", "call-list.csv", "call-list.xlsx", *charts]:
        assert (again / name).read_bytes() == (rendered / name).read_bytes(), name


def test_text_stays_text(tmp_path):
    title = 'Q1: "*big*" -- it\'s $5 & <b>@you</b> {{< env HOME >}} #1 \\n = [x](y) 顧客'
    score, plan = "spend_$_or_€_$ {{< a >}} `b` </script>", "plan <b>*type*</b>"
    history = past().drop(columns="late_deliveries")
    left, random = history["churned"] == "yes", np.random.default_rng(0)
    history[score] = left + random.standard_normal(2000)
    history["Name"] = "Person " + history["customer_id"]
    for number, level in enumerate(AWKWARD):
        history[f"{plan} {number}"] = np.where(random.random(2000) < 0.1 + 0.5 * left, level, "no")
    changes = {"data": {"scores": [score]}, "economics": {"currency": "$", "window": "one_*week*"}}
    history = history.filter(regex="customer_id|churned|Name|plan|spend")
    analyse(
        tmp_path,
        history,
        command="report",
        title=title,
        period="Q1 #2 $x$",
        models=["logistic"],
        **changes,
    )
    pdf, page = " ".join(pages(Path("out/report.pdf"))), visible(Path("out/report.html"))
    assert title in page
    for text in (pdf, page):
        typed = [title.removesuffix(" 顧客"), score, plan, "one_*week*", "Q1 #2 $x$", *AWKWARD]
        assert [each for each in typed if each.replace(" ", "") not in text.replace(" ", "")] == []
        assert "Person" not in text and "Synthetic" not in text
    assert "spend_$_or_€_$" in Path("out/figures/roc.svg").read_text(encoding="utf-8")


def test_the_decision_keeps_to_one_page_in_a_wide_typeface_with_a_warning(tmp_path):
    with TTFont(font_manager.findfont("DejaVu Serif")) as font:
        for record in (each for each in font["name"].names if each.nameID in (1, 16)):
            record.string = "Ours Condensed"
        font.save("ours.ttf")
    Image.new("RGB", (300, 100), "red").save("logo.png")
    Path("_brand.yml").write_text(
        "color: {primary: '#7a1f3d'}\nlogo: logo.png\n"
        "typography: {base: Ours Condensed, fonts: [{family: Ours Condensed, files: [ours.ttf]}]}"
    )
    in_cents = present().assign(average_basket=lambda frame: 100 * frame["average_basket"])
    analyse(
        tmp_path,
        past(),
        in_cents,
        command="report",
        title="A very long title " * 9,
        data={"accept_drift": ["average_basket"]},
    )
    first = pages(Path("out/report.pdf"))[0]
    assert "moved far" in first and "The list still pays" in first and "findfont" not in first
    assert b"DejaVuSerif" in Path("out/report.pdf").read_bytes()
    assert PdfReader("out/report.pdf").pages[0].images
    assert re.search(
        r'<img[^>]*logo[^>]*src="data:', Path("out/report.html").read_text(encoding="utf-8")
    )
    for path in ("out/report.html", "out/figures/roc.svg"):
        assert "7a1f3d" in Path(path).read_text(encoding="utf-8")


def test_a_failed_render_leaves_the_earlier_outputs(tmp_path, monkeypatch, capsys):
    analyse(tmp_path, past(), present())
    before = {each: each.read_bytes() for each in Path("out").glob("*.*") if each.is_file()}
    monkeypatch.setattr(quarto, "find_or_install", lambda: shutil.which("false"))
    assert cli.main(["report", str(write(tmp_path, past(seed=3), present())), "--out", "out"]) == 1
    assert "Quarto failed" in capsys.readouterr().err
    assert {each: each.read_bytes() for each in Path("out").glob("*.*") if each.is_file()} == before


def test_plain_quarto_render_takes_the_study_beside_it_and_its_kinds_page(tmp_path):
    for name in ("_quarto.yml", "report.qmd", "sections", "theme"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / name)
    write(tmp_path, title="Our own study", **LENDING)
    own = {"QUARTO_PYTHON": sys.executable, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    command = [quarto.find_or_install(), "render", "--to", "typst"]
    subprocess.run(command, env=os.environ | own, check=True)
    first = pages(tmp_path / "report.pdf")[0]
    assert "Our own study" in first and "Decline" in first and "Call" not in first
    assert first.count("Figure") == 1
    # So `quarto preview` renders afresh, and does not serve this one after the data has changed.
    assert Path("report.pdf").stat().st_mtime < Path("report.qmd").stat().st_mtime


def test_a_kernel_that_lost_its_port_is_started_again(tmp_path):
    program = tmp_path / "quarto"
    program.write_text(
        "#!/bin/sh\necho >> runs\n[ $(wc -l < runs) -gt 1 ] && exit\n"
        f"echo {quarto.PORT_TAKEN} >&2\nexit 1"
    )
    program.chmod(0o755)
    quarto.render(program, tmp_path, "html", tmp_path)
    assert Path("runs").read_text() == "\n\n"


def test_a_refused_file_leaves_no_quarto_running(tmp_path):
    before = set(psutil.Process().children(recursive=True))
    assert cli.main(["report", str(write(tmp_path, past(30)))]) == 2
    assert set(psutil.Process().children(recursive=True)) <= before


def test_the_manuals_own_chart_and_table_have_the_reports_words_and_a_phone_layout(tmp_path):
    manual = (ROOT / "docs" / "report.md").read_text(encoding="utf-8")
    chart = re.search(r"(?s)````markdown\n(.*?)````", manual)[1]
    table = re.search(r"`(tables\.frame\(.*)`", manual)[1]
    start = (ROOT / "report.qmd").read_text(encoding="utf-8").partition("{{< include")[0]
    own = f"{start}For {{{{< var team.owner >}}}}.\n\n{chart}\n```{{python}}\n{table}\n```\n"
    Path("report.qmd").write_text(own, encoding="utf-8")
    Path("_variables.yml").write_text("team: {owner: Finance}")
    analyse(tmp_path, past(), present(), models=["logistic"])
    assert cli.main(["report", "--out", "out", "--to", "html"]) == 0
    page = Path("out/report.html")
    assert "For Finance." in visible(page) and re.search(
        r"80% of leavers €[\d,]+00 ", visible(page)
    )
    images = re.findall(
        r'src="data:image/svg\+xml;base64,([^"]+)', page.read_text(encoding="utf-8")
    )
    wide, narrow = (base64.b64decode(each).decode() for each in images)
    assert 'width="237.6pt"' in narrow and "<!-- Aim at 80% of leavers -->" in narrow
    assert "recall_target" not in wide and re.search(r"<!-- €\d+,000 -->", wide)
