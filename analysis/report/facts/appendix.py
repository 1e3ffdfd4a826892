"""Facts and flags of the data's checks and of the workings."""

from analysis.ranking.example import ten_customers
from analysis.report.formats import Formatter, count, counted, percent, quoted, series
from analysis.report.names import whole_counts

MOST_NAMED = 8
FEW_LEAVERS = 200


def facts(fmt: Formatter) -> dict[str, str]:
    results, w, example = fmt.results, fmt.words, ten_customers()
    data, stated, counts, correction = (
        results.data,
        results.settings.data,
        whole_counts(results),
        results.review.correction,
    )
    won, days = sum(example.pairs_won), filter(None, [stated.history_date, stated.current_date])
    shifts = [
        f"{quoted(fmt.column(e.name or 'risk'))} ({percent(e.change.of_list)})"
        for e in results.drift
    ]
    return {
        "n_past_customers": counted(
            results.evidence.customers, f"past {w.customer if results.backtest is None else 'case'}"
        ),
        "outcome_rate": percent(results.evidence.outcome_rate),
        "true_rate": percent(stated.true_rate or results.evidence.outcome_rate),
        "validation_size": count(results.evidence.customers - results.evidence.test),
        "test_size": count(results.evidence.test),
        "leavers_by_risks": count(results.forecast.by_its_risks),
        "test_profit": fmt.money(results.forecast.on_test.value),
        "test_profit_range": fmt.span(results.forecast.on_test),
        # The appendix is for the analyst, so it names columns as the file does.
        "suspects": series(
            [f"{quoted(name)} ({why})" for name, why in data.history.suspects.items()]
        ),
        "leaned_on": series(list(map(quoted, results.too_good)), MOST_NAMED),
        "ready_made": series(list(map(quoted, stated.scores)), MOST_NAMED),
        "columns": series(list(map(quoted, data.columns))),
        "excluded_columns": series(
            [f"{quoted(name)} ({why})" for name, why in data.history.excluded.items()]
        ),
        "drift": series(shifts, MOST_NAMED),
        "n_barred": counted(results.list_facts.barred if results.list_facts else 0, w.customer),
        "corrected_contacts": count(correction.called) if correction else "",
        "correction_rate": percent(correction.save_rate) if correction else "",
        "training_limit": count(results.evidence.training_limit or 0),
        # An inferred day is the date in some customer's row, so only a stated one is given.
        "stated_days": series([day.isoformat() for day in days]),
        "example_pairs": str(example.pairs),
        "example_sum": f"{' + '.join(map(str, example.pairs_won))} = {won}",
        "example_auc": f"{won}/{example.pairs} = {example.sweep.auc:.2f}",
        "accuracy": f"{counts.accuracy:.1%}",
        "accuracy_of_nothing": f"{counts.accuracy_of_doing_nothing:.1%}",
        "n_all_leavers": counted(counts.true_positive + counts.false_negative, w.leaver),
        "missed": count(counts.false_negative),
        "n_wasted": counted(counts.false_positive, w.stayer),
        "seed": str(results.settings.seed),
    }


def flags(fmt: Formatter) -> dict[str, object]:
    results, stated, data = fmt.results, fmt.results.settings.data, fmt.results.data
    forecast = results.forecast
    return {
        "test_differs": not forecast.recommended.profit.holds(forecast.on_test.value),
        "risks_corrected": results.list_facts
        and abs(forecast.by_its_risks - forecast.recommended.leavers)
        > max(0.05 * forecast.by_its_risks, 1),
        "oversampled": stated.true_rate,
        "few_leavers": results.evidence.leavers < FEW_LEAVERS,
        "suspects_allowed": data.history.suspects,
        "too_good": results.too_good,
        "no_leak_found": data.columns
        and not (data.history.suspects or results.too_good or results.data.orders),
        "ready_made": stated.scores,
        "trained": data.columns,
        "some_excluded": data.history.excluded,
        "drifted": results.drift,
        "steady": results.list_facts and not (results.drift or results.data.orders),
        "opt_outs": results.list_facts and results.settings.campaign.do_not_call,
        "corrected": results.review.correction and results.review.correction.called,
        "sampled": results.evidence.training_limit,
        "several_rows": data.history.further_rows or data.current and data.current.further_rows,
        "dated": data.history.snapshot and not stated.date,
        "days_stated": stated.history_date and (stated.current_date or not stated.current),
    }
