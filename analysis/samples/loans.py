"""A synthetic lender: about one loan in ten defaults."""

import numpy as np
import pandas as pd
lazy from scipy.special import expit

DEFAULT_RATE = 0.10


def applications(count: int, seed: int, first_id: int = 1) -> pd.DataFrame:
    """Loans with what became of each. Exactly one in ten defaults."""
    random = np.random.default_rng(seed)
    age = np.clip(np.round(random.normal(42, 12, count)), 19, 78).astype(int)
    wealth, strain, stability = random.standard_normal((3, count))
    missed = random.poisson(0.45, count)
    home = random.choice(["rents", "mortgage", "owns"], count, p=[0.4, 0.4, 0.2])
    frame = pd.DataFrame(
        {
            "loan_id": [f"L{number:05}" for number in range(first_id, first_id + count)],
            "age": age,
            "income": np.round(31_000 * np.exp(0.4 * wealth), -2).astype(int),
            "loan_amount": np.round(9_000 * np.exp(random.normal(0, 0.4, count)), -2).astype(int),
            "debt_to_income": np.round(expit(-0.9 + 0.6 * strain), 2),
            "years_in_job": np.round(np.minimum(4 * np.exp(0.7 * stability), age - 18), 1),
            "missed_payments": missed,
            "home": home,
            "purpose": random.choice(["car", "home works", "consolidation", "other"], count),
        }
    )
    frame["years_in_job"] = frame["years_in_job"].mask(random.random(count) < 0.03)
    trouble = (
        1.1 * strain - 0.7 * wealth - 0.5 * stability + 1.1 * missed - 0.02 * age
    ) + random.logistic(0.4 * (home == "rents"))
    return frame.assign(
        defaulted=np.where(trouble > np.quantile(trouble, 1 - DEFAULT_RATE), "yes", "no")
    )
