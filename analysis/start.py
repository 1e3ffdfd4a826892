"""`mercafresh init`: a commented study.yml for the user's file, or a copy of a sample."""

import json
import os
import re
from datetime import date
from pathlib import Path

from analysis.customers.guess import Guess, guess
from analysis.errors import InputError
from analysis.kinds import KINDS
from analysis.publish.folder import keep_out_of_git
from analysis.shipped_files import sample

STUDY = Path("study.yml")
EXPORTS = ("csv", "tsv", "gz", "zip", "xls", "xlsx", "xlsm", "xlsb", "ods", "parquet", "pq")
PRIVATE = [
    "# Customers stay out of git. Of each period's outputs, only summary.json is committed.",
    *("*." + "".join(f"[{c}{c.upper()}]" for c in suffix) for suffix in EXPORTS),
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
  current:  # today's customers, with the same columns; without it there is no list
  id: {id}  # a guess
  outcome: {outcome}  # a guess
  positive: {positive}  # a guess: the label of the outcome to prevent
  # Every column must be as it stood before the outcome's window opened. List here any that was
  # not: only the blatant ones can be found by a test.
  ignore:{ignore}
  allow: []  # columns that look like leaks, but are known to be fair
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


def start(file: Path | None, kind: str | None, outcome: str | None) -> str:
    """Write the files, and say what to do next."""
    _refuse_to_overwrite(STUDY)
    if file is None:
        _write(_sample_files(KINDS[kind or "retention"].sample))
        keep_out_of_git(Path(), PRIVATE)
        return f"Wrote {STUDY} and a synthetic sample in data/. Next: mercafresh report"
    found, history = guess(file, kind, outcome), Path(os.path.relpath(file)).as_posix()
    keep_out_of_git(Path(), [*PRIVATE, "/" + re.sub(r"[][*?\\ ]", r"\\\g<0>", history)])
    _write({STUDY: _draft(found, history).encode()})
    lines = [f"Wrote {STUDY} for a {found.kind} study."]
    if found.outcome:
        lines.append(f'The outcome looks like "{found.outcome}" = "{found.positive}".')
    else:
        lines.append("No column has exactly two labels, so name data.outcome yourself.")
    lines += [f'Under ignore: "{name}": {why}.' for name, why in found.ignore.items()]
    lines += [f"To settle first: {found.trouble}"] if found.trouble else []
    return "\n".join([*lines, "Check the guesses, fill in economics, and run: mercafresh report"])


def _sample_files(name: str) -> dict[Path, bytes]:
    study = (sample(name) / STUDY).read_bytes()
    files = {STUDY: re.sub(rb"(history|current): ", rb"\1: data/", study)}
    for each in ("history.csv", "current.csv"):
        files[Path("data", each)] = (sample(name) / each).read_bytes()
    return files


def _draft(found: Guess, history: str) -> str:
    today, stakes = date.today(), KINDS[found.kind].stakes
    return TEMPLATE.format(
        title=f"{found.kind.capitalize()} study",
        period=f"{today.year}-Q{(today.month + 2) // 3}",
        kind=found.kind,
        kinds=" or ".join(KINDS),
        history=_quoted(history),
        sheet=f"\n  history_sheet: {_quoted(found.sheet)}" if found.sheet else "",
        id=_quoted(found.id),
        outcome=_quoted(found.outcome),
        positive=_quoted(found.positive),
        ignore="".join(f"\n    - {_quoted(n)}  # {why}" for n, why in found.ignore.items())
        or " []",
        levers="\n".join(f"  {key}:  # {each.hint}" for key, each in stakes.items()),
    )


def _quoted(text: str | None) -> str:
    return "" if text is None else json.dumps(text, ensure_ascii=False)


def _refuse_to_overwrite(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(path, "it already exists", "Move it, or run init in another folder.")


def _write(files: dict[Path, bytes]) -> None:
    for path in files:
        _refuse_to_overwrite(path)
    for path, content in files.items():
        path.parent.mkdir(exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
