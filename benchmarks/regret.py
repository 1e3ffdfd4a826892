"""Choosing by profit against choosing by AUC, on simulated grocers whose curves cross."""

import numpy as np
from joblib import Parallel, delayed

from analysis.samples import grocer
from analysis.settings import MODELS
from benchmarks.harness import QUICK_MODELS, called, run_study, show

GROCERS = 20
CUSTOMERS, CALLS = 10_000, 600


def one_grocer(seed, models):
    """The regret of each way of choosing: the best model's true profit less the chosen one's."""
    history = grocer.history(CUSTOMERS, seed)
    current, risk = grocer.customers(CUSTOMERS, seed + 10_000)
    economics = {"capacity": CALLS}

    def true_profit(model):
        results = run_study(history, current, economics=economics, models=[model])
        return (90 * risk[called(results, current)] - 15).sum()

    truth = {model: true_profit(model) for model in models}
    choice = run_study(history, economics=economics, models=list(models)).evidence.choice
    crossed = any({c.early, c.late} == set(QUICK_MODELS) for c in choice.crossings.found)
    shown = crossed and choice.gaps["tree", "logistic"].low > 0
    return [max(truth.values()) - truth[name] for name in (choice.best_auc, choice.chosen)], shown


def main():
    rows = []
    for label, models in {"logistic and tree": QUICK_MODELS, "all seven": MODELS}.items():
        runs = Parallel(-1)(delayed(one_grocer)(seed, models) for seed in range(GROCERS))
        by_auc, ours = np.mean([regrets for regrets, _ in runs], axis=0)
        rows.append(
            {
                "candidates": label,
                "regret by AUC": f"{by_auc:,.0f}",
                "regret of the product": f"{ours:,.0f}",
                "ratio": f"{ours / by_auc:.2f}",
                "the sample's crossing shown": f"{sum(s for _, s in runs)} of {GROCERS}",
            }
        )
    show("Regret where curves cross", rows)


if __name__ == "__main__":
    main()
