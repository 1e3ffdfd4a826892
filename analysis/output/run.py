"""One run, from settings to the output folder."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from analysis.archive.archive import Archive
from analysis.archive.manifest import Manifest
from analysis.archive.periods import home_of_periods, overlooked
from analysis.archive.records import RISKS, SCORES, SUMMARY
from analysis.errors import InputError
from analysis.output import folder
from analysis.output.analyse import Study, analyse
from analysis.output.git import keep_inputs_out_of_git
from analysis.output.staging import staging
from analysis.report.build import BUILD
from analysis.report.includes import find_sources
from analysis.settings import Settings
lazy from analysis.output.documents import prepare
lazy from analysis.output.summary import summary_text
lazy from analysis.report.rendering import rendering
lazy from analysis.results import Results

FIGURES = Path("figures")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    results: Results
    out: Path
    superseded: Path | None
    """Where an earlier, different list has been kept."""
    archive: Archive
    overlooked: list[Path]
    """Earlier periods that `previous` does not name."""


def run(
    settings: Settings,
    out: Path | None = None,
    formats: Sequence[str] = (),
    home: Path = Path(),
    figures: Path | None = None,
) -> Outcome:
    """Everything is made in a folder of the run's own, and lands only when all of it is whole.

    `out` defaults to the period's own folder. `home` is the study file's folder, where a _brand.yml
    may be. The charts go to `figures`, or else to a folder of that name in `out`.
    """
    keep_inputs_out_of_git(settings)
    study = Study.open(settings, home, partial(_checked_folder, out=out, formats=formats))
    settings, inputs, out = study.export.settings, study.inputs, study.out
    assert out is not None
    with staging() as staged, ExitStack() as stack:
        if formats:
            sources = find_sources(home, settings.kind)
            finish = stack.enter_context(rendering(formats, sources, staged, home))
        entry = analyse(study, staged)
        text = summary_text(entry.results, inputs, entry.tables).encode()
        (staged / SUMMARY).write_bytes(text)
        is_rerun = (out / SUMMARY).is_file() and (out / SUMMARY).read_bytes() == text
        charts = []
        if formats:
            log.info("Rendering the %s", " and the ".join(map(str.upper, formats)))
            prepare(entry.results, inputs, sources, home, staged / BUILD)
            charts = sorted(finish().iterdir())
        superseded = folder.publish(staged, out)
        if not is_rerun:  # as with the documents, no chart of other figures stays
            folder.refresh(out / FIGURES, [])
        for path in folder.refresh(figures or out / FIGURES, charts) if charts else ():
            log.warning("%s is not a chart as a run wrote it. Move it to get the new one.", path)
    return Outcome(entry.results, out, superseded, study.archive, overlooked(settings, home))


def _checked_folder(settings: Settings, out: Path | None, formats: Sequence[str]) -> Path:
    out = out or home_of_periods(settings) / settings.period
    read = [*settings.files.values(), *(each.path / SUMMARY for each in settings.previous)]
    written = {(out / name).resolve() for name in folder.OUTPUTS}
    for path in read:
        if path.resolve() in written:
            raise InputError(
                path, "this run would write over it", "Move period on, or give another --out."
            )
    if out.exists() and not out.is_dir():
        raise InputError(out, "it is a file, not a folder", "Give another --out.")
    lists = [f"{settings.rules.list_name}.{suffix}" for suffix in ("csv", "xlsx")]
    documents = [f"report.{suffix}" for suffix in formats]
    has_a_list = settings.data.current or settings.data.orders
    names = [SCORES, SUMMARY, *documents, *([*lists, RISKS] if has_a_list else [])]
    folder.refuse_to_overwrite(Manifest.of(out), names)
    return out
