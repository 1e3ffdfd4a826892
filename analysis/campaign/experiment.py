"""What a randomised history says of the calls: their save rate, and whom they persuade."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtri

from analysis.campaign.persuasion import BY_CHANCE, GroupRates, Rows, sharpest
from analysis.campaign.save_rate import Trial, Z, estimate_save_rate
from analysis.customers.customers import SEGMENT, Customers
from analysis.customers.split import rehash
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Plan
from analysis.decision.population import Population
from analysis.ranking.draws import Estimate

FOLDS = 10
FEWEST_LEAVERS = 100
"""A short list is priced on a longer one, whose smaller arm should hold this many."""
LEAST_PROVEN = 0.01
POWER = 0.8
SMALLEST_DIFFERENCE = 0.02


@dataclass(frozen=True)
class Experiment:
    trial: Trial
    save_rate: Estimate
    tests: int
    rates: GroupRates | None = None
    """Set if the save rate differs between groups."""
    scale: float = 1.0
    """What a stated save rate multiplies them by."""
    gain: Estimate | None = None
    """What ranking with those rates earns beyond ranking with one, on rows that had no say."""

    @classmethod
    def of(cls, history: Customers) -> Self:
        called, left = history.called, history.outcome
        counts = (called, called & left, ~called, ~called & left)
        trial = Trial("", *(int(each.sum()) for each in counts))
        save_rate = estimate_save_rate([trial])
        assert save_rate is not None  # reading has required leavers in the control group
        return cls(trial, save_rate, history.under(SEGMENT).shape[1] + 1)

    def by_group(self, history: Customers, risk: np.ndarray, stated: float | None) -> Self:
        """With a rate for each group, if they differ. A stated rate scales them all."""
        rows = rows_of(history, risk)
        rates, differs = sharpest(rows, history.called, history.outcome)
        if not differs:
            return self
        scale = 1.0 if stated is None else rates.scale_to(stated, rows)
        return replace(self, rates=rates, scale=scale)

    @property
    def difference(self) -> float:
        """The gap in save rate between two halves of the customers that is worth finding."""
        return round(max(self.save_rate.value / 2, SMALLEST_DIFFERENCE), 2)

    @property
    def controls_needed(self) -> int:
        """To find it four times in five, with as many called."""
        trial, z = self.trial, ndtri(1 - BY_CHANCE / self.tests / 2) + ndtri(POWER)
        control = trial.controls_left / trial.controls
        called = max(trial.called_left, 0.5) / trial.called
        variance = (called / control) ** 2 * ((1 - called) / called + (1 - control) / control)
        return int(float(f"{4 * variance * (z / self.difference) ** 2:.2g}"))

    def with_its_error(self, population: Population, is_stated: bool) -> Population:
        """For one rate. One that the analyst stated is taken as given."""
        rate = self.save_rate
        if is_stated or rate.value <= 0:
            return population
        return replace(population, value_error=(rate.high - rate.low) / (2 * Z) / rate.value)

    def priced_blind(
        self,
        history: Customers,
        risk: np.ndarray,
        payoff: Payoff,
        population: Population,
        plan: Plan,
        is_stated: bool,
    ) -> tuple[Self, Population]:
        """Price the list on rows that did not choose it.

        Each tenth of the experiment is ranked with the grouping and the rates that the other nine
        would choose. The two arms at the top of that ranking show what such a list really keeps.
        `payoff` is the history's, with one rate. A stated rate is taken as given, so then only
        the gain is measured, and scaled like the rates.
        """
        called, left, rows = history.called, history.outcome, rows_of(history, risk)
        fold, rate = rehash(history.key, "persuasion") % np.uint64(FOLDS), np.empty(len(risk))
        for here in (fold == number for number in range(FOLDS)):
            rates, _ = sharpest(rows.take(~here), called[~here], left[~here])
            rate[here] = rates(rows.take(here))

        def in_order(rates: np.ndarray | float) -> np.ndarray:
            """Each tenth gives its own best. Across tenths, one whose own luck was bad would look
            best, since that luck lowers the rates of all the others."""
            gain = pd.Series(replace(payoff, save_rate=rates).gain(risk)).groupby(fold)
            return np.argsort(
                gain.rank("first", ascending=False, pct=True).to_numpy(), kind="stable"
            )

        orders = [in_order(each) for each in (rate, max(self.save_rate.value, 1e-6))]
        size = round(plan.listed / (population.candidates.size or 1) * len(risk))
        worth = np.broadcast_to(payoff.value - payoff.offer, len(risk))

        # What each row says that a call to it brings in. Its risk takes out much of the noise.
        share = called.mean()
        usual = risk * (1 - (1 - share) * rate)
        effect = worth * (left - usual) * np.where(called, -1 / share, 1 / (1 - share))
        enough = np.searchsorted(risk[orders[0]].cumsum(), FEWEST_LEAVERS / min(share, 1 - share))
        top = orders[0][: max(size, min(int(enough), int((rate > 0).sum())), 1)]
        claimed = (risk * replace(payoff, save_rate=rate).saving)[top].sum()
        proven = max(effect[top].sum() / claimed, LEAST_PROVEN) if claimed > 0 else 1.0
        # A tenth's luck also sways the others' choices, so rows whose place it swayed count twice.
        assert self.rates is not None
        swayed = np.setxor1d(top, in_order(self.rates(rows))[: len(top)])
        noise = effect[np.append(top, swayed)] - effect[top].mean()
        error = np.linalg.norm(noise) / abs(proven * claimed or 1)

        swapped = np.zeros(len(risk))
        swapped[orders[0][:size]] += 1
        swapped[orders[1][:size]] -= 1
        each = (
            swapped
            * (self.scale * effect - (1 - risk) * payoff.waste)
            * plan.totals.contacts
            / max(size, 1)
        )
        gain, margin = float(each.sum()), Z * float(np.linalg.norm(each))
        if not is_stated:
            most = 1 / max(np.max(population.candidates.sample.payoff.save_rate), 1e-9)
            population = replace(
                population, proven=float(min(proven, most)), value_error=float(error)
            )
        return replace(self, gain=Estimate(gain, gain - margin, gain + margin)), population


def rows_of(customers: Customers, risk: np.ndarray) -> Rows:
    return Rows(risk, customers.under(SEGMENT))
