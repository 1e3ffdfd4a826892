"""Facts and flags of the segments, and of an experiment."""

from analysis.campaign.traits import FEWEST_CUSTOMERS
from analysis.decision.experiment import Experiment
from analysis.decision.save_rate import Trial
from analysis.decision.uplift import RISK
from analysis.ranking.draws import Estimate
from analysis.report.formats import Formatter, count, percent, quoted, series


def facts(fmt: Formatter) -> dict[str, str]:
    return _experiment(fmt) | {"fewest_in_a_level": str(FEWEST_CUSTOMERS)}


def _experiment(fmt: Formatter) -> dict[str, str]:
    experiment = fmt.results.effect.experiment or Experiment(
        Trial("", 1, 1, 1, 1), Estimate(0, 0, 0), 1
    )
    trial, rates, gain = (
        experiment.trial,
        fmt.results.effect.rates,
        fmt.results.forecast.uplift or Estimate(0, 0, 0),
    )
    found = {
        "arm_called": count(trial.called),
        "arm_called_rate": percent(trial.called_left / trial.called),
        "arm_control": count(trial.controls),
        "arm_control_rate": percent(trial.controls_left / trial.controls),
        "experiment_save_rate": percent(experiment.save_rate.value),
        "experiment_save_rate_range": f"{percent(experiment.save_rate.low)} to "
        + percent(experiment.save_rate.high),
        "stated_save_rate": percent(fmt.results.settings.stakes.get("save_rate") or 0),
        "tested_groupings": series([RISK, *(quoted(fmt.column(n)) for n in fmt.results.segments)]),
        "varies_by": quoted(fmt.column(rates.grouping.by)) if rates and rates.grouping.by else RISK,
        "driven_away": series(list(map(quoted, rates.harmed if rates else [])), most=3),
        "persuasion_gain": fmt.money(gain.value),
        "persuasion_gain_range": fmt.span(gain),
        "difference_sought": count(100 * experiment.difference),
        "controls_needed": count(experiment.controls_needed),
    }
    return found if fmt.results.effect.experiment or rates else dict.fromkeys(found, "")


def flags(fmt: Formatter) -> dict[str, object]:
    results, experiment = fmt.results, fmt.results.effect.experiment
    rates, gain = results.effect.rates, results.forecast.uplift
    is_stated = results.settings.stakes.get("save_rate") is not None
    return {
        "segments": results.segments,
        "experiment": experiment,
        "save_rate_from_experiment": experiment and not is_stated,
        "save_rate_varies": rates,
        "varies_by_risk": rates and rates.grouping.by is None,
        "rates_scaled": rates and is_stated,
        "persuasion_measured": gain and results.forecast.recommended.contacts,
        "one_save_rate": experiment and not rates,
        "enough_controls": experiment and experiment.trial.controls >= experiment.controls_needed,
        "some_driven_away": rates and rates.harmed,
        "persuasion_helps": gain and gain.low > 0,
    }
