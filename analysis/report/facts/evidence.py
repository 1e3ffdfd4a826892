"""Facts and flags of the models, the limits of the AUC and the rare outcome."""

import numpy as np

from analysis.decision.scenarios import EXAGGERATION
from analysis.ranking.confusion import Confusion
from analysis.ranking.crossing import NEGLIGIBLE
from analysis.report.formats import Formatter, capital, count, counted, percent, series
from analysis.report.names import by_auc, featured_crossing

RARE = 0.05
"""Under this rate, precision and recall lead the section on the models."""


def facts(fmt: Formatter) -> dict[str, str]:
    return _models(fmt) | _crossing(fmt) | _limits(fmt)


def _models(fmt: Formatter) -> dict[str, str]:
    choice, metrics = fmt.results.evidence.choice, fmt.results.evidence.metrics
    chosen, others = metrics[choice.chosen], [name for name in metrics if name != choice.chosen]
    second = min(
        others, key=lambda name: choice.gaps[choice.chosen, name].value, default=choice.chosen
    )
    close = [n for n in others if n in choice.tied or choice.gaps[n, choice.chosen].high >= 0]
    rival, test = choice.against_runner_up or (choice.chosen, None)
    at_half = np.interp(0.5, chosen.curve["recall"], chosen.curve["precision"])
    return {
        "validation_profit": fmt.money(chosen.validation.profit),
        "runner_up": fmt.model(second),
        "lead": fmt.money(choice.gaps[choice.chosen, second].value),
        "lead_range": fmt.span(choice.gaps[choice.chosen, second]),
        "tied_models": series(list(map(fmt.model, close))),
        "backwards_models": series([fmt.model(n) for n in metrics if metrics[n].auc.high < 0.5]),
        "false_alarms_at_half": percent(1 - at_half),
        "auc": f"{chosen.validation.auc:.2f}",
        "auc_in_100": f"{100 * round(chosen.validation.auc, 2):.0f}",
        "Best_auc_model": capital(fmt.model(choice.best_auc)),
        "auc_rival": fmt.model(rival),
        "auc_p": "" if not test else "< 0.001" if test.p < 0.001 else f"= {test.p:.2g}",
    }


def _crossing(fmt: Formatter) -> dict[str, str]:
    choice, crossing = fmt.results.evidence.choice, featured_crossing(fmt.results)
    early, late = (crossing.early, crossing.late) if crossing else (choice.chosen, choice.chosen)
    lower, higher = by_auc(fmt.results, crossing) if crossing else (early, late)
    return {
        "early_model": fmt.model(early),
        "late_model": fmt.model(late),
        "crossing_rate": percent(crossing.false_positive_rate) if crossing else "",
        "n_other_crossings": counted(len(choice.crossings.found[1:]), "other crossing"),
        "negligible_crossing": count(100 * NEGLIGIBLE),
        "hidden_crossing": count(100 * choice.crossings.could_hide),
        "Lower_auc_model": capital(fmt.model(lower)),
        "higher_auc_model": fmt.model(higher),
        "crossing_gap": fmt.money(choice.gaps[lower, higher].value),
        "crossing_gap_range": fmt.span(choice.gaps[lower, higher]),
    }


def _limits(fmt: Formatter) -> dict[str, str]:
    results, w = fmt.results, fmt.words
    limits, (now, then), point = (
        results.scenarios.auc_limits,
        results.scenarios.rare.same_recall,
        results.scenarios.rare.points["recommended"],
    )
    auc = results.evidence.metrics[results.evidence.choice.chosen].validation.auc
    return {
        "exaggeration": str(EXAGGERATION),
        "n_dearer": counted(limits.dearer.totals.contacts, w.call),
        "dearer_profit": fmt.money(limits.dearer.totals.profit),
        "n_overstated": counted(limits.overstated.totals.contacts, w.call),
        "overstated_profit": fmt.money(limits.overstated.totals.profit),
        "yes_no_loss": f"{round(auc, 2) - round(limits.yes_no.auc, 2):.2f}",
        "rare_rate": percent(results.scenarios.rare.rate),
        "fixed_recall": percent(now.tpr),
        "precision_now": percent(now.precision),
        "precision_if_rare": percent(then.precision),
        "false_alarms_now": _false_alarms(now),
        "false_alarms_if_rare": _false_alarms(then),
        "n_rare_contacts": counted(point.contacts, w.call),
        "n_rare_contacted": counted(point.contacts, w.customer),
        "rare_profit": fmt.money(point.profit.value),
        "rare_profit_range": fmt.span(point.profit),
    }


def _false_alarms(cut: Confusion) -> str:
    ratio = cut.false_positive / cut.true_positive if cut.true_positive else 0
    return count(ratio) if ratio >= 10 else f"{ratio:.1f}"


def flags(fmt: Formatter) -> dict[str, object]:
    results = fmt.results
    choice, metrics, crossing = (
        results.evidence.choice,
        results.evidence.metrics,
        featured_crossing(results),
    )
    free, limits, (now, then) = (
        results.forecast.points["best_profit"],
        results.scenarios.auc_limits,
        results.scenarios.rare.same_recall,
    )
    lower, higher = by_auc(results, crossing) if crossing else (choice.chosen, choice.chosen)
    gap, test = (
        choice.gaps[lower, higher],
        choice.against_runner_up[1] if choice.against_runner_up else None,
    )
    rate, share = results.forecast.rate, results.forecast.recommended.listed / results.data.base
    at_crossing = crossing and rate * crossing.recall + (1 - rate) * crossing.false_positive_rate
    any_acts = any(each.validation.profit for each in metrics.values())
    rates = results.effect.rates if results.effect.experiment else None
    by_order = rates and rates.grouping.by is None
    is_open = len(metrics) > 1 and not crossing
    aucs = {name: each.validation.auc for name, each in metrics.items()}
    return {
        "one_model": len(metrics) == 1,
        "no_model_acts": not any_acts,
        "money_compared": any_acts and len(metrics) > 1,
        "chosen_by_auc": by_order and len(metrics) > 1,
        "chosen_by_money": not by_order and len(metrics) > 1,
        "tied": not by_order and len(choice.tied) > 1,
        "clear_winner": not by_order and len(choice.tied) == 1 < len(metrics),
        "some_backwards": any(each.auc.high < 0.5 for each in metrics.values()),
        "outcome_rare": rate < RARE,
        "auc_compared": test and test.difference,
        "auc_lead_clear": test and test.p < 0.05,
        "crossing": crossing,
        "more_crossings": choice.crossings.found[1:],
        "list_before_crossing": at_crossing and 0 < share < at_crossing,
        "list_after_crossing": at_crossing and share >= at_crossing,
        "no_crossing": is_open and choice.crossings.can_tell,
        "crossing_unknown": is_open and not choice.crossings.can_tell,
        "crossing_bounded": choice.crossings.could_hide < 1,
        "auc_misleads": any(
            aucs[a] < aucs[b] and each.low > 0 for (a, b), each in choice.gaps.items()
        ),
        "lower_auc_earns_more": gap.low > 0,
        "lower_auc_earns_less": gap.high < 0,
        "crossing_pair_level": gap.holds(0),
        "blind_to_costs": round(limits.dearer.totals.contacts) != round(free.contacts),
        "dearer_acts": round(limits.dearer.totals.contacts),
        "blind_to_calibration": free.contacts
        and fmt.shown(limits.overstated.totals.profit) < fmt.shown(free.profit.value),
        "flattered_when_rare": round(then.precision, 2) < round(now.precision, 2) - 0.01,
        "needs_scores": round(limits.yes_no.auc, 2) < round(aucs[choice.chosen], 2),
        "rare_is_rarer": results.scenarios.rare.rate < rate,
        "rare_acts": round(results.scenarios.rare.points["recommended"].contacts),
    }
