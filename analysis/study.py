"""The method, in order. docs/method.md gives its reasons, sources and limits."""

from collections.abc import Sequence

from analysis.archive.archive import Archive
from analysis.campaign.call_list import draw_up
from analysis.campaign.exclusions import Exclusions
from analysis.campaign.profile import Profile
from analysis.campaign.review import Review, review_lists
from analysis.campaign.settling import Settling
from analysis.decision.action import Action
from analysis.decision.comparison import Comparison
from analysis.decision.decision import Decision
from analysis.decision.forecast import Forecast
from analysis.decision.policy import Policy
from analysis.decision.scenarios import Scenarios
from analysis.models.cross_prediction import cross_predict
from analysis.models.fitting import Model
from analysis.models.threads import side_by_side
from analysis.results import CustomerRows, Results
from analysis.sources.source import Source


def decide(
    source: Source, archive: Archive, models: Sequence[Model]
) -> tuple[Decision, Review, Exclusions]:
    """Review the earlier lists, compare the models out of fold, and apply the policy.

    `Decision.of` fits the action's effect, which may change the chosen model. Then it
    refits that model, scores today's customers, and sizes the list.
    """
    settings, earlier = source.settings, source.outcomes(archive.lists)
    action = Action.of(
        settings, source.history, archive.effects_for(source.today or source.history)
    )
    exclusions = Exclusions.of(source, archive, earlier)
    review, history = review_lists(earlier, source, archive, action)  # as if nobody were called
    values = source.values(history)
    predicted = cross_predict(values.assign(history), source.split, models, settings.seed)
    comparison = Comparison.of(predicted, action.payoff, Policy.of(settings), source.facts.base)
    decision = Decision.of(comparison, action, values, source.today, exclusions.is_barred)
    return decision, review, exclusions


def run_study(source: Source, archive: Archive) -> Results:
    """Decide, check the decision, and price it in every way that the report shows."""
    settings, models = source.settings, source.models()
    with side_by_side():
        decision, review, exclusions = decide(source, archive, models)
        too_good = source.check_leakage(decision.comparison)
        drift = source.check_drift(decision, lambda altered, few: decide(altered, archive, few)[0])
        forecast = Forecast.of(decision, settings.targets)
        call_list = draw_up(decision, exclusions, source)
        return Results(
            settings=settings,
            data=source.facts,
            review=review,
            loss=decision.values.loss,
            evidence=decision.comparison.evidence(),
            too_good=too_good,
            drift=drift,
            effects=decision.action.effects,
            forecast=forecast,
            scenarios=Scenarios.of(decision, forecast, settings),
            backtest=source.backtest(decision),
            settling=Settling.of(decision),
            profile=Profile.of(decision, call_list),
            list_facts=call_list.facts if call_list else None,
            rows=CustomerRows(
                decision.comparison.table(), decision.risks(), call_list, archive.refusals
            ),
        )
