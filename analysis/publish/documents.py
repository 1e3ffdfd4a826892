"""Results -> report.html and report.pdf, each rendered in a folder of its own."""

import json
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

from joblib import Parallel, delayed

from analysis.build import BUILD, PASSAGES
from analysis.present.brand import Brand, find_brand, write_brand
from analysis.present.charts.chart import save
from analysis.present.compose import compose
from analysis.present.page import Page
from analysis.publish import git, quarto
from analysis.publish.analyse import analyse
from analysis.publish.fingerprint import fingerprint, versions
from analysis.publish.staging import staging
from analysis.results import Results
from analysis.settings import load
from analysis.shipped_files import ROOT, is_sample, sample

SOURCES = ("_quarto.yml", "report.qmd", "sections", "theme")
QUARTO_FORMATS = {"html": "html", "pdf": "typst"}
SHORT_HASH = 12
log = logging.getLogger(__name__)


def render(
    results: Results, inputs: dict[str, str], formats: Sequence[str], staged: Path, home: Path
) -> Path:
    """Put the documents in `staged`, and return the folder of charts. `home` has the study."""
    program = quarto.find_or_install()
    log.info("Drawing the charts")
    prepare(results, inputs, find_brand(home, Path()), staged / BUILD)

    def one(suffix: str) -> None:
        project = staged / suffix
        shutil.copytree(staged / BUILD, project / BUILD)
        for name in SOURCES:
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copyfile
            copy(ROOT / name, project / name)
        quarto.render(program, project, QUARTO_FORMATS[suffix])
        (project / f"report.{suffix}").rename(staged / f"report.{suffix}")

    log.info("Rendering the %s", " and the ".join(map(str.upper, formats)))
    Parallel(len(formats), prefer="threads")(map(delayed(one), formats))
    return staged / BUILD / "figures"


def prepare_here() -> None:
    """For a plain `quarto render` in the checkout: study.yml if there is one, else the sample."""
    own = Path("study.yml")
    settings = load(own if own.exists() else sample("grocer") / own)
    inputs = fingerprint(settings)
    with staging() as unused:
        results = analyse(settings, inputs, unused, out=None).results
    shutil.rmtree(BUILD, ignore_errors=True)
    prepare(results, inputs, find_brand(Path()), Path(BUILD))


def prepare(results: Results, inputs: dict[str, str], brand: Brand, build: Path) -> None:
    history = results.settings.files["history"]
    provenance = {
        "Commit": git.commit(),
        "SHA-256 of the inputs": ", ".join(f"{n} {h[:SHORT_HASH]}" for n, h in inputs.items()),
        "Versions": ", ".join(f"{name} {version}" for name, version in versions().items()),
    }
    page = Page(results, provenance, synthetic=is_sample(history))
    build.mkdir()
    (build / PASSAGES).write_text(json.dumps(compose(page)), encoding="utf-8")
    write_brand(brand, build)
    save(page.charts, brand, build / "figures")
