"""The earlier lists: check their promises, and undo their calls before anything is learnt."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from analysis.archive.archive import Archive
from analysis.archive.call_results import Dialled
from analysis.campaign.correction import Correction, undo_calls
from analysis.campaign.follow_up import FollowUp, pooled_rates, row_of
from analysis.campaign.joining import ListOutcomes, by_action, join
from analysis.campaign.ledger import Ledger
from analysis.customers.customers import Customers
from analysis.decision.action import Action
from analysis.decision.save_rate import Trial
from analysis.files.dates import to_date
from analysis.sources.source import Outcomes, Source


@dataclass(frozen=True)
class Review:
    follow_up: FollowUp | None
    """Of the latest list whose outcomes are known."""
    correction: Correction | None
    open_lists: dict[str, date]
    """Each period whose outcomes are not all known yet -> the day on which they will be."""
    early_sheets: dict[str, Dialled]
    """The sheets of those periods that have come back already."""
    refusals: int
    judged: frozenset[date]
    """The snapshots whose own lists have a result in the ledger."""


def review_lists(
    earlier: Sequence[Outcomes], source: Source, archive: Archive, action: Action
) -> tuple[Review, Customers]:
    """The review, and the source's history as it would be if nobody had been called."""
    settings, effect = source.settings, action.effect
    joins = [join(each, settings, effect) for each in earlier if each.customers is not None]
    parts = [by_action(each, effect) for each in joins]
    trials = _all_trials(archive, parts)
    pooled, followed = pooled_rates(trials), None
    if joins:
        rows = [row_of(*each, source, effect, pooled) for each in zip(joins, parts, strict=True)]
        ledger = Ledger.of(archive, rows, list(dict.fromkeys(each.period for each in trials)))
        followed = FollowUp.of(joins[-1], parts, ledger, trials, pooled, archive)
    history, correction = source.history, None
    if earlier and effect.needs_control_group and not history.is_experiment:
        history, correction = undo_calls(earlier, source, pooled)
    waiting = {e.issued.period: to_date(e.closes) for e in earlier if e.customers is None}
    early = {period: each for period, each in archive.dialling.items() if period in waiting}
    judged = _days_judged(earlier, followed.ledger) if followed else frozenset()
    return Review(followed, correction, waiting, early, len(archive.refusals), judged), history


def _days_judged(earlier: Sequence[Outcomes], ledger: Ledger) -> frozenset[date]:
    measured = {row.period for row in ledger.rows if row.realised}
    return frozenset(to_date(e.day) for e in earlier if e.day and e.issued.period in measured)


def _all_trials(archive: Archive, parts: list[dict[str, ListOutcomes]]) -> tuple[Trial, ...]:
    """Every period's counts, oldest first. Those of `parts` replace the stored ones."""
    counted = [each.trial for actions in parts for each in actions.values()]
    periods: dict[str, list[Trial]] = {}
    for issued in archive.lists:
        periods |= _by_period(issued.trials)
        periods.setdefault(issued.period, [])
    return tuple(*each for each in (periods | _by_period(counted)).values())


def _by_period(trials: list[Trial]) -> dict[str, list[Trial]]:
    return {period: list(own) for period, own in groupby(trials, key=lambda each: each.period)}
