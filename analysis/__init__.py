"""The MercaFresh retention study: whom to call, what it will earn and how sure that is.

    import analysis

    results = analysis.run("study.yml")
    results.operating_points
    analysis.plots.profit_by_threshold(results)

docs/python.md describes these names. Each is loaded when first used, so that the command starts
quickly.
"""

lazy import analysis.plots as plots
lazy from analysis.api import run
lazy from analysis.errors import InputError
lazy from analysis.results import Results

__all__ = ["InputError", "Results", "plots", "run"]
