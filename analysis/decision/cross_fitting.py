"""The uplift of a list that is ranked by estimated save rates, estimated by cross-fitting."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.customers.customers import Scored
from analysis.customers.split import rehash
from analysis.decision.payoff import Payoff
from analysis.decision.save_rate import Z
from analysis.decision.uncertainty import gain_moment
from analysis.decision.uplift import Covariates, GroupRates, most_significant_grouping
from analysis.ranking.draws import Estimate

FOLDS = 10
FEWEST_LEAVERS = 100
"""A short list is priced on a longer one, whose smaller arm should hold this many."""
LEAST_SHRINKAGE = 0.01
DEPTHS = np.linspace(0, 1, 300) ** 2


@dataclass(frozen=True)
class CrossFittedUplift:
    """Ten-fold estimate of a list's treatment effect.

    Each fold of the experiment is ranked with save rates that were fitted to the other nine. The
    two arms at the top of that ranking show what such a list keeps, free of selection bias.
    """

    rows: Covariates
    payoff: Payoff
    fold: np.ndarray
    rate: np.ndarray
    """Each row's out-of-fold save rate."""
    effect: np.ndarray
    """Each row's augmented inverse-propensity score: an unbiased estimate of what calling it
    brings in."""
    size: int
    """The list's length, in rows of the experiment."""
    smaller_arm: float

    @classmethod
    def of(cls, both_arms: Scored, payoff: Payoff, listed: float) -> Self:
        """`payoff` is that of the experiment's rows, and `listed` the share of customers listed."""
        history, risk, rows = both_arms.customers, both_arms.risk, Covariates.of(both_arms)
        called, left = history.called, history.outcome
        fold, rate = rehash(history.key, "persuasion") % np.uint64(FOLDS), np.empty(len(risk))
        for held_out in (fold == number for number in range(FOLDS)):
            train = ~held_out
            rates, _ = most_significant_grouping(rows.take(train), called[train], left[train])
            rate[held_out] = rates(rows.take(held_out))
        propensity = called.mean()
        expected = risk * (1 - (1 - propensity) * rate)  # this takes out much of the noise
        weight = np.where(called, -1 / propensity, 1 / (1 - propensity))
        effect = (payoff.value - payoff.offer) * (left - expected) * weight
        size = round(listed * len(risk))
        return cls(rows, payoff, fold, rate, effect, size, min(propensity, 1 - propensity))

    def optimism_by_depth(self, listed: float) -> tuple[np.ndarray, np.ndarray]:
        """Shares of customers, `listed` among them, and the correction of a list so long.

        No list goes far beyond those whom calls help, so the correction stays as it is there.
        """
        depths = np.union1d(DEPTHS[(self.rate > 0).mean() >= DEPTHS], listed)
        return depths, self._optimism((depths * len(self.rate)).round().astype(int))[1]

    def optimism_correction(self, rates: GroupRates) -> tuple[float, float]:
        """The list's cross-fitted effect over its fitted one, and the relative error of that.

        `rates` are those fitted to the whole experiment.
        """
        size, ratio, fitted = self._optimism(np.array(self.size))
        effect, top = self.effect, self._ranking(self.rate)[:size]
        # Folds share training rows, so a row whose selection is unstable counts twice.
        unstable = np.setxor1d(top, self._ranking(rates(self.rows))[: len(top)])
        noise = effect[np.append(top, unstable)] - effect[top].mean()
        return float(ratio), float(np.linalg.norm(noise) / abs(ratio * fitted or 1))

    def gain(self, common_rate: float, scale: float, contacts: float) -> Estimate:
        """What so many calls earn beyond a list at one rate. `scale` multiplies all the rates.

        The range has the error of the experiment, and the luck of the next campaign.
        """
        swapped = np.zeros(len(self.rate))
        swapped[self._ranking(self.rate)[: self.size]] += 1
        swapped[self._ranking(max(common_rate, 1e-6))[: self.size]] -= 1
        net = scale * self.effect - (1 - self.rows.risk) * self.payoff.waste
        each = contacts / max(self.size, 1)
        payoff = replace(self.payoff, save_rate=np.clip(scale * self.rate, -1, 1))
        luck = each * np.abs(swapped) @ gain_moment(payoff, self.rows.risk, 2)
        error = each * np.linalg.norm(swapped * net)
        gain, margin = float(each * swapped @ net), Z * float(np.sqrt(error**2 + luck))
        return Estimate(gain, gain - margin, gain + margin)

    def _optimism(self, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each size of list: the rows that price it, its correction and its fitted effect."""
        risk, order = self.rows.risk, self._ranking(self.rate)
        enough = np.searchsorted(risk[order].cumsum(), FEWEST_LEAVERS / self.smaller_arm)
        sizes = np.maximum(sizes, max(min(int(enough), int((self.rate > 0).sum())), 1))
        saving = risk * replace(self.payoff, save_rate=self.rate).saving
        effect, fitted = (each[order].cumsum()[sizes - 1] for each in (self.effect, saving))
        ratio = np.maximum(effect / np.where(fitted > 0, fitted, 1), LEAST_SHRINKAGE)
        return sizes, np.where(fitted > 0, ratio, 1.0), fitted

    def _ranking(self, rates: np.ndarray | float) -> np.ndarray:
        """The rows, by their percentile of expected profit within their own fold.

        Ranked across folds, a fold with a low observed effect would come first, since it lowers
        the fitted rates of every fold but itself.
        """
        gain = pd.Series(replace(self.payoff, save_rate=rates).gain(self.rows.risk))
        place = gain.groupby(self.fold).rank("first", ascending=False, pct=True)
        return np.argsort(place.to_numpy(), kind="stable")
