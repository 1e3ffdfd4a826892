"""The choice of model, and the ROC curves that cross."""

import numpy as np

from analysis.config.phrases import capital
from analysis.decision.choice import Choice
from analysis.ranking.crossing import NEGLIGIBLE, Crossing
from analysis.report.formats import count, counted, percent, series
from analysis.report.formatter import Formatter
from analysis.report.markdown import NONE, Markdown
from analysis.report.section import ALWAYS, Facts, Section
from analysis.results import Results

RARE = 0.05
"""Under this rate, precision and recall lead the section."""


def featured_crossing(results: Results) -> Crossing | None:
    """The crossing at which going by AUC would cost most."""

    def cost_of_going_by_auc(crossing: Crossing) -> float:
        lower, higher = by_auc(results, crossing)
        return results.evidence.choice.gaps[lower, higher].value

    return max(results.evidence.choice.crossings.found, key=cost_of_going_by_auc, default=None)


def by_auc(results: Results, crossing: Crossing) -> list[str]:
    """The pair, lower AUC first."""
    return sorted(
        (crossing.early, crossing.late),
        key=lambda name: results.evidence.metrics[name].validation.auc,
    )


RIVALS = Section(
    lambda results: results.evidence.choice if len(results.evidence.metrics) > 1 else None
)
CROSSING = Section(featured_crossing)


@ALWAYS.facts()
def chosen(fmt: Formatter, results: Results) -> Facts:
    evidence, model = results.evidence, results.evidence.chosen
    backwards = [fmt.model(name) for name, each in evidence.metrics.items() if each.auc.high < 0.5]
    at_half = np.interp(0.5, model.curve["recall"], model.curve["precision"])
    return {
        "is.one_model": len(evidence.metrics) == 1,
        "is.no_model_acts": not _any_acts(results),
        "validation_profit": fmt.money(model.validation.profit),
        "is.some_backwards": backwards,
        "backwards_models": series(backwards),
        "is.outcome_rare": results.forecast.rate < RARE,
        "false_alarms_at_half": percent(1 - at_half),
        "auc": f"{model.validation.auc:.2f}",
        "auc_in_100": f"{100 * round(model.validation.auc, 2):.0f}",
        "Best_auc_model": capital(fmt.model(evidence.choice.best_auc)),
    }


@RIVALS.facts(
    """is.money_compared is.chosen_by_auc is.chosen_by_money is.tied is.clear_winner runner_up lead
    lead_range tied_models"""
)
def race(fmt: Formatter, choice: Choice) -> Facts:
    effects, ours, gaps = fmt.results.effects.values(), choice.chosen, choice.gaps
    others = [name for name in fmt.results.evidence.metrics if name != ours]
    second = min(others, key=lambda name: gaps[ours, name].value)
    close = [name for name in others if name in choice.tied or gaps[name, ours].high >= 0]
    is_by_auc = any(e.experiment and e.rates and e.rates.grouping.by is None for e in effects)
    return {
        "is.money_compared": _any_acts(fmt.results),
        "is.chosen_by_auc": is_by_auc,
        "is.chosen_by_money": not is_by_auc,
        "is.tied": not is_by_auc and len(choice.tied) > 1,
        "is.clear_winner": not is_by_auc and len(choice.tied) == 1,
        "runner_up": fmt.model(second),
        "lead": fmt.money(gaps[ours, second].value),
        "lead_range": fmt.span(gaps[ours, second]),
        "tied_models": series(list(map(fmt.model, close))),
    }


@RIVALS.facts(
    """is.auc_compared is.auc_lead_clear auc_rival auc_p is.auc_misleads is.no_crossing
    is.crossing_unknown is.crossing_bounded negligible_crossing hidden_crossing"""
)
def curves(fmt: Formatter, choice: Choice) -> Facts:
    assert choice.against_runner_up is not None
    (rival, test), crossings = choice.against_runner_up, choice.crossings
    auc = {name: each.validation.auc for name, each in fmt.results.evidence.metrics.items()}
    return {
        "is.auc_compared": test.difference,
        "is.auc_lead_clear": test.p < 0.05,
        "auc_rival": fmt.model(rival),
        "auc_p": "< 0.001" if test.p < 0.001 else f"= {test.p:.2g}",
        "is.auc_misleads": any(auc[a] < auc[b] and e.low > 0 for (a, b), e in choice.gaps.items()),
        "is.no_crossing": crossings.can_tell and not crossings.found,
        "is.crossing_unknown": not crossings.can_tell,
        "is.crossing_bounded": crossings.could_hide < 1,
        "negligible_crossing": count(100 * NEGLIGIBLE),
        "hidden_crossing": count(100 * crossings.could_hide),
    }


@CROSSING.facts(
    """is.crossing early_model late_model crossing_rate is.list_before_crossing
    is.list_after_crossing is.more_crossings n_other_crossings Lower_auc_model higher_auc_model
    crossing_gap crossing_gap_range is.lower_auc_earns_more is.lower_auc_earns_less
    is.crossing_pair_level"""
)
def crossing(fmt: Formatter, found: Crossing) -> Facts:
    results, choice = fmt.results, fmt.results.evidence.choice
    (lower, higher), others = by_auc(results, found), choice.crossings.found[1:]
    gap, rate = choice.gaps[lower, higher], results.forecast.rate
    listed = results.forecast.recommended.listed / results.data.base
    at_crossing = rate * found.recall + (1 - rate) * found.false_positive_rate
    return {
        "is.crossing": True,
        "early_model": fmt.model(found.early),
        "late_model": fmt.model(found.late),
        "crossing_rate": percent(found.false_positive_rate),
        "is.list_before_crossing": 0 < listed < at_crossing,
        "is.list_after_crossing": listed >= at_crossing,
        "is.more_crossings": others,
        "n_other_crossings": counted(len(others), "other crossing"),
        "Lower_auc_model": capital(fmt.model(lower)),
        "higher_auc_model": fmt.model(higher),
        "crossing_gap": fmt.money(gap.value),
        "crossing_gap_range": fmt.span(gap),
        "is.lower_auc_earns_more": gap.low > 0,
        "is.lower_auc_earns_less": gap.high < 0,
        "is.crossing_pair_level": gap.holds(0),
    }


@ALWAYS.table
def models(fmt: Formatter, results: Results) -> Markdown:
    metrics, choice = results.evidence.metrics, results.evidence.choice
    ranked = sorted(metrics, key=lambda name: -metrics[name].validation.profit)
    gaps = {name: fmt.span(choice.gaps[name, choice.chosen]) for name in ranked}
    gaps[choice.chosen] = fmt.say("tables.models.chosen")
    rows = [
        [
            fmt.model_tag(name),
            fmt.money(metrics[name].validation.profit),
            gaps[name],
            f"{metrics[name].auc.value:.3f}",
            fmt.money(metrics[name].test.profit),
            f"{metrics[name].test.auc:.3f}",
        ]
        for name in ranked
    ]
    columns = {"model": 11, "validation": -7, "gap": -13, "auc": -4, "test": -6, "test_auc": -5}
    return fmt.table("models", columns, rows, bold=ranked.index(choice.chosen))


@ALWAYS.table
def model_details(fmt: Formatter, results: Results) -> Markdown:
    rows = [
        [
            fmt.model_tag(name),
            capital(fmt.model_description(name)),
            f"{model.auc.low:.2f}–{model.auc.high:.2f}",
            f"{min(model.fold_aucs):.2f}–{max(model.fold_aucs):.2f}" if model.fold_aucs else NONE,
            f"{model.average_precision.value:.3f} "
            f"({model.average_precision.low:.2f}–{model.average_precision.high:.2f})",
        ]
        for name, model in results.evidence.metrics.items()
    ]
    parts = "folds" if results.backtest is None else "periods"
    columns = {"model": 9, "what": 17, "auc": -5, parts: -5, "precision": -8}
    return fmt.table("model_details", columns, rows)


def _any_acts(results: Results) -> bool:
    return any(each.validation.profit for each in results.evidence.metrics.values())
