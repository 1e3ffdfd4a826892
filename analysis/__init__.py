"""The MercaFresh retention study: whom to call, what it will earn and how sure that is.

    import analysis

    results = analysis.run("study.yml")
    results.operating_points
    analysis.plots.profit_by_threshold(results)

docs/python.md describes these names. Each is loaded when first used, so that the command starts
quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analysis import plots
    from analysis.api import run
    from analysis.errors import InputError
    from analysis.results import Results

__all__ = ["InputError", "Results", "plots", "run"]
_HOMES = {"InputError": "errors", "Results": "results", "run": "api"}


def __getattr__(name: str) -> Any:
    if name == "plots":
        return import_module("analysis.plots")
    if name not in _HOMES:
        raise AttributeError(f"module 'analysis' has no attribute {name!r}")
    return getattr(import_module(f"analysis.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
