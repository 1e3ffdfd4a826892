"""The rule: act from the top of the list, down to break-even, within capacity."""

from dataclasses import dataclass

import numpy as np

from analysis.decision.payoff import Payoff
from analysis.settings import Settings


@dataclass(frozen=True)
class Queue:
    """The customers from whom a list is drawn."""

    risk: np.ndarray
    payoff: Payoff
    weight: np.ndarray
    eligible: np.ndarray | float = 1.0
    """False for those who must not be called."""


@dataclass(frozen=True)
class Plan:
    """How the rule plays out on today's customers."""

    queue: Queue
    calls: int
    listed: int
    depth: int
    """How far down the whole ranking the list reaches."""


def capacity_of(settings: Settings) -> float:
    return np.inf if settings.economics.capacity is None else settings.economics.capacity


def list_length(calls: float, control_share: float) -> float:
    """How many to list so that this many are called when some are held back.

    >>> list_length(600, 0.1)
    667.0
    """
    return float(np.floor(calls / (1 - control_share) + 0.5))


def calls_among(listed: float, capacity: float, control_share: float) -> float:
    """How many of those listed are called. The rest are the control group."""
    if listed >= list_length(capacity, control_share):
        return capacity
    return max(min(capacity, listed - float(np.floor(listed * control_share + 0.5))), 0.0)
