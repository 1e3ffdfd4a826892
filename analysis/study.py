"""The method, in order. docs/method.md gives its reasons, sources and limits."""

import logging
from dataclasses import replace

import numpy as np

from analysis.campaign.correction import correct
from analysis.campaign.follow_up import follow_up, join
from analysis.campaign.today import rank_today
from analysis.customers.split import split
from analysis.decision.choice import choose
from analysis.decision.contender import Contender, Part
from analysis.decision.outlook import Outlook
from analysis.inputs import Inputs
from analysis.models.leaning import refuse_if_too_good
from analysis.models.threads import side_by_side
from analysis.models.validation import cross_validate
from analysis.results import DataFacts, Results, model_results, traits_on_test
from analysis.tables import Tables, score_table

log = logging.getLogger(__name__)


@side_by_side()
def run(inputs: Inputs) -> tuple[Results, Tables]:
    settings, history = inputs.settings, inputs.past.customers

    # Check last period's promise, and undo its calls before anything is learnt.
    followed = correction = None
    doubt = np.zeros(len(history))
    if inputs.previous:
        counted = history.one_row_each() if settings.by_person else history
        joined = join(inputs.previous, counted, settings)
        if settings.rules.experiments:
            counted, correction = correct(counted, joined)
            doubt[joined.rows] = correction.doubt
            history = (
                replace(history, weight=counted.weight[history.person])
                if settings.by_person
                else counted
            )
        followed = follow_up(joined, counted, settings)

    # Split once, score out of fold, calibrate and choose. Only validation informs a choice.
    seen_rows, unseen_rows = split(history)
    scored = cross_validate(seen_rows, unseen_rows, settings)
    parts = [seen_rows, unseen_rows]
    if settings.by_person:
        scored, parts = scored.by_person(*parts), [each.one_row_each() for each in parts]
    doubts = np.split(doubt, np.cumsum([len(each) for each in parts]))
    validation, test = (
        Part.of(each, settings, inputs.base, d) for each, d in zip(parts, doubts, strict=False)
    )
    log.info("Comparing the models")
    contenders = {n: Contender.of(s, validation, settings) for n, s in scored.validation.items()}
    aucs = {name: each.standing.measures.auc for name, each in contenders.items()}
    data = settings.data
    too_good = refuse_if_too_good(data.history, aucs, scored.fitted, unseen_rows, data.allow)
    choice = choose(contenders, validation)
    chosen, calibration = choice.chosen, contenders[choice.chosen].calibration

    # Refit on all history, and apply the rule to today's customers.
    today = plan = listed = None
    if inputs.present:
        log.info("Ranking today's customers")
        today, plan, listed = rank_today(
            history,
            inputs.present.customers,
            inputs.opt_outs,
            chosen,
            calibration,
            scored,
            test.customers.weight,
            settings,
        )

    # Choose the operating points on validation, and verify them once on test.
    log.info("Forecasting the profit")
    seen = validation.book(calibration(scored.validation[chosen]))
    unseen = test.book(calibration(scored.test[chosen]))
    outlook = Outlook.of(seen, unseen, settings, plan)

    results = Results(
        settings=settings,
        data=DataFacts.of(inputs.past, inputs.present, validation, test, too_good),
        models=model_results(contenders, scored.test, test, settings),
        choice=choice,
        outlook=outlook,
        traits=today.traits if today else traits_on_test(test.customers, unseen, outlook),
        today=today,
        follow_up=followed,
        correction=correction,
    )
    named = {"validation": (validation, scored.validation), "test": (test, scored.test)}
    return results, Tables(score_table(named, contenders), listed)
