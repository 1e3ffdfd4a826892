"""Which assumption matters most, and the panel in which a reader can try their own."""

import math
from typing import Any

from analysis.present import markup
from analysis.present.formats import Formatter, capital, series
from analysis.present.page import Page, Passages
from analysis.present.what_if import panel


def write(page: Page) -> Passages:
    say, table = page.say, page.results.sensitivity
    levers = list(
        table.assign(key=table.index, swing=(table["higher"] - table["lower"]).abs()).itertuples()
    )
    w, first = say.words, levers[0]
    leaders = [lever for lever in levers if lever.swing >= 0.99 * first.swing]
    names = series([f"the {w.levers[lever.key]}" for lever in leaders])
    if first.swing:
        heading = f"{capital(names)} {'move' if leaders[1:] else 'moves'} the profit most"
        low, high = (say.money(profit) for profit in (first.lower, first.higher))
        answer = (
            f"With the {w.levers[first.key]} a quarter lower, the profit would be {low}; with it "
            f"a quarter higher, {high}."
        )
    else:
        heading = "No assumption changes the profit by moving a quarter"
        answer = "Each was moved a quarter up and a quarter down, with the same result."
    return {
        "heading": heading,
        "answer": markup.sentences(answer, _decision(say)),
        "table": _table(say),
        "what_if": markup.raw(html=panel(page.plain)),
    }


def _decision(say: Formatter) -> str:
    forecast, w = say.results.forecast, say.words
    if forecast.binds and forecast.recommended.contacts:
        return f"The number of {w.calls} holds until the last of them stop paying."
    if forecast.recommended.contacts:
        return "The list ends at break-even, so any change in prices or risk moves its length."
    return f"The table shows what it would take for the first {w.calls} to pay."


def _table(say: Formatter) -> str:
    forecast, w = say.results.forecast, say.words
    columns = {"Assumption": 6, "Now": -3, "Profit if a quarter lower": -4, "A quarter higher": -4}
    tipping = {}
    if not forecast.recommended.contacts:
        tipping[f"First {w.calls} pay at"] = "edge"
    else:
        tipping |= {"List starts to shrink at": "edge"} if forecast.binds else {}
        tipping["A list this long earns nothing at"] = "zero"

    def row(lever: Any) -> list[str]:
        values = (getattr(lever, field) for field in tipping.values())
        return [
            capital(w.levers[lever.Index]),
            say.lever(lever.Index, lever.now),
            *map(say.money, (lever.lower, lever.higher)),
            *(
                "–" if math.isnan(value) else say.lever(lever.Index, float(f"{value:.3g}"))
                for value in values
            ),
        ]

    return markup.table(
        columns | dict.fromkeys(tipping, -4),
        map(row, say.results.sensitivity.itertuples()),
        "One assumption moves at a time. For the two profits the list is drawn up again."
        + " Amounts that vary are shown by their average, and move in proportion."
        * forecast.per_customer,
    )
