"""Which column is the outcome, and which of its labels is the bad one. Where unsure: neither."""

import re
from dataclasses import dataclass

import pandas as pd

from analysis.config.kinds import KINDS
from analysis.files.spelling import as_text, name_words, named_like
from analysis.files.table import Table
from analysis.sources.snapshots.outcome import labels

MOST_LABELS = 12
YES = ("yes", "y", "1", "true", "t", "si", "verdadero", "ja", "oui")
NO = ("no", "n", "0", "false", "f", "falso", "nein", "non")
NEGATION = r"not|non|no|never|sin"
FILLER = (
    r"is|has|did|will|was|flag|flg|label|value|ind|indicator|yn|y|n|status|target|customer|client"
    r"|cliente|user|member|account|loan|payment|next|this|in|within|the|days?|months?|year|quarter"
    r"|\d+[dm]?|q\d"
)
"""Words that leave an outcome's name an outcome's. Any other, as in `prior_default`, does not."""
PLAIN_NAMES = r"^(?:y|target|label|class|outcome)$"
STATUS_NAMES = r"status|state|estado|outcome|class|label|target|result|y|risk|flag|category"


@dataclass(frozen=True)
class Candidate:
    column: str
    shares: dict[str, float]
    """Each label as the file spells it, commonest first."""
    kind: str | None = None
    """Set if the column's name or its labels say what the outcome is."""
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()

    def __str__(self) -> str:
        shares = ", ".join(f"{label[:30]} {share:.0%}" for label, share in self.shares.items())
        return f'"{self.column}" ({shares})'


def candidates(table: Table) -> list[Candidate]:
    """The columns that could be an outcome, the likeliest first."""
    few = (
        name
        for name, cells in table.cells.items()
        if all(part.nunique() <= 4 * MOST_LABELS for part in (cells[:1000], cells))
    )
    found = [each for name in few if 1 < len((each := describe(table, name)).shares) <= MOST_LABELS]
    found = [e for e in found if len(e.shares) == 2 or e.kind or named_like(e.column, STATUS_NAMES)]
    found.reverse()  # exports tend to put the outcome last
    return sorted(
        found, key=lambda each: (not each.kind, not named_like(each.column, STATUS_NAMES))
    )


def choose(table: Table, found: list[Candidate], kind: str | None) -> Candidate | None:
    """The one outcome that the file plainly has, if it has one."""
    plain = [each for each in found if each.kind is None and named_like(each.column, PLAIN_NAMES)]
    telling = [each for each in found if each.kind]
    telling = [each for each in telling if each.kind == (kind or "retention")] or (
        # In a bank's marketing file "default" describes the customer, and "y" is the outcome.
        [] if plain else telling
    )
    if not telling:
        return plain[0] if len(plain) == 1 else None
    first, *rest = sorted(telling, key=lambda each: list(table.cells).index(each.column))
    return first if all(_marks(table, each).equals(_marks(table, first)) for each in rest) else None


def describe(table: Table, name: str) -> Candidate:
    rows = as_text(table.cells[name]).value_counts().sort_index()
    folded = labels(pd.Series(rows.index)).to_numpy()
    by_label = rows[folded != ""].groupby(folded[folded != ""])
    counts = by_label.sum().sort_values(ascending=False, kind="stable")
    spelled = by_label.idxmax()[counts.index[: MOST_LABELS + 1]].to_dict()
    shares = {spelled[label]: float(counts[label] / counts.sum()) for label in spelled}
    for kind in KINDS:
        sides = {spelled[label]: _side(name, label, kind) for label in spelled}
        positive, negative = (tuple(e for e in sides if sides[e] is side) for side in (True, False))
        if len(sides) == 2 and len(positive) == 1:
            return Candidate(name, shares, kind, positive)
        if positive and negative:
            return Candidate(name, shares, kind, positive, negative)
    return Candidate(name, shares)


def _side(column: str, label: str, kind: str) -> bool | None:
    """True if this label of this column means the bad outcome, False the good one."""
    if label in YES or label in NO:
        meaning = _meaning(column, kind, KINDS[kind].good_names)
        return None if meaning is None else meaning == (label in YES)
    is_status = named_like(column, f"{STATUS_NAMES}|{KINDS[kind].outcome_names}")
    good = f"{KINDS[kind].good_names}|{KINDS[kind].good_labels}"
    return _meaning(label, kind, good) if is_status else None


def _meaning(text: str, kind: str, good: str) -> bool | None:
    words = " ".join(each for each in name_words(text).split() if not re.fullmatch(FILLER, each))
    for pattern, is_bad in ((KINDS[kind].outcome_names, True), (good, False)):
        if said := re.fullmatch(rf"(?:({NEGATION}) ?)?(?:{pattern})", words):
            return is_bad != bool(said[1])
    return None


def _marks(table: Table, candidate: Candidate) -> pd.Series:
    positive = labels(pd.Series(candidate.positive, dtype="str"))
    return labels(table.cells[candidate.column]).isin(positive)
