"""The method, in order. docs/method.md gives its reasons, sources and limits."""

import logging

from analysis.campaign.correction import correct
from analysis.campaign.follow_up import follow_up, join
from analysis.campaign.today import rank_today
from analysis.customers.split import split
from analysis.decision.choice import choose
from analysis.decision.contender import Contender, Part
from analysis.decision.outlook import Outlook
from analysis.inputs import Inputs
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
    if inputs.previous:
        joined = join(inputs.previous, history, settings)
        if settings.rules.experiments:
            history, correction = correct(history, joined)
        followed = follow_up(joined, history, settings)

    # Split once, score out of fold, calibrate and choose. Only validation informs a choice.
    doubt = correction.doubt if correction else 0.0
    validation, test = (Part.of(each, settings, inputs.base, doubt) for each in split(history))
    scored = cross_validate(validation.customers, test.customers, settings)
    log.info("Comparing the models")
    contenders = {n: Contender.of(s, validation, settings) for n, s in scored.validation.items()}
    choice = choose(contenders, validation)
    chosen, calibration = choice.chosen, contenders[choice.chosen].calibration

    # Refit on all history, and apply the rule to today's customers.
    today = plan = listed = None
    if inputs.present:
        log.info("Ranking today's customers")
        today, plan, listed = rank_today(
            history, inputs.present.customers, inputs.barred, chosen, calibration, scored, settings
        )

    # Choose the operating points on validation, and verify them once on test.
    log.info("Forecasting the profit")
    seen = validation.book(calibration(scored.validation[chosen]))
    unseen = test.book(calibration(scored.test[chosen]))
    outlook = Outlook.of(seen, unseen, settings, plan)

    results = Results(
        settings=settings,
        data=DataFacts.of(inputs.past, inputs.present, test),
        models=model_results(contenders, scored.test, test, settings),
        choice=choice,
        outlook=outlook,
        traits=today.traits if today else traits_on_test(test.customers, unseen, outlook),
        today=today,
        follow_up=followed,
        correction=correction,
    )
    parts = {"validation": (validation, scored.validation), "test": (test, scored.test)}
    return results, Tables(score_table(parts, contenders), listed)
