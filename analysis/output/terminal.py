"""What the command says when it is done."""

import filecmp
import re
from collections.abc import Iterator
from pathlib import Path

from analysis.archive.periods import folders_of_periods
from analysis.archive.records import REFUSALS, REPORTS, SENT_BACK, ListResult
from analysis.errors import listing
from analysis.output.run import Outcome
from analysis.report.escape import one_line
from analysis.report.facts import facts
from analysis.report.formats import counted, series
from analysis.report.formatter import Formatter
from analysis.report.sections.orders import log_counts
from analysis.results import Results
from analysis.sources.orders.snapshots import OrderFacts

WEEK = 7
LINES = {
    "nobody": "{word.Act} nobody: no {word.call} is both possible and expected to pay.",
    "cheaper_would_pay": "The first {word.calls} should pay at a cost below {paying_cost} each.",
    "losing": "Stop and review: the evidence says that the {word.calls} lose money. Unchecked, the "
    "rule would {word.act} {n_contacted}.",
    "paying": "{word.Act} {n_contacted}, for a {word.profit} of about {profit} "
    "(likely {profit_range}).",
    "plan_acts": "The plan is {plan}, for a spend of {plan_spend}.",
    "controlled": "Hold {controls} more back at random, to measure the effect.",
    "orders": "The orders count up to {as_of}.",
    "whole_month": "To hold against the accounts: {last_month} has {n_month_orders} from "
    "{n_month_customers}.",
    "month_sales": "Their sales, less refunds, come to {month_sales}.",
    "guests_bought": "Guests bought {month_guest_sales} more.",
    "unusual_days": "The log has unusual days: {unusual_days}.",
    "experiment": "The experiment's save rate is {experiment_save_rate} (likely "
    "{experiment_save_rate_range}).",
    "save_rate_varies": "The save rate differs by {varies_by}, so the list goes to those who "
    "can be kept. The list's own is {save_rate}.",
    "has_record": "Over {n_promises} it would have promised {record_promised}, and delivered "
    "{record_delivered}.",
    "record_assumes": "Both are at the assumed save rate, since a replay contacts nobody.",
    "lists_open": "Too soon to check every list: the window of {open_lists}.",
    "some_not_undone": "The calls of {not_undone} are not undone, and no open row of theirs is "
    "brought up to date: previous lacks their folders.",
    "result_uncertain": "For {last_period} we promised {promised}, and realised {realised} "
    "(likely {realised_range}).",
    "result_exact": "For {last_period} we promised {promised}, and realised {realised}.",
    "result_unknown": "What the list of {last_period} earned cannot be known.",
    "last_open": "Both are for its first {days_measured}, of {last_horizon}.",
    "last_waits": "That is after {days_measured}. The promise is judged after {last_horizon}.",
    "ledger": "The ledger's total, for the {ledger_lists}, is {total_realised} against a promise "
    "of {total_promised}.",
    "all_at_stated_value": "That is at the stated value of each {word.leaver}.",
    "mixed_bases": "Part of that is at a stated value, and not measured in sales.",
    "promises_rejected": "The ledger rejects the promises.",
    "dialling_known": "The team dialled {dialled}, reached {reached}, and spent {spent}.",
    "controls_dialled": "It also dialled {controls_dialled} of the control group.",
    "some_refused": "The list leaves out {n_refused} who said not to call again.",
    "some_resting": "A rest of {rest_days} between lists keeps {n_resting} off this one.",
    "save_rate_rejected": "The evidence rejects the assumed save rate of {assumed_save_rate}: "
    "it measures {measured_save_rate}.",
    "rates_rejected": "The evidence rejects the save rate of {rejected_rates}.",
    "made_by_sheets": "The sheets show {made_by_sheets} as made, and only those are charged.",
    "some_spend_alone": "Too few were held back to measure {spend_alone_actions}, so only their "
    "spend counts.",
    "some_as_planned": "No results came back for {actions_as_planned}, whose spend is as planned.",
    "save_rate_misleads": "That counts orders and not money, so go by the ledger.",
    "drift_accepted": "Today's file has moved far in {accepted_drift}, which you accepted.",
    "backwards": "{Model} ranks backwards.",
    "unskilled": "The model has no proven skill.",
}
"""Each flag -> what the terminal says if it is set."""


def closing_words(outcome: Outcome) -> str:
    results, out = outcome.results, outcome.out
    known = facts(results)
    is_checked = known["is.promise_checked"]
    known |= {
        "is.record_assumes": known["is.has_record"] and known["is.has_save_rate"],
        "is.result_exact": is_checked and not known["is.result_uncertain"],
        "is.result_unknown": known["is.promise_made"] and not is_checked,
        "is.save_rate_misleads": known["is.save_rate_rejected"] and known["is.save_rate_flatters"],
    }
    said = (line for flag, line in LINES.items() if known[f"is.{flag}"])
    lines = [
        re.sub(r"\{(.*?)\}", lambda name: one_line(str(known[name[1]])), line) for line in said
    ]
    lines += [
        *_left_out(results),
        *_barred(results),
        *map(one_line, _earlier_lists(outcome)),
        f"Wrote {out.resolve() if out == Path() else out}.",
    ]
    lines += _next_steps(outcome)
    return "\n".join(lines).replace("−", "-")  # Windows terminals have no minus sign


def _earlier_lists(outcome: Outcome) -> Iterator[str]:
    """What was taken as given about them."""
    archive, review = outcome.archive, outcome.results.review
    rows = {e.period: e for e in review.follow_up.ledger.rows} if review.follow_up else {}
    for period, chosen in archive.chosen.items():
        if period not in rows or not rows[period].closed or period == archive.lists[-1].period:
            yield f"{period} drew up several lists. The one that counts is {chosen}."
    for period in archive.withdrawn:
        yield f"The folder of {period} is gone, so its list is taken never to have gone out."
    if folders := outcome.overlooked:
        yield (
            f"Warning: previous does not name {series([e.name for e in folders], 3)}. Those lists "
            f"are not measured, and their calls not undone. Set previous: {REPORTS}/"
        )
    if outcome.results.effect.needs_control_group:
        yield from _sheets(outcome, rows)


def _sheets(outcome: Outcome, rows: dict[str, ListResult]) -> Iterator[str]:
    archive = outcome.archive
    stored = {row.period: row for each in archive.lists for row in each.record.results}
    for period, row in rows.items():
        if row.dialled is not None and period in stored and stored[period].spent != row.spent:
            spent = Formatter(outcome.results).price(row.spent)
            yield f"A late sheet puts the spend of {period} at {spent}."
    planned = [each for each in archive.lists if each.period in rows and each.is_contact.any()]
    planned = [each for each in planned if rows[each.period].dialled is None]
    if planned:
        periods, last = series([each.period for each in planned[::-1]], 3), planned[-1].folder
        yield (
            f"No sheet with results has come back for {periods}, so the spend is as planned. Put "
            f"each in its period's folder, as in {last / SENT_BACK}."
        )


def _next_steps(outcome: Outcome) -> Iterator[str]:
    results = outcome.results
    shelves = [each.resolve() for each in folders_of_periods(results.settings)]
    is_issued = outcome.out.resolve().parent in shelves
    if shelves and results.list_facts:
        yield (
            "Its list counts as issued." if is_issued else "It is a trial, which no period follows."
        )
    if is_issued or not shelves:
        if results.list_facts:
            yield "Archive the list that you issue: git does not hold it."
        if results.review.refusals:
            yield f"Archive {REFUSALS} too: next period stops without it."
    if outcome.superseded:
        yield from _replaced(outcome, outcome.superseded, is_issued, not shelves)


def _replaced(outcome: Outcome, kept: Path, is_issued: bool, must_name: bool) -> Iterator[str]:
    name = f"{outcome.results.settings.rules.list_name}.csv"
    if filecmp.cmpfiles(outcome.out, kept, [name], shallow=False)[0]:
        yield f"The list is the same, and its workbook is new. What was typed is kept in {kept}."
        return
    yield f"The list has changed. The earlier one is kept in {kept}, with anything typed in it."
    if is_issued:
        yield "The one that matches the team's sheet will count, or else this one."
    elif must_name:
        yield "Next period, name the one that went out in issued_list."


def _left_out(results: Results) -> Iterator[str]:
    """What the run set aside on its own judgement."""
    history, last = results.data.history, results.review.follow_up
    if results.data.orders:
        yield from _of_the_log(Formatter(results), results.data.orders)
    rows = {
        "of neither arm": history.other_arms,
        "at random, to make the arms alike": history.unbalanced,
        "too recent to have an outcome": history.too_recent,
    }
    yield from (f"Left out {counted(n, 'row')} {why}." for why, n in rows.items() if n)
    yield from (f'Left out "{one_line(name)}": {why}.' for name, why in history.left_out.items())
    if unknown := history.no_outcome + history.other_outcome:
        yield f"Left out {counted(unknown, 'row')} of the history with neither outcome."
    if last and last.not_joined and results.effect.needs_control_group:
        yield f"Left out {counted(last.not_joined, 'id')} of the last list with no outcome."
    for file, notes in (("the history", history), ("today's file", results.data.current)):
        if notes and notes.footer_rows:
            yield f"Left out {counted(notes.footer_rows, 'row')} of totals or notes in {file}."
        for name, cells in notes.coded.items() if notes else ():
            yield (
                f'Read {counted(cells, "cell")} of "{one_line(name)}" in {file} as blank, for '
                "standing far from all the rest. If they are real, list it under data.allow."
            )


def _of_the_log(fmt: Formatter, orders: OrderFacts) -> Iterator[str]:
    notes = orders.notes
    for what, rows in log_counts(fmt, orders):
        yield one_line(f"In {rows} of the orders: {what}.")
    for name, values in notes.left_out.items():
        yield one_line(f'In "{name}", data.keep leaves out {listing(values)}.')
    if notes.closure >= WEEK and not any(each.fate == "skipped" for each in orders.unusual):
        yield (
            f"Nobody ordered for {notes.closure} days running. If the export lacks them, add them. "
            "If the shop was shut, data.skip_days keeps them out of every window."
        )
    for name in notes.passed_over:
        yield f"Left out {one_line(name)}, which has other columns than the orders."


def _barred(results: Results) -> Iterator[str]:
    if results.list_facts and results.settings.campaign.do_not_call:
        facts = results.list_facts
        yield (
            f"The do-not-call file barred {counted(facts.barred, 'customer')}. It has "
            f"{counted(facts.barred_unknown, 'id')} not in today's file."
        )
