"""A history that is a randomised campaign: who was called, and whether that was really by lot."""

import numpy as np

from analysis.customers.customers import SEGMENT, Customers
from analysis.customers.outcome import labels
from analysis.errors import InputError, listing, suggest
from analysis.files.spelling import MISSING_WORDS, fold_label
from analysis.files.table import Table
from analysis.ranking.stability import stability
from analysis.settings import Experiment

BY_CHANCE = 0.001
"""The chance that a fair experiment is refused, over all its columns."""
SMALLEST_INDEX = 0.005
MOST_ROWS = 400_000


def read_arms(table: Table, experiment: Experiment) -> tuple[np.ndarray, np.ndarray]:
    """Which rows were called, and which are in either arm."""
    if table.find(experiment.column) is None:
        remedy = f"{suggest(experiment.column, table.cells)} If this history is of a later period, "
        raise InputError(
            table.path,
            f'no column "{experiment.column}", which data.experiment names',
            remedy + "take out data.experiment, and give economics.save_rate.",
        )
    name = table.require(experiment.column, "data.experiment")
    arm, found = labels(table.cells[name]), []
    seen = list(arm.unique())
    for key, given in (("called", experiment.called), ("control", experiment.control)):
        # pandas reads "None" as a blank, and saves it as one.
        wanted = [e if e in seen or e not in MISSING_WORDS else "" for e in map(fold_label, given)]
        for typed in (typed for typed, each in zip(given, wanted, strict=True) if each not in seen):
            raise InputError(
                table.where(name),
                f'the label "{typed}" of data.experiment.{key} never occurs',
                suggest(typed, seen[:100]),
            )
        found.append(arm.isin(wanted).to_numpy())
    if (found[0] & found[1]).any():
        raise InputError(table.where(name), "one label is in both arms", "Keep it in one of them.")
    return found[0], found[0] | found[1]


def require_random(where: str, history: Customers) -> None:
    """Stop if the arms differ in what was known beforehand, by more than a lottery would give."""
    sample = history.take(slice(MOST_ROWS))
    values = {
        c.name: (sample.features[:, n], c.type == "text") for n, c in enumerate(sample.columns)
    }
    values |= {name: (each, False) for name, each in sample.supplied.items()}
    for name, levels in sample.under(SEGMENT).items():
        values.setdefault(str(name), (levels.cat.codes.to_numpy(float), True))
    called, ones = sample.called, np.ones((~sample.called).sum())
    shifts = {
        n: stability(each[~called], each[called], ones, text) for n, (each, text) in values.items()
    }
    unlike = [
        n for n, s in shifts.items() if s.p < BY_CHANCE / len(shifts) and s.index > SMALLEST_INDEX
    ]
    if unlike:
        raise InputError(
            where,
            f"the arms were not drawn at random: they differ in {listing(unlike, most=5)}",
            "List under data.ignore any of these that was written after the calls. If the calls "
            "went to chosen customers, this is no experiment: take out data.experiment. If it is "
            "known to be random, list the arm's column under data.allow.",
        )
