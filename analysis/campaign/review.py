"""The earlier lists: check their promises, and undo their calls before anything is learnt."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from analysis.archive.archive import Archive
from analysis.campaign.correction import Correction, undo_calls
from analysis.campaign.follow_up import FollowUp, follow_up, join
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
    refusals: int


def review_lists(
    earlier: Sequence[Outcomes], source: Source, archive: Archive, action: Action
) -> tuple[Review, Customers]:
    """The review, and the source's history as it would be if nobody had been called."""
    followed, trials = _follow_up_each(earlier, source, archive, action)
    history, correction = source.history, None
    if earlier and action.effect.needs_control_group and not history.is_experiment:
        history, correction = undo_calls(earlier, source, estimate_save_rate(trials))
    waiting = {e.issued.period: to_date(e.closes) for e in earlier if e.customers is None}
    return Review(followed, correction, waiting, len(archive.refusals)), history


def _follow_up_each(
    earlier: Sequence[Outcomes], source: Source, archive: Archive, action: Action
) -> tuple[FollowUp | None, tuple[Trial, ...]]:
    """The latest list's follow-up, with the results of all before it, and every period's counts."""
    joins = [join(each, source.settings) for each in earlier if each.customers is not None]
    checked = {each.trial.period: each.trial for each in joins}
    stored = {trial.period: trial for each in earlier for trial in each.issued.trials}
    trials = (*(stored[period] for period in stored if period not in checked), *checked.values())
    results = {row.period: row for each in earlier for row in each.issued.record.results}
    followed = None
    for joined in joins:
        dialling = archive.dialling.get(joined.trial.period)
        followed = follow_up(joined, trials, dialling, source, action)
        # An earlier run may have had that period's sheet, and so known what was spent.
        if dialling or followed.period not in results or joined is joins[-1]:
            results[followed.period] = followed.row
    return followed and followed.with_trend(results), trials
