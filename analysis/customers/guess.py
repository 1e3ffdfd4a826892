"""A first look at a file: which column is the id, which the outcome, and what looks unsafe."""

from dataclasses import dataclass
from pathlib import Path

from analysis.customers import columns
from analysis.customers.history import screen
from analysis.customers.identifiers import ID_NAMES, identifier_reason
from analysis.customers.outcome import labels
from analysis.errors import InputError
from analysis.files.spelling import as_text, named_like
from analysis.files.table import Table, filled, read_table
from analysis.kinds import KINDS
from analysis.settings import DEFAULT_SEED, Data

OTHER_OUTCOME_NAMES = r"target|label|outcome|y|class|response|conversion|status|active|retained"
YES = ("yes", "y", "1", "true", "t", "si", "verdadero")
ROW_NAMES = r"row|rownumber|index|unnamed|column 1"


@dataclass(frozen=True)
class Guess:
    kind: str
    sheet: str | None
    id: str | None
    outcome: str | None
    positive: str | None
    ignore: dict[str, str]
    """Each column -> the reason."""
    trouble: InputError | None
    """What stopped the search for leaks. The first run will stop at it too."""


def guess(path: Path, kind: str | None, outcome: str | None) -> Guess:
    table = read_table(path, [outcome] if outcome else [])
    outcome = table.require(outcome, "--outcome") if outcome else _outcome(table, kind)
    named = (name for name, each in KINDS.items() if named_like(outcome or "", each.outcome_names))
    kind = kind or next(named, "retention")
    id_, positive = _id(table), _positive(table, outcome, kind) if outcome else None
    ignore, trouble = {}, None
    if outcome and positive:
        data = Data(history=path, id=id_, outcome=outcome, positive=(positive,))
        try:
            ignore = screen(table, data, [], DEFAULT_SEED).noticed.suspects
        except InputError as error:
            trouble = error
    if protected := KINDS[kind].protected_names:
        reason = "lending on this is unlawful in many countries"
        ignore |= {name: reason for name in table.cells if named_like(name, protected)}
    return Guess(kind, table.sheet, id_, outcome, positive, ignore, trouble)


def _outcome(table: Table, kind: str | None) -> str | None:
    """A column of two labels: by a telling name if there is one, or else the last."""
    few = [name for name, cells in table.cells.items() if cells.nunique() <= 12]
    binary = [name for name in few if len(set(labels(table.cells[name])) - {""}) == 2]
    first, *rest = [
        KINDS[name].outcome_names for name in dict.fromkeys([kind or "retention", *KINDS])
    ]
    # In a bank's marketing file "default" describes the customer, and "y" is the outcome.
    for pattern in (first, "^(?:y|target)$", *rest, OTHER_OUTCOME_NAMES):
        if named := [name for name in binary if named_like(name, pattern)]:
            return named[0]
    return binary[-1] if binary else None


def _positive(table: Table, outcome: str, kind: str) -> str | None:
    """The label that says yes to a name like Churn; otherwise the rarer one."""
    folded = labels(table.cells[outcome])
    rarest_first = list(folded[folded != ""].value_counts(ascending=True).index)
    if not rarest_first:
        return None
    is_telling = named_like(outcome, KINDS[kind].outcome_names)
    label = next((each for each in rarest_first if is_telling and each in YES), rarest_first[0])
    return as_text(table.cells[outcome])[folded == label].mode().iloc[0]


def _id(table: Table) -> str | None:
    """A column named like an id, or else text that differs in every row. Never a row number."""
    whole = [
        name
        for name, cells in table.cells.items()
        if cells.nunique() > 0.9 * len(cells) and not named_like(name, ROW_NAMES)
    ]
    for name in whole:
        if named_like(
            name, rf"{ID_NAMES}|^customer$|^client$|(?:customer|account|loan) n(?:o|r|um\w*)"
        ):
            return name
    for name in whole:
        cells = table.cells[name]
        is_text = filled(cells).all() and cells.is_unique and columns.read(cells).type == "text"
        if is_text and "identifier" in (identifier_reason(name, cells, None) or ""):
            return name
    return None
