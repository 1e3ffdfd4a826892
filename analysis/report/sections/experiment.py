"""An experiment's save rate, and the rates by group that it found."""

from analysis.customers.segments import in_order
from analysis.decision.effects import Measure
from analysis.decision.experiment import Experiment
from analysis.decision.uplift import RISK, GroupRates
from analysis.ranking.draws import Estimate
from analysis.report.formats import count, percent, percent_range, quoted, series
from analysis.report.formatter import Formatter
from analysis.report.markdown import Markdown
from analysis.report.section import Facts, of_one_action

EXPERIMENT = of_one_action(lambda results: results.effect.experiment)
BY_GROUP = of_one_action(lambda results: results.effect.rates)
UPLIFT = of_one_action(lambda results: results.forecast.uplift)
MEASURED = of_one_action(lambda results: results.effect.measure)
STATED = of_one_action(lambda results: results.effect.stated)


@EXPERIMENT.facts(
    """is.experiment arm_called arm_called_rate arm_control arm_control_rate experiment_save_rate
    experiment_save_rate_range tested_groupings is.one_save_rate
    difference_sought controls_needed is.enough_controls"""
)
def arms(fmt: Formatter, experiment: Experiment) -> Facts:
    trial, effect = experiment.trial, fmt.results.effect
    return {
        "is.experiment": True,
        "arm_called": count(trial.called),
        "arm_called_rate": percent(trial.called_left / trial.called),
        "arm_control": count(trial.controls),
        "arm_control_rate": percent(trial.controls_left / trial.controls),
        "experiment_save_rate": percent(experiment.save_rate.value),
        "experiment_save_rate_range": percent_range(experiment.save_rate),
        "tested_groupings": series([RISK, *(quoted(fmt.column(n)) for n in fmt.results.segments)]),
        "is.one_save_rate": effect.rates is None,
        "difference_sought": count(100 * experiment.difference),
        "controls_needed": count(experiment.controls_needed),
        "is.enough_controls": trial.controls >= experiment.controls_needed,
    }


@MEASURED.facts("is.save_rate_from_experiment")
def measured(fmt: Formatter, measure: Measure) -> Facts:
    return {"is.save_rate_from_experiment": fmt.results.effect.stated is None}


@STATED.facts("stated_save_rate")
def stated(fmt: Formatter, rate: float) -> Facts:
    return {"stated_save_rate": percent(rate)}


@BY_GROUP.facts("""is.save_rate_varies is.varies_by_risk varies_by is.rates_scaled
    is.some_driven_away driven_away""")
def groups(fmt: Formatter, rates: GroupRates) -> Facts:
    by = rates.grouping.by
    return {
        "is.save_rate_varies": True,
        "is.varies_by_risk": by is None,
        "varies_by": quoted(fmt.column(by)) if by else RISK,
        "is.rates_scaled": fmt.results.effect.stated is not None,
        "is.some_driven_away": rates.harmed,
        "driven_away": series(list(map(quoted, rates.harmed)), most=3),
    }


@UPLIFT.facts("is.persuasion_measured is.persuasion_helps persuasion_gain persuasion_gain_range")
def uplift(fmt: Formatter, gain: Estimate) -> Facts:
    return {
        "is.persuasion_measured": fmt.results.forecast.recommended.contacts,
        "is.persuasion_helps": gain.low > 0,
        "persuasion_gain": fmt.money(gain.value),
        "persuasion_gain_range": fmt.span(gain),
    }


@BY_GROUP.table
def save_rates(fmt: Formatter, rates: GroupRates) -> Markdown:
    return rates_by_group(fmt, rates)


def rates_by_group(fmt: Formatter, rates: GroupRates) -> Markdown:
    table = rates.table.dropna()
    rows = [
        [
            str(level),
            count(row["customers"]),
            percent(row["measured"]),
            f"{percent(row['low'])} to {percent(row['high'])}",
            percent(row["used"]),
        ]
        for level, row in table.loc[in_order(table["customers"])].iterrows()
    ]
    columns = {"level": 6, "customers": -4, "measured": -5, "range": -6, "used": -4}
    return fmt.table("save_rates", columns, rows, column=fmt.column(rates.grouping.by or RISK))
