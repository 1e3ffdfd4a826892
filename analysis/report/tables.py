"""The report's tables. Each takes the results, and gives Markdown that a cell can show."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

import pandas as pd
from IPython.display import Markdown

from analysis.decision.points import OperatingPoint
from analysis.models.candidates import LABELS
from analysis.ranking.example import ten_customers
from analysis.report import escape
from analysis.report import segments as by_level
from analysis.report.formats import (
    RATE_LEVERS,
    Formatter,
    capital,
    count,
    counted,
    day,
    percent,
    quoted,
    series,
)
from analysis.report.markdown import NONE, pipe_table
from analysis.report.names import (
    RECORD_AMOUNTS,
    gap_parts,
    log_counts,
    promises,
    record_amounts,
    trait_phrase,
)
from analysis.report.what_if import panel
from analysis.results import Results

MOST_NAMED = 8


def options(results: Results) -> Markdown:
    fmt, points, capacity = (
        Formatter(results),
        results.forecast.points,
        results.settings.economics.capacity,
    )
    w = fmt.words
    rows = [
        [
            fmt.point(name) + " †" * (capacity is not None and round(point.contacts) > capacity),
            "50% risk"
            if name == "default" and results.forecast.per_customer
            else fmt.threshold(point.threshold),
            count(point.contacts),
            percent(point.recall),
            percent(point.false_positive_rate),
            fmt.money(point.profit.value),
            fmt.span(point.profit) if point.contacts else NONE,
        ]
        for name, point in points.items()
        if name == "recommended" or point != points["recommended"] or name.endswith("target")
    ]
    columns = {
        "Option": 14,
        "Cut-off": -5,
        capital(w.calls): -6,
        f"{capital(w.leavers)} {w.reached}": -7,
    }
    columns |= {f"{capital(w.stayers)} {w.called}": -7, capital(w.profit): -7, "Likely range": -14}
    return _table(columns, rows, bold=0)


def sensitivity(results: Results) -> Markdown:
    fmt, forecast = Formatter(results), results.forecast
    w, tipping = fmt.words, {"zero": "This list breaks even at"}
    if not forecast.recommended.contacts:
        tipping = {"edge": f"First {w.calls} pay at"}
    elif forecast.binds:
        tipping = {"edge": "The list starts to shrink at"} | tipping
    rows = [
        [
            capital(w.levers[key]),
            fmt.lever(key, row["now"]),
            *map(fmt.money, row[["lower", "higher"]]),
            *(
                NONE
                if math.isnan(e)
                else fmt.lever(key, e if key in RATE_LEVERS else float(f"{e:.3g}"))
                for e in row[list(tipping)]
            ),
        ]
        for key, row in results.sensitivity.iterrows()
    ]
    columns = {"Assumption": 6, "Now": -3, "If a quarter lower": -4, "If a quarter higher": -4}
    return _table(columns | dict.fromkeys(tipping.values(), -4), rows)


def gap(results: Results) -> Markdown | None:
    fmt, last = Formatter(results), results.review.follow_up
    if not (last and last.realised and last.result):
        return None
    compared = [
        (
            f"{capital(fmt.words.rate)}, with no {fmt.words.calls}",
            last.promised_rate,
            last.outcome_rate,
        ),
        (
            f"Ranking: share of the list who would {fmt.words.leave}",
            last.promised_precision,
            last.result.observed.precision,
        ),
        ("Save rate", last.promised_save_rate, last.result.observed.save_rate.value),
    ]
    steps = [[name, *(f"{e:.1%}".replace("-", "−") for e in both)] for name, *both in compared]
    steps.append(
        ["Spent on calls and offers", *map(fmt.price, (last.result.assumed_spend, last.spent or 0))]
    )
    parts = ("+" * (part > 0) + fmt.exactly(part) for part in gap_parts(fmt, last).values())
    rows = [[*step, part] for step, part in zip(steps, parts, strict=False)]
    ends = {"Promised": last.promised, "Realised": last.realised}
    first, total = ([name, "", "", fmt.money(each.value)] for name, each in ends.items())
    columns = {"Step": 5, "Expected": -2, "Found": -2, capital(fmt.words.profit): -2}
    return _table(columns, [first, *rows, total], bold=len(rows) + 1)


def track_record(results: Results) -> Markdown | None:
    fmt, made = Formatter(results), promises(results)
    (amounts, digits), w = record_amounts(fmt), fmt.words
    money, names = (
        partial(fmt.money, digits=digits),
        list(RECORD_AMOUNTS[: 2 + bool(results.data.orders)]),
    )
    rows = [
        [
            day(when),
            count(row["contacts"]),
            f"{count(row['promised_leavers'])} / {count(row['leavers'])}",
            " to ".join(map(money, shown[["profit_low", "profit_high"]])),
            "no" if not row["profit_low"] <= row["profit"] <= row["profit_high"] else "yes",
            *map(money, shown[names]),
        ]
        for when, (_, row), (_, shown) in zip(
            made.index, made.iterrows(), amounts.iterrows(), strict=True
        )
    ]
    total = ["All", "", "", "", "", *map(money, amounts[names].sum())]
    columns = {"List of": 8, capital(w.calls): -5, f"{capital(w.leavers)}: forecast / found": -9}
    columns |= {"Likely range": -13, "Held": -3, "Promised": -6, "Delivered": -6}
    columns |= {"Recency rule": -6} if results.data.orders else {}
    return _table(columns, [*rows, total], bold=len(rows)) if rows else None


def segments(results: Results, **sentences: str) -> Markdown | None:
    """For each segment: those of the sentences that apply, filled in, and its table."""
    fmt = Formatter(results)
    parts = [by_level.passage(fmt, name, sentences) for name in results.segments]
    return Markdown("\n\n".join(parts)) if parts else None


def save_rates(results: Results) -> Markdown | None:
    if not (rates := results.effect.rates):
        return None
    rows = [
        [
            str(level),
            count(row["customers"]),
            percent(row["measured"]),
            f"{percent(row['low'])} to {percent(row['high'])}",
            percent(row["used"]),
        ]
        for level, row in rates.table.dropna().iterrows()
    ]
    name = Formatter(results).column(rates.grouping.by or "risk")
    columns = {"Customers": -4, "Save rate, measured": -5, "Likely range": -6, "Used": -4}
    return _table({f"{escape.markdown(name)} ": 6} | columns, rows)


def traits(results: Results) -> Markdown | None:
    fmt = Formatter(results)
    rows = [
        [trait_phrase(fmt, t), percent(t.among_listed), percent(t.among_others)]
        for t in results.profile.traits
    ]
    return _table({"Trait": 7, "On the list": -2, "All others": -2}, rows) if rows[1:] else None


def models(results: Results) -> Markdown:
    fmt, chosen = Formatter(results), results.evidence.choice.chosen
    ranked = sorted(results.evidence.metrics.items(), key=lambda item: -item[1].validation.profit)
    rows = [
        [
            fmt.model_tag(name),
            fmt.money(model.validation.profit),
            "chosen" if name == chosen else fmt.span(results.evidence.choice.gaps[name, chosen]),
            f"{model.auc.value:.3f}",
            fmt.money(model.test.profit),
            f"{model.test.auc:.3f}",
        ]
        for name, model in ranked
    ]
    columns = {"Model": 11, "In validation": -7, "Likely gap to the chosen": -13, "AUC": -4}
    return _table(
        columns | {"In the test": -6, "Test AUC": -5}, rows, bold=list(dict(ranked)).index(chosen)
    )


def model_details(results: Results) -> Markdown:
    rows = [
        [
            Formatter(results).model_tag(name),
            capital(LABELS.get(name, ("", "a ready-made score"))[1]),
            f"{model.auc.low:.2f}–{model.auc.high:.2f}",
            f"{min(model.fold_aucs):.2f}–{max(model.fold_aucs):.2f}" if model.fold_aucs else NONE,
            f"{model.average_precision.value:.3f} "
            f"({model.average_precision.low:.2f}–{model.average_precision.high:.2f})",
        ]
        for name, model in results.evidence.metrics.items()
    ]
    parts = "folds" if results.backtest is None else "periods"
    columns = {"Model": 9, "What it is": 17, "AUC, 95% interval": -5, f"AUC over the {parts}": -5}
    return _table(columns | {"Average precision (95% interval)": -8}, rows)


def rare(results: Results) -> Markdown:
    fmt, now, then = (
        Formatter(results),
        results.evidence.metrics[results.evidence.choice.chosen].validation,
        results.scenarios.rare,
    )

    def row(rate: float, auc: float, average_precision: float, point: OperatingPoint) -> list[str]:
        shares = [percent(e) if point.contacts else NONE for e in (point.precision, point.recall)]
        measures = [f"{auc:.2f}", f"{average_precision:.2f}", count(point.contacts)]
        return [percent(rate), *measures, *shares, fmt.money(point.profit.value)]

    names = [
        fmt.words.rate,
        "AUC",
        "average precision",
        fmt.words.calls,
        "precision",
        "recall",
        fmt.words.profit,
    ]
    rows = [
        row(results.forecast.rate, now.auc, now.average_precision, results.forecast.recommended),
        row(then.rate, then.auc, then.average_precision, then.points["recommended"]),
    ]
    return _table({capital(name): -3 if n else 3 for n, name in enumerate(names)}, rows)


def reading(results: Results) -> Markdown | None:
    """What reading each file met."""

    def named(counts: dict[str, int]) -> str:
        largest_first = sorted(counts, key=lambda name: (-counts[name], name))
        return series([f"{quoted(n)} ({count(counts[n])})" for n in largest_first], MOST_NAMED)

    met = log_counts(results.data.orders.notes) if results.data.orders else {}
    rows = [["Orders", capital(what), counted(each, "row")] for what, each in met.items()]
    for file, notes in {"History": results.data.history, "Today": results.data.current}.items():
        found = notes and {
            "Rows with neither outcome, left out": notes.no_outcome + notes.other_outcome,
            "Rows of neither arm, left out": notes.other_arms,
            "Rows left out at random, to make the arms alike": notes.unbalanced,
            "Rows too recent to have an outcome, left out": notes.too_recent,
            "Totals or notes, left out": notes.footer_rows,
            "Copies of another row, kept together": notes.copies,
            "Blanks, used as information": named(notes.blanks),
            "Far-out codes, read as blank": named(notes.coded),
            "Blank amounts, given the median": named(notes.filled_blanks),
            "New values, counted as “other”": named(notes.new_levels),
        }
        rows += [
            [file, what, count(e) if isinstance(e, int) else str(e)]
            for what, e in (found or {}).items()
            if e
        ]
    return _table({"File": 2, "Found": 9, "How many": 9}, rows) if rows else None


def example(results: Results) -> Markdown:
    worked = ten_customers()
    sweep = worked.sweep
    steps = zip(
        sweep.thresholds[1:], worked.left, sweep.positives[1:], sweep.negatives[1:], strict=True
    )
    rows = [
        [
            f"{score:.2f}",
            "yes" if left else "no",
            f"{up:.0f}/{sweep.positives[-1]:.0f}",
            f"{right:.0f}/{sweep.negatives[-1]:.0f}",
        ]
        for score, left, up, right in steps
    ]
    return _table(
        {"Score": 3, capital(Formatter(results).words.left): -3, "TPR": -3, "FPR": -3}, rows
    )


def cut_offs(results: Results) -> Markdown:
    fmt = Formatter(results)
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
    names = [
        capital(fmt.words.calls),
        "TPR",
        "FPR",
        "Precision",
        "Accuracy",
        capital(fmt.words.profit),
    ]
    return _table({"Risk of at least": 4} | dict.fromkeys(names, -3), rows)


def frame(table: pd.DataFrame, digits: int = 0) -> Markdown:
    """A DataFrame of the analyst's own, with its index, and its numbers to `digits` decimals."""

    def shown(cell: object) -> str:
        if isinstance(cell, float | int) and not isinstance(cell, bool):
            return NONE if math.isnan(cell) else f"{cell:,.{digits}f}".replace("-", "−")
        return " ".join(map(str, cell)) if isinstance(cell, tuple) else str(cell)

    names = [escape.markdown(shown(each)) for each in [table.index.name or " ", *table.columns]]
    rows = [list(map(shown, row)) for row in table.astype(object).itertuples()]
    return _table({name: -2 if n else 3 for n, name in enumerate(names)}, rows)


def what_if(results: Results) -> Markdown:
    """The controls and the tables of the what-if panel, for HTML alone."""
    return Markdown(f"```{{=html}}\n{panel(Formatter(results))}\n```")


def _table(
    columns: dict[str, int], rows: Iterable[Sequence[str]], bold: int | None = None
) -> Markdown:
    return Markdown(pipe_table(columns, rows, bold))
