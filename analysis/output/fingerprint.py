"""Hashes of all that the figures depend on: data, settings and code."""

import hashlib
import json
from importlib.metadata import version
from typing import Any

from analysis.archive.archive import Archive
from analysis.archive.call_results import stored
from analysis.archive.records import REFUSALS_KEY, digest
from analysis.files.shipped import PACKAGE
from analysis.settings import Settings
lazy from analysis.models.own import own_estimators

LIBRARIES = ("numpy", "pandas", "scikit-learn", "scipy")
CHANGES_NO_FIGURE = ("report", "plots.py", "samples", "shipped")
PATHS: dict[str, Any] = {
    "previous": True,
    "issued_list": True,
    "data": {"history", "current", "orders", "customers", "call_results"},
    "campaign": {"do_not_call"},
}
WORDING: dict[str, Any] = {"title": True, "economics": {"window", "currency"}}


def stated(settings: Settings) -> dict[str, Any]:
    """The settings without their paths, which belong to one machine. Hashes stand for the files."""
    return settings.model_dump(mode="json", exclude=PATHS, exclude_none=True)


def file_hashes(settings: Settings) -> dict[str, str]:
    own = {f"estimators.{name}": each.file for name, each in (settings.estimators or {}).items()}
    return {name: digest(path) for name, path in (settings.files | own).items()}


def fingerprint(settings: Settings, archive: Archive, files: dict[str, str]) -> dict[str, str]:
    """`files` are the `file_hashes`. Of the sheets, what they say counts, and not which said it."""
    hashes = files | {name: digest(path) for name, path in archive.files.items()}
    if refused := list(archive.refusals):
        hashes[REFUSALS_KEY] = _hash(refused)
    if archive.withdrawn:
        hashes["withdrawn"] = _hash(archive.withdrawn)
    if archive.dialling:
        hashes["dialling"] = _hash({n: stored(each, "") for n, each in archive.dialling.items()})
    return hashes | {"settings": _hash(stated(settings)), "code": code_hash()}


def code_hash() -> str:
    sources = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    computing = (name for name in sources if name.split("/")[0] not in CHANGES_NO_FIGURE)
    return _hash({name: sources[name].read_text(encoding="utf-8") for name in computing})


def versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


def cache_key(settings: Settings, inputs: dict[str, str]) -> str:
    """The same for two runs that differ only in the wording of their documents."""
    figures_depend_on = settings.model_dump(mode="json", exclude=PATHS | WORDING)
    reasons = settings.phrases.under("reasons")
    return _hash(
        [inputs | {"settings": figures_depend_on}, versions(), reasons, _of_estimators(settings)]
    )


def reading_key(settings: Settings, files: dict[str, str]) -> str:
    """The same for two runs that read the same data in the same way."""
    return _hash([files, stated(settings)["data"], code_hash(), versions()])


def _of_estimators(settings: Settings) -> list[str]:
    """What else they may depend on: the files that theirs can import, and their parameters."""
    if not settings.estimators:
        return []
    files = {*each.file.parent.glob("*.py") for each in settings.estimators.values()}
    parameters = [repr(each.get_params()) for each in own_estimators(settings).values()]
    return [*map(digest, sorted(files)), *parameters]


def _hash(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
