"""What sets those on the list apart from the rest."""

from analysis.campaign.traits import FEWEST_CUSTOMERS, Trait
from analysis.config.phrases import capital
from analysis.decision.uplift import RISK
from analysis.files.spelling import fold_name
from analysis.models.reasons import days_ago, plain
from analysis.report.formats import percent, quoted, series, time_span
from analysis.report.formatter import Formatter
from analysis.report.markdown import Markdown
from analysis.report.section import ALWAYS, Facts, Section
from analysis.report.sections.decision import acts
from analysis.results import Results

TRAITS = Section(lambda results: results.profile.traits or None)


@ALWAYS.facts()
def profile(fmt: Formatter, results: Results) -> Facts:
    point = results.forecast.recommended
    return {
        "is.traits_shown": acts(results) and results.profile.traits,
        "is.no_trait": acts(results) and results.data.columns and not results.profile.traits,
        "kept_in_100": acts(results)
        and results.effect.needs_control_group
        and plain(float(f"{100 * point.kept / point.contacts:.2g}")),
        "fewest_for_a_trait": str(FEWEST_CUSTOMERS),
        "is.segments": results.segments,
        "fewest_in_a_level": str(FEWEST_CUSTOMERS),
    }


@TRAITS.facts("trait Trait trait_name trait_listed trait_others is.trait_is_the_rule")
def clearest(fmt: Formatter, found: tuple[Trait, ...]) -> Facts:
    first, habit = found[0], _habit(fmt, found[0])
    return {
        "trait": _phrase(fmt, first),
        "Trait": capital(_phrase(fmt, first)),
        "trait_name": fmt.say(f"habits.{habit[0]}.name") if habit else fmt.column(first.column),
        "trait_listed": percent(first.among_listed),
        "trait_others": percent(first.among_others),
        "is.trait_is_the_rule": fmt.results.profile.is_by_rule,
    }


@TRAITS.table
def traits(fmt: Formatter, found: tuple[Trait, ...]) -> Markdown | None:
    """A single trait needs no table, since the text gives it."""
    rows = [
        [capital(_phrase(fmt, e)), percent(e.among_listed), percent(e.among_others)] for e in found
    ]
    return fmt.table("traits", {"trait": 7, "listed": -2, "others": -2}, rows) if rows[1:] else None


def _phrase(fmt: Formatter, trait: Trait) -> str:
    if habit := _habit(fmt, trait):
        return _of_a_habit(fmt, trait, *habit)
    if isinstance(trait.value, tuple):
        value = series(list(map(quoted, trait.value)), most=3, last="or")
    elif isinstance(trait.value, str):
        value = quoted(trait.value)
    else:
        value = days_ago(fmt.say, trait.value, signed=True) if trait.is_date else plain(trait.value)
    is_risk = trait.column == RISK and isinstance(trait.value, tuple)
    column = RISK if is_risk else quoted(fmt.column(trait.column))
    return fmt.say(f"traits.{trait.relation}", column=column, value=value)


def _habit(fmt: Formatter, trait: Trait) -> tuple[str, int] | None:
    """A feature that the analyst has labelled goes by that label."""
    is_labelled = fold_name(trait.column) in map(fold_name, fmt.results.settings.data.labels)
    return None if is_labelled else trait.habit


def _of_a_habit(fmt: Formatter, trait: Trait, habit: str, days: int) -> str:
    """As in "they ordered on at most 7 days in the last four weeks"."""
    if not isinstance(trait.value, float):
        return fmt.say("habits.one_order")
    if trait.relation == "at_most" and not trait.value and f"habits.{habit}.none" in fmt.say.texts:
        return fmt.say(f"habits.{habit}.none", span=time_span(days))
    units = {"overdue": plain, "missed": percent, "spend": fmt.price, "size": fmt.price}
    amount = units.get(habit, lambda n: f"{plain(n)} day{'s' * (n != 1)}")(trait.value)
    bound = fmt.say(f"habits.{trait.relation}", amount=amount)
    return fmt.say(f"habits.{habit}.some", amount=bound, span=time_span(days))
