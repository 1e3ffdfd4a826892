"""Results -> report.html and report.pdf, each rendered in a folder of its own."""

import json
import logging
import pickle
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from analysis.build import BUILD, METADATA, RESULTS
from analysis.present import escape
from analysis.present.facts import facts
from analysis.publish import git, quarto
from analysis.publish.analyse import analyse
from analysis.publish.brand import find_brand, write_brand
from analysis.publish.fingerprint import fingerprint, versions
from analysis.publish.sources import check_names, find_sources, read_source
from analysis.publish.staging import staging
from analysis.results import Results
from analysis.settings import load
from analysis.shipped_files import ROOT, is_sample, sample

QUARTO_FORMATS = {"html": "html", "pdf": "typst"}
SHORT_HASH = 12
log = logging.getLogger(__name__)


def render(
    results: Results, inputs: dict[str, str], formats: Sequence[str], staged: Path, home: Path
) -> Path:
    """Put the documents in `staged`, and return the folder of charts. `home` has the study."""
    sources = prepare(results, inputs, home, staged / BUILD)
    program = quarto.find_or_install()

    def one(suffix: str) -> None:
        project = staged / suffix
        shutil.copytree(staged / BUILD, project / BUILD)
        shutil.copytree(ROOT / "theme", project / "theme")
        shutil.copyfile(ROOT / "_quarto.yml", project / "_quarto.yml")
        for name, path in sources.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            content = (
                f"{read_source(path)}\n".encode() if path.suffix == ".qmd" else path.read_bytes()
            )
            (project / name).write_bytes(content)
        quarto.render(program, project, QUARTO_FORMATS[suffix], home)
        (project / f"report.{suffix}").rename(staged / f"report.{suffix}")

    log.info("Rendering the %s", " and the ".join(map(str.upper, formats)))
    with ThreadPoolExecutor() as pool:
        list(pool.map(one, formats))
    return staged / formats[0] / BUILD / "figures"


def prepare_here() -> None:
    """For a plain `quarto render` in the checkout: study.yml if there is one, else the sample."""
    own = Path("study.yml")
    settings = load(own if own.exists() else sample("grocer") / own)
    inputs = fingerprint(settings)
    with staging() as unused:
        results = analyse(settings, inputs, unused, out=None).results
    shutil.rmtree(BUILD, ignore_errors=True)
    prepare(results, inputs, Path(), Path(BUILD))


def prepare(results: Results, inputs: dict[str, str], home: Path, build: Path) -> dict[str, Path]:
    """Fill the build folder, and return the document's sources, checked against its facts."""
    known, sources = document_facts(results, inputs), find_sources(home)
    check_names(sources, known)
    (build / "figures").mkdir(parents=True)
    metadata: dict[str, Any] = {**write_brand(find_brand(home, Path()), build)}
    for name, fact in known.items():
        group, _, key = name.rpartition(".")
        table = metadata.setdefault(group, {}) if group else metadata
        table[key] = escape.metadata(fact) if isinstance(fact, str) else fact
    (build / METADATA).write_text(json.dumps(metadata), encoding="utf-8")
    (build / RESULTS).write_bytes(pickle.dumps(results.without_customers()))
    return sources


def document_facts(results: Results, inputs: dict[str, str]) -> dict[str, str | bool]:
    """The study's facts, and those of this run."""
    settings = results.settings
    return facts(results) | {
        "title": settings.title,
        "period": settings.period,
        "commit": git.commit(),
        "hashes": ", ".join(f"{name} {each[:SHORT_HASH]}" for name, each in inputs.items()),
        "versions": ", ".join(f"{name} {version}" for name, version in versions().items()),
        "is.synthetic": is_sample(settings.files["history"]),
    }
