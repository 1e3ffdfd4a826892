"""What acting on one customer is worth. Every kind of study fills in this one formula."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

type Amount = float | np.ndarray
"""One amount for all, or one for each customer."""


@dataclass(frozen=True)
class Payoff:
    """After Neslin and others (2006).

    >>> call = Payoff(value=300, save_rate=0.3, cost=15)
    >>> call.gain(1), call.gain(0), round(1 / call.break_even)
    (75.0, -15.0, 6)
    """

    value: Amount
    """Gained when the action works on a leaver: their margin, or the loss that a default was."""
    save_rate: Amount = 1.0
    """The chance that it works. It is below zero where calls drive customers away."""
    cost: Amount = 0.0
    """Paid for every action."""
    margin: Amount = 0.0
    """Given up by acting on someone who was no risk: the margin on a good loan."""
    offer: float = 0.0
    """Paid for each who takes the offer: every leaver who is kept, and some who were no risk."""
    take_up: float = 0.0
    """The share of those who were no risk who take it."""
    others: tuple[Payoff, ...] = ()
    """Those of the study's further actions, for the same customers. Only a policy chooses among
    them. All else here is of the first action."""

    @property
    def menu(self) -> tuple[Payoff, ...]:
        """Each action's own."""
        return (replace(self, others=()), *self.others) if self.others else (self,)

    @classmethod
    def of_all(cls, menu: Iterable[Payoff]) -> Payoff:
        first, *others = menu
        return replace(first, others=tuple(others))

    def take(self, rows: np.ndarray | slice) -> Self:
        arrays = {n: each[rows] for n, each in vars(self).items() if _varies(each)}
        return replace(self, **arrays, others=tuple(each.take(rows) for each in self.others))

    @property
    def saving(self) -> Amount:
        """What acting on a leaver is expected to bring in."""
        return self.save_rate * (self.value - self.offer)

    @property
    def waste(self) -> Amount:
        """What acting on someone who was no risk is expected to give away."""
        return self.margin + self.take_up * self.offer

    def gain(self, risk: Any) -> Any:
        """The profit expected at this risk. An outcome is a risk of 0 or 1."""
        return risk * self.saving - self.cost - (1 - risk) * self.waste

    def offers(self, contacts: Any, leavers: Any, kept: Any) -> Any:
        """What the offers of so many contacts cost."""
        return (kept + self.take_up * (contacts - leavers)) * self.offer

    def spend(self, contacts: Any, leavers: Any, kept: Any) -> Any:
        """What so many contacts cost, with their offers."""
        return contacts * self.cost + self.offers(contacts, leavers, kept)

    @property
    def per_customer(self) -> bool:
        return any(map(_varies, vars(self).values()))

    @property
    def break_even(self) -> float:
        """The priority from which acting pays."""
        if self.per_customer:
            return 0.0
        slope = self.gain(1) - self.gain(0)
        return float(-self.gain(0) / slope) if slope > 0 else np.inf

    def priority(self, risk: np.ndarray) -> np.ndarray:
        """What the list is sorted by: expected profit, for which risk stands if all are alike."""
        return self.gain(risk) if self.per_customer else risk


def _varies(amount: object) -> bool:
    return isinstance(amount, np.ndarray) and amount.ndim > 0
