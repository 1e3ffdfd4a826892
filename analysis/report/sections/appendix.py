"""The data's checks, and the workings."""

from analysis.campaign.call_list import ListFacts
from analysis.campaign.correction import Correction
from analysis.config.phrases import capital
from analysis.ranking.example import ten_customers
from analysis.report.formats import count, counted, percent, quoted, series
from analysis.report.formatter import Formatter
from analysis.report.markdown import NONE, Markdown
from analysis.report.section import ALWAYS, Facts, Section
from analysis.report.sections.decision import whole_counts
from analysis.report.sections.orders import log_counts
from analysis.results import Results
from analysis.sources.typed import ReadingNotes

MOST_NAMED = 8
FEW_LEAVERS = 200
LISTED = Section(lambda results: results.list_facts)
CORRECTED = Section(lambda results: results.review.correction)


@ALWAYS.facts()
def history(fmt: Formatter, results: Results) -> Facts:
    evidence, stated, data = results.evidence, results.settings.data, results.data
    forecast, limit = results.forecast, evidence.training_limit
    past = (
        fmt.counted(evidence.customers, "customer")
        if results.backtest is None
        else counted(evidence.customers, "case")
    )
    # An inferred day is the date in some customer's row, so only a stated one is given.
    days = [each.isoformat() for each in (stated.history_date, stated.current_date) if each]
    return {
        "n_past_customers": past.replace(" ", " past ", 1),
        "outcome_rate": percent(evidence.outcome_rate),
        "is.oversampled": stated.true_rate,
        "true_rate": percent(stated.true_rate or evidence.outcome_rate),
        "is.few_leavers": evidence.leavers < FEW_LEAVERS,
        "validation_size": count(evidence.customers - evidence.test),
        "test_size": count(evidence.test),
        "is.test_differs": not forecast.recommended.profit.holds(forecast.on_test.value),
        "test_profit": fmt.money(forecast.on_test.value),
        "test_profit_range": fmt.span(forecast.on_test),
        "leavers_by_risks": count(forecast.by_its_risks),
        "is.sampled": limit,
        "training_limit": limit and count(limit),
        "is.several_rows": any(each.further_rows for each in (data.history, data.current) if each),
        "is.dated": data.history.snapshot and not stated.date,
        "is.days_stated": stated.history_date and (stated.current_date or not stated.current),
        "stated_days": series(days),
        "seed": str(results.settings.seed),
    }


@ALWAYS.facts()
def columns(fmt: Formatter, results: Results) -> Facts:
    """The appendix is for the analyst, so it names columns as the file does."""
    data, notes, scores = results.data, results.data.history, results.settings.data.scores
    shifts = [
        f"{quoted(fmt.column(e.name or 'risk'))} ({percent(e.change.of_list)})"
        for e in results.drift
    ]
    return {
        "is.trained": data.columns,
        "columns": series(list(map(quoted, data.columns))),
        "is.some_excluded": notes.excluded,
        "excluded_columns": _with_reasons(notes.excluded),
        "is.suspects_allowed": notes.suspects,
        "suspects": _with_reasons(notes.suspects),
        "is.too_good": results.too_good,
        "leaned_on": series(list(map(quoted, results.too_good)), MOST_NAMED),
        "is.no_leak_found": data.columns
        and not (notes.suspects or results.too_good or data.orders),
        "is.ready_made": scores,
        "ready_made": series(list(map(quoted, scores)), MOST_NAMED),
        "is.drifted": shifts,
        "drift": series(shifts, MOST_NAMED),
    }


@LISTED.facts("is.risks_corrected is.steady is.opt_outs n_barred is.some_refused n_refused")
def today(fmt: Formatter, listed: ListFacts) -> Facts:
    results, forecast = fmt.results, fmt.results.forecast
    correction = abs(forecast.by_its_risks - forecast.recommended.leavers)
    return {
        "is.risks_corrected": correction > max(0.05 * forecast.by_its_risks, 1),
        "is.steady": not (results.drift or results.data.orders),
        "is.opt_outs": results.settings.campaign.do_not_call,
        "n_barred": results.settings.campaign.do_not_call
        and fmt.counted(listed.barred, "customer"),
        "is.some_refused": listed.refused,
        "n_refused": results.effect.needs_control_group and fmt.counted(listed.refused, "customer"),
    }


@LISTED.facts("is.some_resting n_resting rest_days")
def rest(fmt: Formatter, listed: ListFacts) -> Facts:
    days = fmt.results.settings.campaign.rest_days
    return {
        "is.some_resting": listed.resting,
        "n_resting": days and fmt.counted(listed.resting, "customer"),
        "rest_days": days and counted(days, "day"),
    }


@CORRECTED.facts(
    """is.corrected corrected_contacts correction_rate is.correction_assumed
    is.some_not_undone not_undone"""
)
def earlier_calls(fmt: Formatter, correction: Correction) -> Facts:
    rates, last = list(correction.save_rates.items()), fmt.results.review.follow_up
    return {
        "is.corrected": correction.called,
        "corrected_contacts": count(correction.called),
        "correction_rate": series(
            [
                f"{percent(rate)} for {fmt.of_action(name).words['calls']}"
                if rates[1:]
                else percent(rate)
                for name, rate in rates
            ]
        ),
        "is.correction_assumed": not (last and last.save_rates.keys() & correction.save_rates),
        "is.some_not_undone": correction.not_undone,
        "not_undone": series(correction.not_undone),
    }


@ALWAYS.facts()
def workings(fmt: Formatter, results: Results) -> Facts:
    worked, counts = ten_customers(), whole_counts(results)
    won = sum(worked.pairs_won)
    return {
        "example_pairs": str(worked.pairs),
        "example_sum": f"{' + '.join(map(str, worked.pairs_won))} = {won}",
        "example_auc": f"{won}/{worked.pairs} = {worked.sweep.auc:.2f}",
        "accuracy": f"{counts.accuracy:.1%}",
        "accuracy_of_nothing": f"{counts.accuracy_of_doing_nothing:.1%}",
        "n_all_leavers": fmt.counted(counts.true_positive + counts.false_negative, "leaver"),
        "missed": count(counts.false_negative),
        "n_wasted": fmt.counted(counts.false_positive, "stayer"),
    }


@ALWAYS.table
def reading(fmt: Formatter, results: Results) -> Markdown | None:
    """What reading each file met."""
    data, phrase = results.data, fmt.say.under("tables.reading")
    met = log_counts(fmt, data.orders) if data.orders else []
    rows = [[phrase["orders"], capital(what), how_many] for what, how_many in met]
    for file, notes in {"history": data.history, "today": data.current}.items():
        found = _met(notes).items() if notes else ()
        rows += [[phrase[file], phrase[key], how_many] for key, how_many in found]
    return fmt.table("reading", {"file": 2, "found": 9, "count": 9}, rows) if rows else None


@ALWAYS.table
def example(fmt: Formatter, results: Results) -> Markdown:
    worked = ten_customers()
    sweep = worked.sweep
    steps = zip(
        sweep.thresholds[1:], worked.left, sweep.positives[1:], sweep.negatives[1:], strict=True
    )
    rows = [
        [
            f"{score:.2f}",
            fmt.say(f"tables.example.{'leaver' if left else 'stayer'}"),
            f"{up:.0f}/{sweep.positives[-1]:.0f}",
            f"{right:.0f}/{sweep.negatives[-1]:.0f}",
        ]
        for score, left, up, right in steps
    ]
    return fmt.table("example", {"score": 3, "left": -3, "tpr": -3, "fpr": -3}, rows)


@ALWAYS.table
def cut_offs(fmt: Formatter, results: Results) -> Markdown:
    rows = [
        [
            percent(risk),
            count(cut["contacts"]),
            *map(percent, cut[["recall", "false_positive_rate"]]),
            percent(cut["precision"]) if cut["contacts"] else NONE,
            percent(cut["accuracy"]),
            fmt.money(cut["profit"]),
        ]
        for risk, cut in results.cut_offs.iterrows()
    ]
    others = ["contacts", "tpr", "fpr", "precision", "accuracy", "profit"]
    return fmt.first.table("cut_offs", {"risk": 4} | dict.fromkeys(others, -3), rows)


def _with_reasons(columns: dict[str, str]) -> str:
    return series([f"{quoted(name)} ({why})" for name, why in columns.items()])


def _met(notes: ReadingNotes) -> dict[str, str]:
    """The key of each phrase that applies to a file -> its count of rows, or of cells."""
    rows = {
        "no_outcome": notes.no_outcome + notes.other_outcome,
        "other_arms": notes.other_arms,
        "unbalanced": notes.unbalanced,
        "too_recent": notes.too_recent,
        "footers": notes.footer_rows,
        "copies": notes.copies,
    }
    found = {key: count(each) for key, each in rows.items() if each}
    for key in ("blanks", "coded", "filled_blanks", "new_levels"):
        cells = sorted(getattr(notes, key).items(), key=lambda item: (-item[1], item[0]))
        if cells:
            found[key] = series([f"{quoted(name)} ({count(n)})" for name, n in cells], MOST_NAMED)
    return found
