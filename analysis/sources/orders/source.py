"""A log of orders as a source. Its snapshots, its outcomes and its values are all derived."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from analysis.archive.issued import IssuedList
from analysis.archive.sequence import check_sequence
from analysis.checks.drift import Shift, change_between
from analysis.config.phrases import Phrases
from analysis.customers.customers import Customers
from analysis.customers.split import FEWEST, time_split
from analysis.decision.decision import Decision
from analysis.errors import InputError
from analysis.files.dates import to_date, to_day
from analysis.models.fitting import Model
from analysis.models.reasons import days_ago
from analysis.models.values import Values
from analysis.sources.orders.habits import baseline
from analysis.sources.orders.snapshots import RECENCY, Orders
from analysis.sources.orders.stretches import ACCEPTED, unusual_end
from analysis.sources.source import DataFacts, Decide, Outcomes, Panel, Trade
from analysis.sources.typed import Dataset, ReadingNotes
lazy from analysis.models.candidates import candidates
lazy from analysis.models.own import own_models
lazy from analysis.sources.orders.values import MeasuredValues


@dataclass(frozen=True)
class OrderLog(Panel):
    orders: Orders
    list_days: tuple[int, ...]

    @classmethod
    def of(cls, orders: Orders, list_days: tuple[int, ...]) -> Self:
        """`list_days` are those of earlier lists."""
        (history, sizes), today = orders.snapshots(list_days), orders.today()
        if not len(today) or (split := time_split(history)) is None:
            raise _too_few(orders, history, today, len(sizes))
        settings, found = orders.settings, orders.facts(history, today, sizes)
        present = Dataset(today, ReadingNotes(snapshot=orders.as_of))
        facts = DataFacts.of(settings, Dataset(history, orders.notes), present, found)
        return cls(
            settings,
            history,
            today,
            split,
            facts,
            orders.lapse_days,
            orders,
            list_days,
            sizes=sizes,
            baseline=RECENCY,
        )

    @property
    def known_ids(self) -> pd.Series:
        return self.orders.log.ids

    def models(self) -> list[Model]:
        built_in = candidates(self.settings.models, smooth_features=True)
        return [*built_in, *own_models(self.settings), Model(RECENCY)]

    def outcomes(self, lists: Sequence[IssuedList]) -> list[Outcomes]:
        if lists:
            check_sequence(lists[-1], self.settings, single=None, day=self.day)
        measured = {row.period for each in lists for row in each.record.results}
        # An export may be of the last so many months. What was measured of an older list stands.
        covered = (e for e in lists if self._reaches_back_to(e) or e.period not in measured)
        return [self._in_the_log(each) for each in covered]

    def values(self, history: Customers) -> Values:
        if (margin := self.settings.economics.margin) is None:
            return Values()
        orders = self.orders
        values = MeasuredValues(orders.log, history, margin, orders.lapse_days, orders.horizon)
        values = values.as_of(to_day(orders.as_of))
        if not values.is_known:
            raise InputError(
                self.settings.data.source,
                f"too few lapses lie {self.orders.horizon} days back to measure what one costs",
                "Export a longer log, shorten economics.horizon_days, or give "
                "economics.customer_value in place of economics.margin.",
            )
        return values

    def check_drift(self, decision: Decision, decide: Decide) -> tuple[Shift, ...]:
        """If the log's last days are unusual, decide again with usual days in their place."""
        if (usual := self.orders.as_usual()) is None:
            return ()
        chosen, period = decision.comparison.choice.chosen, self.settings.period
        models = [
            e for e in decision.comparison.predicted.models.values() if e.name in (chosen, RECENCY)
        ]
        again = decide(self.of(usual, self.list_days), models)
        if (change := change_between(decision.listing(period), again.listing(period))).matters:
            effect = f"Usual days in their place would change {change}"
            raise unusual_end(self.settings.data.source, self.orders.screened.found, effect)
        return ()

    def leading_reasons(self, listed: Customers) -> list[np.ndarray]:
        """The first reason is how often each customer orders and, if they are late, since when."""
        say, rows = self.settings.phrases, listed.frame[["usual_gap", "orders_seen", "days_away"]]
        said = [_rhythm(say, self.window, *each) for each in rows.itertuples(index=False)]
        return [np.array(said, dtype=object)]

    def _reaches_back_to(self, issued: IssuedList) -> bool:
        """To the window before its day too, which holds the last order of those who then left."""
        log, span = self.orders.log, issued.record.lapse_days or self.orders.lapse_days
        return issued.day is None or log.calendar.tick(issued.day) - span + 1 >= log.first

    def _in_the_log(self, issued: IssuedList) -> Outcomes:
        orders, day = self.orders, issued.day
        if day is None:
            raise InputError(
                issued.where,
                "the day of its list is not known",
                "Take that folder out of previous. Only a study of orders, or one with "
                "data.current_date, records that.",
            )
        if day >= to_day(orders.as_of):
            raise InputError(
                issued.where,
                f"its list was drawn up on {to_date(day)}, and these orders count only up to "
                f"{orders.as_of}",
                "Export a newer log, and move or remove data.as_of.",
            )
        if not self._reaches_back_to(issued):
            raise InputError(
                issued.where,
                f"these orders begin too late to show its list of {to_date(day)}",
                "Export a longer log, or take that folder out of previous.",
            )
        span = issued.record.lapse_days or orders.lapse_days
        if (closes := orders.log.calendar.later(day, span)) > to_day(orders.as_of):
            return Outcomes(issued, None, day, closes)
        customers = orders.outcomes(day, span, issued.rows["id"])
        return Outcomes(issued, customers, day, trade=self._trade(issued, customers, day, span))

    def _trade(self, issued: IssuedList, customers: Customers, day: int, span: int) -> Trade:
        """By the list's own window and horizon. A row that is not in the log gets any figures."""
        log, tick = self.orders.log, int(self.orders.log.calendar.tick(day))
        who = customers.frame["number"].to_numpy()[issued.locate_in(customers)]
        days = min(log.last - tick, issued.record.horizon_days or span)
        starts = range(tick + span, tick + days - span + 1, span)
        ordered = [log.count(who, start, start + span) > 0 for start in starts]
        return Trade(
            days,
            baseline(log, who, tick, span, issued.rows["risk"].to_numpy(float)),
            log.spend(who, tick, tick + days) if self.settings.data.amount else None,
            np.mean(ordered, axis=0) if ordered else None,
        )


def _rhythm(say: Phrases, lapse_days: int, gap: float, orders: int, days_away: float) -> str:
    """The last order is a reason only once the next is late."""
    if orders <= 2:
        times, is_late = "once" if orders == 1 else "twice", days_away >= lapse_days / 4
        key = f"ordered_{times}" if is_late else f"just_{times}"
    elif days_away > round(gap):
        key = "orders_every" if gap >= 1.5 else "orders_daily"
    elif gap >= lapse_days / 3:
        key = "orders_seldom"
    else:
        key = "orders_often" if gap >= 1.5 else "orders_most_days"
    return say(f"reasons.{key}", days=f"{gap:.0f}", last=days_ago(say, days_away), lapse=lapse_days)


def _too_few(orders: Orders, history: Customers, today: Customers, periods: int) -> InputError:
    where, screened = orders.settings.data.source, orders.screened
    if screened.usual_log:
        return unusual_end(where, screened.found, "Too little is left")
    remedy = "Export a longer log, or change data.lapse_days."
    if any(each.fate == "unlearnt" for each in screened.found):
        remedy += f" If its unusual days are real, list {ACCEPTED} under data.accept_drift."
    return InputError(
        where,
        f"too few to decide anything: {history.outcome.sum():,} lapses in {periods} periods, and "
        f"{len(today):,} active customers. It takes {FEWEST} lapses, and as many who stayed, to "
        "learn from, and more in a later period to test on",
        remedy,
    )
