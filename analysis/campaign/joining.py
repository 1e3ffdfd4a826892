"""An issued list, joined by id to what became of its customers."""

from dataclasses import dataclass

import numpy as np

from analysis.archive.issued import IssuedList
from analysis.customers.customers import Customers
from analysis.decision.effects import NEARLY_ALL, Effect, Observed
from analysis.decision.save_rate import Trial
from analysis.errors import InputError
from analysis.settings import Settings
from analysis.sources.source import Outcomes


@dataclass(frozen=True)
class ListOutcomes:
    """The masks are over the rows of the list, and leave out those with no outcome."""

    outcomes: Outcomes
    customers: Customers
    is_called: np.ndarray
    is_held: np.ndarray
    left: np.ndarray
    trial: Trial
    observed: Observed | None
    """None if there is nothing to show what would have happened otherwise."""

    @property
    def issued(self) -> IssuedList:
        return self.outcomes.issued

    @property
    def calls(self) -> int:
        """As listed. Those with no outcome are taken to be like the rest."""
        return int(self.issued.is_contact.sum())


def join(outcomes: Outcomes, settings: Settings, effect: Effect) -> ListOutcomes:
    joined = _join(outcomes, effect)
    if effect.needs_control_group:
        _require_most(joined.issued, int((joined.is_called | joined.is_held).sum()), settings)
    return joined


def by_action(joined: ListOutcomes, effect: Effect) -> dict[str, ListOutcomes]:
    """For each action that anybody got or, if the list was empty, for the first."""
    parts = {name: _join(each, effect) for name, each in joined.outcomes.parts.items()}
    first = joined.issued.action
    return {name: each for name, each in parts.items() if each.calls} or {first: parts[first]}


def _join(outcomes: Outcomes, effect: Effect) -> ListOutcomes:
    issued, customers = outcomes.issued, outcomes.customers
    assert customers is not None
    rows = issued.locate_in(customers)
    called, held = (group & (rows >= 0) for group in (issued.is_contact, issued.is_control))
    left = customers.outcome[rows]
    n1, x1, n0, x0 = (int(each.sum()) for each in (called, called & left, held, held & left))
    trial = Trial(issued.period, n1, x1, n0, x0, issued.action)
    observed = effect.observed(trial, int(issued.is_contact.sum()))
    return ListOutcomes(outcomes, customers, called, held, left, trial, observed)


def _require_most(issued: IssuedList, found: int, settings: Settings) -> None:
    """Those who are missing may be the very ones who left, and their calls cannot be undone."""
    listed = int((issued.is_contact | issued.is_control).sum())
    is_accepted = settings.campaign.accept_missing and found
    if found < NEARLY_ALL * listed and not is_accepted:
        raise InputError(
            settings.data.source,
            f"only {found:,} of the {listed:,} ids listed in {issued.period} have an outcome",
            "Export all of last period's customers, leavers too, with the same ids. If the rest "
            "are missing by chance alone, set campaign.accept_missing: true.",
        )
