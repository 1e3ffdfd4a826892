"""An experiment's save rates, as a later period takes them over."""

from dataclasses import dataclass, replace
from typing import Self

from analysis.archive.issued import IssuedList
from analysis.customers.customers import SEGMENT, Customers
from analysis.customers.segments import BLANK, cuts_of
from analysis.decision.effects import Measure
from analysis.decision.uplift import GroupRates
from analysis.errors import InputError, listing
from analysis.files.spelling import fold_label
from analysis.settings import Settings

ONE_RATE = "set campaign.one_save_rate: true"
FEWEST_IN_A_NEW_LEVEL = 0.01


def carried_measure(latest: IssuedList | None, settings: Settings) -> Measure | None:
    """For one action, which `latest` and `settings` are of alone.

    It stops if the save rate is left empty, and no experiment has measured one.
    """
    if settings.data.experiment:
        return None
    if latest and (stored := latest.record.measured_rate):
        if settings.campaign.one_save_rate:  # the correction is for choosing among groups
            return Measure(stored.overall, stored.error)
        return Measure(**dict(stored))
    for key, field in settings.levers.items():
        if field == "save_rate" and settings.stakes[field] is None:
            own = "".join(f"actions.{name}." for name in settings.economics.actions or ())
            cause = (
                f"no value for economics.{own}{key}, and that period has none from an experiment"
            )
            where = latest.where if latest else "previous"
            raise InputError(where, cause, "Fill in your own figure.")
    return None


@dataclass(frozen=True)
class CarriedRates:
    rates: GroupRates
    where: str
    levels: tuple[str, ...]
    """All that the earlier period named, with a rate of their own or without."""

    @classmethod
    def of(cls, latest: IssuedList | None, settings: Settings) -> Self | None:
        if not latest or settings.campaign.one_save_rate or settings.data.experiment:
            return None
        record, where = latest.record, latest.where
        if record.save_rates is None:
            return None
        rates = GroupRates.restored(record.save_rates)
        if (by := rates.grouping.by) is not None and by not in settings.data.segments:
            raise InputError(
                where,
                f'an experiment showed that the save rate differs by "{by}"',
                f"List that column under data.segments to go on ranking with it, or {ONE_RATE}.",
            )
        return cls(rates, where, (*rates.grouping.levels, *record.segments.get(by or "", ())))

    @property
    def cuts(self) -> dict[str, tuple[float, ...]]:
        """The segment's bands must stay as they were, or their rates would go to other people."""
        by = self.rates.grouping.by
        return {} if by is None else {by: cuts_of(self.levels)}

    def rates_for(self, customers: Customers) -> GroupRates:
        """With the levels spelled as they are today. It stops if one seems to have been renamed."""
        grouping = self.rates.grouping
        if grouping.by is None:
            return self.rates
        shares = customers.frame[SEGMENT + grouping.by].value_counts(normalize=True)
        today = {fold_label(each): each for each in shares.index}
        levels = tuple(today.get(fold_label(each), each) for each in grouping.levels)
        gone = [each for each in levels[:-1] if not shares.get(each) and each != BLANK]
        known = {fold_label(each.removesuffix(" and a few others")) for each in self.levels}
        new = shares[[fold_label(each) not in known for each in shares.index]]
        if gone and new.sum() >= FEWEST_IN_A_NEW_LEVEL:
            raise InputError(
                self.where,
                f'an experiment gave {listing(gone, 5)} of "{grouping.by}" a save rate of its own. '
                f"Today nobody has that, and some have {listing(new.index[new > 0], 5)}",
                f"Spell the levels as they were, or {ONE_RATE}.",
            )
        table = self.rates.table.set_axis(levels).rename_axis(self.rates.table.index.name)
        return replace(self.rates, grouping=replace(grouping, levels=levels), table=table)
