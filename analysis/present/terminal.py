"""What the command says when it is done."""

from collections.abc import Iterator
from pathlib import Path

from analysis.present.alerts import alerts
from analysis.present.escape import one_line
from analysis.present.formats import Formatter, counted
from analysis.present.recommendation import headline, in_full
from analysis.results import Results


def closing_words(results: Results, out: Path, superseded: Path | None) -> str:
    say = Formatter(results, one_line)
    lines = [f"{headline(say)}.", in_full(say), *(" ".join(alert) for alert in alerts(say))]
    lines += [
        *_left_out(results),
        *_barred(results),
        f"Wrote {out.resolve() if out == Path() else out}.",
    ]
    if results.list_facts:
        lines.append("Archive the list that you issue: git does not hold it.")
    if superseded:
        lines.append(
            f"The list has changed. The earlier one is kept in {superseded}. Next period, name "
            "the one that went out in issued_list."
        )
    return "\n".join(lines).replace("−", "-")  # Windows terminals have no minus sign


def _left_out(results: Results) -> Iterator[str]:
    """What the run set aside on its own judgement."""
    history = results.data.history
    for name, why in history.left_out.items():
        yield f'Left out "{one_line(name)}": {why}.'
    if history.no_outcome or history.other_outcome:
        rows = counted(history.no_outcome + history.other_outcome, "row")
        yield f"Left out {rows} of the history with neither outcome."
    if results.follow_up and results.follow_up.not_joined and results.settings.rules.experiments:
        ids = counted(results.follow_up.not_joined, "id")
        yield f"Left out {ids} of the last list with no outcome."
    for file, notes in (("the history", history), ("today's file", results.data.current)):
        if notes and notes.footer_rows:
            yield f"Left out {counted(notes.footer_rows, 'row')} of totals or notes in {file}."
        for name, cells in notes.coded.items() if notes else ():
            yield (
                f'Read {counted(cells, "cell")} of "{one_line(name)}" in {file} as blank, for '
                "standing far from all the rest. If they are real, list it under data.allow."
            )


def _barred(results: Results) -> Iterator[str]:
    if results.list_facts and results.settings.campaign.do_not_call:
        facts = results.list_facts
        yield (
            f"The do-not-call file barred {counted(facts.barred, 'customer')}. It has "
            f"{counted(facts.barred_unknown, 'id')} not in today's file."
        )
