"""`analysis.run`: a study from its settings, with no file written."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from analysis.archive.archive import Archive
from analysis.errors import InputError
from analysis.results import Results
from analysis.settings import Settings, load, validate
from analysis.sources.opening import Export
from analysis.study import run_study


def run(study: str | os.PathLike[str] | Mapping[str, Any] | Settings = "study.yml") -> Results:
    """Run a study, and return its results. Nothing is written, and no global state is changed.

    `study` is the path of a study.yml, or a dict of the same shape. In a dict, a DataFrame may
    stand for any file of customers, and paths start at the current folder.

    Raises `analysis.InputError` for a fault in the settings or the data.
    """
    home = Path()
    if isinstance(study, Mapping):
        study = validate(study, "the study", home)
    elif isinstance(study, str | os.PathLike):
        home, study = Path(study).parent, load(Path(study))
    elif not isinstance(study, Settings):
        remedy = "Give the path of a study.yml, or a dict with your DataFrame under data.history."
        raise InputError("the study", f"it is a {type(study).__name__}", remedy)
    export = Export.of(study)
    return run_with(export, Archive.open(export.settings, home, day=export.day))


def run_with(export: Export, archive: Archive) -> Results:
    return run_study(export.source(archive), archive)
