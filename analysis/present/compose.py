"""Every passage of the report, by section."""

import json

from analysis.present.markup import verbatim
from analysis.present.page import Page, Passages
from analysis.present.sections import (
    appendix,
    checks,
    decision,
    hidden,
    last_period,
    models,
    options,
    rare,
    sensitivity,
    who,
)

SECTIONS = (
    decision,
    last_period,
    options,
    sensitivity,
    who,
    models,
    hidden,
    rare,
    checks,
    appendix,
)
NOUNS = ("customer", "customers", "leaver", "leavers", "stayer", "stayers", "called", "reached")


def compose(page: Page) -> dict[str, Passages]:
    """The page gathers the charts that the passages show."""
    passages = {section.__name__.rpartition(".")[2]: section.write(page) for section in SECTIONS}
    words = {name: getattr(page.say.words, name) for name in NOUNS}
    return passages | {"words": words, "front": {"matter": _front_matter(page)}}


def _front_matter(page: Page) -> str:
    settings, say = page.results.settings, page.say
    matter = {"title": settings.title, "period": settings.period}
    if page.synthetic:
        matter["mark"] = f"Synthetic sample: no real {say.words.customers}"
    lines = [
        f"{key}: {json.dumps(verbatim(text), ensure_ascii=False)}" for key, text in matter.items()
    ]
    return "\n".join(["", "---", *lines, "---", ""])
