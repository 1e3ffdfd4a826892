"""Does a change of one price move the lending sample's forecast only as its what-if says?"""

import numpy as np

import analysis
from analysis.config.yaml_files import read_yaml
from analysis.files.shipped import sample
from analysis.settings import validate
from benchmarks.harness import show

PRICES = {"default_loss": 5000, "good_margin": 1000}


def run(prices):
    study = read_yaml(sample("loans") / "study.yml") | {"economics": prices}
    return analysis.run(validate(study, "loans", sample("loans")))


def what_if(table, default_loss, good_margin):
    """As the report's panel prices its table."""
    expected, profit = (
        default_loss * table[f"{part}saved"] - good_margin * table[f"{part}forgone"]
        for part in ("expected_", "")
    )
    return max(profit[np.argmax(expected)], 0)


if __name__ == "__main__":
    panel, rows = run(PRICES).scenarios.what_if, []
    for key, factor in ((key, factor) for key in PRICES for factor in (0.8, 1.2)):
        again = run(prices := PRICES | {key: PRICES[key] * factor})
        said = what_if(panel.tables[panel.rate][0], **prices)
        rows.append(
            {
                "change": f"`{key}` {prices[key]:,.0f}",
                "model": again.evidence.choice.chosen,
                "what-if": f"{said:,.0f}",
                "rerun": f"{again.forecast.recommended.profit.value:,.0f}",
                "difference": f"{again.forecast.recommended.profit.value / said - 1:+.1%}",
            }
        )
    show("The lending sample at other prices", rows)
