"""What sets those on the list apart from the rest."""

from analysis.campaign.traits import FEWEST_CUSTOMERS, Trait
from analysis.models.reasons import days_ago, plain
from analysis.report.formats import percent, quoted
from analysis.report.formatter import Formatter
from analysis.report.markdown import Markdown
from analysis.report.section import ALWAYS, Facts, Section
from analysis.report.sections.decision import acts
from analysis.results import Results

TRAITS = Section(lambda results: results.profile.traits or None)


@ALWAYS.facts()
def profile(fmt: Formatter, results: Results) -> Facts:
    return {
        "is.traits_shown": acts(results) and results.profile.traits,
        "is.no_trait": acts(results) and results.data.columns and not results.profile.traits,
        "fewest_for_a_trait": str(FEWEST_CUSTOMERS),
        "is.segments": results.segments,
        "fewest_in_a_level": str(FEWEST_CUSTOMERS),
    }


@TRAITS.facts("trait trait_name trait_listed trait_others")
def clearest(fmt: Formatter, found: tuple[Trait, ...]) -> Facts:
    return {
        "trait": _phrase(fmt, found[0]),
        "trait_name": fmt.column(found[0].column),
        "trait_listed": percent(found[0].among_listed),
        "trait_others": percent(found[0].among_others),
    }


@TRAITS.table
def traits(fmt: Formatter, found: tuple[Trait, ...]) -> Markdown | None:
    """A single trait needs no table, since the text gives it."""
    rows = [[_phrase(fmt, e), percent(e.among_listed), percent(e.among_others)] for e in found]
    return fmt.table("traits", {"trait": 7, "listed": -2, "others": -2}, rows) if rows[1:] else None


def _phrase(fmt: Formatter, trait: Trait) -> str:
    if isinstance(trait.value, str):
        value = quoted(trait.value)
    else:
        value = days_ago(fmt.say, trait.value, signed=True) if trait.is_date else plain(trait.value)
    return fmt.say(f"traits.{trait.relation}", column=quoted(fmt.column(trait.column)), value=value)
