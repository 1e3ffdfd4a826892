"""Facts and flags of last period's promise."""

from analysis.archive.call_results import Dialling
from analysis.decision.save_rate import Trial
from analysis.report.formats import Formatter, count, counted, percent
from analysis.report.names import gap_parts


def facts(fmt: Formatter) -> dict[str, str]:
    results, last = fmt.results, fmt.results.review.follow_up
    trial, rate = last.trial if last else Trial("", 0, 0, 0, 0), results.measured_save_rate
    calls = last and last.dialling or Dialling(0, 0, 0, 0)
    realised = last.realised if last else None
    parts = gap_parts(fmt, last) if last and realised else {"": 0.0}
    periods = sum(bool(each.controls and each.called) for each in last.trials) if last else 0

    def left(leavers: float, of: float) -> str:
        return f"{count(leavers)} ({percent(leavers / of)})" if of else ""

    return {
        "last_period": trial.period,
        "dialled": count(calls.dialled),
        "reached": count(calls.reached),
        "took_offer": count(calls.took_offer),
        "controls_dialled": count(calls.controls_dialled),
        "last_contacts": count(last.calls) if last else "",
        "spent": fmt.price(last.spent or 0) if last else "",
        "n_refused": counted(results.list_facts.refused if results.list_facts else 0, "customer"),
        "n_followed_periods": counted(len(last.trend) if last else 0, "period"),
        "promised": fmt.money(last.promised.value) if last else "",
        "promised_range": fmt.span(last.promised) if last else "",
        "realised": fmt.money(realised.value) if realised else "",
        "realised_range": fmt.span(realised) if realised else "",
        "largest_gap": max(parts, key=lambda name: abs(parts[name])),
        "joined_contacts": count(trial.called),
        "joined_contacts_left": left(trial.called_left, trial.called),
        "joined_controls": count(trial.controls),
        "joined_controls_left": left(trial.controls_left, trial.controls),
        "n_not_joined": counted(last.not_joined if last else 0, "id"),
        "assumed_save_rate": percent(results.assumed_save_rate),
        "n_measured_periods": counted(periods, "period"),
        "measured_save_rate": "{} (likely {} to {})".format(*map(percent, vars(rate).values()))
        if rate
        else "",
        "profit_at_measured_rate": fmt.money(results.profit_if_measured(rate.value))
        if rate
        else "",
    }


def flags(fmt: Formatter) -> dict[str, object]:
    results, last = fmt.results, fmt.results.review.follow_up
    verdict = last.verdict if last and last.realised else None
    return {
        "followed_up": last,
        "dialling_known": last and last.dialling,
        "controls_dialled": last and last.dialling and last.dialling.controls_dialled,
        "some_refused": results.list_facts and results.list_facts.refused,
        "has_trend": last and len(last.trend) > 1,
        "promise_made": last and last.calls,
        "promise_checked": verdict,
        "above_promise": verdict == "above",
        "below_promise": verdict == "below",
        "as_promised": verdict == "as_promised",
        "too_early": verdict == "cannot_tell",
        "had_controls": last and last.trial.controls,
        "any_joined": last and last.trial.called,
        "some_not_joined": last and last.not_joined,
        "well_joined": last and not last.is_patchy,
        "save_rate_measured": last and last.save_rate,
        "save_rate_unmeasured": last
        and last.calls
        and results.settings.rules.needs_control_group
        and not last.save_rate,
        "save_rate_rejected": results.rejected_save_rate,
        "loses_money": results.loses_money,
        "save_rate_doubted": results.rejected_save_rate or results.loses_money,
    }
