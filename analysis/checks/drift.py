"""What moved between the history and today's customers, and whether it changes the decision.

A shift is judged by undoing it: today's values are given the history's distribution, and the list
is drawn up again. A changed unit changes the list. A column that grows with time seldom does.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from analysis.customers.customers import FEATURE, SUPPLIED, Customers, Scored
from analysis.errors import InputError, suggest
from analysis.files.spelling import fold_name
from analysis.ranking.stability import stability, undo_shift

RISK = "risk"
MATTERS = 0.25
"""A shift stops the run if it changes more than this share of the list, or of the forecast."""
NEW_UNIT, MATTERS_IN_A_NEW_UNIT = 8, 0.10
"""A median that moves by this factor is no passage of time, so less is enough to stop the run."""
MOVED = 0.10
"""From this stability index, a shift that does not matter is still reported."""
BY_CHANCE = 0.005
"""The chance that any column of a file with no drift is taken to have moved."""
FEWEST_CHANGES = 3
MOST_TRIED = 20
MOST_ROWS = 200_000
FEWEST_FOR_A_MEDIAN = 20


class Listing(NamedTuple):
    """The keys of those whom the policy lists, and its forecast of profit."""

    keys: np.ndarray
    profit: float


class Change(NamedTuple):
    """How much two listings differ, as a share of the larger of the two lists or forecasts."""

    of_list: float = 0.0
    of_forecast: float = 0.0
    matters: bool = False

    def __str__(self) -> str:
        return f"{self.of_list:.0%} of the list and {self.of_forecast:.0%} of the forecast"


@dataclass(frozen=True)
class Shift:
    name: str | None
    """A column, or None for the model's risk."""
    index: float
    """The population stability index."""
    medians: tuple[float, float] | None = None
    """Before and now, to two digits. Only for numbers, and never of a few customers."""
    change: Change = Change()

    def judged(self, now: Listing, undone: Listing) -> Shift:
        small, large = sorted(map(abs, self.medians or (0, 0)))
        bound = MATTERS_IN_A_NEW_UNIT if 0 < NEW_UNIT * small <= large else MATTERS
        return replace(self, change=change_between(now, undone, bound))


@dataclass(frozen=True)
class Drift:
    history: Customers
    current: Customers
    """Samples of the rows of each file."""
    score: Callable[[Customers], Scored]
    decide: Callable[[Scored], Listing]

    def check(
        self, where: object, before: Scored, risk_now: np.ndarray, accepted: Sequence[str]
    ) -> tuple[Shift, ...]:
        """All that moved, furthest first. It stops at a shift that matters, unless `accepted`.

        `before` has the history's out-of-fold risks, and `risk_now` today's by the same models.
        """
        columns = self._columns()
        known, bound = _require_known(accepted, columns), BY_CHANCE / (len(columns) + 1)
        moved = sorted(self._moved(columns, bound), key=lambda each: -each.index)
        of_risk = stability(before.risk, risk_now, before.customers.weight)
        if not moved and of_risk.p >= bound:
            return ()
        today = self.score(self.current)
        as_it_is = self.decide(today)
        shifts = [
            each.judged(as_it_is, self.decide(self.score(self._undone([each], columns))))
            for each in moved[:MOST_TRIED]
        ] + moved[MOST_TRIED:]
        real = [each for each in shifts if fold_name(each.name or "") in known]
        _refuse(where, [each for each in shifts if each not in real])

        # Several small shifts may add up. What an accepted one does to the risk is accepted too.
        if of_risk.p < bound:
            today = self.score(self._undone(real, columns)) if real else today
            risk = undo_shift(before.risk, today.risk, before.customers.weight)
            usual = self.decide(replace(today, risk=risk))
            shifts.append(Shift(None, of_risk.index).judged(self.decide(today), usual))
            _refuse(where, [] if RISK in known else shifts[-1:])
        told = (each for each in shifts if each.change.matters or each.index >= MOVED)
        return tuple(sorted(told, key=lambda each: -each.index))

    def _columns(self) -> dict[str, str]:
        """Each feature, score and amount -> its type."""
        types: dict[str, str] = {each.name: each.type for each in self.history.columns}
        seen = set(map(fold_name, types))
        return types | {
            name: "number" for name in self.history.supplied if fold_name(name) not in seen
        }

    def _places(self, name: str) -> list[str]:
        """The columns of the frame that hold it for the model or the payoff. It may be in both."""
        return [
            each
            for each in self.history.frame
            if each.startswith((FEATURE, SUPPLIED))
            and fold_name(each.partition(".")[2]) == fold_name(name)
        ]

    def _moved(self, columns: dict[str, str], bound: float) -> Iterator[Shift]:
        for name, type_ in columns.items():
            place = FEATURE + name if FEATURE + name in self.history.frame else SUPPLIED + name
            before, now = (each.frame[place].to_numpy() for each in (self.history, self.current))
            found = stability(before, now, self.history.weight, type_ == "text")
            if found.p < bound:
                yield Shift(name, found.index, _medians(before, now) if type_ == "number" else None)

    def _undone(self, shifts: list[Shift], columns: dict[str, str]) -> Customers:
        then, now, weight = self.history.frame, self.current.frame, self.history.weight
        undone = {
            place: undo_shift(
                then[place].to_numpy(), now[place].to_numpy(), weight, columns[name] == "text"
            )
            for name in filter(None, (each.name for each in shifts))
            for place in self._places(name)
        }
        return self.current.assign(**undone)


def change_between(now: Listing, undone: Listing, bound: float = MATTERS) -> Change:
    longer = max(len(now.keys), len(undone.keys))
    changed = longer - int(np.isin(now.keys, undone.keys).sum())
    gap = abs(now.profit - undone.profit)
    of_list = changed / max(longer, 1)
    matters = changed >= FEWEST_CHANGES and of_list > bound
    matters |= longer >= FEWEST_CHANGES and gap > bound * abs(undone.profit)
    return Change(of_list, gap / (max(abs(now.profit), abs(undone.profit)) or 1), bool(matters))


def _require_known(accepted: Sequence[str], columns: dict[str, str]) -> set[str]:
    """The names under `data.accept_drift`, folded."""
    for name in accepted:
        if fold_name(name) not in [RISK, *map(fold_name, columns)]:
            remedy = suggest(name, [*columns, RISK])
            raise InputError("data.accept_drift", f'no model sees "{name}"', remedy)
    return set(map(fold_name, accepted))


def _medians(before: np.ndarray, now: np.ndarray) -> tuple[float, float] | None:
    known = [each[~np.isnan(each)] for each in (before, now)]
    if min(map(len, known)) < FEWEST_FOR_A_MEDIAN:
        return None
    return float(f"{np.median(known[0]):.2g}"), float(f"{np.median(known[1]):.2g}")


def _refuse(where: object, shifts: list[Shift]) -> None:
    def told(shift: Shift) -> str:
        medians = " (median {:,g} then, {:,g} now)".format(*shift.medians) if shift.medians else ""
        return f'\n  "{shift.name or RISK}"{medians}: it changes {shift.change}'

    if lines := "".join(told(each) for each in shifts if each.change.matters):
        raise InputError(
            where,
            f"it has moved far from the history:{lines}",
            "Look for a change of units or of definition. If the change is real, list each name "
            "under data.accept_drift.",
        )
