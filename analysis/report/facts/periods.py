"""Facts and flags of a study over several periods: its track record, and its orders."""

from datetime import date

from analysis.decision.save_rate import Z
from analysis.report.formats import Formatter, count, counted, day, percent, series
from analysis.report.names import promises, record_amounts, unusual_days


def facts(fmt: Formatter) -> dict[str, str]:
    return _track_record(fmt) | _orders(fmt) | _as_read(fmt)


def _track_record(fmt: Formatter) -> dict[str, str]:
    results, made = fmt.results, promises(fmt.results)
    tested = [] if results.backtest is None else results.backtest["model"].notna()
    rates = [0] if results.backtest is None else results.backtest["outcome_rate"]
    amounts, digits = record_amounts(fmt)
    totals = {name: fmt.money(each, digits) for name, each in amounts.sum().items()}
    waiting = [f"{n} closes on {day(e)}" for n, e in results.review.open_lists.items()]
    return {
        "n_tested_periods": counted(sum(tested), "past period"),
        "n_promises": counted(len(made), "past period"),
        "promises_held": count(
            made["profit"].between(made["profit_low"], made["profit_high"]).sum()
        ),
        "record_promised": totals["promised_profit"],
        "record_delivered": totals["profit"],
        "record_by_rule": totals["recency_rule_profit"],
        "lowest_rate": percent(min(rates)),
        "highest_rate": percent(max(rates)),
        "open_lists": series(waiting, most=2),
        "n_waiting": counted(results.list_facts.waiting if results.list_facts else 0, "customer"),
        "not_undone": series(results.review.correction.not_undone)
        if results.review.correction
        else "",
    }


def _orders(fmt: Formatter) -> dict[str, str]:
    results, orders, loss = fmt.results, fmt.results.data.orders, fmt.results.loss
    stayed, lapsed = (round(loss.sales_if_stayed), round(loss.sales)) if loss else (0, 0)
    mean, error = (loss.margin, Z * loss.error * loss.margin) if loss else (0, 0)
    low, high = (
        fmt.price(round(each, 0 if mean >= 10 else 2))
        for each in (max(mean - error, 0), mean + error)
    )
    return {
        "lapse_days": counted(results.settings.data.lapse_days or 0, "day"),
        "first_day": day(orders.first if orders else date.min),
        "as_of": day(orders.as_of if orders else date.min),
        "horizon": counted(orders.horizon_days if orders else 0, "day"),
        "came_back": percent(orders.came_back or 0) if orders else "",
        "sales_if_stayed": fmt.price(stayed),
        "sales_if_lapsed": fmt.price(lapsed),
        "sales_lost": fmt.price(stayed - lapsed),
        "sales_margin": percent(results.settings.economics.margin or 0),
        "mean_loss": fmt.price(round(mean, 0 if mean >= 10 else 2)),
        "mean_loss_range": f"{low} to {high}",
        "sampled_customers": percent(orders.sampled) if orders else "",
    }


def _as_read(fmt: Formatter) -> dict[str, str]:
    orders = fmt.results.data.orders
    month = orders.notes.totals.month if orders else None
    return {
        "last_month": f"{month.start:%B %Y}" if month else "",
        "n_month_orders": counted(month.orders, "order") if month else "",
        "n_month_customers": counted(month.customers, "customer") if month else "",
        "month_sales": fmt.price(month.sales) if month else "",
        "month_guest_sales": fmt.price(month.guest_sales) if month else "",
        "n_skipped_days": counted(orders.skipped_days, "day") if orders else "",
        "unusual_days": "; ".join(map(unusual_days, orders.unusual)) if orders else "",
    }


def flags(fmt: Formatter) -> dict[str, object]:
    results, record, orders = fmt.results, fmt.results.backtest, fmt.results.data.orders
    made, loss = len(promises(results)), results.loss
    month, lapse = orders and orders.notes.totals.month, results.settings.data.lapse_days or 0
    could_promise = record is not None and record["promised_profit"].notna().any()
    return {
        "backtested": record is not None,
        "swing_measured": record is not None and record["model"].count() > 1,
        "has_record": made,
        "record_empty": could_promise and not made,
        "record_too_short": record is not None and not could_promise,
        "orders": orders,
        "whole_month": month,
        "month_sales": month and results.settings.data.amount,
        "guests_bought": month and month.guest_sales,
        "unusual_days": orders and orders.unusual,
        "unusual_end_accepted": orders
        and any(
            e.fate == "accepted" and (orders.as_of - e.last).days < lapse for e in orders.unusual
        ),
        "days_skipped": orders and orders.skipped_days,
        "most_come_back": orders and (orders.came_back or 0) > 0.5,
        "returns_known": orders and orders.came_back is not None and orders.horizon_days > lapse,
        "loss_measured": loss,
        "lapse_costs": loss and loss.margin,
        "customers_sampled": orders and orders.sampled < 1,
        "present_allowed": orders and orders.of_today,
        "lists_open": results.review.open_lists,
        "some_not_undone": results.review.correction and results.review.correction.not_undone,
    }
