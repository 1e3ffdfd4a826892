"""The slips in a section that Quarto would pass over in silence."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from analysis.config.yaml_files import read_yaml
from analysis.errors import InputError, suggest
from analysis.report.includes import REPORT, VARIABLES, lines_of

NAME = re.compile(r"\{\{<\s*meta\s+[\"']?([^\s\"'>]+)|(?:when|unless)-meta=[\"']?([^\s\"'}]+)")
SHORTCODE = re.compile(
    r"\{\{<\s*(?:meta|include|var|env|pagebreak|kbd|video|embed|contents|lipsum|version|brand)\b"
    r"[^{}<>]*>\}\}"
)
CONDITION = r"(when|unless)-(meta|format|profile)"
OWN_KEY = re.compile(r"(?m)^([\w-]+): *(.*?) *(?:#.*)?$")
LOOK_UP = re.compile(r"""\{\{<\s*(var|env)\s+["']?([^\s"'>]+)["']?\s*>\}\}""")


def check_names(sources: dict[str, Path], known: Mapping[str, str | bool]) -> None:
    """Stop at a name that Quarto would print as it is, or take for false."""
    lines = [each for path in sources.values() for each in lines_of(path)]
    own = dict(pair for _, line in lines for pair in OWN_KEY.findall(line))
    is_opened = any("open_report(" in line for _, line in lines)
    variables = read_yaml(sources[VARIABLES]) if VARIABLES in sources else {}
    for where, line in lines:
        _check_spelling(where, line)
        for shortcode, name in LOOK_UP.findall(line):
            _check_look_up(where, shortcode, name, variables)
        for fact, flag in NAME.findall(line):
            if (name := fact or flag).partition(".")[0] not in own:
                _check_known(where, name, known, variables, is_opened)
            if flag:
                _check_flag(where, flag, known, own)


def _check_known(
    where: str, name: str, known: Collection[str], variables: object, is_opened: bool
) -> None:
    if name not in known:
        is_variable = _variable(variables, name) is not None
        remedy = f"Write {{{{< var {name} >}}}}." if is_variable else suggest(name, known)
        raise InputError(where, f'there is no fact or flag "{name}"', remedy)
    if not is_opened:
        remedy = "Put back the cell that calls open_report()."
        raise InputError(where, f'"{name}" needs the first cell of {REPORT}', remedy)


def _check_flag(
    where: str, name: str, known: Mapping[str, str | bool], own: dict[str, str]
) -> None:
    """Quarto takes any text for false. What lies under a key of the analyst's own is not seen."""
    value = known.get(name, own.get(name, "true"))
    if isinstance(value, str) and (name in known or value.lower() not in ("true", "false")):
        remedy = "A branch needs a flag, such as is.paying. `mercafresh facts` lists them."
        raise InputError(where, f'"{name}" is text, and neither true nor false', remedy)


def _check_look_up(where: str, shortcode: str, name: str, variables: object) -> None:
    if shortcode == "env" and name not in os.environ:
        raise InputError(where, f'the environment has no "{name}"', "Set it, or take this out.")
    if shortcode == "var" and isinstance(_variable(variables, name), dict | list | None):
        remedy = f"Give it one value in {VARIABLES} beside study.yml. For a fact, write meta."
        raise InputError(where, f'there is no variable "{name}"', remedy)


def _variable(variables: object, name: str) -> object:
    for key in name.split("."):
        variables = variables.get(key) if isinstance(variables, dict) else None
    return variables


def _check_spelling(where: str, line: str) -> None:
    """Quarto says nothing of these slips. It shows a hidden branch, or drops all that follows."""
    rest = SHORTCODE.sub("", line)
    if re.search(r"\{\{\s*(<|meta\b)", rest):
        raise InputError(where, "a shortcode is misspelt", "Write it like {{< meta profit >}}.")
    for attributes in re.findall(r"\{(\.content[^{}]*|[^{}]*[-_]meta\s*=[^{}]*)\}", rest):
        keys = re.findall(r"([\w-]+)\s*=", attributes)
        is_branch = re.search(r"\.content-(visible|hidden)\b", attributes)
        if not is_branch or not any(re.fullmatch(CONDITION, key) for key in keys):
            remedy = 'Write it like {.content-visible when-meta="is.paying"}.'
            raise InputError(where, f"the branch {{{attributes}}} is misspelt", remedy)
