"""Page one where a budget or several actions shape the list: the plan, beside others."""

from analysis.decision.budgeting import Budgeting
from analysis.decision.points import OperatingPoint
from analysis.ranking.rounding import adding_up
from analysis.report.formats import count, percent, series
from analysis.report.formatter import Formatter
from analysis.report.markdown import NONE, Markdown
from analysis.report.section import Facts, Section, is_mix
from analysis.report.sections.decision import acts

PLANNED = Section(lambda results: results.scenarios.budgeting)
MIXED = Section(lambda results: results.scenarios.budgeting if is_mix(results) else None)


def _contacts(fmt: Formatter) -> dict[str, float]:
    """Each action's, in whole customers that add up."""
    forecast = fmt.results.forecast
    counts = [each.point.contacts for each in forecast.actions.values()]
    whole = adding_up(counts, round(forecast.recommended.contacts))
    return dict(zip(forecast.actions, whole, strict=True))


def in_words(fmt: Formatter, contacts: dict[str, float]) -> str:
    """As in "900 e-mails and 150 calls"."""
    return series([fmt.of_action(n).counted(e, "call") for n, e in contacts.items() if round(e)])


def _decimals(fmt: Formatter) -> int:
    """For those kept, of whom a cheap action may have less than one."""
    return int(fmt.results.forecast.recommended.kept < 100)


@PLANNED.facts(
    """is.plan is.plan_acts plan plan_spend plan_kept is.some_assumed assumed_actions
    is.some_measured measured_actions"""
)
def the_plan(fmt: Formatter, budgeting: Budgeting) -> Facts:
    results, used = fmt.results, [name for name, each in _contacts(fmt).items() if each]

    def named(is_measured: bool) -> str:
        names = (
            n for n in used or results.effects if results.effects[n].is_measured == is_measured
        )
        return series([fmt.of_action(name).words["calls"] for name in names])

    return {
        "is.plan": True,
        "is.plan_acts": acts(results),
        "plan": in_words(fmt, _contacts(fmt)),
        "plan_spend": fmt.to_the_cent(round(results.forecast.spend)),
        "plan_kept": f"{results.forecast.recommended.kept:,.{_decimals(fmt)}f}",
        "is.some_assumed": named(False),
        "assumed_actions": named(False),
        "is.some_measured": named(True),
        "measured_actions": named(True),
    }


@PLANNED.facts(
    """is.budgeted budget is.budget_binds is.budget_buys_more is.more_budget_pays one_unit
    gain_per_unit extra_spend extra_budget_profit extra_budget_profit_range"""
)
def budget(fmt: Formatter, budgeting: Budgeting) -> Facts:
    stated, more = fmt.results.settings.economics.budget, budgeting.more
    found = {"is.budgeted": stated is not None, "budget": stated is not None and fmt.price(stated)}
    if more is None:
        return found
    return found | {
        "is.budget_binds": True,
        "is.budget_buys_more": more.spend > fmt.results.forecast.spend,
        "is.more_budget_pays": more.difference.low > 0,
        "extra_spend": fmt.to_the_cent(round(more.spend - fmt.results.forecast.spend)),
        "one_unit": fmt.price(1),
        "gain_per_unit": fmt.price(round(budgeting.per_unit, 2)),
        "extra_budget_profit": fmt.money(more.difference.value),
        "extra_budget_profit_range": fmt.span(more.difference),
    }


@MIXED.facts(
    """is.mix first_action is.mix_compared is.mix_helps is.one_action_used best_action
    best_action_profit mix_gain mix_gain_range is.some_full full_actions"""
)
def mix(fmt: Formatter, budgeting: Budgeting) -> Facts:
    results, (name, (_, best)) = fmt.results, budgeting.best_alone
    contacts, gain = _contacts(fmt), best.shortfall
    used = [name for name, each in contacts.items() if each]
    full = [n for n in used if contacts[n] == results.settings.actions[n].prices.capacity]
    added = fmt.shown(results.forecast.recommended.profit.value) - fmt.shown(best.profit)
    return {
        "is.mix": True,
        "first_action": fmt.first.words["calls"],
        "is.mix_compared": used and used != [name],
        "is.one_action_used": used == [name],
        "is.mix_helps": gain.low > 0,
        "best_action": fmt.of_action(name).words["calls"],
        "best_action_profit": fmt.money(best.profit),
        "mix_gain": fmt.exactly(added),
        "mix_gain_range": fmt.span(gain.times(1, plus=added - gain.value)),
        "is.some_full": full,
        "full_actions": series([fmt.of_action(each).words["calls"] for each in full]),
    }


@PLANNED.table
def plan(fmt: Formatter, budgeting: Budgeting) -> Markdown:
    """Each column adds up to the figure that page one gives."""
    results, whole = fmt.results, fmt.results.forecast.recommended
    parts = results.forecast.actions.values()
    points, decimals = [each.point for each in parts], _decimals(fmt)

    def column(amounts: list[float], total: float, digits: int = 0) -> list[float]:
        return [*adding_up(amounts, round(total, digits), digits), round(total, digits)]

    def rate(name: str) -> str:
        key = "measured" if results.effects[name].is_measured else "assumed"
        share = percent(results.forecast.actions[name].prices.save_rate)
        return fmt.say(f"tables.plan.{key}", share=share)

    held = round(whole.listed) - round(whole.contacts)
    columns = [
        [*(fmt.of_action(e).words["Calls"] for e in results.effects), fmt.say("tables.plan.total")],
        map(count, [*_contacts(fmt).values(), whole.contacts]),
        map(count, column([each.listed - each.contacts for each in points], held)),
        [*map(rate, results.effects), ""],
        map(fmt.to_the_cent, column([each.spend for each in parts], results.forecast.spend)),
        [
            f"{e:,.{decimals}f}"
            for e in column([each.kept for each in points], whole.kept, decimals)
        ],
        fmt.parts((each.profit.value for each in points), whole.profit.value),
    ]
    widths = {"action": 6, "contacts": -5, "controls": -5, "save_rate": -7}
    widths |= {"spend": -4, "kept": -4, "profit": -4}
    return fmt.table("plan", widths, zip(*columns, strict=True), bold=-1)


@MIXED.table
def alone(fmt: Formatter, budgeting: Budgeting) -> Markdown:
    def row(name: str, point: OperatingPoint, spend: float) -> list[str]:
        figures = (
            count(point.contacts),
            fmt.to_the_cent(round(spend)),
            fmt.money(point.profit.value),
        )
        return [name, *figures, fmt.span(point.profit) if point.contacts else NONE]

    forecast = fmt.results.forecast
    rows = [row(fmt.say("plan.name"), forecast.recommended, forecast.spend)]
    rows += [
        row(fmt.of_action(name).point("alone"), point, each.spend)
        for name, (point, each) in budgeting.alone.items()
    ]
    columns = {"option": 8, "contacts": -5, "spend": -5, "profit": -5, "range": -9}
    return fmt.table("alone", columns, rows, bold=0)
