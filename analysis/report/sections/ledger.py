"""The ledger of all lists, the programme's total, and what would settle its verdict."""

from collections.abc import Sequence

from analysis.archive.records import ListResult
from analysis.campaign.earnings import Visits
from analysis.campaign.ledger import Ledger, Total
from analysis.campaign.settling import HALF, Settling
from analysis.ranking.draws import Estimate
from analysis.report.formats import count, counted, series
from analysis.report.formatter import Formatter
from analysis.report.markdown import NONE, Markdown
from analysis.report.section import Facts, Section
from analysis.results import Results

MOST_PERIODS = 1000


def _ledger(results: Results) -> Ledger | None:
    """None until some list has a result."""
    last = results.review.follow_up
    return last.ledger if last and last.ledger.total else None


LEDGER = Section(_ledger)
VISITS = Section(
    lambda results: (last.visits or None) if (last := results.review.follow_up) else None
)
SETTLING = Section(lambda results: results.settling)


def _total(ledger: Ledger) -> Total:
    assert ledger.total is not None
    return ledger.total


@LEDGER.facts(
    """is.ledger ledger_lists total_promised total_spent total_realised total_realised_range
    is.total_uncertain is.total_above is.total_as_promised is.total_unsettled is.promises_rejected
    is.total_fits_a_loss"""
)
def programme(fmt: Formatter, ledger: Ledger) -> Facts:
    total = _total(ledger)
    first, lists = total.rows[0].period, len(total.rows)
    return {
        "is.ledger": True,
        "ledger_lists": f"{lists} lists from {first} on" if lists > 1 else f"list of {first}",
        "total_promised": fmt.money(total.promised.value),
        "total_spent": all(e.spent is not None for e in total.rows)
        and fmt.price(
            sum(round(each.spent or 0) for each in total.rows) if lists > 1 else total.spent
        ),
        "total_realised": fmt.money(total.realised.value),
        "total_realised_range": fmt.span(total.realised),
        "is.total_uncertain": total.realised.low < total.realised.high,
        "is.total_above": ledger.verdict == "above",
        "is.total_as_promised": ledger.verdict == "as_promised",
        "is.total_fits_a_loss": ledger.verdict == "as_promised"
        and total.realised.low < 0 < total.promised.value,
        "is.total_unsettled": ledger.verdict == "cannot_tell",
        "is.promises_rejected": ledger.verdict == "below",
    }


@LEDGER.facts(
    """is.all_in_sales is.all_at_stated_value is.mixed_bases is.spend_known is.some_open
    n_open_lists is.some_wait waiting_lists is.some_unmeasured unmeasured_lists
    is.offers_given_back is.offers_apart"""
)
def caveats(fmt: Formatter, ledger: Ledger) -> Facts:
    rows = _total(ledger).rows
    bases, waiting = {e.basis for e in rows}, [e.period for e in rows if not e.comparable]
    unmeasured = [e.period for e in ledger.rows if not e.realised and e.promised_profit]
    has_offer = any(each.prices.offer for each in fmt.results.forecast.actions.values())
    is_net, still_open = any(e.offers_in_margin for e in rows), sum(not e.closed for e in rows)
    return {
        "is.all_in_sales": bases == {"sales"},
        "is.all_at_stated_value": bases == {"stated_value"},
        "is.mixed_bases": len(bases) > 1,
        "is.spend_known": all(each.spent for each in rows),
        "is.some_open": still_open,
        "n_open_lists": counted(still_open, "list"),
        "is.some_wait": waiting,
        "waiting_lists": series(waiting, most=2),
        "is.some_unmeasured": unmeasured,
        "unmeasured_lists": series(unmeasured, most=2),
        "is.offers_given_back": is_net,
        "is.offers_apart": "sales" in bases and not is_net and has_offer,
    }


@SETTLING.facts("is.settling_known is.half_is_more periods_to_settle periods_with_half")
def settling(fmt: Formatter, periods: Settling) -> Facts:
    def said(number: int | None) -> str:
        if not number:
            return ""
        return (
            f"about {counted(number, 'period')}"
            if number <= MOST_PERIODS
            else f"over {MOST_PERIODS:,} periods"
        )

    could_be_sooner = periods.as_planned != 1 and fmt.results.settings.control_share < HALF
    return {
        "is.settling_known": periods.as_planned,
        "is.half_is_more": periods.half_held_back and could_be_sooner,
        "periods_to_settle": said(periods.as_planned),
        "periods_with_half": said(periods.half_held_back),
    }


@VISITS.facts("is.visits_shown")
def has_visits(fmt: Formatter, found: dict[str, Visits]) -> Facts:
    return {"is.visits_shown": True}


@LEDGER.table
def ledger(fmt: Formatter, found: Ledger) -> Markdown:
    """In whole units of money, so that each line and each column adds up."""
    total, may_fail = _total(found), fmt.results.effect.needs_control_group
    is_mixed = len({each.basis for each in total.rows}) > 1

    def money(amount: float | None) -> str:
        return NONE if amount is None else fmt.to_the_cent(round(amount))

    def summed(parts: list[float | None]) -> str:
        return NONE if None in parts else money(sum(round(each or 0) for each in parts))

    def amounts(rows: Sequence[ListResult], realised: Estimate | None) -> dict[str, str]:
        return {
            "promised": summed([each.promised_profit for each in rows]),
            "margin": summed([each.extra_margin for each in rows]),
            "added_back": summed([each.offers_in_margin or 0 for each in rows]),
            "spent": summed([each.spent for each in rows]),
            "result": money(realised.value if realised else None),
            "range": f"{money(realised.low)} to {money(realised.high)}" if realised else NONE,
        }

    def line(row: ListResult) -> dict[str, str]:
        basis = "as_planned" if row.dialled is None else "partly_by_sheet"
        spent = f"tables.ledger.{'by_sheet' if row.spent_by_sheet else basis}"
        return {
            "list": row.period + (" †" if is_mixed and row.basis == "stated_value" else ""),
            "state": _state(fmt, row),
            **amounts([row], row.realised),
            "spent": NONE if row.spent is None else fmt.say(spent, amount=money(row.spent)),
        }

    state = "closed" if all(each.closed for each in total.rows) else "partly_open"
    last = {"list": fmt.say("tables.ledger.total"), "state": fmt.say(f"tables.ledger.{state}")}
    last |= amounts(total.rows, total.realised)
    columns = {"list": 5, "state": 10, "promised": -6}
    if may_fail:
        is_net = any(each.offers_in_margin for each in total.rows)
        columns |= {"margin": -6, **({"added_back": -5} if is_net else {}), "spent": -8}
    columns |= {"result": -6, **({"range": -12} if may_fail else {})}
    rows = [[each[key] for key in columns] for each in [*map(line, found.rows), last]]
    return fmt.table("ledger", columns, rows, bold=-1)


def _state(fmt: Formatter, row: ListResult) -> str:
    key = "unmeasured" if not row.realised else "closed" if row.closed else "open"
    return fmt.say(f"tables.ledger.{key}", days=str(row.days), horizon=str(row.horizon_days))


@VISITS.table
def visits(fmt: Formatter, found: dict[str, Visits]) -> Markdown:
    def said(more: Estimate | None) -> list[str]:
        if more is None:
            return [NONE, NONE]
        value, low, high = (count(round(e)).replace("-", "−") for e in vars(more).values())
        return [value, f"{low} to {high}"]

    rows = [[name, *said(e.first_window), *said(e.later_windows)] for name, e in found.items()]
    columns = {"list": 5, "first": -6, "first_range": -5, "later": -6, "later_range": -5}
    return fmt.table("visits", columns, rows)
