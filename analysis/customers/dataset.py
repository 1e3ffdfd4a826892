"""One file's customers, with what reading it found."""

from dataclasses import dataclass, field

from analysis.customers.columns import Column
from analysis.customers.customers import Customers
from analysis.customers.gone import Mark
from analysis.customers.segments import Segment
from analysis.customers.typed import ReadingNotes


@dataclass(frozen=True)
class Dataset:
    customers: Customers
    notes: ReadingNotes
    supplied_columns: dict[str, Column]
    marks: dict[str, Mark]
    """The columns by which the history tells its leavers."""
    sizes: dict[int, int] = field(default_factory=dict)
    """The customers of each period, where the history holds only a sample of them."""
    segments: tuple[Segment, ...] = ()
