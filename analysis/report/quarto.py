"""Find a suitable Quarto or install one, and run it.

`python -m analysis.report.quarto` makes `quarto` a command of the active environment too.
"""

import asyncio
import json
import logging
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL
from threading import Event

import psutil
from filelock import FileLock
from platformdirs import user_cache_path
lazy import rattler

from analysis.errors import InputError, ToolError
from analysis.report.build import PREPARED

PINNED = "1.9.38"
OLDEST, TOO_NEW = (1, 9), (2, 0)
"""1.9 is the first whose Typst writes tagged PDFs."""
PORT_TAKEN = "Address already in use"
"""Jupyter picks a kernel's ports before it binds them, so two starting at once can collide."""
ATTEMPTS = 3
START_KERNEL = (
    "import atexit, gc; gc.set_threshold(200_000); atexit.register(gc.freeze); "
    "from ipykernel.kernelapp import launch_new_instance; launch_new_instance()"
)
"""As `python -m ipykernel`, but the garbage collector rests while libraries load, and at exit."""
COLOUR_CODE = r"\x1b\[[\d;]*m"
FAILED_CELL = re.compile(r"executing the following cell:\n-+\n(.*?)\n-{10}", re.S)
LOST_REFERENCE = re.compile(r"Unable to resolve crossref (@\S+)")
log = logging.getLogger(__name__)


def find_or_install() -> Path:
    if (found := shutil.which("quarto")) and _is_suitable(found):
        return Path(found)
    prefix = user_cache_path("mercafresh") / f"quarto-{PINNED}"
    launcher = prefix / "launch-quarto"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not launcher.exists():  # it is written last, so a broken-off install is made again
            _install(prefix, launcher)
    return launcher


def render(program: Path, project: Path, to: str, home: Path, stop: Event | None = None) -> None:
    """Render report.qmd in `project`. Setting `stop` ends Quarto at once."""
    # A kernel of our own comes first, since the user's python3 kernel may lack this package.
    kernel = project / "_jupyter" / "kernels" / "python3"
    kernel.mkdir(parents=True)
    start = [sys.executable, "-c", START_KERNEL, "-f", "{connection_file}"]
    spec = {"argv": start, "display_name": "Python 3", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(spec))
    own = {
        PREPARED: str(home.resolve()),
        "QUARTO_PYTHON": sys.executable,
        "JUPYTER_PATH": str(project / "_jupyter"),
        "IPYTHONDIR": str(project / "_ipython"),
        "TMPDIR": str(project),
        "NO_COLOR": "1",
    }
    command = [str(program), "render", "report.qmd", "--to", to]
    for _ in range(ATTEMPTS):
        failed, said = _run(command, project, os.environ | own, stop or Event())
        if not failed or PORT_TAKEN not in said:
            break
    if cell := FAILED_CELL.search(said):
        error = re.findall(r"(?m)^\w+(?:Error|Exception)\b.*", said) or ["an error"]
        raise InputError(
            "report.qmd or a section",
            f"this cell stopped with {error[-1]}\n{textwrap.indent(cell[1].strip(), '  ')}",
            "Correct the cell.",
        )
    if failed:
        told = said.partition("Stack trace")[0].strip()[-1500:]
        raise ToolError(f"Quarto failed, and the earlier outputs are as they were.\n{told}")
    if lost := LOST_REFERENCE.search(said):
        raise InputError(
            "report.qmd or a section",
            f"{lost[1]} refers to nothing",
            "Correct it, or give a cell that label and a caption.",
        )


def _run(
    command: list[str], folder: Path, environment: dict[str, str], stop: Event
) -> tuple[int, str]:
    """The exit code, and what it wrote to standard error."""
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as said,
        psutil.Popen(
            command, cwd=folder, env=environment, stdin=DEVNULL, stdout=DEVNULL, stderr=said
        ) as process,
    ):
        while process.poll() is None:
            if stop.wait(0.02):
                with suppress(psutil.Error):
                    for each in [*process.children(recursive=True), process]:
                        with suppress(psutil.Error):
                            each.kill()
        said.seek(0)
        return process.returncode, re.sub(COLOUR_CODE, "", said.read())


def _is_suitable(program: str) -> bool:
    said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    return OLDEST <= tuple(map(int, re.findall(r"\d+", said)[:2])) < TOO_NEW


def _install(prefix: Path, launcher: Path) -> None:
    remedy = "Install Quarto 1.9 or later from quarto.org, and put it on PATH."
    if os.name != "posix":
        raise ToolError(f"No suitable Quarto was found. {remedy}")

    async def fetch() -> None:
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(
            ["conda-forge"], [f"quarto=={PINNED}"], virtual_packages=machine
        )
        await rattler.install(records, prefix, show_progress=sys.stderr.isatty())

    log.warning(
        "No suitable Quarto is on PATH. Installing %s from conda-forge, once, into %s",
        PINNED,
        prefix,
    )
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(fetch())
    except Exception as error:  # rattler's errors share no base class
        raise ToolError(f"Quarto could not be installed: {error}\n{remedy}") from None
    # conda-forge's activation scripts do not quote their paths, so their variables are set here.
    tools = {
        "DENO": "deno",
        "PANDOC": "pandoc",
        "ESBUILD": "esbuild",
        "TYPST": "typst",
        "DART_SASS": "sass",
    }
    variables = {f"QUARTO_{name}": prefix / "bin" / tool for name, tool in tools.items()}
    variables["QUARTO_SHARE_PATH"] = prefix / "share" / "quarto"
    variables["QUARTO_DENO_DOM"] = variables["DENO_DOM_PLUGIN"] = next(
        prefix.glob("lib/*deno_dom*")
    )
    _write_launcher(launcher, prefix / "bin" / "quarto", variables)


def _write_launcher(path: Path, program: Path, variables: dict[str, Path]) -> None:
    lines = [f"export {name}={shlex.quote(str(value))}" for name, value in variables.items()]
    partial = path.with_suffix(".partial")
    partial.write_text("\n".join(["#!/bin/sh", *lines, f'exec {shlex.quote(str(program))} "$@"\n']))
    partial.chmod(0o755)
    partial.replace(path)


if __name__ == "__main__":
    command = Path(sys.executable).with_name("quarto")
    if (target := find_or_install()) != command:
        _write_launcher(command, target, {"QUARTO_PYTHON": Path(sys.executable)})
