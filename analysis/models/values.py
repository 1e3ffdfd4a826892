"""What keeping each customer is worth: as the analyst states it, or as a log shows it."""

from dataclasses import dataclass

from analysis.customers.customers import Customers, Scored


@dataclass(frozen=True)
class Loss:
    """What a lapse costs: averages over leavers, for the horizon."""

    sales_if_stayed: float
    """Those of matched stayers, less the gap that was there before the lapse."""
    earlier_gap: float
    """By what share leavers had been spending less than those stayers."""
    sales: float
    margin: float
    """The margin on the difference in sales."""
    error: float
    """Its standard error, as a share of it."""
    horizon: int


class Values:
    """The values that the settings state. From orders, `MeasuredValues` measures them."""

    @property
    def is_known(self) -> bool:
        return True

    @property
    def loss(self) -> Loss | None:
        return None

    def assign(self, customers: Customers) -> Customers:
        """The customers, with any column that their payoff needs."""
        return customers

    def as_of(self, day: int) -> Values:
        """The values as they were known on an earlier day."""
        return self

    def by_window(self, listed: Scored) -> dict[int, float]:
        """Days -> the share of a list's promised margin that falls within them, if it is known."""
        return {}

    def spread(self, past: Scored) -> float | None:
        """The standard deviation of one such customer's margin over the horizon, beyond what was
        known beforehand. None where a result is not measured in sales."""
        return None

    def over(self, days: int) -> Values | None:
        """The values over another horizon, if they can be measured over that."""
        return None
