"""The what-if panel of the HTML report: its controls, and the aggregates that they read."""

import json
import math
from dataclasses import asdict

from analysis.decision.sensitivity import RATE_FIELDS
from analysis.report.escape import html
from analysis.report.formats import Formatter, capital, percent

PANEL = """\
<form id="what-if" autocomplete="off" novalidate aria-label="What if">
<div class="controls">{controls}
<label for="what-if-rate">{rate_label}</label>
<select id="what-if-rate" name="rate">{rates}</select>
</div>
<p id="what-if-answer" role="status">This panel needs JavaScript.</p>
<svg id="what-if-chart" role="img" aria-labelledby="what-if-answer"></svg>
<button type="reset">Reset</button>
</form>
<script id="what-if-data" type="application/json">{data}</script>
<script src="theme/what-if.js"></script>"""
# A number box would drop a typed comma in some languages, so these are text boxes.
CONTROL = """
<label for="what-if-{field}">{label}</label>
<input type="range" data-for="{field}" aria-label="{label}, slider" min="0" max="{most:g}" \
step="{step:g}" value="{start}">
<input type="text" inputmode="decimal" id="what-if-{field}" name="{field}" value="{value}" \
placeholder="{empty}">"""


def panel(fmt: Formatter) -> str:
    results, what_if = fmt.results, fmt.results.scenarios.what_if
    rates = "".join(
        f"<option selected>{percent(rate)} (as forecast)</option>"
        if rate == what_if.rate
        else f"<option>{percent(rate)}</option>"
        for rate in what_if.tables
    )
    data = {
        "prices": asdict(results.forecast.prices),
        "currency": results.settings.economics.currency,
        "customer": fmt.words.customer,
        "tables": [table.round(4).to_dict("list") for table in what_if.tables.values()],
    }
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return PANEL.format(
        controls="".join(_controls(fmt)),
        rate_label=capital(fmt.words.rate),
        rates=rates,
        data=text.replace("<", r"\u003c").replace("`", r"\u0060").replace("{{", r"{\u007b"),
    )


def _controls(fmt: Formatter) -> list[str]:
    results, names = fmt.results, fmt.words.levers
    economics, prices = results.settings.economics, results.forecast.prices
    most = max(results.data.base / 2, economics.capacity or 0)
    controls = [_control("capacity", names["capacity"], economics.capacity, most)]
    for key, field in results.settings.levers.items():
        now = getattr(prices, field)
        if field in RATE_FIELDS:
            controls.append(_control(field, f"{names[key]}, %", 100 * now, 100))
        else:
            average = "" if isinstance(results.settings.stakes[field], float | int) else "average "
            controls.append(
                _control(field, f"{average}{names[key]}, {economics.currency}", now, 4 * now or 100)
            )
    return controls


def _control(field: str, label: str, value: float | None, most: float) -> str:
    step = 10 ** math.floor(math.log10(abs(most) / 50))
    shown = "" if value is None else f"{round(value, 2):.14g}"
    return CONTROL.format(
        field=field,
        label=html(capital(label)),
        most=most,
        step=max(step, 1) if field == "capacity" else step,
        value=shown,
        start=shown or f"{most:g}",
        empty="no ceiling" * (field == "capacity"),
    )
