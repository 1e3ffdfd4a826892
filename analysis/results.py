"""What a study finds. `Results` holds aggregates alone, and is all that the documents get."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analysis.campaign.correction import Correction
from analysis.campaign.follow_up import FollowUp
from analysis.campaign.profile import Trait, traits
from analysis.campaign.save_rate import foresee
from analysis.campaign.today import Today
from analysis.customers.customers import Customers
from analysis.customers.typed import Dataset, ReadingNotes
from analysis.decision.book import Book
from analysis.decision.choice import Choice
from analysis.decision.contender import Contender, Measures, Part, Standing
from analysis.decision.outlook import Outlook
from analysis.models.candidates import CANDIDATES
from analysis.models.fitting import MOST_TRAINING_ROWS, Scores
from analysis.ranking.draws import Estimate
from analysis.settings import Settings


@dataclass(frozen=True)
class DataFacts:
    customers: int
    outcome_rate: float
    """As read, before any correction for our own calls."""
    validation: int
    test: int
    test_leavers: int
    base: int
    columns: tuple[str, ...]
    training_limit: int | None
    """Set when the models learnt from a sample of this size."""
    history: ReadingNotes
    current: ReadingNotes | None
    too_good: tuple[str, ...]
    """The allowed columns on which an all but perfect model leans."""

    @classmethod
    def of(
        cls,
        history: Dataset,
        current: Dataset | None,
        validation: Part,
        test: Part,
        too_good: list[str],
    ) -> Self:
        everyone, seen, tested = history.customers, validation.customers, test.customers
        is_sampled = len(everyone) > MOST_TRAINING_ROWS and everyone.columns
        return cls(
            customers=len(seen) + len(tested),
            outcome_rate=float(np.concatenate([seen.outcome, tested.outcome]).mean()),
            validation=len(seen),
            test=len(tested),
            test_leavers=int(tested.outcome.sum()),
            base=test.base,
            columns=tuple(sorted((column.name for column in everyone.columns), key=str.casefold)),
            training_limit=MOST_TRAINING_ROWS if is_sampled else None,
            history=history.notes,
            current=current.notes if current else None,
            too_good=tuple(too_good),
        )


@dataclass(frozen=True)
class ModelResult:
    label: str | None
    """None for a ready-made score, which goes by its column's name."""
    description: str
    validation: Standing
    test: Measures


def model_results(
    contenders: dict[str, Contender], scores: Scores, test: Part, settings: Settings
) -> dict[str, ModelResult]:
    return {
        name: ModelResult(
            CANDIDATES[name].label if name in settings.models else None,
            CANDIDATES[name].description if name in settings.models else "a ready-made score",
            each.standing,
            each.verify(scores[name], test, settings),
        )
        for name, each in contenders.items()
    }


@dataclass(frozen=True)
class Results:
    settings: Settings
    data: DataFacts
    models: dict[str, ModelResult]
    choice: Choice
    outlook: Outlook
    traits: tuple[Trait, ...]
    today: Today | None
    follow_up: FollowUp | None
    correction: Correction | None

    @property
    def controls(self) -> float:
        """As listed or, with no current file, as they would be."""
        return self.outlook.listed - self.outlook.issued.contacts

    @property
    def foreseen_save_rate(self) -> Estimate | None:
        issued, assumed = self.outlook.issued, self.outlook.what_if.prices.save_rate
        return foresee(issued.contacts, self.controls, issued.precision, assumed)

    @property
    def measured_save_rate(self) -> Estimate | None:
        return self.follow_up.save_rate if self.follow_up else None

    @property
    def rejected_save_rate(self) -> bool:
        """Whether the measured save rate's interval leaves out the assumed one."""
        measured = self.measured_save_rate
        return measured is not None and not measured.holds(self.outlook.what_if.prices.save_rate)

    @property
    def loses_money(self) -> bool:
        """Whether the list would lose even at the top of that interval."""
        measured = self.measured_save_rate
        return measured is not None and self.outlook.profit_at(measured.high) < 0


def traits_on_test(test: Customers, book: Book, outlook: Outlook) -> tuple[Trait, ...]:
    """With no current file, the test customers whom the rule would list stand in."""
    return traits(test, book.ranking.share_flagged(outlook.listed) > 0.5)
