"""The method, in order. docs/method.md gives its reasons, sources and limits."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis.campaign import drift
from analysis.campaign.call_list import ListFacts, draw_up, in_order
from analysis.campaign.correction import Correction, correct
from analysis.campaign.follow_up import FollowUp, follow_up, join
from analysis.campaign.profile import traits
from analysis.campaign.scored import Scored
from analysis.campaign.today import FinalModel
from analysis.customers.customers import Customers
from analysis.customers.split import Split, random_split
from analysis.decision import points, scenarios
from analysis.decision.choice import Choice, choose
from analysis.decision.evaluation import Evaluation, Part
from analysis.decision.forecast import profit_range
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Policy
from analysis.decision.population import Population
from analysis.decision.sample import GainsTable, ScoredSample
from analysis.decision.sensitivity import average_prices, sensitivity
from analysis.decision.what_if import what_if
from analysis.inputs import Inputs
from analysis.models.candidates import CANDIDATES
from analysis.models.fitting import MOST_TRAINING_ROWS
from analysis.models.leaning import refuse_if_too_good
from analysis.models.threads import side_by_side
from analysis.models.validation import BlindScores, score_blind
from analysis.results import DataFacts, Forecast, Results
from analysis.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Comparison:
    """The history as the models scored it blind, and the choice among them."""

    customers: Customers
    """As the list counts them: with `data.person`, one row each."""
    blind: BlindScores
    validation: Part
    test: Part
    everyone: Part
    models: dict[str, Evaluation]
    choice: Choice
    too_good: list[str]

    @property
    def chosen(self) -> Evaluation:
        return self.models[self.choice.chosen]


@side_by_side()
def run_study(inputs: Inputs, make_split: Callable[[Customers], Split] = random_split) -> Results:
    settings, capacity = inputs.settings, inputs.settings.economics.capacity
    policy = Policy(np.inf if capacity is None else capacity, settings.control_share)

    # Check last period's promise, and undo its calls before anything is learnt.
    history, followed, correction = _follow_up(inputs)

    # Score everyone blind, calibrate and choose. Only validation informs a choice.
    compared = _compare(history, make_split(history), policy, inputs)

    # Forecast from every blind score, for today's customers if there are any.
    if inputs.present:
        results = _for_today(history, inputs.present.customers, compared, policy, inputs)
    else:
        results = _forecast(
            compared.everyone.population(compared.chosen.risk), compared, policy, inputs
        )
        priority = compared.everyone.payoff.priority(compared.chosen.risk)
        is_listed = priority >= results.forecast.recommended.threshold
        results = replace(results, traits=traits(compared.customers, is_listed))
    return replace(results, follow_up=followed, correction=correction, scores=_scores(compared))


def _follow_up(inputs: Inputs) -> tuple[Customers, FollowUp | None, Correction | None]:
    settings, history, correction = inputs.settings, inputs.past.customers, None
    if not inputs.previous:
        return history, None, None
    counted = history.one_row_each() if settings.by_person else history
    joined = join(inputs.previous, counted, settings)
    if settings.rules.experiments:
        counted, correction = correct(counted, joined)
        rows = history.person if settings.by_person else slice(None)
        history = history.assign(
            **{n: counted.frame[n].to_numpy()[rows] for n in ("weight", "weight_error")}
        )
    return history, follow_up(joined, counted, settings), correction


def _compare(history: Customers, split: Split, policy: Policy, inputs: Inputs) -> Comparison:
    settings, data = inputs.settings, inputs.settings.data
    blind = score_blind(history, split, settings.models, settings.seed)
    log.info("Comparing the models")
    counted = history.one_row_each() if settings.by_person else history
    count = history.highest if settings.by_person else np.asarray
    is_test = count(split.is_test)
    validation, test, everyone = (
        Part.of(counted, rows, settings.stakes, inputs.base, settings.seed)
        for rows in (~is_test, is_test, np.ones_like(is_test))
    )
    folds = [count(each.score)[~is_test] for each in split.rounds]
    scores = blind.scores | {name: history.supplied[name] for name in data.scores}
    tasks = (
        delayed(Evaluation.of)(count(s), validation, test, folds, policy) for s in scores.values()
    )
    models = dict(zip(scores, Parallel(-1, prefer="threads")(tasks), strict=True))
    aucs = {name: each.metrics.validation.auc for name, each in models.items()}
    too_good = refuse_if_too_good(
        data.history, aucs, blind.fits[-1], history, split.rounds[-1].score, data.allow
    )
    return Comparison(
        counted, blind, validation, test, everyone, models, choose(models, validation), too_good
    )


def _for_today(
    history: Customers, current: Customers, compared: Comparison, policy: Policy, inputs: Inputs
) -> Results:
    """Refit on all history, score today's customers, check them for drift, and draw up the list."""
    log.info("Ranking today's customers")
    settings, chosen, opt_outs = inputs.settings, compared.chosen, inputs.opt_outs
    model, today, risk_now = FinalModel.fit(
        compared.choice.chosen,
        history,
        current,
        compared.blind,
        chosen.calibration,
        settings.by_person,
        settings.seed,
    )
    is_barred = opt_outs.barred if opt_outs else np.zeros(len(current), dtype=bool)
    is_barred = current.highest(is_barred) if settings.by_person else is_barred
    sample = _sample(today, settings)
    population = Population.of(
        compared.everyone.sample(chosen.risk), compared.everyone.draws, sample, is_barred
    )

    def decide(some: Scored) -> tuple[np.ndarray, float]:
        theirs = _sample(some, settings).scaled_to(inputs.base)
        plan = policy.plan(replace(population, current=GainsTable(theirs), barred=None))
        listed, nobody = (
            round(plan.listed * len(some.risk) / inputs.base),
            np.zeros(len(some.risk), bool),
        )
        return some.customers.key[
            in_order(some, theirs.payoff, nobody, listed, settings.period)
        ], plan.totals.profit

    some = slice(drift.MOST_ROWS)  # a random sample, since rows are in hash order
    before = Scored(compared.customers.take(some), chosen.score[some], chosen.risk[some])
    shifts = drift.Drift(history.take(some), current.take(some), model.score, decide).check(
        settings.data.current, before, risk_now, settings.data.accept_drift
    )

    plan = policy.plan(population)
    rows, table = draw_up(
        plan, today, sample.payoff, is_barred, settings.rules.action, settings.period
    )
    why = model.explain(
        Scored(today.customers.take(rows), today.score[rows], today.risk[rows]), history
    )
    is_listed = np.zeros(len(is_barred), dtype=bool)
    is_listed[rows[: round(plan.listed)]] = True
    facts = ListFacts(
        contacts=round(plan.totals.contacts),
        controls=round(plan.controls),
        reserves=len(rows) - round(plan.listed),
        barred=int(is_barred.sum()),
        barred_unknown=opt_outs.unknown if opt_outs else 0,
    )
    return replace(
        _forecast(population, compared, policy, inputs),
        traits=traits(today.customers, is_listed),
        list_facts=facts,
        drift=shifts,
        call_list=table.assign(
            **{f"reason_{n + 1}": pd.Series(each, dtype="str") for n, each in enumerate(why.T)}
        ),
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
        trained={n: (CANDIDATES[n].label, CANDIDATES[n].description) for n in settings.models},
        choice=compared.choice,
        forecast=Forecast(
            population.rate,
            prices,
            payoff.per_customer,
            payoff.break_even,
            found,
            -float(population.forecast(population.base).profit),
            on_test,
        ),
        profit_curve=points.profit_curve(
            policy, population, [each.listed for each in found.values()]
        ),
        sensitivity=sensitivity(policy, population, prices, settings.rules.levers),
        cut_offs=scenarios.cut_offs(policy, population),
        alternatives=scenarios.compare(policy, population),
        auc_limits=scenarios.auc_limits(policy, population, validation.past.sample, test),
        rare=scenarios.rare(policy, population, validation, targets.rare_rate, *aims),
        what_if=what_if(policy, population, prices, targets.rare_rate),
        traits=(),
    )


def _data_facts(compared: Comparison, inputs: Inputs) -> DataFacts:
    rows = inputs.past.customers
    return DataFacts(
        customers=len(compared.customers),
        leavers=int(compared.customers.outcome.sum()),
        test=len(compared.test.outcome),
        base=inputs.base,
        columns=tuple(sorted((column.name for column in rows.columns), key=str.casefold)),
        training_limit=MOST_TRAINING_ROWS
        if len(rows) > MOST_TRAINING_ROWS and rows.columns
        else None,
        history=inputs.past.notes,
        current=inputs.present.notes if inputs.present else None,
        too_good=tuple(compared.too_good),
    )


def _scores(compared: Comparison) -> pd.DataFrame:
    """The table of scores.csv."""
    customers = compared.customers
    columns = {
        **customers.frame.filter(["id", "person"]),
        "part": pd.array(["validation", "test"], dtype="str").take(compared.test.rows.astype(int)),
        "outcome": customers.outcome.astype(np.int8),
        "weight": customers.weight,
        "value": compared.everyone.payoff.value,
    }
    for name, model in compared.models.items():
        columns |= {name: model.score, f"{name}_risk": model.risk}
    return pd.DataFrame(columns, copy=False)
