"""The choice of model, and its tie-break."""

import numpy as np

from tests.studies import past, run


def choice_between(tmp_path, **scores):
    changes = {"models": [], "data": {"scores": list(scores)}, "economics": {"capacity": 200}}
    return run(tmp_path, past(4000).assign(**scores), **changes)


def test_a_tie_goes_to_the_best_average_precision_and_a_clear_lead_does_not(tmp_path):
    left, random = (past(4000)["churned"] == "yes").to_numpy(), np.random.default_rng(0)
    thorough = 1.2 * left + random.standard_normal(4000)
    # The same top of the list, with a few more leavers in it, and nothing below it.
    is_top = thorough > np.quantile(thorough, 0.9)
    lucky = np.where(is_top, thorough + 0.01 * left, -random.random(4000))
    tied = choice_between(tmp_path, lucky=lucky, thorough=thorough)
    assert (
        tied.evidence.metrics["lucky"].validation.profit
        > tied.evidence.metrics["thorough"].validation.profit
    )
    assert (tied.evidence.choice.tied, tied.evidence.choice.chosen) == (
        ("lucky", "thorough"),
        "thorough",
    )

    sharp = np.where(left & (random.random(4000) < 0.28), 1, random.random(4000))
    clear = choice_between(tmp_path, sharp=sharp, thorough=thorough)
    precision = clear.models["validation"]["average_precision"]
    assert precision["thorough"] > precision["sharp"] and clear.evidence.choice.chosen == "sharp"
