"""A history that is a randomised campaign: who was called, and whether that was really by lot."""

from collections.abc import Sequence

import numpy as np
lazy from scipy.stats import fisher_exact

from analysis.customers.customers import SEGMENT, Customers
from analysis.customers.split import rehash
from analysis.errors import InputError, listing, suggest
from analysis.files import columns
from analysis.files.spelling import MISSING_WORDS, fold_label, named_like
from analysis.files.table import Table
from analysis.ranking.bins import bin_numbers
from analysis.ranking.stability import stability
from analysis.settings import Experiment
from analysis.sources.snapshots.outcome import labels

BY_CHANCE = 0.001
"""The chance that a fair experiment is refused, over all its columns."""
SMALLEST_INDEX = 0.005
MOST_ROWS = 400_000
WAVE = "wave."
WAVE_NAMES = r"wave|batch|round|cohort|strat\w+|block|phase|campaign|month|week|oleada|lote"
MOST_BALANCED, BINS = 3, 10


def read_arms(table: Table, experiment: Experiment) -> np.ndarray:
    """Each row's arm: 0 for the control group, the others from 1, and -1 for none of them."""
    if table.find(experiment.column) is None:
        remedy = f"{suggest(experiment.column, table.cells)} If this history is of a later period, "
        raise InputError(
            table.path,
            f'no column "{experiment.column}", which data.experiment names',
            remedy + "take out data.experiment, and give economics.save_rate.",
        )
    name = table.require(experiment.column, "data.experiment")
    arm, found = labels(table.cells[name]), np.full(len(table.cells), -1, np.int8)
    seen = list(arm.unique())
    for number, (key, given) in enumerate(
        [("control", experiment.control), *experiment.treated.items()]
    ):
        # pandas reads "None" as a blank, and saves it as one.
        wanted = [e if e in seen or e not in MISSING_WORDS else "" for e in map(fold_label, given)]
        if absent := [typed for typed, each in zip(given, wanted, strict=True) if each not in seen]:
            raise InputError(
                table.where(name),
                f'the label "{absent[0]}" of data.experiment.{key} never occurs',
                suggest(absent[0], seen[:100]),
            )
        if (found[is_ours := arm.isin(wanted).to_numpy()] >= 0).any():
            raise InputError(table.where(name), "one label is in both arms", "Keep it in one.")
        found[is_ours] = number
    return found


def waves(table: Table, ignored: Sequence[str]) -> dict[str, np.ndarray]:
    """The columns that no model sees, but that say in which lottery each row took part."""
    names = filter(None, (table.find(each) for each in ignored if named_like(each, WAVE_NAMES)))
    levels = {name: columns.learn_levels(table.cells[name]) for name in names}
    return {WAVE + name: columns.encode(table.cells[name], levels[name]) for name in levels}


def require_outcomes_alike(
    where: str, arms: tuple[np.ndarray, np.ndarray], known: np.ndarray
) -> None:
    """Stop if one arm has lost more outcomes than the other. `known` are the rows that have one."""
    is_called, is_in = arms
    sizes = np.bincount(is_called[is_in], minlength=2)
    lost = sizes - np.bincount(is_called[known][is_in[known]], minlength=2)
    if not lost.any():
        return
    if fisher_exact([lost, sizes - lost]).pvalue < BY_CHANCE:
        raise InputError(
            where,
            f"{lost[1] / sizes[1]:.1%} of those called have no outcome, and "
            f"{lost[0] / sizes[0]:.1%} of the control group. If the leavers of one arm went "
            "missing, that would pass for the effect of the calls",
            "Export an outcome for everyone, reached or not. If they are missing by chance alone, "
            "list this column under data.allow.",
        )


def randomised(where: str, history: Customers, has_waves: bool) -> Customers:
    """Stop if the arms differ in what was known beforehand, by more than a lottery would give.

    With `has_waves`, each group had a lottery of its own. The arms are then first made alike.
    """
    unlike = _unlike(history)
    for _ in range(MOST_BALANCED if has_waves else 0):
        if not unlike:
            break
        history = history.take(_balanced(history, *_known_beforehand(history)[unlike[0]]))
        unlike = _unlike(history)
    if unlike:
        remedy = (
            "List under data.ignore any of these that was written after the calls. If the calls "
            "went to chosen customers, this is no experiment: take out data.experiment."
        )
        if not has_waves:
            remedy += (
                " If each wave or group had a lottery of its own, list the arm's column under "
                "data.allow, and the arms are compared within each."
            )
        cause = f"the arms were not drawn at random: they differ in {listing(unlike, most=5)}"
        raise InputError(where, cause, remedy)
    return history


def _balanced(history: Customers, values: np.ndarray, is_text: bool) -> np.ndarray:
    """A random part of the rows, in which every stratum of a column has the same share called.

    It is the share that leaves the most precise comparison.
    """
    strata = np.nan_to_num(values + 1).astype(int) if is_text else bin_numbers(values, values, BINS)
    called, held = (np.bincount(strata, each) for each in (history.called, ~history.called))
    if not (is_mixed := (called > 0) & (held > 0)).any():
        return np.ones(len(history), dtype=bool)
    odds = np.unique(called[is_mixed] / held[is_mixed])[:, None]
    controls = np.minimum(held, called / odds)
    best = (controls * odds / (1 + odds)).sum(axis=1).argmax()
    wanted = np.where(history.called, odds[best], 1) * controls[best][strata]
    size = np.where(history.called, called[strata], held[strata])
    return rehash(history.key, "balance", len(history)) / 2.0**64 < wanted / size


def _known_beforehand(rows: Customers) -> dict[str, tuple[np.ndarray, bool]]:
    """Each column's values, and whether they stand for text."""
    values = {c.name: (rows.features[:, n], c.type == "text") for n, c in enumerate(rows.columns)}
    values |= {name: (each, False) for name, each in rows.supplied.items()}
    values |= {str(name): (each.to_numpy(), True) for name, each in rows.under(WAVE).items()}
    for name, levels in rows.under(SEGMENT).items():
        values.setdefault(str(name), (levels.cat.codes.to_numpy(float), True))
    return values


def _unlike(history: Customers) -> list[str]:
    """The columns in which an arm differs from the control group beyond chance."""
    sample = history.take(slice(MOST_ROWS))
    arms = np.unique(sample.arm[sample.called])
    pairs = (sample.take(np.isin(sample.arm, [0, each])) for each in arms)
    return list(dict.fromkeys([*_unlike_in_one(each, BY_CHANCE / len(arms)) for each in pairs]))


def _unlike_in_one(sample: Customers, by_chance: float) -> list[str]:
    """The furthest apart first."""
    values, called, ones = _known_beforehand(sample), sample.called, np.ones((~sample.called).sum())
    shifts = {
        n: stability(each[~called], each[called], ones, text) for n, (each, text) in values.items()
    }
    unlike = [
        n for n, s in shifts.items() if s.p < by_chance / len(shifts) and s.index > SMALLEST_INDEX
    ]
    return sorted(unlike, key=lambda name: -shifts[name].index)
