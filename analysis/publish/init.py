"""`mercafresh init`: a commented study.yml for the user's file, or a copy of a sample."""

import json
import os
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from analysis.customers.guess import Guess, guess
from analysis.customers.outcome_guess import MOST_LABELS
from analysis.errors import InputError, listing
from analysis.kinds import KINDS
from analysis.present.escape import one_line
from analysis.publish.git import keep_out_of_git, literally
from analysis.publish.sources import REPORT
from analysis.shipped_files import ROOT, sample

STUDY = Path("study.yml")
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
TEMPLATE = """\
# Check the guesses under data, fill in economics, and run: mercafresh report
# Paths are relative to this file. A key with nothing after it is not set.
title: {title}
period: {period}
kind: {kind}  # {kinds}

data:
  history: {history}  # past customers, with what happened{sheet}
  current:  # today's customers, with the same columns; without it there is no list{days}
  id: {id}  # a guess
  person: {person}  # if one person can have several rows: the column that says who
  outcome: {outcome}  # {outcome_hint}
  positive: {positive}  # the label, or the labels, of the outcome to prevent{labels}
  negative: {negative}  # the labels of the other outcome; rows with any further one are left out
  true_rate:  # if extra leavers were mixed into the history: their real share, such as 10%
  # Every column must be as it stood before the outcome's window opened. List here any that was
  # not: only the blatant ones can be found by a test.
  ignore:{ignore}
  allow: []  # columns that look like leaks, but are known to be fair
  labels: {{}}  # columns' names in the report, as in {{tenure: Months as a customer}}
  scores: []  # ready-made scores to compare with the models; higher is riskier

economics:  # your own figures: none can be guessed from the file
{levers}
  capacity:  # the most customers that one campaign can act on; no ceiling without it
  window:  # the span that capacity and the outcome both cover, such as "one month"
  currency: "€"

targets:
  recall: 0.80  # show the cheapest cut that finds this share of the outcome
  false_positive_rate:  # show the best cut that troubles at most this share of the rest

previous:  # next period: this period's folder, to check its promise
"""
DAYS = """
  history_date: {day}  # the day that the history describes; move it on each period
  current_date:  # likewise for today's file; needed only if its dates do not tell"""
MOST_CANDIDATES = 8


def start(file: Path | None, kind: str | None, outcome: str | None) -> str:
    """Write the files, and say what to do next."""
    _refuse_to_overwrite(STUDY)
    if file is None:
        _write(_sample_files(KINDS[kind or "retention"].sample))
        keep_out_of_git(Path(), PRIVATE)
        return f"Wrote {STUDY} and a synthetic sample in data/. Next: mercafresh report"
    found, history = guess(file, kind, outcome), Path(os.path.relpath(file)).as_posix()
    # Today's file and the opt-outs will probably be saved in the same way as this one.
    alike = f"*{literally(file.suffix)}" if file.suffix else f"/{literally(history)}"
    keep_out_of_git(Path(), PRIVATE if file.suffix[1:].lower() in EXPORTS else [*PRIVATE, alike])
    _write({STUDY: _draft(found, history).encode()})
    return "\n".join(map(one_line, _advice(found)))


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
        yield from (f"- {each}" for each in found.candidates[:MOST_CANDIDATES])
    else:
        yield "No column looks like an outcome, so set data.outcome and data.positive yourself."
    if found.person:
        yield f'One person can have several rows, so data.person is "{found.person}".'
    if found.has_dates:
        day = f"It seems to be {found.day}." if found.day else "Set data.history_date to it."
        yield f"Dates are counted back from the day that the file describes. {day}"
    yield from (f'Under ignore: "{name}": {why}.' for name, why in found.ignore.items())
    if found.trouble:
        yield f"To settle first: {found.trouble}"
    yield "Check the guesses, fill in economics, and run: mercafresh report"


def _sample_files(name: str) -> dict[Path, bytes]:
    study = (sample(name) / STUDY).read_bytes()
    files = {STUDY: re.sub(rb"(history|current): ", rb"\1: data/", study)}
    for each in ("history.csv", "current.csv"):
        files[Path("data", each)] = (sample(name) / each).read_bytes()
    return files


def _draft(found: Guess, history: str) -> str:
    today, outcome = date.today(), found.outcome
    kinds = [KINDS[found.kind]] if found.kind else KINDS.values()
    stakes = {key: stake for kind in kinds for key, stake in kind.stakes.items()}
    columns = listing((each.column for each in found.candidates), MOST_CANDIDATES)
    return TEMPLATE.format(
        title=f"{(found.kind or 'customer').capitalize()} study",
        period=f"{today.year}-Q{(today.month + 2) // 3}",
        kind=found.kind or "",
        kinds=" or ".join(KINDS),
        history=_quoted(history),
        sheet=f"\n  history_sheet: {_quoted(found.sheet)}" if found.sheet else "",
        days=DAYS.format(day=found.day or "") if found.has_dates else "",
        id=_quoted(found.id),
        person=_quoted(found.person),
        outcome=_quoted(outcome.column if outcome else None),
        outcome_hint="a guess" if outcome else one_line(f"perhaps {columns or 'none of these'}"),
        positive=_labels(outcome.positive if outcome else ()),
        negative=_labels(outcome.negative if outcome else ()),
        labels=one_line(f": {listing(outcome.shares)}")
        if outcome and outcome.shares and len(outcome.shares) <= MOST_LABELS
        else "",
        ignore="".join(f"\n    - {_quoted(n)}  # {why}" for n, why in found.ignore.items())
        or " []",
        levers="\n".join(f"  {key}:  # {each.hint}" for key, each in stakes.items()),
    )


def _labels(labels: tuple[str, ...]) -> str:
    return _quoted(list(labels) if labels[1:] else next(iter(labels), None))


def _quoted(value: str | list[str] | None) -> str:
    return "" if value is None else json.dumps(value, ensure_ascii=False)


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
