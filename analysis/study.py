"""The method, in order. docs/method.md gives its reasons, sources and limits."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from analysis.campaign import drift
from analysis.campaign.call_list import ListFacts, draw_up, in_order
from analysis.campaign.loop import close_the_loop, on_an_open_list, open_lists
from analysis.campaign.opt_outs import among
from analysis.campaign.profile import traits
from analysis.campaign.scored import Scored
from analysis.campaign.today import FinalModel
from analysis.comparison import Comparison
from analysis.customers.customers import CARRIED, Customers
from analysis.customers.periods import split_of, to_day, training_rows
from analysis.customers.split import Split
from analysis.decision import points, scenarios
from analysis.decision.backtest import Backtest
from analysis.decision.forecast import profit_range
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Policy
from analysis.decision.population import Population
from analysis.decision.sample import GainsTable, ScoredSample
from analysis.decision.sensitivity import average_prices, sensitivity
from analysis.decision.what_if import what_if
from analysis.errors import InputError
from analysis.inputs import Inputs
from analysis.models.candidates import CANDIDATES, RULES
from analysis.models.fitting import MOST_TRAINING_ROWS
from analysis.models.lapse_cost import LapseCost, valued
from analysis.models.leaning import refuse_if_too_good
from analysis.models.threads import side_by_side
from analysis.models.validation import BlindScores, score_blind
from analysis.results import DataFacts, Forecast, Results
from analysis.settings import Settings

log = logging.getLogger(__name__)


@side_by_side()
def run_study(inputs: Inputs, make_split: Callable[[Customers], Split] = split_of) -> Results:
    settings, capacity = inputs.settings, inputs.settings.economics.capacity
    policy = Policy(np.inf if capacity is None else capacity, settings.control_share)
    current = inputs.present.customers if inputs.present else None

    # Check the earlier promises, and undo their calls before anything is learnt.
    history, followed, correction = close_the_loop(inputs.earlier, inputs.past.customers, settings)

    # With orders, measure what a lapse costs.
    measure, cost = _measure_of_a_lapse(history, inputs)
    if cost and current:
        history, current = valued(history, cost), valued(current, cost)

    # Score everyone blind, calibrate and choose. Only validation informs a choice.
    split = make_split(history)
    blind = score_blind(history, split, settings.models, settings.seed)
    scores = blind.scores | {name: history.supplied[name] for name in settings.scores}
    counted, among = history, split
    if settings.by_person:
        counted, among = history.one_row_each(), split.by(history.highest)
        scores = {name: history.highest(each) for name, each in scores.items()}
    compared = Comparison.of(counted, scores, among, policy, settings, inputs.base)
    too_good = []
    if not inputs.orders:  # whose features cannot leak
        aucs = {name: each.metrics.validation.auc for name, each in compared.models.items()}
        unseen, data = split.rounds[-1].score, settings.data
        too_good = refuse_if_too_good(
            data.source, aucs, blind.fits[-1], history, unseen, data.allow
        )

    # With several periods, do the same on each one's first day, and see what came of it.
    record = None
    if history.is_dated:
        log.info("Replaying each past period")
        default = (settings.models or settings.scores)[-1]
        record = Backtest(
            counted,
            scores,
            among.is_scored,
            policy,
            settings.stakes,
            settings.seed,
            default,
            measure,
        ).run(inputs.past.sizes)

    # Forecast from every blind score, for today's customers if there are any.
    past = compared.everyone.population(compared.chosen.risk)
    past = replace(past, value_error=cost.loss.error if cost else 0.0)
    if current:
        results = _for_today(history, current, blind, compared, past, policy, inputs)
    else:
        results = _forecast(past, compared, policy, inputs)
        priority = compared.everyone.payoff.priority(compared.chosen.risk)
        is_listed = priority >= results.forecast.recommended.threshold
        results = replace(results, traits=traits(compared.customers, is_listed))
    return replace(
        results,
        data=replace(results.data, too_good=tuple(too_good)),
        follow_up=followed,
        correction=correction,
        open_lists=open_lists(inputs.earlier),
        orders=inputs.orders,
        loss=cost.loss if cost else None,
        backtest=record,
        scores=compared.table(),
        refusals=inputs.refusals.to_frame("id") if len(inputs.refusals) else None,
    )


def _measure_of_a_lapse(
    history: Customers, inputs: Inputs
) -> tuple[Callable[[int], LapseCost | None] | None, LapseCost | None]:
    """How to measure it on any day, and what it is today. Both are None if values are given."""
    orders, margin = inputs.orders, inputs.settings.economics.margin
    if orders is None or margin is None:
        return None, None
    measure = partial(LapseCost.measure, history, horizon=orders.horizon_days, margin=margin)
    if (cost := measure(to_day(orders.as_of))) is None:
        raise InputError(
            inputs.settings.data.source,
            f"too few lapses lie {orders.horizon_days} days back to measure what one costs",
            "Export a longer log, shorten economics.horizon_days, or give economics.customer_value "
            "in place of economics.margin.",
        )
    return measure, cost


def _for_today(
    history: Customers,
    current: Customers,
    blind: BlindScores,
    compared: Comparison,
    past: Population,
    policy: Policy,
    inputs: Inputs,
) -> Results:
    """Fit the chosen model again, score today's customers, and draw up the list."""
    log.info("Ranking today's customers")
    settings, chosen, opt_outs = inputs.settings, compared.chosen, inputs.opt_outs
    model, today, risk_now = FinalModel.fit(
        compared.choice.chosen,
        history,
        current,
        blind,
        chosen.calibration,
        settings.by_person,
        settings.seed,
    )
    opted_out = opt_outs.barred if opt_outs else np.zeros(len(current), dtype=bool)
    refused = among(inputs.refusals, current) & ~opted_out
    if settings.by_person:
        opted_out, refused = current.highest(opted_out), current.highest(refused)
    waiting = on_an_open_list(inputs.earlier, today.customers, settings.by_person)
    waiting &= ~(opted_out | refused)
    sample, is_barred = _sample(today, settings), opted_out | refused | waiting
    population = past.with_today(sample, is_barred)
    shifts: tuple[drift.Shift, ...] = ()
    if not inputs.orders:
        shifts = _drift(history, current, model, risk_now, compared, population, policy, inputs)

    plan = policy.plan(population)
    rows, table = draw_up(
        plan, today, sample.payoff, is_barred, settings.rules.action, settings.period
    )
    why = model.explain(
        Scored(today.customers.take(rows), today.score[rows], today.risk[rows]), history, blind
    )
    is_listed = np.zeros(len(is_barred), dtype=bool)
    is_listed[rows[: round(plan.listed)]] = True
    facts = ListFacts(
        contacts=round(plan.totals.contacts),
        controls=round(plan.controls),
        reserves=len(rows) - round(plan.listed),
        barred=int(opted_out.sum()),
        barred_unknown=opt_outs.unknown if opt_outs else 0,
        refused=int(refused.sum()),
        waiting=int(waiting.sum()),
    )
    return replace(
        _forecast(population, compared, policy, inputs),
        traits=traits(today.customers, is_listed),
        list_facts=facts,
        drift=shifts,
        carried=today.customers.take(rows).under(CARRIED),
        call_list=table.assign(
            **{f"reason_{n + 1}": pd.Series(each, dtype="str") for n, each in enumerate(why.T)}
        ),
    )


def _drift(
    history: Customers,
    current: Customers,
    model: FinalModel,
    risk_now: np.ndarray,
    compared: Comparison,
    population: Population,
    policy: Policy,
    inputs: Inputs,
) -> tuple[drift.Shift, ...]:
    """Today against the history or, if it has several periods, against the latest."""
    settings, chosen = inputs.settings, compared.chosen

    def decide(some: Scored) -> tuple[np.ndarray, float]:
        theirs = _sample(some, settings).scaled_to(inputs.base)
        plan = policy.plan(replace(population, current=GainsTable(theirs), barred=None))
        listed = round(plan.listed * len(some.risk) / inputs.base)
        nobody = np.zeros(len(some.risk), bool)
        rows = in_order(some, theirs.payoff, nobody, listed, settings.period)
        return some.customers.key[rows], plan.totals.profit

    def some(customers: Customers) -> np.ndarray:
        """A random sample, since rows are in hash order."""
        return np.flatnonzero(customers.is_latest)[: drift.MOST_ROWS]

    rows = some(compared.customers)
    before = Scored(compared.customers.take(rows), chosen.score[rows], chosen.risk[rows])
    then, now = history.take(some(history)), current.take(some(current))
    return drift.Drift(then, now, model.score, decide).check(
        settings.data.current, before, risk_now, settings.data.accept_drift
    )


def _sample(today: Scored, settings: Settings) -> ScoredSample:
    customers = today.customers
    return ScoredSample(
        today.risk, Payoff.of(settings.stakes, customers.supplied), customers.weight
    )


def _forecast(
    population: Population, compared: Comparison, policy: Policy, inputs: Inputs
) -> Results:
    log.info("Forecasting the profit")
    settings, targets, payoff = inputs.settings, inputs.settings.targets, compared.everyone.payoff
    validation, test = (
        each.population(compared.chosen.risk) for each in (compared.validation, compared.test)
    )
    aims = targets.recall, targets.false_positive_rate
    found = points.operating_points(points.alternatives(policy, validation.past, *aims), population)
    prices, checked = (
        average_prices(policy, population),
        replace(population, past=test.past, draws=test.draws),
    )
    on_test = profit_range(checked, policy.plan(checked))
    return Results(
        settings=settings,
        data=_data_facts(compared, inputs),
        metrics={name: each.metrics for name, each in compared.models.items()},
        trained={n: (CANDIDATES[n].label, CANDIDATES[n].description) for n in settings.models}
        | (RULES if inputs.orders else {}),
        choice=compared.choice,
        forecast=Forecast(
            population.rate,
            prices,
            payoff.per_customer,
            payoff.break_even,
            found,
            -float(population.forecast(population.base).profit),
            on_test,
            float(policy.net(population.expect(found["recommended"].listed)).leavers),
        ),
        profit_curve=points.profit_curve(
            policy, population, [each.listed for each in found.values()]
        ),
        sensitivity=sensitivity(policy, population, prices, settings.levers),
        cut_offs=scenarios.cut_offs(policy, population),
        alternatives=scenarios.compare(policy, population),
        auc_limits=scenarios.auc_limits(policy, population, validation.past.sample, test),
        rare=scenarios.rare(policy, population, validation, targets.rare_rate, *aims),
        what_if=what_if(policy, population, prices, targets.rare_rate),
        traits=(),
    )


def _data_facts(compared: Comparison, inputs: Inputs) -> DataFacts:
    rows = inputs.past.customers
    learnt_from = training_rows(rows, np.inf).sum() if rows.is_dated else len(rows)
    return DataFacts(
        customers=len(compared.customers),
        leavers=int(compared.customers.outcome.sum()),
        test=len(compared.test.outcome),
        base=inputs.base,
        columns=tuple(sorted((column.name for column in rows.columns), key=str.casefold)),
        training_limit=MOST_TRAINING_ROWS
        if learnt_from > MOST_TRAINING_ROWS and rows.columns
        else None,
        history=inputs.past.notes,
        current=inputs.present.notes if inputs.present else None,
        too_good=(),
        refusals=len(inputs.refusals),
        of_today=tuple(c.name for c in rows.columns if inputs.orders and not c.is_skewed),
    )
