"""The what-if panel of the HTML report: its controls, and the aggregates that they read."""

import json
import math
from dataclasses import asdict
from typing import Any

import pandas as pd

from analysis.present.escape import html
from analysis.present.formats import Formatter, capital, percent

PANEL = """\
<form id="what-if" class="what-if" aria-labelledby="what-if-title">
<h3 id="what-if-title">What if? Try your own assumptions</h3>
<p class="note">A what-if, not the recommendation. It changes neither the list nor any other figure
in this report.</p>
<div class="controls">{controls}
<label for="what-if-rate">{rate_label}</label>
<select id="what-if-rate" name="rate">{rates}</select>
</div>
<p id="what-if-answer" role="status">This panel needs JavaScript.</p>
<svg id="what-if-chart" role="img" aria-labelledby="what-if-answer"></svg>
<button type="reset">Reset to the study’s assumptions</button>
</form>
<script id="what-if-data" type="application/json">{data}</script>
<script src="theme/what-if.js"></script>"""
CONTROL = """
<label for="what-if-{field}">{label}</label>
<input type="range" data-for="{field}" aria-label="{label}, slider" min="0" max="{most:g}" \
step="{step:g}" value="{start}">
<input type="number" id="what-if-{field}" name="{field}" min="0" step="any" \
value="{value}" {rule}>"""


def panel(say: Formatter) -> str:
    results, w = say.results, say.words
    settings, what_if = results.settings, results.what_if
    rates = "".join(
        f"<option selected>{percent(rate)} (as forecast)</option>"
        if rate == what_if.rate
        else f"<option>{percent(rate)}</option>"
        for rate in what_if.tables
    )
    data = {
        "prices": asdict(results.forecast.prices),
        "currency": settings.economics.currency,
        "words": {"call": w.call, "customer": w.customer, "reached": f"{w.leavers} {w.reached}"},
        "tables": list(map(_columns, what_if.tables.values())),
    }
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return PANEL.format(
        controls="".join(_controls(say)),
        rate_label=capital(w.rate),
        rates=rates,
        data=text.replace("<", r"\u003c").replace("`", r"\u0060").replace("{{", r"{\u007b"),
    )


def _controls(say: Formatter) -> list[str]:
    results, names = say.results, say.words.levers
    economics, prices = results.settings.economics, results.forecast.prices
    most = max(results.data.base / 2, economics.capacity or 0)
    controls = [
        _control("capacity", names["capacity"], economics.capacity, most, 'placeholder="none"')
    ]
    for key, field in results.settings.rules.levers.items():
        now = getattr(prices, field)
        if field == "save_rate":
            controls.append(
                _control(field, f"{names[key]}, %", 100 * now, 100, 'max="100" required')
            )
        else:
            average = "average " * isinstance(results.settings.stakes[field], str)
            label = f"{average}{names[key]}, {economics.currency}"
            controls.append(_control(field, label, now, 4 * now or 100, "required"))
    return controls


def _control(field: str, label: str, value: float | None, most: float, rule: str) -> str:
    step = 10 ** math.floor(math.log10(abs(most) / 50))
    shown = "" if value is None else f"{round(value, 4):.12g}"
    return CONTROL.format(
        field=field,
        label=html(capital(label)),
        most=most,
        step=max(step, 1) if field == "capacity" else step,
        value=shown,
        start=shown or f"{most:g}",
        rule=rule,
    )


def _columns(table: pd.DataFrame) -> dict[str, Any]:
    return {str(name): column.round(4).tolist() for name, column in table.items()}
