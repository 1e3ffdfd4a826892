"""Who is on the list."""

from analysis.campaign.profile import FEWEST_CUSTOMERS, Trait
from analysis.campaign.reasons import plain
from analysis.present import markup
from analysis.present.formats import Formatter, percent
from analysis.present.page import Page, Passages


def write(page: Page) -> Passages:
    say, results = page.say, page.results
    w, traits = say.words, results.traits
    if not results.forecast.recommended.contacts or not results.data.columns:
        return {"heading": "", "findings": ""}
    if not traits:
        return {
            "heading": "## No single trait is shown to mark the list",
            "findings": f"No column sets {FEWEST_CUSTOMERS} or more of those listed clearly apart "
            f"from {FEWEST_CUSTOMERS} or more other {w.customers}.",
        }
    answer = markup.sentences(
        clearest(say),
        f"These are associations, not causes: changing a trait may not change who will {w.leave}.",
        None if results.list_facts else f"With no current file, past {w.customers} stand in.",
    )
    rows = ([_statement(say, t), percent(t.among_listed), percent(t.among_others)] for t in traits)
    table = markup.table({"Trait": 7, "On the list": -2, "All others": -2}, rows)
    return {
        "heading": f"## {say.quoted(traits[0].column)} marks the list most clearly",
        "findings": markup.panel("introduction", answer) + table if traits[1:] else answer,
    }


def clearest(say: Formatter) -> str:
    trait = say.results.traits[0]
    return (
        f"For {percent(trait.among_listed)} of those listed, {_statement(say, trait)}. That holds "
        f"for {percent(trait.among_others)} of the other {say.words.customers}."
    )


def _statement(say: Formatter, trait: Trait) -> str:
    name = say.quoted(trait.column)
    if trait.relation == "blank":
        return f"{name} is blank"
    if isinstance(trait.value, str):
        return f"{name} is {say.quoted(trait.value)}"
    bound = "" if trait.relation == "is" else f"{trait.relation} "
    return f"{name} is {bound}{plain(trait.value)}{' days ago' * trait.is_date}"
