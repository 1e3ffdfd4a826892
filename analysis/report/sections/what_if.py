"""The what-if panel of the HTML report: its controls, and the aggregates that they read."""

import json
import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from numbers import Real

from analysis.config.phrases import capital
from analysis.decision.budgeting import Budgeting
from analysis.decision.sensitivity import RATE_FIELDS
from analysis.decision.what_if import WhatIf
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
<input type="range" data-for="{field}" aria-label="{label}, slider" min="0" max="{end:g}" \
step="{step:g}" value="{start}">
<input type="text" inputmode="decimal" id="what-if-{field}" name="{field}" value="{value}" \
placeholder="{empty}" data-unit="{unit!r}" data-most="{most:.15g}"{percent}>"""
SLIDER, LIMIT = 4, 100
"""A price may be slid, and typed, up to these multiples of the study's own."""


@dataclass(frozen=True)
class Control:
    field: str
    label: str
    value: float | None
    end: float
    """Of the slider."""
    most: float
    unit: float = 1.0
    """The price that a 1 in the box stands for."""
    empty: str = ""

    def html(self) -> str:
        step = 10 ** math.floor(math.log10(self.end / 50))
        shown = "" if self.value is None else f"{round(self.value, 2):.14g}"
        return CONTROL.format_map(
            vars(self)
            | {
                "label": html(capital(self.label)),
                "step": max(step, 1) if self.field == "capacity" else step,
                "value": shown,
                "start": shown or f"{self.end:g}",
                "empty": html(self.empty),
                "percent": " data-percent" if "%" in self.label else "",
            }
        )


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
    assert found is not None
    as_forecast = html(fmt.say("what_if.as_forecast", share=percent(found.rate)))
    rates = "".join(
        f"<option selected>{as_forecast}</option>"
        if rate == found.rate
        else f"<option>{percent(rate)}</option>"
        for rate in found.tables
    )
    data = {
        "prices": asdict(found.prices),
        "digits": fmt.digits(results.forecast.recommended.profit.value),
        "currency": results.settings.economics.currency,
        "customer": fmt.words["customer"],
        "customers": fmt.words["customers"],
        "tables": [[e.round(4).to_dict("list") for e in each] for each in found.tables.values()],
    }
    return PANEL.format(
        controls="".join(each.html() for each in _controls(fmt, found)),
        rate_label=html(fmt.say("what_if.rate")),
        reset=html(fmt.say("what_if.reset")),
        rates=rates,
        data=_as_script(data),
    )


def _controls(fmt: Formatter, found: WhatIf) -> Iterator[Control]:
    """An amount that varies is moved by a percentage, since each average of it is another."""
    results, say = fmt.results, fmt.say
    settings, prices, base = results.settings, results.forecast.prices, results.data.base
    capacity, currency = settings.prices.capacity, settings.economics.currency
    end, most = max(base / 2, capacity or 0), max(base, capacity or 0)
    name = say.assumption("capacity")
    yield Control("capacity", name, capacity, end, most, empty=say("what_if.no_ceiling"))
    for key, field in settings.levers.items():
        name, now = say.assumption(key), float(getattr(prices, field))
        if field == "save_rate":
            now, highest = results.effect.stated or now, 100 * found.highest_save_rate
            most = max(math.floor(highest + 1e-6), math.ceil(100 * now), 1)
            yield Control(field, f"{name}, %", 100 * now, most, most, 0.01)
        elif field in RATE_FIELDS:
            yield Control(field, f"{name}, %", 100 * now, 100, 100, 0.01)
        elif isinstance(settings.stakes[field], Real):
            most = math.ceil(LIMIT * (now or float(prices.value) or 1))
            yield Control(field, f"{name}, {currency}", now, SLIDER * now or 100, most)
        else:
            label = f"{say('what_if.average', assumption=name)}, %"
            yield Control(field, label, 100, 100 * SLIDER, 100 * LIMIT, now / 100)
