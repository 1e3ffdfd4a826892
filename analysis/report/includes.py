"""The document's source files: the analyst's where they have one, and otherwise the product's."""

import logging
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from analysis.config import phrases
from analysis.config.kinds import KINDS
from analysis.config.yaml_files import read_yaml
from analysis.errors import InputError, suggest
from analysis.files.shipped import ROOT

REPORT, SECTIONS = "report.qmd", "sections"
STUDY, VARIABLES = Path("study.yml"), "_variables.yml"
COMMENT = re.compile(r"<!--.*?-->|\{\{\{<.*?>\}\}\}", re.S)
INCLUDE = re.compile(r"\{\{<\s*include\s+[\"']?(.+?)[\"']?\s*>\}\}")
PICTURE = re.compile(r"!\[.*?\]\(<?([^)>\"]+?)>?(?:\s+\".*?\")?\)")
NAME = re.compile(r"\{\{<\s*meta\s+[\"']?([^\s\"'>]+)|(?:when|unless)-meta=[\"']?([^\s\"'}]+)")
SHORTCODE = re.compile(
    r"\{\{<\s*(?:meta|include|var|env|pagebreak|kbd|video|embed|contents|lipsum|version|brand)\b"
    r"[^{}<>]*>\}\}"
)
CONDITION = r"(when|unless)-(meta|format|profile)"
PAGE_OF = re.compile(r"<!-- Page one of an? (\w+) study")
OWN_KEY = re.compile(r"(?m)^([\w-]+): *(.*?) *(?:#.*)?$")
LOOK_UP = re.compile(r"""\{\{<\s*(var|env)\s+["']?([^\s"'>]+)["']?\s*>\}\}""")
log = logging.getLogger(__name__)


def find_sources(home: Path, kind: str) -> dict[str, Path]:
    """Each file of the document, by its path within it. `home` is the study's folder."""
    found: dict[str, Path] = {}

    def add(name: str, named_in: object) -> None:
        places = [e for e in (_own(home / name, kind), _shipped(name, kind)) if e and e.is_file()]
        if not places or ".." in Path(name).parts or Path(name).is_absolute():
            known = (f"{SECTIONS}/{each.name}" for each in (ROOT / SECTIONS).glob("*.qmd"))
            raise InputError(
                named_in, f'there is no "{name}" in the study\'s folder', suggest(name, known)
            )
        if name not in found:
            found[name] = places[0]
            for where, line in _lines(places[0]):
                for each in INCLUDE.findall(line) + [
                    p for p in PICTURE.findall(line) if ":" not in p
                ]:
                    add(Path(each).as_posix(), where)

    add(REPORT, home)
    if (home / VARIABLES).is_file():
        found[VARIABLES] = home / VARIABLES
    for path in sorted((home / SECTIONS).glob("*.qmd")):
        if path not in found.values() and not (ROOT / SECTIONS / path.name).exists():
            log.warning("%s has the name of no section, and nothing includes it.", path)
    return found


def check_names(sources: dict[str, Path], known: Mapping[str, str | bool]) -> None:
    """Stop at a name that Quarto would print as it is, or take for false."""
    lines = [each for path in sources.values() for each in _lines(path)]
    own = dict(pair for _, line in lines for pair in OWN_KEY.findall(line))
    is_opened = any("open_report(" in line for _, line in lines)
    variables = read_yaml(sources[VARIABLES]) if VARIABLES in sources else {}
    for where, line in lines:
        _check_spelling(where, line)
        for shortcode, name in LOOK_UP.findall(line):
            _check_look_up(where, shortcode, name, variables)
        for fact, flag in NAME.findall(line):
            if (name := fact or flag) not in known and name.partition(".")[0] not in own:
                raise InputError(where, f'there is no fact or flag "{name}"', suggest(name, known))
            if name in known and name not in own and not is_opened:
                raise InputError(
                    where,
                    f'"{name}" needs the first cell of {REPORT}',
                    "Put back the cell that calls open_report().",
                )
            if flag:
                _check_flag(where, flag, known, own)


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
    for key in name.split(".") if shortcode == "var" else ():
        variables = variables.get(key) if isinstance(variables, dict) else None
        if variables is None:
            remedy = f"Give it in {VARIABLES} beside study.yml. A fact takes meta in place of var."
            raise InputError(where, f'there is no variable "{name}"', remedy)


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


def _own(path: Path, kind: str) -> Path | None:
    """None for a page that was copied for another kind of study, whose words would be false."""
    if path.name != "_decision.qmd" or not path.is_file() or path.parent.name in KINDS:
        return path
    if (found := PAGE_OF.search(read_source(path))) and found[1] != kind:
        log.warning("%s is page one of a %s study, so this one has the product's.", path, found[1])
        return None
    return path


def _shipped(name: str, kind: str) -> Path:
    """The product's file of that name. One in the folder of the study's kind comes first."""
    path = ROOT / name
    of_kind = path.parent / kind / path.name
    return of_kind if of_kind.is_file() else path


def copy_section(name: str | None) -> str:
    """`mercafresh copy`: put one of the product's sections here, or its phrases, to be edited."""
    files = sorted([*(ROOT / SECTIONS).glob("*.qmd"), ROOT / phrases.FILE])
    sections = {path.stem.removeprefix("_"): path for path in files}
    if name is None:
        return f"Name a section to copy: {', '.join(sections)}."
    if (source := sections.get(Path(name).stem.removeprefix("_"))) is None:
        raise InputError("copy", f'there is no section "{name}"', suggest(name, sections))
    if (target := Path(SECTIONS, source.name)).exists():
        raise InputError(target, "it already exists", "Edit it, or move it to start afresh.")
    study = read_yaml(STUDY) if STUDY.is_file() else None
    kind = study.get("kind") if isinstance(study, dict) else None
    target.parent.mkdir(exist_ok=True)
    shutil.copyfile(_shipped(target.as_posix(), str(kind or "retention").strip()), target)
    if source.suffix != ".qmd":
        return f"Wrote {target}. Beside study.yml, each of its phrases replaces the product's."
    return f"Wrote {target}. Beside study.yml, it replaces the product's. An empty one drops it."


def read_source(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(path, "it is not text in UTF-8", "Save it as UTF-8.") from None


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line of a text outside its comments, with its place."""
    if path.suffix in (".qmd", ".md"):
        text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), read_source(path))
        yield from ((f"{path}, line {n}", line) for n, line in enumerate(text.split("\n"), start=1))
