"""The commented study.yml that `init` writes for a user's file."""

import json
from datetime import date

from analysis.config.kinds import KINDS, Stake
from analysis.errors import listing
from analysis.init.log_guess import LogGuess
from analysis.init.snapshot_guess import Guess
from analysis.report.escape import one_line
from analysis.sources.snapshots.outcome_guess import MOST_LABELS

HEAD = """\
# Check the guesses under data, fill in economics, and run: mercafresh report
# Paths are relative to this file. A key with nothing after it is not set.
title: {title}
"""
HISTORY = """\
period: {period}  # move it on each period
kind: {kind}  # {kinds}

data:
  history: {history}  # past customers, with what happened{sheet}
  current:  # today's customers, with the same columns; without it there is no list{days}
  id: {id}  # a guess
  person: {person}  # if one person can have several rows: the column that says who
  outcome: {outcome}  # {outcome_hint}
  positive: {positive}  # the label, or the labels, of the outcome to prevent{labels}
  negative: {negative}  # the labels of the other outcome; rows with any further one are left out
  true_rate:  # if extra leavers were mixed into the history: their real share, such as 10%
  # Every column must be as it stood before the outcome's window opened. List here any that was
  # not: only the blatant ones can be found by a test.
  ignore:{ignore}
  allow: []  # columns that look like leaks, but are known to be fair
  labels: {{}}  # columns' names in the report, as in {{tenure: Months as a customer}}
  segments: []  # columns to break the results down by, as in [region, tier]
  scores: []  # ready-made scores to compare with the models; higher is riskier

economics:  # your own figures: none can be guessed from the file
{levers}
"""
ORDERS = """\

data:
  orders: {orders}  # a row for each order, or for each line of one{sheet}
  id: {id}  # the customer's; rows without one are guests'
  date: {date}
  amount: {amount}  # a column, or [quantity, unit_price]; a refund is below zero
  net_of_offers: false  # true if the voucher of a call is already taken off those amounts
  order_id: {order_id}  # with it, an order counts once, though its total or its rows repeat
  keep: {keep}  # only rows with these values count, as in {{status: [paid, shipped]}}
  lapse_days: {lapse}  # a customer leaves by not ordering for this long
  as_of:  # the last day that counts; without it, the last whole day of the log
  skip_days: []  # the shop was shut or the log is thin, as in [2026-10-01 to 2026-10-13]
  customers:  # a file with a row for each id, as it stands today
  segments: []  # its columns or the log's to break the results down by, as in [region, store]

economics:  # your own figures: none can be guessed from the file
  {value}
{levers}
"""
TAIL = """\
  capacity:  # the most customers that one campaign can act on; no ceiling without it
  currency: "€"

targets:
  recall: 0.80  # show the cheapest cut that finds this share of the outcome
  false_positive_rate:  # show the best cut that troubles at most this share of the rest

# Under economics, a retention study may also have a budget, and several actions in place of one.
# To copy columns to the list's workbook, unseen by any model:
# campaign:
#   carry: [name, phone]
"""
PREVIOUS = """
previous: reports/  # every period in there counts as issued, so give a trial an --out elsewhere
"""
NO_PREVIOUS = """
previous:  # with data.id: reports/, to check each period's promise
"""
MARGIN = """\
margin:  # the share of sales that is margin, such as 25%
  horizon_days: {horizon}  # how long a lapse's loss is counted; the profit depends on it"""
WINDOW = """\
  window:  # the span that capacity and the outcome both cover, such as "one month"
"""
SNAPSHOTS = """
  date: {date}  # the day that each row describes
  outcome_days:  # how many days after that its outcome is known"""
DAYS = """
  history_date: {day}  # the day that the history describes; move it on each period
  current_date:  # likewise for today's file; needed only if its dates do not tell
  date:  # instead, if each row has a day of its own, such as a loan's: that column
  outcome_days:  # and how many days after it the outcome is known"""
MOST_CANDIDATES = 8


def for_a_history(found: Guess, history: str) -> str:
    kinds = [KINDS[found.kind]] if found.kind else KINDS.values()
    stakes = {key: stake for kind in kinds for key, stake in kind.stakes.items()}
    days = DAYS.format(day=found.day or "") if found.has_dates else ""
    today = date.today()
    middle = HISTORY.format(
        period=f"{today.year}-Q{(today.month + 2) // 3}",
        kind=found.kind or "",
        kinds=" or ".join(KINDS),
        history=_quoted(history),
        sheet=_sheet(found.sheet),
        days=SNAPSHOTS.format(date=_quoted(found.dated_by)) if found.dated_by else days,
        id=_quoted(found.id),
        person=_quoted(found.person),
        **_outcome(found),
        ignore="".join(f"\n    - {_quoted(n)}  # {why}" for n, why in found.ignore.items())
        or " []",
        levers=_levers(stakes),
    )
    tail = TAIL + (PREVIOUS if found.id or found.person else NO_PREVIOUS)
    return _head(found.kind or "customer") + middle + ("" if found.dated_by else WINDOW) + tail


def _outcome(found: Guess) -> dict[str, str]:
    if (outcome := found.outcome) is None:
        columns = listing((each.column for each in found.candidates), MOST_CANDIDATES)
        hint = one_line(f"perhaps {columns or 'none of these'}")
        return {"outcome": "", "outcome_hint": hint, "positive": "", "negative": "", "labels": ""}
    has_few = 0 < len(outcome.shares) <= MOST_LABELS
    return {
        "outcome": _quoted(outcome.column),
        "outcome_hint": "a guess",
        "positive": _labels(outcome.positive),
        "negative": _labels(outcome.negative),
        "labels": one_line(f": {listing(outcome.shares)}") if has_few else "",
    }


def for_a_log(found: LogGuess, orders: tuple[str, ...], sheet: str | None) -> str:
    middle = ORDERS.format(
        orders=_labels(orders),
        sheet=_sheet(sheet),
        id=_quoted(found.id),
        date=_quoted(found.date),
        amount=_labels(found.amount),
        order_id=_quoted(found.order_id),
        keep=_quoted({each.column: each.keep for each in found.filters}),
        levers=_levers({k: s for k, s in KINDS["retention"].stakes.items() if s.field != "value"}),
        lapse=found.lapse_days or "",
        value=MARGIN.format(horizon=found.horizon_days or "")
        if found.amount
        else "customer_value:  # the margin from keeping one leaver",
    )
    return _head("retention") + middle + TAIL + PREVIOUS


def _levers(stakes: dict[str, Stake]) -> str:
    return "\n".join(f"  {key}:  # {each.hint}" for key, each in stakes.items())


def _head(kind: str) -> str:
    return HEAD.format(title=f"{kind.capitalize()} study")


def _sheet(sheet: str | None) -> str:
    return f"\n  history_sheet: {_quoted(sheet)}" if sheet else ""


def _labels(labels: tuple[str, ...]) -> str:
    return _quoted(list(labels) if labels[1:] else next(iter(labels), None))


def _quoted(value: object) -> str:
    return "" if value is None else json.dumps(value, ensure_ascii=False)
