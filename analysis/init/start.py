"""`mercafresh init`: a commented study.yml for the user's file, or a copy of a sample."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from analysis.config.kinds import KINDS
from analysis.errors import InputError, listing
from analysis.files import limits
from analysis.files.formats import Request
from analysis.files.shipped import ROOT, sample
from analysis.files.table import Table, read_as_one, read_table
from analysis.init import drafts
from analysis.init import log_guess as orders
from analysis.init.snapshot_guess import Guess, guess
from analysis.output.git import keep_out_of_git, literally, mark_charts_as_generated
from analysis.report.escape import one_line
from analysis.report.includes import REPORT, STUDY
from analysis.sources.snapshots.outcome_guess import candidates, choose

EXPORTS = (
    "csv",
    "tsv",
    "gz",
    "zip",
    "xls",
    "xlsx",
    "xlsm",
    "xlsb",
    "ods",
    "parquet",
    "pq",
    "txt",
    "tab",
    "psv",
    "dat",
)
PRIVATE = [
    "# Customers stay out of git. Of each period's outputs, only summary.json is committed.",
    *("*." + "".join(f"[{c}{c.upper()}]" for c in suffix) for suffix in EXPORTS),
    "!requirements*.txt",
    "/data/*",
    "/reports/*/*",
    "!/reports/*/summary.json",
]
NEXT = "Check the guesses, fill in economics, and run: mercafresh report"


def start(
    files: Sequence[Path], kind: str | None, outcome: str | None, is_log: bool = False
) -> str:
    """Write the files, and say what to do next. `is_log` spares the guess that they hold orders."""
    _refuse_to_overwrite(STUDY)
    if not files:
        _write(_sample_files("orders" if is_log else KINDS[kind or "retention"].sample))
        keep_out_of_git(Path(), PRIVATE)
        return f"Wrote {STUDY} and a synthetic sample in data/. Next: mercafresh report"
    file, paths, wanted = files[0], tuple(map(_from_here, files)), [outcome] if outcome else []
    table = read_as_one(files, Request(wanted, is_log=not outcome))
    named = orders.name_columns(table)
    if is_log or _holds_orders(table, named, files, bool(outcome), kind):
        named = orders.with_settings(table, named)
        draft, advice = drafts.for_a_log(named, paths, table.sheet), _advice_on_a_log(named)
    else:
        table = read_table(file, wanted) if table.parts else table  # only a log spans sheets
        limits.check(file, len(table.cells), limits.ROWS, "rows")
        found = guess(table, kind, outcome)
        draft, advice = drafts.for_a_history(found, paths[0]), _advice(found)
    # Today's file and the opt-outs will probably be saved in the same way as this one.
    alike = f"*{literally(file.suffix)}" if file.suffix else f"/{literally(paths[0])}"
    is_covered = file.suffix[1:].lower() in EXPORTS or file.is_dir()
    keep_out_of_git(Path(), PRIVATE if is_covered else [*PRIVATE, alike])
    _write({STUDY: draft.encode()})
    return "\n".join(map(one_line, [*advice, NEXT]))


def _holds_orders(
    table: Table, named: orders.LogGuess, files: Sequence[Path], has_outcome: bool, kind: str | None
) -> bool:
    if files[1:] and not named.date:
        cause = "several files are read as one log of orders, and these have no date"
        remedy = "Give the history alone, and name today's file in study.yml."
        raise InputError(files[0], cause, remedy)
    if files[1:]:
        return True
    if has_outcome or kind == "lending" or not orders.is_a_log(table, named, False):
        return False
    head = table.take(slice(orders.MOST_ROWS))
    return orders.is_a_log(table, named, bool(choose(head, candidates(head), kind)))


def _from_here(file: Path) -> str:
    try:
        return Path(os.path.relpath(file)).as_posix()
    except ValueError:  # on Windows, no relative path leads to another drive
        return file.absolute().as_posix()


def _advice_on_a_log(found: orders.LogGuess) -> Iterator[str]:
    yield f"Wrote {STUDY} for a log of orders."
    for key, names in {"id": [found.id], "date": [found.date], "amount": found.amount}.items():
        is_found = names and all(names)
        yield (
            f"data.{key} looks like {listing(names)}." if is_found else f"Set data.{key} yourself."
        )
    if any(each.startswith("1% of ") for each in found.amount):
        yield "Its name says that it is in cents, so a hundredth of it counts."
    if found.order_id:
        yield f'data.order_id looks like "{found.order_id}".'
    for each in found.filters:
        yield f'data.keep leaves out rows whose "{each.column}" is {listing(each.others, 6)}.'
    if found.lapse_days:
        too_short = " The log is too short for more." if found.gaps_within < orders.USUAL else ""
        yield (
            f"Of the gaps between a customer's orders, {found.gaps_within:.0%} are within "
            f"{found.lapse_days} days, so that is proposed for data.lapse_days.{too_short}"
        )
    if found.trouble:
        yield f"To settle first: {found.trouble}"


def _advice(found: Guess) -> Iterator[str]:
    outcome = found.outcome
    if found.kind:
        yield f"Wrote {STUDY} for a {found.kind} study."
    else:
        yield f"Wrote {STUDY}. Its kind is not clear from the file: set it to {' or '.join(KINDS)}."
    if outcome and outcome.positive:
        yield f'The outcome looks like "{outcome.column}" = {listing(outcome.positive)}.'
    elif outcome:
        yield f"The outcome looks like {outcome}. Set data.positive to the label to prevent."
    elif found.candidates:
        yield "No column is plainly the outcome. Set data.outcome and data.positive. Candidates:"
        yield from (f"- {each}" for each in found.candidates[: drafts.MOST_CANDIDATES])
    else:
        yield "No column looks like an outcome, so set data.outcome and data.positive yourself."
    if found.person:
        yield f'One person can have several rows, so data.person is "{found.person}".'
    if found.dated_by:
        yield f'It has a snapshot for each "{found.dated_by}". Set data.outcome_days.'
    if found.has_dates:
        day = f"It seems to be {found.day}." if found.day else "Set data.history_date to it."
        yield f"Dates are counted back from the day that the file describes. {day}"
    yield from (f'Under ignore: "{name}": {why}.' for name, why in found.ignore.items())
    if found.trouble:
        yield f"To settle first: {found.trouble}"


def _sample_files(name: str) -> dict[Path, bytes]:
    study, named = (sample(name) / STUDY).read_text(encoding="utf-8"), r"(?<=: )\w+\.csv(?:\.gz)?"
    files = {Path("data", n): (sample(name) / n).read_bytes() for n in re.findall(named, study)}
    if name == "orders":  # its period is then the list's date
        study = re.sub(r"(?m)^period: .*\n", "", study)
    return {STUDY: (re.sub(named, r"data/\g<0>", study) + drafts.PREVIOUS).encode(), **files}


def _refuse_to_overwrite(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(path, "it already exists", "Move it, or run init in another folder.")


def _write(files: dict[Path, bytes]) -> None:
    for path in files:
        _refuse_to_overwrite(path)
    if not os.path.lexists(REPORT):
        files = files | {Path(REPORT): (ROOT / REPORT).read_bytes()}
    for path, content in files.items():
        path.parent.mkdir(exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    mark_charts_as_generated(Path())
