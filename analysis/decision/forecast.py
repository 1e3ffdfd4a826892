"""The range of the next campaign's profit.

It holds three things: the error of an estimate from a few test customers, the luck of who
leaves, and the luck of who is kept. The save rate itself is taken as assumed.
"""

import numpy as np

from analysis.decision.book import Book
from analysis.decision.payoff import Money
from analysis.ranking.draws import RESAMPLES

CAMPAIGNS_PER_RESAMPLE = 4
JEFFREYS = 0.5


def next_campaigns(
    book: Book, threshold: float, capacity: float, calls: float | None, seed: int
) -> np.ndarray:
    """Profits of simulated campaigns. `calls` fixes their size when the list is already drawn."""
    random = np.random.default_rng(seed)
    shape = (CAMPAIGNS_PER_RESAMPLE, RESAMPLES)
    on_landmark = threshold in (-np.inf, book.payoff.break_even)
    sweep = book.resampled if on_landmark else book.ranking.resample(book.draws, threshold)
    weight = book.ranking.weight
    flagged = weight * book.ranking.share_flagged(book.sweep.cut(threshold, capacity).contacts)
    if not flagged.any():
        return np.zeros(1)

    # Half a customer of each outcome is added, which makes the share of leavers a Jeffreys
    # beta. Without it, a handful of test customers who all stayed would promise certainty.
    drawn = sweep.cut(threshold, capacity)
    leavers, stayers = (
        total + random.gamma(JEFFREYS, weight[side].mean(), shape)
        for total, side in ((drawn.positives, book.outcome), (drawn.negatives, ~book.outcome))
    )
    prior = flagged * JEFFREYS / np.count_nonzero(flagged)
    of_leavers, of_stayers = flagged * book.outcome + prior, flagged * ~book.outcome + prior
    doubt = np.average(np.broadcast_to(book.doubt, weight.shape), weights=of_leavers)
    precision = np.minimum(leavers / (leavers + stayers) * random.lognormal(0, doubt, shape), 1)

    if calls is None:
        above = np.minimum(sweep.cut(threshold).contacts / book.base, 1)
        contacts = np.minimum(random.binomial(book.base, above, shape), capacity).astype(int)
    else:
        contacts = np.full(shape, round(calls))
    reached = random.binomial(contacts, precision)
    kept = random.binomial(reached, book.payoff.save_rate)
    # `profit` applies the save rate, whose luck is already in `kept`.
    gained = _total(book.payoff.value, of_leavers, kept, random)
    lost = _total(book.payoff.margin, of_stayers, contacts - reached, random)
    return np.ravel(gained + book.payoff.profit(contacts, 0, lost))


def _total(
    amount: Money, weight: np.ndarray, heads: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """What `heads` customers add up to, when each is like those weighted here."""
    if not isinstance(amount, np.ndarray):
        return heads * amount
    mean = np.average(amount, weights=weight)
    variance = np.average((amount - mean) ** 2, weights=weight)
    if mean == 0 or variance == 0:
        return heads * mean
    seen = weight.sum() ** 2 / (weight**2).sum()
    relative_variance = variance / mean**2 * (1 / seen + 1 / np.maximum(heads, 1))
    return heads * mean * random.gamma(1 / relative_variance, relative_variance)
