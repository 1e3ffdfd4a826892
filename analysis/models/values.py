"""What keeping each customer is worth: as the analyst states it, or as a log shows it."""

from dataclasses import dataclass

from analysis.customers.customers import Customers


@dataclass(frozen=True)
class Loss:
    """What a lapse costs: averages over leavers, for the horizon."""

    sales_if_stayed: float
    sales: float
    margin: float
    """The margin on the difference."""
    error: float
    """Its standard error, as a share of it."""


class Values:
    """The values that the settings state. `lapse_cost.MeasuredValues` measures them instead."""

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
