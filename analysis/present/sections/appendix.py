"""The workings, for the reader who wants to check them."""

from analysis.present import markup
from analysis.present.charts.appendix import confusion_matrix, roc_by_hand
from analysis.present.formats import Formatter, capital, count, percent, series
from analysis.present.page import Page, Passages
from analysis.ranking.example import Example, ten_customers


def write(page: Page) -> Passages:
    say, results = page.say, page.results
    w, matrix, example = say.words, results.forecast.recommended.confusion, ten_customers()
    won = sum(example.pairs_won)
    record = page.provenance | {"Seed": str(results.settings.seed)}
    return {
        "example": _example(say, example),
        "pairs": (
            f"There are {example.pairs} pairs of a {w.leaver} and a {w.stayer}. The {w.leaver} has "
            f"the higher score in {' + '.join(map(str, example.pairs_won))} = {won} of them, so "
            f"the AUC is {won}/{example.pairs} = {example.sweep.auc:.2f}."
        ),
        "charts": page.show(roc_by_hand(page.plain, example), confusion_matrix(page.plain)),
        "accuracy": (
            f"The recommendation is {matrix.accuracy:.1%} accurate, and {w.doing_nothing} is "
            f"{matrix.accuracy_of_doing_nothing:.1%} accurate. {capital(w.doing_nothing)} misses "
            f"all {count(matrix.true_positive + matrix.false_negative)} {w.leavers}; the "
            f"recommendation misses {count(matrix.false_negative)}, at the price of "
            f"{count(matrix.false_positive)} {w.wasted}."
        ),
        "cut_offs": _cut_offs(say),
        "models": _models(say),
        "columns": _columns(say),
        "record": markup.panel(
            "note", " ".join(f"**{name}:** {say.text(text)}." for name, text in record.items())
        ),
    }


def _example(say: Formatter, example: Example) -> str:
    sweep = example.sweep
    return markup.table(
        {"Score": 3} | {f"{score:.2f}": -2 for score in sweep.thresholds[1:]},
        [
            [capital(say.words.left), *("yes" if left else "no" for left in example.left)],
            ["TPR", *(f"{n:.0f}/{sweep.positives[-1]:.0f}" for n in sweep.positives[1:])],
            ["FPR", *(f"{n:.0f}/{sweep.negatives[-1]:.0f}" for n in sweep.negatives[1:])],
        ],
    )


def _cut_offs(say: Formatter) -> str:
    figures = [capital(say.words.calls), "TPR", "FPR", "Precision", "Accuracy", "Profit"]
    rows = [
        [
            f"{risk:.1f}",
            count(cut.contacts),
            percent(cut.recall),
            percent(cut.false_positive_rate),
            percent(cut.precision) if cut.contacts else "–",
            percent(cut.accuracy),
            say.money(cut.profit),
        ]
        for risk, cut in say.results.cut_offs.iterrows()
    ]
    return markup.table({"Risk of at least": 4} | dict.fromkeys(figures, -3), rows)


def _models(say: Formatter) -> str:
    def row(name: str) -> list[str]:
        model = say.results.metrics[name]
        precision = model.average_precision
        interval = f"{precision.value:.3f} ({precision.low:.2f}–{precision.high:.2f})"
        return [
            say.model_tag(name),
            capital(say.results.trained.get(name, ("", "a ready-made score"))[1]),
            interval,
        ]

    columns = {"Model": 4, "What it is": 8, "Average precision (95%)": -4}
    return markup.table(columns, map(row, say.results.metrics))


def _columns(say: Formatter) -> str:
    results = say.results
    chosen, data = results.choice.chosen, results.data
    columns = series(list(map(say.quoted, data.columns)))
    if chosen in results.trained:
        used = f"The chosen model used {columns}."
    else:
        used = f"The chosen model is the column {say.quoted(chosen)}."
        used += f" The trained models used {columns}." if columns else ""
    by_reason: dict[str, list[str]] = {}
    for name, why in data.history.excluded.items():
        by_reason.setdefault(why, []).append(say.quoted(name))
    kept_out = [f"{series(names)}: {why}." for why, names in by_reason.items()]
    return markup.paragraphs(
        used + " No trained model saw:" * bool(kept_out), markup.bullets(kept_out)
    )
