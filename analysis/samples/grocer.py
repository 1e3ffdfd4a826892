"""A synthetic grocer whose truth is known.

Seven smooth drivers each move a customer's risk a little. One sharp pocket moves it a lot: about
6% of customers have had repeated late deliveries and have a complaint still open. A linear model
follows the drivers and blurs the pocket; a small tree finds the pocket and blurs the drivers. So
their ROC curves cross, for a reason that lies in the customers.
"""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
lazy from scipy.special import expit

POCKET = 4.8
DRIVER = 0.58


def customers(
    count: int, seed: int, rate: float = 0.20, pocket: float = POCKET, driver: float = DRIVER
) -> tuple[pd.DataFrame, np.ndarray]:
    """Customers as they stood when a month began, and each one's true risk of leaving in it."""
    frame, log_odds = _behaviour(count, np.random.default_rng(seed), pocket, driver)
    # The intercept comes from a fixed population, so that every seed draws from the same world.
    _, population = _behaviour(20_000, np.random.default_rng(0), pocket, driver)
    intercept = brentq(lambda shift: expit(population + shift).mean() - rate, -30, 30)
    return frame, expit(log_odds + intercept)


def with_outcomes(frame: pd.DataFrame, left: np.ndarray) -> pd.DataFrame:
    return frame.assign(churned=np.where(left, "yes", "no"))


def history(count: int, seed: int, **world: float) -> pd.DataFrame:
    """Customers whom nobody called, with what happened."""
    frame, risk = customers(count, seed, **world)
    return with_outcomes(frame, np.random.default_rng([seed, 1]).random(count) < risk)


def _behaviour(
    count: int, random: np.random.Generator, pocket: float, driver: float
) -> tuple[pd.DataFrame, np.ndarray]:
    drivers = random.standard_normal((7, count))
    absence, orders, basket, tenure, discounts, fresh, visits = drivers
    late = random.poisson(1.0, count)
    complaint = random.random(count) < 0.23
    tier = random.choice(3, count, p=[0.55, 0.30, 0.15])
    frame = pd.DataFrame(
        {
            "customer_id": "C" + pd.Series(np.arange(1, count + 1)).astype("str").str.zfill(6),
            "days_since_last_order": np.round(14 * np.exp(0.45 * absence)).astype(int),
            "orders_last_quarter": np.round(9 * np.exp(-0.35 * orders)).astype(int),
            "average_basket": np.round(58 * np.exp(-0.30 * basket), 2),
            "months_as_customer": np.round(26 * np.exp(-0.45 * tenure)).astype(int),
            "discount_share": np.round(expit(-1.2 + 0.6 * discounts), 2),
            "fresh_food_share": np.round(expit(-0.4 - 0.5 * fresh), 2),
            "app_visits": pd.array(np.round(12 * np.exp(-0.40 * visits)), dtype="Int64"),
            "late_deliveries": late,
            "open_complaint": np.where(complaint, "yes", "no"),
            "loyalty_tier": np.array(["basic", "silver", "gold"])[tier],
            "region": random.choice(["North", "South", "East", "West", "Centre"], count),
        }
    )
    for name, share in (("app_visits", 0.04), ("fresh_food_share", 0.02), ("region", 0.01)):
        frame[name] = frame[name].mask(random.random(count) < share)
    return frame, driver * drivers.sum(axis=0) - 0.1 * tier + pocket * ((late >= 2) & complaint)
