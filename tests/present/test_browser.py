"""The HTML report in a real browser, from file://."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from pytest import approx

from analysis import cli
from tests.studies import LENDING, past, present, run, with_value, write

CHROMIUM = os.environ.get("MERCAFRESH_CHROMIUM") or shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")
FIELDS = {
    "capacity": "capacity",
    "contact_cost": "cost",
    "customer_value": "value",
    "default_loss": "value",
}
STUDY = {"models": ["logistic"], "economics": {"capacity": 480}}
TABLES = with_value(past(8000)), with_value(present(8000))


@pytest.fixture
def open_report(tmp_path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)

        def open_(study, width=1400):
            if not (tmp_path / "out").exists():
                path = write(tmp_path, *TABLES, **study)
                assert cli.main(["report", str(path), "--out", "out", "--to", "html"]) == 0
            page, troubles = browser.new_page(viewport={"width": width, "height": 900}), []
            page.on(
                "request", lambda r: r.url.startswith(("data:", "file:")) or troubles.append(r.url)
            )
            page.on("pageerror", lambda error: troubles.append(error))
            page.on("requestfailed", lambda request: troubles.append(request.url))
            page.goto(
                shutil.copy(tmp_path / "out" / "report.html", tmp_path / "alone.html").as_uri()
            )
            assert troubles == []
            return page

        yield open_
        browser.close()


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
            STUDY | {"economics": {"capacity": 480, "customer_value": "worth"}},
            [{"capacity": 200}, {"contact_cost": 70}],
        ),
        (STUDY | LENDING, [{"default_loss": 2000}, {"good_margin": 300}]),
    ],
    ids=["retention", "a value each", "lending"],
)
def test_the_controls_give_what_the_package_gives(tmp_path, open_report, study, moves):
    def package(move):
        return run(tmp_path / "again", *TABLES, **study | {"economics": study["economics"] | move})

    page, results = open_report(study), package({})
    start, chart = shown(page), page.inner_html("#what-if-chart")
    assert start == approx(of(results.forecast.recommended), rel=1e-5)
    for move in moves:
        ((key, value),) = move.items()
        typed = "" if value is None else str(100 * value if key == "save_rate" else value)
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
    assert shown(page) == approx(of(results.rare.points["recommended"]), rel=1e-4)


@pytest.mark.skipif(not os.environ.get("MERCAFRESH_AXE"), reason="MERCAFRESH_AXE is not axe.min.js")
def test_it_works_by_keyboard_and_on_a_phone_with_no_serious_finding(open_report):
    for width in (390, 1400):
        page = open_report(STUDY, width)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.focus("[data-for=capacity]")
        page.keyboard.press("ArrowRight")
        assert shown(page)[0] == float(page.input_value("#what-if-capacity")) > 480
        page.add_script_tag(path=os.environ["MERCAFRESH_AXE"])
        found = page.evaluate("axe.run()")["violations"]
        assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []
