"""The rows about single customers. They go to files that git ignores, and nowhere else."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.decision.contender import Contender, Part
from analysis.models.fitting import Scores


@dataclass(frozen=True)
class Tables:
    scores: pd.DataFrame
    listed: pd.DataFrame | None


def score_table(
    parts: dict[str, tuple[Part, Scores]], contenders: dict[str, Contender]
) -> pd.DataFrame:
    def rows(name: str, part: Part, scores: Scores) -> pd.DataFrame:
        people = part.customers
        columns = {
            "id": people.ids,
            **({} if people.people is None else {"person": people.people}),
            "part": name,
            "outcome": people.outcome.astype(np.int8),
            "weight": people.weight,
            "value": part.payoff.value,
        }
        for model, score in scores.items():
            columns |= {model: score, f"{model}_risk": contenders[model].calibration(score)}
        return pd.DataFrame(columns, copy=False)

    return pd.concat([rows(name, *each) for name, each in parts.items()], ignore_index=True)
