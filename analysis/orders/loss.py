"""What the log shows that a lapse costs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Loss:
    """Averages over leavers, for the horizon."""

    sales_if_stayed: float
    sales: float
    margin: float
    """The margin on the difference."""
    error: float
    """Its standard error, as a share of it."""
