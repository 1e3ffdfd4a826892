"""What the sections, the tables and the charts must agree on."""

import pandas as pd

from analysis.campaign.follow_up import FollowUp
from analysis.campaign.traits import Trait
from analysis.models.reasons import plain
from analysis.ranking.confusion import Confusion
from analysis.ranking.crossing import Crossing
from analysis.report.formats import Formatter, adding_up, day, percent, quoted
from analysis.results import Results
from analysis.sources.orders.reading import LogNotes
from analysis.sources.orders.stretches import Unusual

RECORD_AMOUNTS = ("promised_profit", "profit", "recency_rule_profit")
LOG_ROWS = {
    "not_kept": "a value that data.keep does not list, left out",
    "undone": "an order that another row cancels, left out",
    "repeats": "repeats of an order or of its total, left out",
    "skipped": "a day under data.skip_days, left out",
    "guests": "guests with no id, left out",
    "refunds": "refunds, which lower spend and are no orders",
    "blank_amounts": "blank amounts, counted as orders of nothing",
    "capped": "amounts far above all the rest, capped for the models",
    "undated": "no date, left out",
    "strays": "dates outside the run of orders, left out",
    "partial": "last days that are only partly there, left out",
    "footers": "totals or notes, left out",
}


def featured_crossing(results: Results) -> Crossing | None:
    """The crossing at which going by AUC would cost most."""

    def cost_of_going_by_auc(crossing: Crossing) -> float:
        lower, higher = by_auc(results, crossing)
        return results.evidence.choice.gaps[lower, higher].value

    return max(results.evidence.choice.crossings.found, key=cost_of_going_by_auc, default=None)


def by_auc(results: Results, crossing: Crossing) -> list[str]:
    """The pair, lower AUC first."""
    return sorted(
        (crossing.early, crossing.late),
        key=lambda name: results.evidence.metrics[name].validation.auc,
    )


def whole_counts(results: Results) -> Confusion:
    """The recommendation's four counts in whole customers, which add up to the campaign's."""
    exact = results.forecast.recommended.confusion
    contacts, reached = round(exact.contacts), round(exact.true_positive)
    missed = max(round(exact.true_positive + exact.false_negative) - reached, 0)
    return Confusion(reached, missed, contacts - reached, results.data.base - contacts - missed)


def gap_parts(fmt: Formatter, follow_up: FollowUp) -> dict[str, float]:
    """The parts that lead from the promise to the result, rounded to add up as printed."""
    assert follow_up.result and follow_up.realised
    parts = {
        fmt.words.rate: follow_up.result.gap.outcome_rate,
        "ranking": follow_up.result.gap.ranking,
    }
    if fmt.results.settings.rules.needs_control_group:
        parts["save rate"] = follow_up.result.gap.save_rate
    if follow_up.spent is not None:
        parts["spending"] = follow_up.result.gap.spending
    ends = follow_up.promised.value, follow_up.realised.value
    digits = max(map(fmt.digits, ends))
    total = fmt.shown(ends[1]) - fmt.shown(ends[0])
    return dict(zip(parts, adding_up(list(parts.values()), total, digits), strict=True))


def promises(results: Results) -> pd.DataFrame:
    """The past periods in which the study would have acted."""
    if results.backtest is None:
        return pd.DataFrame(columns=[*RECORD_AMOUNTS, "profit_low", "profit_high"])
    return results.backtest[results.backtest["contacts"] > 0]


def record_amounts(fmt: Formatter) -> tuple[pd.DataFrame, int]:
    """The money of those periods, all rounded alike so that it adds up, and to how many digits."""
    amounts = promises(fmt.results)[[*RECORD_AMOUNTS, "profit_low", "profit_high"]].astype(float)
    digits = fmt.digits(amounts["promised_profit"].abs().max() if len(amounts) else 0)
    return amounts.round(digits), digits


def log_counts(notes: LogNotes) -> dict[str, int]:
    """What reading the orders met -> in how many rows."""
    return {what: notes.rows[key] for key, what in LOG_ROWS.items() if notes.rows[key]}


def unusual_days(stretch: Unusual) -> str:
    """What was found, and what became of it."""
    size = f"{percent(stretch.ratio)} of"
    size = size if stretch.ratio < 1 else f"{stretch.ratio:,.1f} times"
    fates = {
        "skipped": "no window counts those days",
        "unlearnt": "no model learnt from them",
        "recent": "usual days in their place change the list little",
        "accepted": "the analyst accepted them as real",
    }
    found = f"from {day(stretch.first)} to {day(stretch.last)}, {size} the usual {stretch.measure}"
    return f"{found} ({fates[stretch.fate]})"


def trait_phrase(fmt: Formatter, trait: Trait) -> str:
    name = quoted(fmt.column(trait.column))
    if trait.relation == "blank":
        return f"{name} is blank"
    if isinstance(trait.value, str):
        return f"{name} is {quoted(trait.value)}"
    bound = "" if trait.relation == "is" else f"{trait.relation} "
    days = (" day ago" if trait.value == 1 else " days ago") * trait.is_date
    return f"{name} is {bound}{plain(trait.value)}{days}"
