"""The HTML report in a real browser, from file://."""

import io
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader
from pytest import approx

import analysis
from analysis.decision import choice
from analysis.files.shipped import ROOT, SAMPLES
from analysis.report.formatter import Formatter
from analysis.report.sections.what_if import panel
from tests.campaign.test_experiment import DATA, campaign, today
from tests.renders import rendered_sample
from tests.report.audit import faults
from tests.studies import BASE, LENDING, of_orders, past, present, shop_orders, with_value

CHROMIUM = os.environ.get("MERCAFRESH_CHROMIUM") or shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")
FIELDS = {
    "capacity": "capacity",
    "contact_cost": "cost",
    "customer_value": "value",
    "default_loss": "value",
    "offer_cost": "offer",
    "good_margin": "margin",
}
STUDY = {"models": ["logistic"], "economics": {"capacity": 480}}
OFFER = {"offer_cost": 40, "take_up": 0.5}
TABLES = with_value(past(8000)), with_value(present(8000))


@pytest.fixture
def open_report(tmp_path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)

        def open_(report, width=1400):
            page, troubles = browser.new_page(viewport={"width": width, "height": 900}), []
            page.on(
                "request", lambda r: r.url.startswith(("data:", "file:")) or troubles.append(r.url)
            )
            page.on("pageerror", lambda error: troubles.append(error))
            page.on("requestfailed", lambda request: troubles.append(request.url))
            page.goto(shutil.copy(report, tmp_path / "alone.html").as_uri())
            assert troubles == []
            return page

        yield open_
        browser.close()


def panel_alone(results):
    """Without Quarto. The samples' tests see the panel in its report."""
    script = (ROOT / "theme" / "what-if.js").read_text(encoding="utf-8")
    body = panel(Formatter(results)).replace(' src="theme/what-if.js">', f">{script}")
    Path("panel.html").write_text(f'<meta charset="utf-8">{body}', encoding="utf-8")
    return "panel.html"


def shown(page):
    return [
        float(page.get_attribute("#what-if-answer", f"data-{name}")) for name in ("calls", "profit")
    ]


def of(point):
    return [point.contacts, point.profit.value]


def of_a_snapshot(history=TABLES[0], current=TABLES[1], **changes):
    study = BASE | STUDY | changes
    data = BASE["data"] | study["data"] | {"history": history, "current": current}
    prices = (BASE["economics"] | study["economics"]).items()
    return study | {"data": data, "economics": {k: v for k, v in prices if v is not None}}


def of_several_snapshots():
    history = pd.concat(past(seed=n).assign(day=f"2026-0{n}-01") for n in (4, 5, 6, 7))
    return of_a_snapshot(history, present(), data={"date": "day", "outcome_days": 28})


def by_group(**prices):
    history = campaign(lambda frame, _: np.where(frame["region"].isin(["North", "East"]), 0, 0.5))
    prices = {"save_rate": None, "capacity": 300} | prices
    return of_a_snapshot(history, today()[0], data=DATA, economics=prices)


WORTH = {"capacity": 480, "customer_value": "worth"}
WHAT_IFS = {
    "one snapshot": (
        of_a_snapshot,
        {
            "capacity": [900, None],
            "contact_cost": [60, 95],
            "customer_value": [90],
            "save_rate": [0.1],
        },
    ),
    "a value each, and an offer": (
        lambda: of_a_snapshot(economics=WORTH | OFFER),
        {
            "capacity": [200],
            "contact_cost": [70],
            "take_up": [0.9],
            "offer_cost": [120],
            "customer_value": ["50% of worth"],
        },
    ),
    "loans that differ": (
        lambda: of_a_snapshot(
            kind="lending",
            economics=LENDING["economics"] | {"default_loss": "worth", "good_margin": 60},
        ),
        {"default_loss": ["40% of worth"], "good_margin": [25, 180]},
    ),
    "several snapshots": (of_several_snapshots, {"capacity": [100], "save_rate": [0.12]}),
    "orders": (
        lambda: of_orders(
            shop_orders(1500), economics={"capacity": 100, "offer_cost": 5, "take_up": 0.5}
        ),
        {"capacity": [50], "margin": [0.5], "save_rate": [0.2], "offer_cost": [2]},
    ),
    "rates by group": (
        by_group,
        {
            "capacity": [100, None],
            "contact_cost": [80],
            "customer_value": [100],
            "save_rate": [0.1],
        },
    ),
    "rates by group, with one stated": (
        lambda: by_group(save_rate=0.3),
        {"capacity": [200], "save_rate": [0.45]},
    ),
}


def as_typed(key, value, study):
    """The box that a setting has, and what stands for its value there."""
    if key == "margin":
        return "value", 100 * value / study["economics"]["margin"]
    if isinstance(value, str):
        return FIELDS[key], value.partition("%")[0]
    return FIELDS.get(key, key), 100 * value if key in ("save_rate", "take_up") else value or ""


@pytest.mark.parametrize("name", WHAT_IFS)
def test_the_what_if_gives_what_a_rerun_gives(open_report, monkeypatch, name):
    monkeypatch.setattr(choice, "pick", lambda models: ("logistic", ("logistic",)))
    study, moves = WHAT_IFS[name][0](), WHAT_IFS[name][1]
    results = analysis.run(study)
    page = open_report(panel_alone(results))
    start, chart = shown(page), page.inner_html("#what-if-chart")
    assert start == approx(of(results.forecast.recommended), rel=1e-4)
    # A table's rows are up to 14 customers apart, and its order is the best of six.
    close = 0.03 if results.forecast.per_customer else 0.005
    if results.effect.rates and results.effect.stated:
        close = 0.05  # a rerun scales the groups' rates again, on its own list
    for key, value in ((key, value) for key, values in moves.items() for value in values):
        field, typed = as_typed(key, value, study)
        page.fill(f"#what-if-{field}", str(typed))
        again = analysis.run(study | {"economics": study["economics"] | {key: value}})
        calls, profit = of(again.forecast.recommended)
        expected = [
            approx(calls, abs=8, rel=close),
            approx(profit, abs=0.005 * start[1], rel=close),
        ]
        assert shown(page) == expected, (key, value)
        assert page.inner_html("#what-if-chart") != chart
        page.click("button[type=reset]")
        page.wait_for_function(
            f"document.getElementById('what-if-answer').dataset.profit == {start[1]}"
        )
    page.select_option("#what-if-rate", label="2%")
    rare = results.scenarios.rare.points["recommended"]
    if rare.listed > 5:  # no row is of fewer
        assert shown(page) == approx(of(rare), rel=1e-4)


OVERFLOWING = """() => [...document.querySelectorAll("main *:not(svg *)")].filter((each) => {
  const isCell = each.matches("td, th, li") && each.scrollWidth > each.clientWidth + 1;
  const isSplit = each.matches(".amount") && each.getClientRects().length > 1;
  const isBare = each.matches(".stacked td") && !each.innerText && each.offsetHeight
    && innerWidth < 700;
  return isCell || isSplit || isBare || each.getBoundingClientRect().right > innerWidth;
}).map((each) => each.textContent.slice(0, 30))"""


def assert_the_slider_moves_the_budget(page):
    plan = re.search(r"The plan is (.*?), among", " ".join(page.inner_text("main").split()))[1]
    answer = page.locator("#what-if-answer")
    assert f"a budget of €600 gives {plan}." in answer.inner_text()
    page.focus("#what-if-budget")
    page.keyboard.press("Home")
    assert "a budget of €0 buys nothing" in answer.inner_text()
    page.keyboard.press("ArrowRight")
    assert re.search(r"gives \d+ e-mails\.", answer.inner_text())


@pytest.mark.parametrize("name", SAMPLES[1:])  # the second has all that the first has
def test_each_sample_on_a_phone_on_paper_and_by_keyboard(open_report, tmp_path_factory, name):
    formats = () if name == "grocer-next" else ("--to", "html")  # other tests read its PDF
    out = rendered_sample(tmp_path_factory, name, *formats)
    for width in (390, 1000, 1400):
        page = open_report(out / "report.html", width)
        assert page.evaluate(OVERFLOWING) == []
        contents, decision = (
            page.locator(each).first.bounding_box() for each in ("nav h2", "main h2")
        )
        assert contents["y"] < decision["y"] < 400 and page.locator("nav a").count() > 12
        if axe := os.environ.get("MERCAFRESH_AXE"):
            page.add_script_tag(path=axe)
            found = page.evaluate("axe.run()")["violations"]
            assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []

    tables = page.evaluate("""[...document.querySelectorAll("table")].map((table) =>
      [...table.rows].map((row) => [...row.cells].map((cell) => cell.innerText)))""")
    assert faults(" ".join(page.inner_text("main").split()), tables) == []

    amounts = set(re.findall(r"€[\d,]+", " ".join(page.locator("td").all_text_contents())))
    printed = PdfReader(
        io.BytesIO(page.pdf(format="A4", margin=dict.fromkeys(("left", "right"), "15mm")))
    )
    assert amounts <= set(
        re.findall(r"€[\d,]+", " ".join(each.extract_text() for each in printed.pages))
    )

    if name == "orders-actions":
        assert_the_slider_moves_the_budget(page)
        return
    start = shown(page)
    page.focus("[data-for=capacity]")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    assert 0 < shown(page)[0] == float(page.input_value("#what-if-capacity")) < start[0]
    page.goto("about:blank")
    page.go_back()
    page.wait_for_timeout(100)
    typed = page.input_value("#what-if-capacity")
    assert shown(page)[0] == (float(typed) if typed else start[0])

    def after_typing(field, keys):
        page.fill(f"#what-if-{field}", "")
        page.type(f"#what-if-{field}", keys)
        return page.inner_text("#what-if-answer")

    price = "margin" if name == "loans" else "cost"
    assert after_typing(price, "7,5") == after_typing(price, "7.50") != after_typing(price, "75")
    assert after_typing("value", "1.200").startswith(after_typing("value", "1200"))
    assert page.locator("nav a", has_text="What if").count() == 1
    if name != "loans":
        assert "is read as 0.3%. For 30%, type 30." in after_typing("save_rate", "0.3")
    assert page.evaluate("""() => {
      const [curve, dot] = [".curve", ".point"].map((each) => document.querySelector(each));
      return curve.isPointInStroke(new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value));
    }""")
    label = page.inner_text("label[for=what-if-value]")
    assert all(after_typing("value", each).startswith(label) for each in ("1e308", "-5", "x"))
    assert ",000,000" not in after_typing("value", "x")
