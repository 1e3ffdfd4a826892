"""A log of orders as it was read, and what a lapse costs."""

from analysis.decision.save_rate import Z
from analysis.models.values import Loss
from analysis.report.formats import counted, day, percent
from analysis.report.formatter import Formatter
from analysis.report.section import Facts, Section
from analysis.sources.orders.snapshots import OrderFacts
from analysis.sources.orders.stretches import Unusual
from analysis.sources.orders.totals import Month

ORDERS = Section(lambda results: results.data.orders)
MONTH = Section(
    lambda results: orders.notes.totals.month if (orders := results.data.orders) else None
)
LOSS = Section(lambda results: results.loss)


@ORDERS.facts(
    """is.orders first_day as_of lapse_days horizon is.returns_known is.most_come_back came_back
    is.customers_sampled sampled_customers is.present_allowed is.days_skipped n_skipped_days
    is.unusual_days unusual_days is.unusual_end_accepted"""
)
def log(fmt: Formatter, orders: OrderFacts) -> Facts:
    lapse, came_back = fmt.results.settings.data.lapse_days or 0, orders.came_back
    accepted = [each.last for each in orders.unusual if each.fate == "accepted"]
    return {
        "is.orders": True,
        "first_day": day(orders.first),
        "as_of": day(orders.as_of),
        "lapse_days": counted(lapse, "day"),
        "horizon": counted(orders.horizon_days, "day"),
        "is.returns_known": came_back is not None and orders.horizon_days > lapse,
        "is.most_come_back": came_back is not None and came_back > 0.5,
        "came_back": came_back is not None and percent(came_back),
        "is.customers_sampled": orders.sampled < 1,
        "sampled_customers": percent(orders.sampled),
        "is.present_allowed": orders.of_today,
        "is.days_skipped": orders.skipped_days,
        "n_skipped_days": counted(orders.skipped_days, "day"),
        "is.unusual_days": orders.unusual,
        "unusual_days": "; ".join(_unusual(fmt, each) for each in orders.unusual),
        "is.unusual_end_accepted": any((orders.as_of - last).days < lapse for last in accepted),
    }


@MONTH.facts(
    """is.whole_month last_month n_month_orders n_month_customers is.month_sales month_sales
    is.guests_bought month_guest_sales"""
)
def last_month(fmt: Formatter, month: Month) -> Facts:
    has_amounts = bool(fmt.results.settings.data.amount)
    return {
        "is.whole_month": True,
        "last_month": f"{month.start:%B %Y}",
        "n_month_orders": counted(month.orders, "order"),
        "n_month_customers": fmt.counted(month.customers, "customer"),
        "is.month_sales": has_amounts,
        "month_sales": has_amounts and fmt.price(month.sales),
        "is.guests_bought": month.guest_sales,
        "month_guest_sales": has_amounts and fmt.price(month.guest_sales),
    }


@LOSS.facts(
    """is.loss_measured is.lapse_costs sales_if_stayed sales_if_lapsed sales_lost sales_margin
    mean_loss mean_loss_range is.gap_removed earlier_gap"""
)
def lapse_cost(fmt: Formatter, loss: Loss) -> Facts:
    def price(amount: float) -> str:
        return fmt.price(round(amount, 0 if loss.margin >= 10 else 2))

    stayed, lapsed = round(loss.sales_if_stayed), round(loss.sales)
    mean, error = loss.margin, Z * loss.error * loss.margin
    return {
        "is.loss_measured": True,
        "is.lapse_costs": mean,
        "is.gap_removed": loss.earlier_gap >= 0.005,
        "earlier_gap": percent(loss.earlier_gap),
        "sales_if_stayed": fmt.price(stayed),
        "sales_if_lapsed": fmt.price(lapsed),
        "sales_lost": fmt.price(stayed - lapsed),
        "sales_margin": percent(fmt.results.settings.economics.margin),
        "mean_loss": price(mean),
        "mean_loss_range": f"{price(max(mean - error, 0))} to {price(mean + error)}",
    }


def log_counts(fmt: Formatter, orders: OrderFacts) -> list[tuple[str, str]]:
    """What reading the orders met, and in how many rows."""
    rows, phrases = orders.notes.rows, fmt.say.under("log_rows")
    return [(what, counted(rows[key], "row")) for key, what in phrases.items() if rows[key]]


def _unusual(fmt: Formatter, stretch: Unusual) -> str:
    """What was found, and what became of it."""
    is_lower = stretch.ratio < 1
    return fmt.say(
        f"unusual_days.{'lower' if is_lower else 'higher'}",
        first=day(stretch.first),
        last=day(stretch.last),
        size=percent(stretch.ratio) if is_lower else f"{stretch.ratio:,.1f}",
        measure=stretch.measure,
        fate=fmt.say(f"unusual_days.{stretch.fate}"),
    )
