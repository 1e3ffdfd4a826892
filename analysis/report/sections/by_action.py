"""What has been measured of each action: by an experiment's arms, and by the lists' controls."""

from analysis.archive.records import ListResult
from analysis.campaign.earnings import as_counted, rows_by_action
from analysis.campaign.follow_up import ActionResult, FollowUp
from analysis.campaign.ledger import Total
from analysis.campaign.rate_check import RateCheck
from analysis.decision.experiment import Experiment
from analysis.decision.uplift import RISK, GroupRates
from analysis.ranking.rounding import adding_up
from analysis.report import escape
from analysis.report.formats import count, percent, percent_range, quoted, series
from analysis.report.formatter import Formatter
from analysis.report.markdown import NONE, Markdown
from analysis.report.section import Facts, Section, is_mix
from analysis.report.sections.experiment import rates_by_group
from analysis.report.sections.last_period import by_action
from analysis.results import Results


def _arms(results: Results) -> dict[str, Experiment] | None:
    found = {name: each.experiment for name, each in results.effects.items() if each.experiment}
    return found if found and is_mix(results) else None


def _groups(results: Results) -> dict[str, GroupRates] | None:
    found = {name: each.rates for name, each in results.effects.items() if each.rates}
    return found if found and is_mix(results) else None


ARMS, GROUPS, FOLLOWED = Section(_arms), Section(_groups), Section(by_action)
CHECKED = Section(lambda results: results.rate_checks if is_mix(results) else None)


@ARMS.facts(
    "is.arms arms_control arms_control_rate arms_groupings is.plan_corrected plan_correction"
)
def experiment(fmt: Formatter, found: dict[str, Experiment]) -> Facts:
    trial, effects = next(iter(found.values())).trial, fmt.results.effects
    measures = [e.measure for name, e in effects.items() if name in found and e.is_measured]
    return {
        "is.arms": True,
        "arms_control": count(trial.controls),
        "arms_control_rate": percent(trial.controls_left / trial.controls),
        "arms_groupings": series([RISK, *(quoted(fmt.column(n)) for n in fmt.results.segments)]),
        "is.plan_corrected": measures,
        "plan_correction": measures and measures[0] and percent(measures[0].optimism_correction),
    }


@GROUPS.facts("is.groups_by_action")
def has_groups(fmt: Formatter, found: dict[str, GroupRates]) -> Facts:
    return {"is.groups_by_action": True}


@CHECKED.facts("is.rates_rejected rejected_rates is.mix_loses_money")
def checks(fmt: Formatter, found: dict[str, RateCheck]) -> Facts:
    rejected = [
        fmt.of_action(name).say(
            "plan.rejected", assumed=percent(each.assumed), measured=percent(each.measured.value)
        )
        for name, each in found.items()
        if each.measured and each.is_rejected
    ]
    return {
        "is.rates_rejected": rejected,
        "rejected_rates": series(rejected),
        "is.mix_loses_money": fmt.results.loses_money,
    }


@FOLLOWED.facts("is.last_by_action is.some_as_planned actions_as_planned is.ledger_by_action")
def last_list(fmt: Formatter, last: FollowUp) -> Facts:
    planned = [name for name, each in last.actions.items() if not each.row.spent_by_sheet]
    return {
        "is.last_by_action": True,
        "is.some_as_planned": planned and len(planned) < len(last.actions),
        "actions_as_planned": series([fmt.of_action(each).words["calls"] for each in planned]),
        "is.ledger_by_action": len(_rows(fmt, last)) > 1 and last.ledger.total,
    }


@FOLLOWED.facts("is.some_spend_alone spend_alone_actions made_by_sheets is.made_by_sheets")
def what_is_known(fmt: Formatter, last: FollowUp) -> Facts:
    rows = [each for each in last.ledger.rows if each.realised]
    unmeasured = dict.fromkeys(n for row in rows for n, e in row.actions.items() if not e.realised)
    made = [
        fmt.say(
            "plan.made",
            made=count(each.row.dialled),
            listed=fmt.of_action(name).counted(each.trial.called, "call"),
        )
        for name, each in last.actions.items()
        if each.row.dialled is not None
    ]
    return {
        "is.some_spend_alone": unmeasured,
        "spend_alone_actions": series([fmt.of_action(each).words["calls"] for each in unmeasured]),
        "is.made_by_sheets": made,
        "made_by_sheets": series(made),
    }


@ARMS.table
def arms(fmt: Formatter, found: dict[str, Experiment]) -> Markdown:
    def row(name: str, arm: Experiment) -> list[str]:
        effect, trial = fmt.results.effects[name], arm.trial
        used = fmt.say(f"tables.arms.{'by_group' if effect.rates else 'one_rate'}")
        if effect.stated is not None:
            used = fmt.say("tables.plan.assumed", share=percent(effect.stated))
        shares = percent(trial.called_left / trial.called), percent(arm.save_rate.value)
        named = fmt.of_action(name).words["Calls"]
        return [named, count(trial.called), *shares, percent_range(arm.save_rate), used]

    columns = {"action": 6, "customers": -5, "left": -3, "save_rate": -4, "range": -7, "used": -7}
    return fmt.table("arms", columns, (row(*each) for each in found.items()))


@GROUPS.table
def save_rates_by_action(fmt: Formatter, found: dict[str, GroupRates], title: str) -> Markdown:
    """`title` stands above each action's table, with {actions} and {grouping} filled in."""

    def passage(name: str, rates: GroupRates) -> str:
        grouping = quoted(fmt.column(by)) if (by := rates.grouping.by) else RISK
        named = {"actions": fmt.of_action(name).words["calls"], "grouping": grouping}
        said = title.format_map({key: escape.markdown(each) for key, each in named.items()})
        return f":::: {{.together}}\n{said}\n\n{rates_by_group(fmt, rates).data}\n::::"

    return Markdown("\n\n".join(passage(*each) for each in found.items()))


@FOLLOWED.table
def last_by_action(fmt: Formatter, last: FollowUp) -> Markdown:
    def left(leavers: float, among: float) -> str:
        return fmt.say("tables.last_by_action.share", left=count(leavers), among=count(among))

    def row(name: str, each: ActionResult) -> list[str]:
        trial, pooled = each.trial, last.save_rates.get(name)
        return [
            fmt.of_action(name).words["Calls"],
            left(trial.called_left, trial.called),
            left(trial.controls_left, trial.controls),
            NONE if each.row.dialled is None else count(each.row.dialled),
            percent(each.promised_save_rate),
            f"{percent(pooled.value)} ({percent_range(pooled)})" if pooled else NONE,
        ]

    columns = {"action": 5, "listed": -6, "held": -5, "made": -5, "assumed": -5, "measured": -10}
    return fmt.table("last_by_action", columns, (row(*each) for each in last.actions.items()))


def _rows(fmt: Formatter, last: FollowUp) -> dict[str, list[ListResult]]:
    """Each action's rows of the ledger."""
    found: dict[str, list[ListResult]] = {}
    for row in last.ledger.rows:
        for name, each in as_counted(rows_by_action(row, fmt.results.settings.kind)).items():
            found.setdefault(name, []).append(each)
    return found


@FOLLOWED.table
def ledger_by_action(fmt: Formatter, last: FollowUp) -> Markdown | None:
    """Its columns add up to the ledger's totals."""
    totals = {name: Total.of(rows) for name, rows in _rows(fmt, last).items()}
    known = {name: each for name, each in totals.items() if each}
    if last.ledger.total is None:
        return None
    rows = last.ledger.total.rows
    promised = adding_up(
        [e.promised.value for e in known.values()], sum(round(e.promised_profit) for e in rows)
    )
    spent = adding_up([e.spent for e in known.values()], sum(round(e.spent or 0) for e in rows))
    lines = {name: [NONE] * 5 for name in totals}
    for (name, each), *amounts in zip(known.items(), promised, spent, strict=True):
        money = map(fmt.to_the_cent, [*amounts, each.realised.value])
        lines[name] = [count(len(each.rows)), *money, _span(fmt, each)]
    columns = {"action": 6, "lists": -3, "promised": -5, "spent": -5, "result": -5, "range": -10}
    named = ([fmt.of_action(name).words["Calls"], *each] for name, each in lines.items())
    return fmt.table("ledger_by_action", columns, named)


def _span(fmt: Formatter, total: Total) -> str:
    if total.realised.low == total.realised.high:
        return fmt.say("tables.ledger.unmeasured")
    return " to ".join(fmt.to_the_cent(round(e)) for e in (total.realised.low, total.realised.high))
