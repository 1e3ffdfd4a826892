"""One file's customers, with what reading it found."""

from dataclasses import dataclass

from analysis.customers.columns import Column
from analysis.customers.customers import Customers
from analysis.customers.gone import Mark
from analysis.customers.segments import Segment
from analysis.customers.typed import ReadingNotes


@dataclass(frozen=True)
class Dataset:
    customers: Customers
    notes: ReadingNotes


@dataclass(frozen=True)
class History(Dataset):
    """A file of past customers, with all that is needed to read today's file in the same way."""

    supplied_columns: dict[str, Column]
    marks: dict[str, Mark]
    """The columns by which it tells its leavers."""
    segments: tuple[Segment, ...]
