"""The prose and the charts, in each branch of the study."""

import re
from itertools import combinations

import numpy as np
import pytest

from analysis.present.brand import find_brand
from analysis.present.charts.chart import HALF, WIDE, draw, styled
from analysis.present.compose import compose
from analysis.present.formats import Formatter
from analysis.present.page import Page
from analysis.ranking.draws import Estimate
from analysis.samples import grocer
from tests.studies import LENDING, analyse, past, present, read_list, run, with_value


def scored(size=2000, **skills):
    history, random = past(size), np.random.default_rng(0)
    left = history["churned"] == "yes"
    scores = {name: skill * left + random.standard_normal(size) for name, skill in skills.items()}
    return {"history": history.assign(**scores), "models": [], "data": {"scores": list(skills)}}


def followed(folder, save_rate, size=8000, **first):
    changes = {"economics": {"capacity": 480}, "models": ["tree"]}
    analyse(folder / "first", past(size), present(size), **changes | first)
    current, risk = grocer.customers(size, 2)
    called = current["customer_id"].isin(
        read_list(folder / "first").query("action == 'call'")["id"]
    )
    luck, kept = np.random.default_rng(0).random((2, size))
    history = grocer.with_outcomes(current, (luck < risk) & ~(called & (kept < save_rate)))
    return changes | {"history": history, "period": "Q2", "previous": "first/out"}


BRANCHES = {
    "a crossing": (
        lambda _: {"history": past(10_000), "economics": {"capacity": 600}},
        [
            "truly cross",
            "clearly earns the most",
            "yet it earns more",
            "More calls would earn more",
        ],
        ["too close"],
    ),
    "no crossing": (
        lambda _: scored(20_000, good=2, poor=0.5),
        ["No curves cross"],
        ["truly cross"],
    ),
    "a tie, and too little data": (
        lambda _: scored(600, a=1, b=1),
        ["too close to call", "too little data to tell", "Few left"],
        ["clearly earns", "No curves cross"],
    ),
    "capacity does not bind": (
        lambda _: {"current": present(), "economics": {"capacity": 1900}},
        ["Capacity of 1,900 does not bind", "where a call stops paying"],
        ["would earn more", "lengthen"],
    ),
    "no call pays": (
        lambda _: {"current": present(), "economics": {"contact_cost": 95}},
        ["Call nobody", "even a certain leaver", "First calls pay at"],
        ["control group costs", "expect to keep"],
    ),
    "calls keep nobody": (
        lambda _: {"economics": {"save_rate": 0}},
        ["Call nobody"],
        ["expect to keep"],
    ),
    "no capacity": (
        lambda _: {"economics": {"capacity": 0}},
        ["capacity is zero"],
        ["Twice the capacity"],
    ),
    "calls are free": (
        lambda _: {
            "economics": {"contact_cost": 0, "capacity": None},
            "campaign": {"control_share": 0},
        },
        ["Call 2,000 customers", "Nobody is held back"],
        ["wasted calls, and a call pays"],
    ),
    "a backwards score": (
        lambda _: scored(wrong=-1),
        ["ranks backwards", "only model"],
        ["too close"],
    ),
    "a useless score": (lambda _: scored(noise=0), ["no proven skill"], ["ranks backwards"]),
    "rare churn": (
        lambda _: {"history": past(8000, rate=0.012)},
        ["look first at precision", "If 2% left"],
        ["If only"],
    ),
    "a value per customer": (
        lambda _: {
            "history": with_value(past()),
            "economics": {"customer_value": "worth", "currency": "CHF"},
        },
        ["highest expected profit", "sorted by risk alone", "CHF"],
        ["€", "pays above a risk"],
    ),
    "a column now in cents": (
        lambda _: {
            "current": present().assign(average_basket=lambda f: 100 * f["average_basket"]),
            "data": {"accept_drift": ["average_basket"]},
        },
        ["has moved far", "accepted the change", "average_basket"],
        ["have moved between"],
    ),
    "lending": (
        lambda _: {"current": present(), "targets": {"false_positive_rate": 0.1}, **LENDING},
        ["Decline", "approving everyone", "good borrowers", "default rate"],
        [
            "leaver",
            "churn rate",
            " call ",
            "calls",
            "calling",
            "called",
            "save rate",
            "control",
            "customers",
        ],
    ),
    "the promise held": (
        lambda f: followed(f, 0.3),
        ["consistent with the assumed 30%", "we promised"],
        ["rejects"],
    ),
    "calls drove people away": (
        lambda f: followed(
            f, 0, size=40_000, economics={"capacity": 2400}, campaign={"control_share": 0.5}
        ),
        ["rejects the assumed save rate of 30%", "loses money", "below the promise"],
        ["consistent with"],
    ),
    "no control group": (
        lambda f: followed(f, 0.3, campaign={"control_share": 0}),
        ["cannot be known", "assumed, not measured"],
        ["realised"],
    ),
}


@pytest.mark.parametrize("branch", BRANCHES)
def test_each_branch_says_what_is_true_and_no_label_overlaps(tmp_path, branch):
    changes, said, unsaid = BRANCHES[branch]
    changes = changes(tmp_path)
    tables = changes.pop("history", None), changes.pop("current", None)
    page = Page(run(tmp_path, *tables, **changes), {}, synthetic=False)
    passages = compose(page)
    del passages["sensitivity"]["what_if"]
    text = " ".join(each for section in passages.values() for each in section.values())
    text = text.replace("\\", "").replace("too close to call", "too close to_call")
    assert [each for each in said if each.replace("to call", "to_call") not in text] == []
    assert [each for each in unsaid if each in text] == []
    assert not re.search(r"\b(nan|inf|None)\b|np\.", text)
    assert not re.search(
        "AUC|threshold|recall|ROC",
        " ".join(passages["decision"].values()).replace("by-threshold", ""),
    )

    brand = find_brand()
    with styled(brand):
        for chart in page.charts:
            for width in (WIDE, HALF) if chart.wide else (HALF,):
                figure = draw(chart, brand, width)
                boxes = [
                    each.get_window_extent() for each in [*figure.texts, *figure.axes[0].texts]
                ]
                assert not any(a.overlaps(b) for a, b in combinations(boxes, 2)), chart.name
                assert all(figure.bbox.contains(*at) for box in boxes for at in box.corners()), (
                    chart.name
                )


def test_money_is_rounded_to_what_the_data_supports(tmp_path):
    results = run(tmp_path, past(10_000), economics={"capacity": 600})
    say = Formatter(results, str)
    assert say.span(Estimate(37_000, -300, 70_000)) == "−€300 to €70,000"
    assert say.likely(Estimate(37_412, 31_080, 43_300)) == "€37,000 (likely €31,000 to €43,000)"
    assert [say.money(x) for x in (0, -1e-9, -512, 3_249, 0.456)] == [
        "€0",
        "€0",
        "−€510",
        "€3,200",
        "€0.46",
    ]
