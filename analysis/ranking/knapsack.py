"""The multiple-choice knapsack: at most one action for each customer, within a budget and ceilings.

Its linear relaxation has a shadow price for the budget, and one for each ceiling. At those prices
each customer takes the action whose gain exceeds its surcharge by most, which is one pass over the
rows. The prices are found by column generation: a programme of a few rows
blends the assignments found so far, and its dual prices give the next one. A blend is always
feasible, and it shares out customers who are tied.
"""

from dataclasses import dataclass

import numpy as np

TOLERANCE = 1e-6
"""The duality gap, as a share of the gain, at which a blend counts as optimal."""
MOST_ROUNDS = 300
ROWS_FOR_A_GUESS = 10_000
SMALL = 1e-11


@dataclass(frozen=True)
class Solution:
    share: np.ndarray
    """For each action and customer: how much of that customer gets it."""
    prices: np.ndarray
    """The gain from one more unit of the budget, and then of each ceiling."""


def surcharges(spend: np.ndarray, prices: np.ndarray) -> np.ndarray:
    """What each action displaces, for each customer, at these shadow prices."""
    return prices[0] * spend + prices[1:, None]


class Knapsack:
    """It keeps the assignments that it has tried, so that nearby limits are solved quickly.

    >>> knapsack = Knapsack(np.array([[3, 1], [10, 2.]]), np.array([[1, 1], [5, 5.]]), np.ones(2))
    >>> knapsack.solve(np.array([6, np.inf, np.inf])).share.round(6).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """

    def __init__(self, gain: np.ndarray, spend: np.ndarray, weight: np.ndarray) -> None:
        """`gain` and `spend` have a row for each action, and a column for each customer."""
        self.gain, self.spend, self.weight = gain, spend, weight
        self._paying = np.flatnonzero((gain > 0).any(axis=0))
        self._gain, self._spend = gain[:, self._paying], spend[:, self._paying]
        self._weight = weight[self._paying]
        self._tried: list[np.ndarray] = []
        self._columns: list[np.ndarray] = []
        """For the prices in `_tried`: the gain, the spend, and the count of each action."""

    def solve(self, limits: np.ndarray) -> Solution:
        """`limits` are the budget, and then each ceiling. Any may be infinite."""
        if not self._tried:
            for prices in self._guesses(limits):
                self._try(prices)
        is_limited, prices = np.isfinite(limits), np.zeros(len(limits))
        scale = np.append(np.maximum(limits[is_limited], 1), 1)
        most, basis = np.append(limits[is_limited], 1) / scale, np.arange(len(scale))
        for _ in range(MOST_ROUNDS):
            columns = np.array(self._columns).T
            uses = (
                np.vstack([columns[1:][is_limited], np.ones(len(self._columns))]) / scale[:, None]
            )
            blend, duals, basis = _simplex(columns[0], uses, most, basis)
            prices[is_limited] = np.maximum(duals / scale, 0)[:-1]
            new = self._try(prices.copy())
            if new[0] - prices @ new[1:] - duals[-1] <= TOLERANCE * (blend @ columns[0]) + SMALL:
                break
        share = np.zeros(self.gain.shape)
        for number in np.flatnonzero(blend > SMALL):
            choice = self._choices(self._tried[number])
            share[choice[choice >= 0], self._paying[choice >= 0]] += blend[number]
        return Solution(np.where(share > 1 - 1e-9, 1, share), prices)

    def _guesses(self, limits: np.ndarray) -> list[np.ndarray]:
        """Prices to start from: none or, for many rows, those with which a sample of them ended."""
        if (step := len(self._paying) // ROWS_FOR_A_GUESS) < 3:
            return [np.zeros(len(limits))]
        rows = slice(step // 2, None, step)
        sample = Knapsack(self._gain[:, rows], self._spend[:, rows], self._weight[rows] * step)
        prices = sample.solve(limits).prices
        nudges = (np.eye(len(limits))[each] * 0.03 for each in np.flatnonzero(prices))
        return [prices, *(prices * (1 + sign * each) for each in nudges for sign in (1, -1))]

    def _try(self, prices: np.ndarray) -> np.ndarray:
        choice = self._choices(prices)
        totals = np.zeros(len(prices) + 1)
        for number, (gain, spend) in enumerate(zip(self._gain, self._spend, strict=True)):
            chosen = self._weight * (choice == number)
            totals[[0, 1, number + 2]] += chosen @ gain, chosen @ spend, chosen.sum()
        self._tried.append(prices)
        self._columns.append(totals)
        return totals

    def _choices(self, prices: np.ndarray) -> np.ndarray:
        """Each paying customer's action, or -1 for none."""
        best, choice = np.zeros(len(self._paying)), np.full(len(self._paying), -1, np.int8)
        for number, (gain, spend) in enumerate(zip(self._gain, self._spend, strict=True)):
            net = gain - (prices[0] * spend + prices[number + 1])
            choice += (net > best) * (number - choice)
            np.maximum(best, net, out=best)
        return choice


def _simplex(
    gains: np.ndarray, uses: np.ndarray, most: np.ndarray, basis: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Maximise `gains @ x` where `uses @ x <= most`, from a feasible basis. Slacks come first.

    Returns x, the dual prices and the final basis. A solver from SciPy takes many times as long
    to set up, and a study needs thousands of these.
    """
    rows, basis = len(uses), basis.copy()
    matrix, gains = np.hstack([np.eye(rows), uses]), np.append(np.zeros(rows), gains)
    negligible = 1e-9 * gains.max()
    for pivots in range(MOST_ROUNDS + 1):
        inverse = np.linalg.inv(matrix[:, basis])
        duals, x = gains[basis] @ inverse, np.maximum(inverse @ most, 0)
        surplus = gains - duals @ matrix
        surplus[basis] = 0
        entering = int(surplus.argmax())
        step = inverse @ matrix[:, entering]
        can_leave = step > 1e-9 * np.abs(step).max()
        if surplus[entering] <= negligible or not can_leave.any() or pivots == MOST_ROUNDS:
            break
        basis[np.where(can_leave, x / np.where(can_leave, step, 1), np.inf).argmin()] = entering
    return np.bincount(basis, x, len(gains))[rows:], duals, basis
