"""The named facts and flags that the sections use. docs/facts.md lists them.

Every name is always there. A fact is plain text, and is empty where it does not apply.
"""

from analysis.report.formatter import Formatter
from analysis.report.section import FactGroup
from analysis.report.sections import (
    appendix,
    auc_limits,
    by_action,
    decision,
    experiment,
    last_period,
    ledger,
    models,
    options,
    orders,
    plan,
    the_sum,
    track_record,
    who,
)
from analysis.results import Results

MODULES = (
    decision,
    the_sum,
    plan,
    by_action,
    last_period,
    ledger,
    track_record,
    orders,
    experiment,
    options,
    who,
    models,
    auc_limits,
    appendix,
)
GROUPS = [e for module in MODULES for e in vars(module).values() if isinstance(e, FactGroup)]


def facts(results: Results) -> dict[str, str | bool]:
    """Facts by their names, flags under `is.NAME`, and the study's words under `word.NAME`."""
    fmt = Formatter(results)
    found = {name: each for group in GROUPS for name, each in group(fmt).items()}
    return found | {f"word.{name}": word for name, word in fmt.words.items()}
