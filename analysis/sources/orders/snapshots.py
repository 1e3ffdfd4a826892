"""The active customers on a series of days, each as they were then, with what came after."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
import pandas as pd

from analysis.customers.customers import Column, Customers
from analysis.customers.ids import locate
from analysis.customers.segments import Cuts
from analysis.errors import InputError, suggest
from analysis.files.dates import to_date, to_day
from analysis.files.spelling import fold_name
from analysis.settings import Settings
from analysis.sources.orders.attributes import Attributes, read_attributes
from analysis.sources.orders.features import GAP, LONGEST, SINCE, features, habit_of, reason_phrases
from analysis.sources.orders.habits import habits
from analysis.sources.orders.log import Log
from analysis.sources.orders.reading import LogFile, LogNotes
from analysis.sources.orders.stretches import ACCEPTED, Screened, Unusual
from analysis.sources.typed import ReadingNotes

RECENCY = "recency"
"""The ready-made score that stands beside the models: days since the last order."""
SHORTEST = 3
"""Times `lapse_days`: one to see who is active, one to learn from and one to test on."""
TRACK_RECORD, MOST_DAYS = 12, 40
MOST_ROWS = 2_000_000
"""Beyond this, the past is that of a random sample of customers. Today's are all scored."""
HALF_A_YEAR = 182


@dataclass(frozen=True)
class OrderFacts:
    first: date
    as_of: date
    active_customers: int
    horizon_days: int
    came_back: float | None
    """The share of leavers who ordered again within the horizon."""
    sampled: float
    """The share of customers that the history holds."""
    notes: LogNotes
    unusual: tuple[Unusual, ...]
    skipped_days: int
    of_today: tuple[str, ...]
    """The columns of the file of customers that the models were allowed to see."""


@dataclass(frozen=True)
class Orders:
    settings: Settings
    log: Log
    attributes: Attributes
    notes: ReadingNotes
    log_notes: LogNotes
    lapse_days: int
    horizon: int
    as_of: date
    screened: Screened

    @classmethod
    def of(cls, settings: Settings, file: LogFile, cuts: Cuts) -> Self:
        """`cuts` are those that a segment must keep."""
        data, stated, notes = settings.data, settings.economics.horizon_days, ReadingNotes()
        lapse = data.lapse_days or 0
        is_accepted = ACCEPTED in map(fold_name, data.accept_drift)
        screened = Screened.of(data.source, file.log, lapse, is_accepted)
        log = screened.log
        length, as_of = log.last - log.first + 1, data.as_of or file.last_day
        if length < (needed := max(SHORTEST * lapse, lapse + (stated or 0))):
            by = f"data.lapse_days at {lapse}"
            if needed > SHORTEST * lapse:
                by += f" and economics.horizon_days at {stated}"
            raise InputError(
                data.source,
                f"it covers {length:,} days, and with {by} it must cover {needed:,}",
                f"Export orders from {to_date(log.calendar.day(log.last - needed + 1))} on, or "
                "set fewer days.",
            )
        horizon = stated or usual_horizon(lapse, length)
        attributes = read_attributes(settings, file, notes, cuts)
        return cls(settings, log, attributes, notes, file.notes, lapse, horizon, as_of, screened)

    def snapshots(self, list_days: Sequence[int]) -> tuple[Customers, dict[int, int]]:
        """The history, and how many were active on each of its days.

        `list_days` are those of earlier lists, on which a snapshot should fall.
        """
        log = self.log
        active = {day: log.active(day, self.lapse_days) for day in self._days(list_days)}
        sizes = {int(log.calendar.day(day)): len(e) for day, e in active.items() if len(e)}
        most = _sampled(sizes) * len(log.key)
        history = self.at({day: each[each < most] for day, each in active.items()})
        self._require_named_columns(history)
        return history, sizes

    def today(self) -> Customers:
        now = self.log.active(self.log.last, self.lapse_days)
        carried = {name: each.take(now) for name, each in self.attributes.carried.items()}
        return self.at({self.log.last: now}).assign(outcome=False, **carried)

    def facts(self, history: Customers, today: Customers, sizes: dict[int, int]) -> OrderFacts:
        log, back = self.log, history.frame["came_back"].to_numpy()[history.outcome]
        back, first = back[~np.isnan(back)], to_date(log.calendar.day(log.first))
        allowed = {each.name for each in self.attributes.columns}
        return OrderFacts(
            first=first,
            as_of=self.as_of,
            active_customers=len(today),
            horizon_days=self.horizon,
            came_back=float(back.mean()) if back.size else None,
            sampled=_sampled(sizes),
            notes=self.log_notes,
            unusual=self.screened.found,
            skipped_days=(self.as_of - first).days - (log.last - log.first),
            of_today=tuple(each.name for each in history.columns if each.name in allowed),
        )

    def _require_named_columns(self, history: Customers) -> None:
        data = self.settings.data
        known = [*(c.name for c in history.columns), *self.notes.excluded, *self.attributes.of_log]
        for key, names in {"data.labels": data.labels, "data.ignore": data.ignore}.items():
            if unknown := [name for name in names if fold_name(name) not in map(fold_name, known)]:
                cause = f'the study has no column "{unknown[0]}"'
                raise InputError(key, cause, suggest(unknown[0], known))

    def as_usual(self) -> Self | None:
        """With usual days in place of the unusual ones at the log's end. None if there are none."""
        return replace(self, log=log) if (log := self.screened.usual_log) else None

    def outcomes(self, day: int, lapse_days: int, listed: pd.Series) -> Customers:
        """All who were active on an earlier list's day, by that list's own `lapse_days`.

        Those on the list count even if the order that made them active has been skipped since.
        """
        log, tick, found = self.log, int(self.log.calendar.tick(day)), locate(listed, self.log.ids)
        who = np.union1d(log.active(tick, lapse_days), found[found >= 0])
        return Customers.of(
            [],
            np.empty((len(who), 0)),
            {},
            id=log.ids.array.take(who),
            key=log.key[who],
            number=who,
            weight=np.ones(len(who)),
            outcome=log.count(who, tick, tick + lapse_days) == 0,
            **dict.fromkeys(["date", "period"], np.full(len(who), day)),
        )

    def at(self, active: dict[int, np.ndarray]) -> Customers:
        """The snapshots of these customers as one table. Day numbers omit skipped days."""
        parts = [self._snapshot(day, customers) for day, customers in active.items()]
        order = np.argsort(np.concatenate(list(active.values())), kind="stable")
        who = np.concatenate(list(active.values()))[order]
        values, rest = (
            {
                n: np.concatenate([p[side].pop(n) for p in parts])[order]
                for n in list(parts[0][side])
            }
            for side in (0, 1)
        )
        supplied = {RECENCY: values[SINCE].astype(float)}
        supplied |= {name: each[who] for name, each in self.attributes.supplied.items()}
        reasons = reason_phrases(self.lapse_days)
        described = [
            Column(
                name, "number", is_log_scaled=True, reason=reasons.get(name), habit=habit_of(name)
            )
            for name in values
        ]
        for each in self.attributes.columns:
            own = self.attributes.values[each.name][who]
            values[each.name] = rest["date"] - own if each.type == "date" else own
        ignored = set(map(fold_name, self.settings.data.ignore))
        described = [*described, *self.attributes.columns]
        self.notes.excluded |= {
            c.name: "listed under ignore" for c in described if fold_name(c.name) in ignored
        }
        described = [each for each in described if fold_name(each.name) not in ignored]
        matrix = np.array([values.pop(each.name) for each in described], dtype=np.float32).T
        return Customers.of(
            described,
            matrix,
            supplied,
            id=self.log.ids.array.take(who),
            key=self.log.key[who],
            weight=np.ones(len(who)),
            period=rest["date"],
            **rest,
            **{name: levels.take(who) for name, levels in self.attributes.segments.items()},
        )

    def _snapshot(self, day: int, customers: np.ndarray) -> tuple[dict[str, np.ndarray], ...]:
        """The features, and then the columns that no model sees."""
        log, end, span = self.log, day + self.horizon, LONGEST * self.lapse_days
        has_amounts = bool(self.settings.data.amount)
        found = features(log, customers, day, self.lapse_days, has_amounts)
        is_known = np.float32(1 if end <= log.last else np.nan)
        days = {"date": day, "known": day + self.lapse_days}
        latest = log.calendar.day(day - found[SINCE])
        return {name: each.astype(np.float32) for name, each in found.items()}, {
            **{n: np.full(len(customers), log.calendar.day(e), np.int32) for n, e in days.items()},
            "days_away": (log.calendar.day(day) - latest).astype(np.int32),
            "outcome": log.count(customers, day, day + self.lapse_days) == 0,
            "came_back": (log.count(customers, day, end) > 0) * is_known,
            "usual_gap": found[GAP].astype(np.float32),
            "orders_seen": log.count(customers, day - span, day).astype(np.int32),
            "number": customers.astype(np.int32),
            **(habits(log, customers, day, self.lapse_days) if has_amounts else {}),
        }

    def _days(self, list_days: Sequence[int]) -> list[int]:
        """Back from the last day in steps of `lapse_days`, or a little more to land on a list's."""
        days, day, step = [], self.log.last, self.lapse_days
        list_days = [int(self.log.calendar.tick(each)) for each in list_days]
        for _ in range(min(TRACK_RECORD + math.ceil(self.horizon / step), MOST_DAYS) + 1):
            day = max(
                (d for d in list_days if day - 2 * step < d <= day - step), default=day - step
            )
            days.append(day)
        fitting = (day for day in days[::-1] if day - step + 1 >= self.log.first)
        return [day for day in fitting if self._is_usual(day)] or [day]

    def _is_usual(self, day: int) -> bool:
        """Whether a snapshot is fit for training: no unusual day settles its rows or outcomes."""
        start, end = (self.log.calendar.day(day + n * self.lapse_days) for n in (-1, 1))
        unlearnt = (each for each in self.screened.found if each.fate == "unlearnt")
        return not any(to_day(each.first) <= end and start < to_day(each.last) for each in unlearnt)


def usual_horizon(lapse_days: int, length: int) -> int:
    """The default, for a log of so many days."""
    longest = (length // lapse_days - 1) * lapse_days
    return min(6 * lapse_days, max(HALF_A_YEAR, 2 * lapse_days), longest)


def _sampled(sizes: dict[int, int]) -> float:
    """The share of customers whose snapshots fit in `MOST_ROWS`."""
    return min(MOST_ROWS / max(sum(sizes.values()), 1), 1)
