"""A list of the persuadable, priced on rows of the experiment that did not choose it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.campaign.experiment import rows_of
from analysis.campaign.persuasion import GroupRates, Rows, sharpest
from analysis.campaign.save_rate import Z
from analysis.customers.customers import Customers
from analysis.customers.split import rehash
from analysis.decision.payoff import Payoff
from analysis.decision.population import Population
from analysis.ranking.draws import Estimate

FOLDS = 10
FEWEST_LEAVERS = 100
"""A short list is priced on a longer one, whose smaller arm should hold this many."""
LEAST_PROVEN = 0.01


@dataclass(frozen=True)
class BlindList:
    """Each tenth of the experiment, ranked with the rates that the other nine would choose.

    The two arms at the top of that ranking show what such a list really keeps.
    """

    rows: Rows
    payoff: Payoff
    fold: np.ndarray
    rate: np.ndarray
    effect: np.ndarray
    """What each row says that a call to it brings in."""
    size: int
    smaller_arm: float

    @classmethod
    def of(cls, history: Customers, risk: np.ndarray, payoff: Payoff, listed: float) -> Self:
        """`payoff` is the history's, and `listed` the share of customers on the list."""
        called, left, rows = history.called, history.outcome, rows_of(history, risk)
        fold, rate = rehash(history.key, "persuasion") % np.uint64(FOLDS), np.empty(len(risk))
        for here in (fold == number for number in range(FOLDS)):
            rates, _ = sharpest(rows.take(~here), called[~here], left[~here])
            rate[here] = rates(rows.take(here))
        share = called.mean()
        usual = risk * (1 - (1 - share) * rate)  # this takes out much of the noise
        sign = np.where(called, -1 / share, 1 / (1 - share))
        effect = (payoff.value - payoff.offer) * (left - usual) * sign
        size = round(listed * len(risk))
        return cls(rows, payoff, fold, rate, effect, size, min(share, 1 - share))

    def repriced(self, population: Population, rates: GroupRates) -> Population:
        """With what such a list is shown to keep. `rates` are those of the whole experiment."""
        risk, effect, order = self.rows.risk, self.effect, self._in_order(self.rate)
        enough = np.searchsorted(risk[order].cumsum(), FEWEST_LEAVERS / self.smaller_arm)
        top = order[: max(self.size, min(int(enough), int((self.rate > 0).sum())), 1)]
        claimed = (risk * replace(self.payoff, save_rate=self.rate).saving)[top].sum()
        proven = max(effect[top].sum() / claimed, LEAST_PROVEN) if claimed > 0 else 1.0
        # A tenth's luck also sways the others' choices, so rows whose place it swayed count twice.
        swayed = np.setxor1d(top, self._in_order(rates(self.rows))[: len(top)])
        noise = effect[np.append(top, swayed)] - effect[top].mean()
        error = np.linalg.norm(noise) / abs(proven * claimed or 1)
        most = 1 / max(np.max(population.candidates.sample.payoff.save_rate), 1e-9)
        return replace(population, proven=float(min(proven, most)), value_error=(float(error),) * 2)

    def gain(self, one_rate: float, scale: float, contacts: float) -> Estimate:
        """What so many calls earn beyond a list at one rate. `scale` multiplies all the rates."""
        swapped = np.zeros(len(self.rate))
        swapped[self._in_order(self.rate)[: self.size]] += 1
        swapped[self._in_order(max(one_rate, 1e-6))[: self.size]] -= 1
        net = scale * self.effect - (1 - self.rows.risk) * self.payoff.waste
        each = swapped * net * contacts / max(self.size, 1)
        gain, margin = float(each.sum()), Z * float(np.linalg.norm(each))
        return Estimate(gain, gain - margin, gain + margin)

    def _in_order(self, rates: np.ndarray | float) -> np.ndarray:
        """Each tenth gives its own best.

        Across tenths, one whose own luck was bad would look best, since that luck lowers the
        rates of all the others.
        """
        gain = pd.Series(replace(self.payoff, save_rate=rates).gain(self.rows.risk))
        place = gain.groupby(self.fold).rank("first", ascending=False, pct=True)
        return np.argsort(place.to_numpy(), kind="stable")
