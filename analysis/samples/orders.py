"""A synthetic grocer's orders, whose truth is known.

Each customer orders at a pace of their own. Some leave for good, and more only pause for a month or
two, most often in summer. Those who order least are the likeliest to do either.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

LAST_DAY = np.datetime64("2026-12-31")
PAUSE = (25, 70)
LEAVING, PAUSING = 0.0011, 0.0016
"""The chance of each on one day, for a customer who orders weekly."""
REGIONS = {"North": 1.0, "South": 1.5, "East": 1.0, "West": 0.8, "Centre": 0.8}
"""How much likelier than usual each region's customers are to leave."""


@dataclass(frozen=True)
class Shop:
    pace: np.ndarray
    """Each customer's chance of an order on a day."""
    basket: np.ndarray
    frailty: np.ndarray
    region: np.ndarray
    joins: np.ndarray
    """As a count of days before `LAST_DAY`, negated, like every day here."""
    days: int
    season: float
    peak: int

    @classmethod
    def of(
        cls, count: int, seed: int, days: int = 540, season: float = 0.7, peak: int = 215
    ) -> Self:
        """`season` is the seasons' strength, and `peak` the day of the year with most pauses."""
        random = np.random.default_rng(seed)
        pace = np.minimum(random.lognormal(np.log(1 / 7), 0.5, count), 0.6)
        region = random.choice(list(REGIONS), count)
        frailty = (7 * pace) ** -1.0 * pd.Series(region).map(REGIONS).to_numpy()
        # Newcomers about make up for the leavers.
        joins = np.maximum(random.integers(-days - round(1 / LEAVING), 0, count), -days)
        basket = random.lognormal(np.log(55), 0.45, count)
        return cls(pace, basket, frailty, region, joins, days, season, peak)

    def live(self, who: np.ndarray, starts: np.ndarray, end: int, seed: int) -> pd.DataFrame:
        """The orders of the customers `who`, each active from their start. `row` is their place."""
        random, back, found = np.random.default_rng([seed, 1]), starts.astype(float), []
        pace, frailty = self.pace[who], self.frailty[who]
        for day in range(int(starts.min()), end + 1):
            summer = np.exp(self.season * np.cos(2 * np.pi * (day - self.peak) / 365))
            is_here, luck = back <= day, random.random(len(who), dtype=np.float32)
            back[is_here & (luck < LEAVING * frailty)] = np.inf
            pausing = np.flatnonzero(is_here & (luck > 1 - PAUSING * summer * frailty))
            back[pausing] = day + random.integers(*PAUSE, len(pausing))
            rows = np.flatnonzero((back <= day) & (random.random(len(who)) < pace))
            amount = self.basket[who[rows]] * random.gamma(6, 1 / 6, len(rows))
            found.append(pd.DataFrame({"row": rows, "day": day, "amount": amount.round(2)}))
        return pd.concat(found, ignore_index=True)

    @property
    def ids(self) -> pd.Series:
        return "C" + pd.Series(np.arange(1, len(self.pace) + 1)).astype("str").str.zfill(6)

    def orders(self, seed: int) -> pd.DataFrame:
        found = self.live(np.arange(len(self.pace)), self.joins + 1, 0, seed)
        return pd.DataFrame(
            {
                "customer_id": self.ids.array.take(found["row"].to_numpy()),
                "ordered_at": LAST_DAY + found["day"].to_numpy().astype("timedelta64[D]"),
                "total": found["amount"],
            }
        )

    def customers(self) -> pd.DataFrame:
        """With invented names, and numbers that no phone has."""
        number = self.ids.str.removeprefix("C")
        tier = np.digitize(self.pace * self.basket, [8, 15])
        return pd.DataFrame(
            {
                "customer_id": self.ids,
                "name": "Synthetic " + number,
                "phone": "+00 000 " + number,
                "region": self.region,
                "tier": np.array(["basic", "silver", "gold"])[tier],
            }
        )
