"""Customers with their scores and risks."""

from dataclasses import dataclass

import numpy as np

from analysis.customers.customers import Customers


@dataclass(frozen=True)
class Scored:
    """Customers as the list counts them: with `by_person`, one row each."""

    customers: Customers
    score: np.ndarray
    risk: np.ndarray
