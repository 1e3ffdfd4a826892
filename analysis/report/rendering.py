"""Quarto renders each format in a folder of its own. It starts up while the study still runs."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Event

from filelock import FileLock

from analysis.files.shipped import ROOT
from analysis.report import quarto
from analysis.report.build import BUILD, LOCK
from analysis.report.includes import read_source

QUARTO_FORMATS = {"html": "html", "pdf": "typst"}


@contextmanager
def rendering(
    formats: Sequence[str], sources: dict[str, Path], staged: Path, home: Path
) -> Iterator[Callable[[], Path]]:
    """Start Quarto, whose first cell waits. `home` is the study's folder.

    Call the result once the build folder in `staged` is filled. It puts the documents in `staged`,
    and returns the folder of charts.
    """
    program, stop = quarto.find_or_install(), Event()
    with ThreadPoolExecutor() as pool, ExitStack() as locks:
        renders: list[Future[None]] = []

        def finish() -> Path:
            for suffix in formats:
                shutil.copytree(staged / BUILD, staged / suffix / BUILD)
            locks.close()
            for suffix, render in zip(formats, renders, strict=True):
                render.result()
                (staged / suffix / f"report.{suffix}").rename(staged / f"report.{suffix}")
            return staged / formats[0] / BUILD / "figures"

        try:
            for suffix in formats:
                project, to = staged / suffix, QUARTO_FORMATS[suffix]
                _lay_out(project, sources)
                locks.enter_context(FileLock(project / LOCK))
                renders.append(pool.submit(quarto.render, program, project, to, home, stop))
            yield finish
        finally:
            stop.set()


def _lay_out(project: Path, sources: dict[str, Path]) -> None:
    shutil.copytree(ROOT / "theme", project / "theme")
    shutil.copyfile(ROOT / "_quarto.yml", project / "_quarto.yml")
    for name, path in sources.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        content = f"{read_source(path)}\n".encode() if path.suffix == ".qmd" else path.read_bytes()
        (project / name).write_bytes(content)
