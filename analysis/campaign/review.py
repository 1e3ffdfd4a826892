"""The earlier lists: check their promises, and undo their calls before anything is learnt."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from analysis.archive.archive import Archive
from analysis.archive.call_results import Dialling
from analysis.campaign.correction import Correction, undo_calls
from analysis.campaign.follow_up import FollowUp
from analysis.campaign.joining import join
from analysis.customers.customers import Customers
from analysis.decision.action import Action
from analysis.decision.save_rate import Trial, estimate_save_rate
from analysis.files.dates import to_date
from analysis.sources.source import Outcomes, Source


@dataclass(frozen=True)
class Review:
    follow_up: FollowUp | None
    """Of the latest list whose outcomes are known."""
    correction: Correction | None
    open_lists: dict[str, date]
    """Each period whose outcomes are not all known yet -> the day on which they will be."""
    early_sheets: dict[str, Dialling]
    """The sheets of those periods that have come back already."""
    refusals: int


def review_lists(
    earlier: Sequence[Outcomes], source: Source, archive: Archive, action: Action
) -> tuple[Review, Customers]:
    """The review, and the source's history as it would be if nobody had been called."""
    settings, effect = source.settings, action.effect
    joins = [join(each, settings, effect) for each in earlier if each.customers is not None]
    trials = _all_trials(archive, [each.trial for each in joins])
    followed = FollowUp.of(joins, trials, source, archive, effect) if joins else None
    history, correction = source.history, None
    if earlier and effect.needs_control_group and not history.is_experiment:
        history, correction = undo_calls(earlier, source, estimate_save_rate(trials))
    waiting = {e.issued.period: to_date(e.closes) for e in earlier if e.customers is None}
    early = {period: each for period, each in archive.dialling.items() if period in waiting}
    return Review(followed, correction, waiting, early, len(archive.refusals)), history


def _all_trials(archive: Archive, counted: list[Trial]) -> tuple[Trial, ...]:
    """Every period's counts, oldest first. Those just `counted` replace the stored ones."""
    periods: dict[str, Trial | None] = {}
    for issued in archive.lists:
        periods |= {each.period: each for each in issued.trials}
        periods.setdefault(issued.period)
    return tuple(filter(None, (periods | {each.period: each for each in counted}).values()))
