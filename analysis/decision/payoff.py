"""What acting on one customer is worth. Every kind of study fills in this one formula."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

Money = float | np.ndarray
"""One amount for all, or one for each customer."""


@dataclass(frozen=True)
class Payoff:
    """
    >>> call = Payoff(value=300, save_rate=0.3, cost=15)
    >>> call.gain(1), call.gain(0), round(1 / call.break_even)
    (75.0, -15.0, 6)
    """

    value: Money
    """Gained when the action works on a leaver: their margin, or the loss that a default was."""
    save_rate: float = 1.0
    cost: float = 0.0
    """Paid for every action."""
    margin: Money = 0.0
    """Given up by acting on someone who was no risk: the margin on a good loan."""

    @classmethod
    def of(cls, stakes: Mapping[str, float | str], figures: Mapping[str, np.ndarray]) -> Self:
        amounts: dict[str, Any] = {
            name: figures[stake] if isinstance(stake, str) else stake
            for name, stake in stakes.items()
        }
        return cls(**amounts)

    def gain(self, risk: Any) -> Any:
        """The profit expected at this risk. An outcome is a risk of 0 or 1."""
        return self.profit(1, risk * self.value, (1 - risk) * self.margin)

    def profit(self, contacts: Any, value_reached: Any, margin_lost: Any) -> Any:
        return self.save_rate * value_reached - self.cost * contacts - margin_lost

    @property
    def per_customer(self) -> bool:
        return bool(np.ndim(self.value) or np.ndim(self.margin))

    @property
    def break_even(self) -> float:
        """The priority from which acting pays."""
        if self.per_customer:
            return 0.0
        swing = self.gain(1) - self.gain(0)
        return float(-self.gain(0) / swing) if swing > 0 else np.inf

    def priority(self, risk: np.ndarray) -> np.ndarray:
        """What the list is sorted by: expected profit, for which risk stands if all are alike."""
        return self.gain(risk) if self.per_customer else risk
