"""The document's source files: the analyst's where they have one, and otherwise the product's."""

import logging
import re
import shutil
from collections.abc import Iterator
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
PAGE_OF = re.compile(r"<!-- Page one of an? (\w+) study")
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
            for where, line in lines_of(places[0]):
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


def lines_of(path: Path) -> Iterator[tuple[str, str]]:
    """Each line of a text outside its comments, with its place."""
    if path.suffix in (".qmd", ".md"):
        text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), read_source(path))
        yield from ((f"{path}, line {n}", line) for n, line in enumerate(text.split("\n"), start=1))
