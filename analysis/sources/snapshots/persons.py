"""Files in which one person has several rows, such as one for each contract."""

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.files.spelling import MISSING_WORDS, as_text, named_like
from analysis.files.table import Table
from analysis.settings import Data
from analysis.sources.snapshots.identifiers import NUMBER_NAMES

PERSON = (
    r"customer|cust|client|cliente|member|socio|person|user|subscriber|borrower|applicant"
    r"|account ?holder|holder|party"
)
NUMBER = r"id|no|nr|num|number|numero|ref|key|code|uuid"
PERSON_NAMES = rf"^(?:(?:{PERSON}) ?(?:{NUMBER})?|(?:id|numero) (?:de )?(?:{PERSON})|dni|nif|ssn)$"
MOST_ROWS_EACH = 25
FEWEST_PEOPLE = 20
AGREEMENT = 0.6
"""Cohen's kappa between the outcomes of rows that share a value."""
MOST_ROWS = 500_000


def find_person(table: Table, id_: str | None, left: np.ndarray | None) -> str | None:
    """A column whose values repeat and stand for people.

    It is known by its name, or by being an identifier whose rows share their outcome.
    """
    for name, cells in table.cells.items():
        is_named = named_like(name, PERSON_NAMES)
        if name == id_ or not (is_named or left is not None and _looks_like_ids(name, cells)):
            continue
        codes, distinct = pd.factorize(as_text(cells if is_named else cells.iloc[:MOST_ROWS]))
        sizes = np.bincount(codes)
        is_person = ~distinct.str.lower().isin(MISSING_WORDS) & (sizes <= MOST_ROWS_EACH)
        rows = np.flatnonzero((is_person & (sizes > 1))[codes])
        if not rows.size or is_person[codes].mean() < 0.5 or is_person.sum() < FEWEST_PEOPLE:
            continue
        if is_named or left is not None and _share_outcomes(codes[rows], left[rows]):
            return name
    return None


def require_person(table: Table, data: Data, left: np.ndarray | None = None) -> None:
    """Stop if people have several rows, and the settings do not say so."""
    id_ = table.find(data.id) if data.id else None
    name = None if data.person else find_person(table, id_, left)
    if name and name not in map(table.find, data.allow):
        raise InputError(
            table.where(name),
            "it shows that one person can have several rows, which would be tested and listed as "
            "different people",
            f'Set data.person to "{name}", or list it under data.allow if it is not about people.',
        )


def _looks_like_ids(name: str, cells: pd.Series) -> bool:
    """Text with many values. A number or a date that rows share is a feature, unless so named."""
    sample = as_text(cells.iloc[:2_000])
    is_number = sample.str.fullmatch(r"[^A-Za-z]*(?:T[\d:.+Z-]+)?").mean() > 0.5
    is_varied = sample.nunique() * MOST_ROWS_EACH >= len(sample)
    return is_varied and (not is_number or named_like(name, NUMBER_NAMES))


def _share_outcomes(person: np.ndarray, left: np.ndarray) -> bool:
    order = np.argsort(person, kind="stable")
    is_pair = person[order][1:] == person[order][:-1]
    first, second = left[order][1:][is_pair], left[order][:-1][is_pair]
    by_chance = 2 * left.mean() * (1 - left.mean())
    is_enough = min((first | second).sum(), (~first | ~second).sum()) >= FEWEST_PEOPLE
    return bool(is_enough and (first != second).mean() <= (1 - AGREEMENT) * by_chance)
