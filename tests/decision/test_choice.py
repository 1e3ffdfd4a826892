"""The choice of model, and its tie-break."""

import numpy as np
import pytest
from sklearn.metrics import log_loss

import analysis
from analysis.config.yaml_files import read_yaml
from analysis.files.shipped import sample
from analysis.settings import validate
from tests.studies import past, run


def choice_between(tmp_path, **scores):
    changes = {"models": [], "data": {"scores": list(scores)}, "economics": {"capacity": 200}}
    return run(tmp_path, past(4000).assign(**scores), **changes)


def test_a_tie_goes_to_the_least_log_loss_and_a_clear_lead_does_not(tmp_path):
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
    rows = clear.scores.query("part == 'validation'")
    loss = {name: log_loss(rows["outcome"], rows[f"{name}_risk"]) for name in ("sharp", "thorough")}
    assert loss["thorough"] < loss["sharp"] and clear.evidence.choice.chosen == "sharp"


@pytest.mark.parametrize("price", ["default_loss", "good_margin"])
def test_a_fifth_more_or_less_of_a_price_does_not_upset_the_lending_sample(price):
    study = read_yaml(sample("loans") / "study.yml") | {"models": ["logistic", "forest", "blend"]}

    def chosen(factor):
        prices = study["economics"] | {price: factor * float(study["economics"][price])}
        results = analysis.run(validate(study | {"economics": prices}, "loans", sample("loans")))
        return results.evidence.choice.chosen

    assert {chosen(factor) for factor in (0.8, 1, 1.2)} == {"logistic"}
