"""The named facts and flags that the sections use. docs/facts.md lists them.

Every name is always there. A fact is plain text, and is empty where it does not apply.
"""

from analysis.report.facts import (
    appendix,
    decision,
    evidence,
    groups,
    last_period,
    options,
    periods,
)
from analysis.report.formats import Formatter
from analysis.results import Results


def facts(results: Results) -> dict[str, str | bool]:
    """Facts by their names, flags under `is.NAME`, and the study's words under `word.NAME`."""
    fmt = Formatter(results)
    found: dict[str, str | bool] = {}
    for module in (decision, last_period, periods, options, groups, evidence, appendix):
        found |= module.facts(fmt)
        found |= {f"is.{name}": bool(flag) for name, flag in module.flags(fmt).items()}
    return {**found, **{f"word.{name}": word for name, word in fmt.words.all().items()}}
