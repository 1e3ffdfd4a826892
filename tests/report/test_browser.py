"""The HTML report in a real browser, from file://."""

import io
import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader
from pytest import approx

from analysis.files.shipped import ROOT, SAMPLES
from analysis.report.formatter import Formatter
from analysis.report.sections.what_if import panel
from tests.renders import rendered_sample
from tests.studies import LENDING, past, present, run, with_value

CHROMIUM = os.environ.get("MERCAFRESH_CHROMIUM") or shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")
FIELDS = {
    "capacity": "capacity",
    "contact_cost": "cost",
    "customer_value": "value",
    "default_loss": "value",
    "offer_cost": "offer",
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


@pytest.mark.parametrize(
    ("study", "moves"),
    [
        (
            STUDY,
            [
                {"capacity": 900},
                {"contact_cost": 60},
                {"customer_value": 90},
                {"save_rate": 0.1},
                {"capacity": None},
                {"contact_cost": 95},
            ],
        ),
        (
            STUDY | {"economics": {"capacity": 480, "customer_value": "worth"} | OFFER},
            [{"capacity": 200}, {"contact_cost": 70}, {"take_up": 0.6}, {"offer_cost": 44}],
        ),
        (STUDY | LENDING, [{"default_loss": 2000}, {"good_margin": 300}]),
    ],
    ids=["retention", "a value each, and an offer", "lending"],
)
def test_the_controls_give_what_the_package_gives(tmp_path, open_report, study, moves):
    def package(move):
        return run(tmp_path / "again", *TABLES, **study | {"economics": study["economics"] | move})

    results = package({})
    page = open_report(panel_alone(results))
    start, chart = shown(page), page.inner_html("#what-if-chart")
    assert start == approx(of(results.forecast.recommended), rel=1e-5)
    for move in moves:
        ((key, value),) = move.items()
        typed = (
            "" if value is None else str(100 * value if key in ("save_rate", "take_up") else value)
        )
        page.fill(f"#what-if-{(FIELDS | {'good_margin': 'margin'}).get(key, key)}", typed)
        calls, profit = of(package(move).forecast.recommended)
        # The table's rows are up to 14 customers apart.
        assert shown(page) == [
            approx(calls, abs=8),
            approx(profit, abs=0.005 * start[1], rel=0.005),
        ]
        assert page.inner_html("#what-if-chart") != chart
        page.click("button[type=reset]")
        page.wait_for_function(
            f"document.getElementById('what-if-answer').dataset.profit == {start[1]}"
        )
    page.select_option("#what-if-rate", label="2%")
    assert shown(page) == approx(of(results.scenarios.rare.points["recommended"]), rel=1e-4)


OVERFLOWING = """() => [...document.querySelectorAll("main *:not(svg *)")].filter((each) => {
  const isCell = each.matches("td, th, li") && each.scrollWidth > each.clientWidth + 1;
  const isSplit = each.matches(".amount") && each.getClientRects().length > 1;
  return isCell || isSplit || each.getBoundingClientRect().right > innerWidth;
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
    assert page.evaluate("""() => {
      const [curve, dot] = [".curve", ".point"].map((each) => document.querySelector(each));
      return curve.isPointInStroke(new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value));
    }""")
    label = page.inner_text("label[for=what-if-value]")
    assert all(after_typing("value", each).startswith(label) for each in ("1e308", "-5", "x"))
