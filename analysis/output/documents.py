"""Results -> the build folder, from which a render takes its facts, its results and its look."""

import json
import pickle
import shutil
from pathlib import Path
from typing import Any

from analysis.files.shipped import is_sample, sample
from analysis.output import git
from analysis.output.analyse import Study, analyse
from analysis.output.fingerprint import versions
from analysis.output.staging import staging
from analysis.report import escape
from analysis.report.brand import find_brand, write_brand
from analysis.report.build import BUILD, METADATA, NARROW, RESULTS
from analysis.report.facts import facts
from analysis.report.includes import find_sources
from analysis.report.slips import check_names
from analysis.results import Results
from analysis.settings import Settings, load

SHORT_HASH = 12


def prepare_here() -> None:
    """For a plain `quarto render` in the checkout: study.yml if there is one, else the sample."""
    own = Path("study.yml")
    results, inputs = _without_outputs(
        load(own if own.exists() else sample("grocer") / own), Path()
    )
    shutil.rmtree(BUILD, ignore_errors=True)
    prepare(results, inputs, find_sources(Path(), results.settings.kind), Path(), Path(BUILD))


def list_facts(settings: Settings, home: Path) -> str:
    """`mercafresh facts`: a line for each fact, flag and word, with its value."""
    known = document_facts(*_without_outputs(settings, home))
    names = sorted(known, key=lambda name: ("." in name, name.lower()))
    values = (str(known[n]).lower() if n.startswith("is.") else str(known[n]) for n in names)
    width = max(map(len, names))
    return "\n".join(
        f"{n:{width}}  {escape.one_line(e)}".rstrip() for n, e in zip(names, values, strict=True)
    )


def _without_outputs(settings: Settings, home: Path) -> tuple[Results, dict[str, str]]:
    """The results, and the hashes of the inputs."""
    study = Study.open(settings, home, lambda _: None)
    with staging() as unused:
        return analyse(study, unused).results, study.inputs


def prepare(
    results: Results, inputs: dict[str, str], sources: dict[str, Path], home: Path, build: Path
) -> None:
    """Check the document's sources against its facts, and fill the build folder."""
    known = document_facts(results, inputs)
    check_names(sources, known)
    for charts in ("figures", NARROW):
        (build / charts).mkdir(parents=True)
    metadata: dict[str, Any] = {**write_brand(find_brand(home, Path()), build)}
    for name, fact in known.items():
        group, _, key = name.rpartition(".")
        table = metadata.setdefault(group, {}) if group else metadata
        table[key] = escape.metadata(fact) if isinstance(fact, str) else fact
    (build / METADATA).write_text(json.dumps(metadata), encoding="utf-8")
    (build / RESULTS).write_bytes(pickle.dumps(results.without_customers()))


def document_facts(results: Results, inputs: dict[str, str]) -> dict[str, str | bool]:
    """The study's facts, and those of this run."""
    settings = results.settings
    return facts(results) | {
        "title": settings.title,
        "period": settings.period,
        "commit": git.commit(),
        "hashes": ", ".join(f"{name} {each[:SHORT_HASH]}" for name, each in inputs.items()),
        "versions": ", ".join(f"{name} {version}" for name, version in versions().items()),
        "is.synthetic": is_sample(next(iter(settings.files.values()))),
    }
