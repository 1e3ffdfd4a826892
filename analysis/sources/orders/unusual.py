"""Stretches of days that are unlike the rest of their log, in buyers, new ids or sales.

This is a scan statistic. Every run of days is held against the weeks before it, weekday by
weekday. The run with the largest Poisson deviance is then held against the log's other runs of
that length, undone, and the scan is repeated. Ratios are compared by their square roots, whose
noise does not depend on the count.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
lazy from scipy.special import kl_div

from analysis.sources.orders.log import DAYS, UNITS, Log

BUYERS, NEW_IDS, SALES = "buyers", "new ids", "sales per buyer"
BASELINE, SHORTEST_BASELINE = 56, 14
FORTNIGHT, SHORT_BASELINE = 14, 21
GROSS = 4
"""Before a log has a whole baseline, only a change by this factor counts."""
AFTERWARDS, SHORTEST_AFTERWARDS = 31, 7
"""The days after a stretch that show whether its change lasts."""
BEYOND = 4.5
"""Standard deviations, both of luck and of the log's other stretches."""
BEYOND_ALL = 1.5
"""Or this many times the farthest of those, since seasons widen the spread but have no tails."""
SMALLEST_RATIO = {BUYERS: 1.18, NEW_IDS: 2, SALES: 1.8}
SMALLEST_SHARE = 0.10
"""A stretch must lack or add this share of what a window of `lapse_days` usually holds."""
YEAR, SEASON = 364, 28
"""A season comes again after a year, give or take four weeks."""
AS_LARGE = 0.6
MOST_TRIED = 12


@dataclass(frozen=True)
class Stretch:
    measure: str
    start: int
    end: int
    """The ticks of its first day and its last."""
    seen: float
    usual: float
    lasts: bool
    """Whether the days after it are more like it than like those before."""

    @property
    def ratio(self) -> float:
        return self.seen / self.usual

    @property
    def effect(self) -> float:
        return self.ratio**0.5 - 1

    @property
    def length(self) -> int:
        return self.end - self.start + 1


@dataclass(frozen=True)
class Series:
    """Daily counts, and what each day's count should be in proportion to."""

    counts: np.ndarray
    exposure: np.ndarray
    baseline: int = BASELINE

    def against_the_past(self, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, ...]:
        """For runs of days up to but without `end`: their count, the usual one, and its basis."""
        counts, exposure = (np.concatenate([[0], e.cumsum()]) for e in (self.counts, self.exposure))
        before = np.maximum(start - self.baseline, 0)
        basis = counts[start] - counts[before] + 0.5
        rate = basis / np.maximum(exposure[start] - exposure[before], 0.5)
        usual = np.maximum(rate * (exposure[end] - exposure[start]), 1e-9)
        seen = np.maximum(counts[end] - counts[start], 0)
        # With nothing before it to go by, a run is as usual.
        return seen, np.where(exposure[start] > exposure[before], usual, seen + 1e-9), basis

    def effects(self, length: int) -> tuple[np.ndarray, np.ndarray]:
        """The first day of each run of this length, and the square root of its ratio, less one."""
        start = np.arange(SHORTEST_BASELINE, len(self.counts) - length + 1)
        seen, usual, _ = self.against_the_past(start, start + length)
        return start, np.sqrt(seen / usual) - 1

    def stretch(self, measure: str, start: int, end: int) -> Stretch:
        later = min(end + AFTERWARDS, len(self.counts))
        seen, usual, _ = self.against_the_past(np.array(start), np.array([end, later]))
        found = Stretch(measure, start, end - 1, float(seen[0]), float(usual[0]), lasts=False)
        if later - end < SHORTEST_AFTERWARDS or usual[1] <= usual[0]:
            return found
        afterwards = np.sqrt(max(seen[1] - seen[0], 0) / (usual[1] - usual[0])) - 1
        return replace(found, lasts=bool(abs(afterwards - found.effect) < abs(afterwards)))

    def undone(self, stretch: Stretch) -> Self:
        """With usual counts on those days or, if the change lasts, with the past scaled to it."""
        counts, days = self.counts.copy(), slice(stretch.start, stretch.end + 1)
        if stretch.lasts:
            counts[: stretch.start] *= stretch.ratio
        else:
            counts[days] = stretch.usual * self.exposure[days] / (self.exposure[days].sum() or 1)
        return replace(self, counts=counts)


def daily(log: Log) -> dict[str, Series]:
    size, tick = log.last - log.first + 1, log.orders % DAYS - log.first
    buyers = np.bincount(tick, minlength=size).astype(float)
    new = np.bincount(tick[np.diff(log.orders // DAYS, prepend=-1) > 0], minlength=size)
    day = log.calendar.day(log.first + np.arange(size))
    usual = np.bincount(day % 7, buyers)[day % 7] / np.bincount(day % 7)[day % 7]
    if np.count_nonzero(buyers) < size / FORTNIGHT:  # the log is by the month
        usual = (buyers > 0) * np.median(buyers[buyers > 0])
    found = {BUYERS: Series(buyers, usual)}
    skipped = np.diff(day, prepend=day[0] - 1) - 1
    found[NEW_IDS] = Series(new.astype(float), _chance_to_show(buyers, usual, skipped))
    paid = np.maximum(np.diff(log.paid), 0) / UNITS
    sales = np.bincount(log.payments % DAYS - log.first, paid, size)
    if sales.any():  # counted in usual baskets, so that its luck is about that of a count
        basket = np.median(sales[sales > 0] / np.maximum(buyers[sales > 0], 1))
        found[SALES] = Series(sales / basket, buyers)
    return found


def _chance_to_show(buyers: np.ndarray, usual: np.ndarray, skipped: np.ndarray) -> np.ndarray:
    """The exposure of new ids. The newcomers of thin or skipped days show in the weeks after."""
    exposure, backlog = np.minimum(usual, buyers), 0.0
    missed = usual - exposure + skipped * usual.mean()
    for day in range(len(buyers)):
        shown = (backlog + missed[day]) * exposure[day] / (usual[day] or 1) / FORTNIGHT
        backlog += missed[day] - shown
        exposure[day] += shown
    return exposure


def unusual_stretches(log: Log, series: dict[str, Series], lapse_days: int) -> list[Stretch]:
    """Oldest first. `series` are the log's, as `daily` gives them."""
    window = lapse_days * series[BUYERS].counts.mean()
    sizes = {BUYERS: window, SALES: window, NEW_IDS: usually_active(log, lapse_days)}
    found = [
        replace(each, start=each.start + log.first, end=each.end + log.first)
        for measure in series
        for each in _scan(measure, series[measure], SMALLEST_SHARE * sizes[measure])
    ]
    return sorted(found, key=lambda each: each.start)


def usually_active(log: Log, lapse_days: int) -> float:
    """The mean number of customers with an order in a window of `lapse_days`."""
    windows = np.count_nonzero(np.diff((log.orders - log.first) // lapse_days)) + 1
    return windows * lapse_days / (log.last - log.first + 1)


def _scan(measure: str, series: Series, smallest: float) -> Iterator[Stretch]:
    """`searched` has every stretch undone that was tried, and `fair` only the unusual ones.

    A long baseline has the least luck in it. A short one then finds what a season had hidden.
    """
    fair = series
    for baseline in (BASELINE, SHORT_BASELINE):
        series, fair = (replace(each, baseline=baseline) for each in (series, fair))
        searched = fair
        for _ in range(MOST_TRIED):
            if (found := _largest(measure, searched, smallest)) is None:
                break
            searched = searched.undone(searched.stretch(measure, *found))
            stretch = fair.stretch(measure, *found)
            if (
                _is_large(measure, fair, np.array(found[0]), np.array(found[1]), smallest)[0]
                and _is_sudden(fair, stretch)
                and _is_beyond_the_rest(fair.undone(stretch), stretch)
                and not _was_seen_before(series, stretch)
            ):
                fair = fair.undone(stretch)
                yield stretch


def _largest(measure: str, series: Series, smallest: float) -> tuple[int, int] | None:
    """The first day of the run with the largest deviance, and the day after its last."""
    start = np.arange(SHORTEST_BASELINE, len(series.counts))[:, None]
    end = np.minimum(start + np.arange(1, series.baseline + 1), len(series.counts))
    is_large, deviance = _is_large(measure, series, start, end, smallest)
    if not is_large.any():
        return None
    best = np.unravel_index(np.where(is_large, deviance, -1).argmax(), end.shape)
    return int(start[best[0], 0]), int(end[best])


def _is_large(
    measure: str, series: Series, start: np.ndarray, end: np.ndarray, smallest: float
) -> tuple[np.ndarray, np.ndarray]:
    """Whether runs are far enough from usual to matter, and beyond luck. And their deviance."""
    seen, usual, basis = series.against_the_past(start, end)
    ratio, luck = seen / usual, np.sqrt(1 / usual + 1 / basis) / 2
    factor = np.where(start < BASELINE, GROSS, SMALLEST_RATIO[measure])
    is_large = (ratio > factor) | (ratio < 1 / factor) & (measure != NEW_IDS)
    is_large &= (np.abs(seen - usual) >= smallest) & (np.abs(np.sqrt(ratio) - 1) > BEYOND * luck)
    return is_large, kl_div(seen, usual)


def _is_sudden(series: Series, stretch: Stretch) -> bool:
    """A fault starts on a day. A season shows little between one fortnight and the next."""
    if stretch.length <= 2 * FORTNIGHT:
        return True
    start = np.array(stretch.start)
    seen, usual, _ = replace(series, baseline=FORTNIGHT).against_the_past(start, start + FORTNIGHT)
    return bool((np.sqrt(seen / usual) - 1) / stretch.effect > 0.5)


def _is_beyond_the_rest(series: Series, stretch: Stretch) -> bool:
    """Against the median and the median absolute deviation of the log's other stretches."""
    starts, effects = series.effects(stretch.length)
    others = effects[np.abs(starts - stretch.start) >= stretch.length]
    if not others.size:
        return True
    middle = np.median(others)
    apart = np.abs(others - middle)
    bound = min(BEYOND * 1.4826 * np.median(apart), BEYOND_ALL * apart.max())
    return bool((stretch.effect - middle) * np.sign(stretch.effect) > bound)


def _was_seen_before(series: Series, stretch: Stretch) -> bool:
    """Whether the log has much the same at that time of another year, or twice at any time."""
    (starts, effects), length = series.effects(stretch.length), stretch.length
    apart = np.abs(starts - stretch.start)
    is_alike = (effects / stretch.effect >= AS_LARGE) & (apart > length + SHORTEST_AFTERWARDS)
    is_its_season = (apart > SEASON + length) & ((apart + SEASON) % YEAR <= 2 * SEASON)
    times = np.count_nonzero(np.diff(starts[is_alike], prepend=-YEAR) > length)
    return bool((is_alike & is_its_season).any() or times >= 2)
