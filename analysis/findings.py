"""The policy, priced in every way that the report shows."""

import logging
from dataclasses import replace

import numpy as np

from analysis.customers.periods import training_rows
from analysis.decision import points, scenarios
from analysis.decision.comparison import Comparison
from analysis.decision.forecast import profit_range
from analysis.decision.policy import Policy
from analysis.decision.population import Population
from analysis.decision.sensitivity import average_prices, sensitivity
from analysis.decision.what_if import what_if
from analysis.inputs import Inputs
from analysis.models.candidates import LABELS
from analysis.models.fitting import MOST_TRAINING_ROWS
from analysis.results import DataFacts, Forecast, Results

log = logging.getLogger(__name__)


def findings(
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
        trained={n: LABELS[n] for n in compared.models if n not in settings.data.scores},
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
        weighted_rate=compared.customers.rate,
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
