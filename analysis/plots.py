"""The study's charts. Call each as `chart(results, ax=None)`, and it returns the Axes.

With no `ax`, a chart gets a new pyplot figure. None changes a setting of Matplotlib's.
"""

from analysis.report.charts.appendix import confusion_matrix, roc_by_hand
from analysis.report.charts.limits import auc_and_profit, calibration, rare_precision, yes_no
from analysis.report.charts.models import precision_recall, roc
from analysis.report.charts.money import (
    gains,
    profit_by_save_rate,
    profit_by_spend,
    profit_by_threshold,
    promise_to_outcome,
)
from analysis.report.charts.periods import track_record, trend, weekly_buyers, weekly_sales

__all__ = [
    "auc_and_profit",
    "calibration",
    "confusion_matrix",
    "gains",
    "precision_recall",
    "profit_by_save_rate",
    "profit_by_spend",
    "profit_by_threshold",
    "promise_to_outcome",
    "rare_precision",
    "roc",
    "roc_by_hand",
    "track_record",
    "trend",
    "weekly_buyers",
    "weekly_sales",
    "yes_no",
]
