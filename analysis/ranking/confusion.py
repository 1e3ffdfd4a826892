"""The four counts of one cut, and the rates that follow from them."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Confusion:
    true_positive: float
    false_negative: float
    false_positive: float
    true_negative: float

    @classmethod
    def of(cls, contacts: float, reached: float, customers: float, rate: float) -> Self:
        missed = max(customers * rate - reached, 0)
        return cls(reached, missed, contacts - reached, max(customers - contacts - missed, 0))

    @classmethod
    def at(cls, tpr: float, fpr: float, rate: float) -> Self:
        """In shares of all customers, of whom `rate` leave."""
        return cls(rate * tpr, rate * (1 - tpr), (1 - rate) * fpr, (1 - rate) * (1 - fpr))

    @property
    def contacts(self) -> float:
        return self.true_positive + self.false_positive

    @property
    def customers(self) -> float:
        return self.contacts + self.false_negative + self.true_negative

    @property
    def tpr(self) -> float:
        return self.true_positive / (self.true_positive + self.false_negative or 1)

    @property
    def fnr(self) -> float:
        return 1 - self.tpr

    @property
    def fpr(self) -> float:
        return self.false_positive / (self.false_positive + self.true_negative or 1)

    @property
    def tnr(self) -> float:
        return 1 - self.fpr

    @property
    def precision(self) -> float:
        return self.true_positive / self.contacts if self.contacts else 0.0

    @property
    def accuracy(self) -> float:
        return (self.true_positive + self.true_negative) / self.customers

    @property
    def accuracy_of_doing_nothing(self) -> float:
        return (self.false_positive + self.true_negative) / self.customers

    @property
    def auc(self) -> float:
        """Of the yes/no answers alone: a curve with one corner."""
        return (self.tpr + self.tnr) / 2
