"""Keep customers out of git."""

import logging
import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from analysis.files.locations import files_in
from analysis.files.shipped import is_sample
from analysis.settings import Settings

log = logging.getLogger(__name__)


def keep_out_of_git(folder: Path, patterns: Iterable[str]) -> None:
    _add_lines(folder / ".gitignore", patterns)


def mark_charts_as_generated(folder: Path) -> None:
    """A pull request then shows the figures in summary.json, and not the charts' paths."""
    patterns = ("**/figures/*.svg", "**/figures/.mercafresh/manifest")
    _add_lines(folder / ".gitattributes", (f"{e} linguist-generated=true -diff" for e in patterns))


def _add_lines(path: Path, lines: Iterable[str]) -> None:
    """Add what the file lacks, and change nothing that it has."""
    present = path.read_bytes() if path.exists() else b""
    if lacking := [line for line in map(str.encode, lines) if line not in present.splitlines()]:
        with path.open("ab") as file:
            file.write(b"\n".join([b"", *lacking, b""] if present else [*lacking, b""]))


def literally(name: str) -> str:
    """A pattern that matches this text alone."""
    return re.sub(r"[][*?\\ ]", r"\\\g<0>", name)


def keep_inputs_out_of_git(settings: Settings) -> None:
    read = list(settings.files.values())
    restored = [path for each in settings.previous for path in files_in(each.path)]
    for path in _ignore_if_exposed([*read, *settings.issued_list, *restored]):
        if not is_sample(read[0]):
            log.warning("Git holds %s, and so its customers. Use git rm --cached on it.", path)


def _ignore_if_exposed(files: Iterable[Path]) -> list[Path]:
    """Ignore each file that `git add` would take in. Returns those that git already holds."""
    if shutil.which("git") is None:
        return []
    folders, tracked = defaultdict(list), []
    for path in (each for each in files if each.is_file()):
        folders[path.parent].append(path.name)
    for folder, names in folders.items():
        question = ["git", "ls-files", "-ztco", "--exclude-standard", "--", ":(glob)*"]
        said = os.fsdecode(subprocess.run(question, cwd=folder, capture_output=True).stdout)
        states = {each[2:]: each[:1] for each in said.split("\0")}
        if exposed := [f"/{literally(name)}" for name in names if states.get(name) == "?"]:
            with suppress(PermissionError):  # someone else's folder is theirs to guard
                keep_out_of_git(folder, dict.fromkeys(exposed))
        tracked += [folder / name for name in names if states.get(name, "?") != "?"]
    return tracked


def commit() -> str:
    """Of the repository in which the command runs."""
    describe = ["git", "describe", "--always", "--exclude=*", "--dirty=, with changes"]
    if shutil.which("git") is None:
        return "none"
    return subprocess.run(describe, capture_output=True, text=True).stdout.strip() or "none"
