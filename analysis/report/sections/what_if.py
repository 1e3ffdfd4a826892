"""The what-if panel of the HTML report: its controls, and the aggregates that they read."""

import json
import math
from dataclasses import asdict
from numbers import Real

from analysis.config.phrases import capital
from analysis.decision.budgeting import Budgeting
from analysis.decision.sensitivity import RATE_FIELDS
from analysis.report.escape import html
from analysis.report.formats import percent
from analysis.report.formatter import Formatter
from analysis.report.markdown import Markdown
from analysis.report.section import ALWAYS
from analysis.report.sections.plan import in_words
from analysis.results import Results

PANEL = """\
<form id="what-if" autocomplete="off" novalidate aria-label="What if">
<div class="controls">{controls}
<label for="what-if-rate">{rate_label}</label>
<select id="what-if-rate" name="rate">{rates}</select>
</div>
<p id="what-if-answer" role="status">This panel needs JavaScript.</p>
<svg id="what-if-chart" role="img" aria-labelledby="what-if-answer"></svg>
<button type="reset">{reset}</button>
</form>
<script id="what-if-data" type="application/json">{data}</script>
<script src="theme/what-if.js"></script>"""
BUDGET_PANEL = """\
<form id="what-if" autocomplete="off" aria-label="What if">
<div class="controls"><label for="what-if-budget">{label}</label>
<input type="range" id="what-if-budget" name="budget" min="0" max="{most}" value="{start}">
<output for="what-if-budget" name="shown" aria-live="off"></output></div>
<p id="what-if-answer" role="status">This panel needs JavaScript.</p>
<button type="reset">{reset}</button>
</form>
<script id="what-if-data" type="application/json">{data}</script>
<script src="theme/what-if-budget.js"></script>"""
# A number box would drop a typed comma in some languages, so these are text boxes.
CONTROL = """
<label for="what-if-{field}">{label}</label>
<input type="range" data-for="{field}" aria-label="{label}, slider" min="0" max="{most:g}" \
step="{step:g}" value="{start}">
<input type="text" inputmode="decimal" id="what-if-{field}" name="{field}" value="{value}" \
placeholder="{empty}">"""


@ALWAYS.table
def what_if(fmt: Formatter, results: Results) -> Markdown:
    """The controls and the tables of the panel, for HTML alone."""
    budgeting = results.scenarios.budgeting
    return Markdown(
        f"```{{=html}}\n{budget_panel(fmt, budgeting) if budgeting else panel(fmt)}\n```"
    )


def budget_panel(fmt: Formatter, budgeting: Budgeting) -> str:
    """The slider picks among plans that the policy has made, so no plan is made up in between."""
    stated, rows = fmt.results.settings.economics.budget, []
    for budget, row in budgeting.curve.iterrows():
        contacts = {name: row[f"contacts.{name}"] for name in fmt.results.effects}
        spend, profit = fmt.to_the_cent(round(row["spend"])), fmt.money(row["profit"])
        parts = {"plan": in_words(fmt, contacts), "spend": spend, "profit": profit}
        rows.append({"budget": fmt.price(budget), **parts})
    start = len(rows) - 1 if stated is None else budgeting.curve.index.get_loc(stated)
    return BUDGET_PANEL.format(
        label=html(capital(fmt.say("plan.budget"))),
        reset=html(fmt.say("what_if.reset")),
        most=len(rows) - 1,
        start=start,
        data=_as_script(rows),
    )


def _as_script(data: object) -> str:
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return text.replace("<", r"\u003c").replace("`", r"\u0060").replace("{{", r"{\u007b")


def panel(fmt: Formatter) -> str:
    results, found = fmt.results, fmt.results.scenarios.what_if
    as_forecast = html(fmt.say("what_if.as_forecast", share=percent(found.rate)))
    rates = "".join(
        f"<option selected>{as_forecast}</option>"
        if rate == found.rate
        else f"<option>{percent(rate)}</option>"
        for rate in found.tables
    )
    data = {
        "prices": asdict(results.forecast.prices),
        "currency": results.settings.economics.currency,
        "customer": fmt.words["customer"],
        "customers": fmt.words["customers"],
        "tables": [table.round(4).to_dict("list") for table in found.tables.values()],
    }
    return PANEL.format(
        controls="".join(_controls(fmt)),
        rate_label=html(fmt.say("what_if.rate")),
        reset=html(fmt.say("what_if.reset")),
        rates=rates,
        data=_as_script(data),
    )


def _controls(fmt: Formatter) -> list[str]:
    results, say = fmt.results, fmt.say
    economics, prices = results.settings.prices, results.forecast.prices
    most, empty = max(results.data.base / 2, economics.capacity or 0), say("what_if.no_ceiling")
    controls = [_control("capacity", say.assumption("capacity"), economics.capacity, most, empty)]
    for key, field in results.settings.levers.items():
        name, now = say.assumption(key), getattr(prices, field)
        if field in RATE_FIELDS:
            controls.append(_control(field, f"{name}, %", 100 * now, 100))
            continue
        if not isinstance(results.settings.stakes[field], Real):
            name = say("what_if.average", assumption=name)
        controls.append(_control(field, f"{name}, {economics.currency}", now, 4 * now or 100))
    return controls


def _control(field: str, label: str, value: float | None, most: float, empty: str = "") -> str:
    step = 10 ** math.floor(math.log10(abs(most) / 50))
    shown = "" if value is None else f"{round(value, 2):.14g}"
    return CONTROL.format(
        field=field,
        label=html(capital(label)),
        most=most,
        step=max(step, 1) if field == "capacity" else step,
        value=shown,
        start=shown or f"{most:g}",
        empty=html(empty),
    )
