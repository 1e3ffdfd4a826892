"""The method, in order. docs/method.md gives its reasons, sources and limits."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from analysis.campaign import drift
from analysis.campaign.breakdown import Acted, breakdown
from analysis.campaign.loop import close_the_loop, open_lists
from analysis.campaign.profile import traits
from analysis.customers.customers import Customers
from analysis.customers.periods import split_of, to_day
from analysis.customers.split import key_of_ids
from analysis.decision.action import Action
from analysis.decision.backtest import Backtest
from analysis.decision.comparison import Comparison
from analysis.decision.policy import Policy
from analysis.errors import InputError
from analysis.findings import findings
from analysis.inputs import Inputs
from analysis.listing import Today
from analysis.models.candidates import candidates
from analysis.models.cross_prediction import OutOfFold, cross_predict
from analysis.models.fitting import Model
from analysis.models.lapse_cost import LapseCost, valued
from analysis.models.leaning import refuse_if_too_good
from analysis.models.threads import side_by_side
from analysis.orders.stretches import unusual_end
from analysis.results import Results
from analysis.settings import Settings

log = logging.getLogger(__name__)


@side_by_side()
def run_study(inputs: Inputs) -> Results:
    """If a log's last days are unusual, the study is run again with usual ones in their place."""
    results = _study(inputs)
    if (usual := inputs.as_usual) and inputs.orders:
        models = tuple(name for name in inputs.settings.models if name == results.choice.chosen)
        settings = inputs.settings.model_copy(update={"models": models})
        both = results, _study(replace(usual, settings=settings))
        shift = drift.judged(drift.Shift(None, 0, None), *map(_decision, both))
        if shift.matters:
            effect = (
                f"Usual days in their place would change {shift.list_change:.0%} of the list and "
                f"{shift.forecast_change:.0%} of the forecast"
            )
            raise unusual_end(settings.data.source, inputs.orders.unusual, effect)
    return results


def _decision(results: Results) -> tuple[np.ndarray, float]:
    assert results.call_list is not None
    listed = results.call_list.query("action != 'reserve'")["id"]
    return key_of_ids(listed, 0), results.forecast.recommended.profit.value


def _study(inputs: Inputs) -> Results:
    settings, capacity = inputs.settings, inputs.settings.economics.capacity
    policy = Policy(np.inf if capacity is None else capacity, settings.control_share)
    current = inputs.present.customers if inputs.present else None

    # Check the earlier promises, and undo their calls before anything is learnt.
    action = Action.of(settings, inputs.past.customers, inputs.earlier_rates)
    history, followed, correction = close_the_loop(
        inputs.earlier, inputs.past.customers, settings, action
    )

    # With orders, measure what a lapse costs.
    measure, cost = _measure_of_a_lapse(history, inputs)
    if cost and current:
        history, current = valued(history, cost), valued(current, cost)

    # Score everyone blind, calibrate and choose. Only validation informs a choice.
    models = [*candidates(settings.models, history.is_from_orders), *map(Model, settings.scores)]
    blind = cross_predict(history, split_of(history), models, settings.seed)
    compared = Comparison.of(blind, action.payoff, policy, inputs.base, settings.seed)
    units = compared.predicted
    counted, scores, split = units.history, units.scores, units.split
    too_good = _too_good(history, blind, compared, settings)

    # With several periods, do the same on each one's first day, and see what came of it.
    record = None
    if history.is_dated:
        log.info("Replaying each past period")
        default, stakes = (settings.models or settings.scores)[-1], action.payoff
        replay = Backtest(
            counted, scores, split.is_scored, policy, stakes, settings.seed, default, measure
        )
        record = replay.run(inputs.past.sizes)

    # With an experiment, see whether calls keep some groups more often than others.
    # Later periods go on ranking with what it found.
    action, compared = action.fitted(compared)
    chosen = compared.chosen

    # The population is today's customers if there are any, and else the past.
    population, today = compared.everyone.population(chosen.risk), None
    population = replace(population, relative_error=(cost.loss.error if cost else 0.0,) * 2)
    if current:
        today = Today.of(history, current, blind, compared, action, inputs)
        population = population.with_today(today.sample(), today.is_barred)
    population, gain = action.effect.adjusted(population, compared, action.payoff(counted), policy)
    shifts = (
        today.shifts(history, compared, population, policy) if today and not inputs.orders else ()
    )

    # Forecast from every blind score, draw up the list, and break both down by segment.
    results, plan = findings(population, compared, policy, inputs), policy.plan(population)
    sample = compared.everyone.sample(chosen.risk)
    now = past = Acted.in_the_past(compared.customers, sample, population, plan)
    if today:
        results, is_acted_on = today.with_the_list(results, plan, history, blind)
        now = Acted(today.scored.customers, today.sample(), is_acted_on)
    else:
        results = replace(results, traits=traits(compared.customers, past.share > 0))
    if settings.data.segments:
        segments, gaps = breakdown(now, past, plan, not settings.rules.needs_control_group)
        results = replace(results, segments=segments, gaps=gaps)
    return replace(
        results,
        data=replace(results.data, too_good=too_good),
        effect=action.effect,
        uplift=gain,
        drift=shifts,
        follow_up=followed,
        correction=correction,
        open_lists=open_lists(inputs.earlier),
        orders=inputs.orders,
        loss=cost.loss if cost else None,
        backtest=record,
        scores=compared.table(),
        refusals=inputs.refusals.to_frame("id") if len(inputs.refusals) else None,
    )


def _too_good(
    history: Customers, blind: OutOfFold, compared: Comparison, settings: Settings
) -> tuple[str, ...]:
    if settings.data.orders:  # whose features cannot leak
        return ()
    aucs = {name: each.metrics.validation.auc for name, each in compared.models.items()}
    return refuse_if_too_good(settings.data.source, blind, aucs, settings.data.allow)


def _measure_of_a_lapse(
    history: Customers, inputs: Inputs
) -> tuple[Callable[[int], LapseCost | None] | None, LapseCost | None]:
    """How to measure it on any day, and what it is today. Both are None if values are given."""
    orders, margin = inputs.orders, inputs.settings.economics.margin
    if orders is None or margin is None:
        return None, None
    measure = partial(LapseCost.measure, history, margin=margin)
    if (cost := measure(to_day(orders.as_of))) is None:
        raise InputError(
            inputs.settings.data.source,
            f"too few lapses lie {orders.horizon_days} days back to measure what one costs",
            "Export a longer log, shorten economics.horizon_days, or give economics.customer_value "
            "in place of economics.margin.",
        )
    return measure, cost
