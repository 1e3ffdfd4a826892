"""Which assumption matters most, and the panel in which a reader can try their own."""

from analysis.decision.sensitivity import Lever
from analysis.present import markup
from analysis.present.formats import Formatter, capital, series
from analysis.present.page import Page, Passages
from analysis.present.what_if import panel


def write(page: Page) -> Passages:
    say, outlook = page.say, page.results.outlook
    w, first = say.words, outlook.sensitivity[0]
    leaders = [lever for lever in outlook.sensitivity if lever.swing >= 0.99 * first.swing]
    names = series([f"the {w.levers[lever.key]}" for lever in leaders])
    if first.swing:
        heading = f"{capital(names)} {'move' if leaders[1:] else 'moves'} the profit most"
        low, high = (say.money(profit) for profit in first.profits)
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
    outlook, w = say.results.outlook, say.words
    if outlook.binds and outlook.issued.contacts:
        return f"The number of {w.calls} holds until the last of them stop paying."
    if outlook.issued.contacts:
        return "The list ends at break-even, so any change in prices or risk moves its length."
    return f"The table shows what it would take for the first {w.calls} to pay."


def _table(say: Formatter) -> str:
    outlook, w = say.results.outlook, say.words
    columns = {"Assumption": 6, "Now": -3, "Profit if a quarter lower": -4, "A quarter higher": -4}
    tipping = {}
    if not outlook.issued.contacts:
        tipping[f"First {w.calls} pay at"] = "edge"
    else:
        tipping |= {"List starts to shrink at": "edge"} if outlook.binds else {}
        tipping["This list earns nothing at"] = "zero"

    def row(lever: Lever) -> list[str]:
        values = (getattr(lever, field) for field in tipping.values())
        return [
            capital(w.levers[lever.key]),
            say.lever(lever.key, lever.now),
            *map(say.money, lever.profits),
            *(
                "–" if value is None else say.lever(lever.key, float(f"{value:.2g}"))
                for value in values
            ),
        ]

    return markup.table(
        columns | dict.fromkeys(tipping, -4),
        map(row, outlook.sensitivity),
        "One assumption moves at a time. For the two profits the list is drawn up again. The "
        f"{w.rate} is that of the test {w.customers}."
        + " Amounts that vary are shown by their average, and move in proportion."
        * outlook.per_customer,
    )
