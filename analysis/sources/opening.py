"""The one place that asks which form a study's data has."""

import logging

from analysis.archive.archive import Archive
from analysis.settings import Settings
from analysis.sources.orders.snapshots import Orders
from analysis.sources.orders.source import OrderLog
from analysis.sources.snapshots.source import open_snapshots
from analysis.sources.source import Source

log = logging.getLogger(__name__)


def open_source(settings: Settings, archive: Archive) -> Source:
    """Read and check the customers. It needs no model, so a fault in a file is reported at once."""
    log.info("Reading the customers")
    if not settings.data.orders:
        return open_snapshots(settings, archive.cuts)
    list_days = tuple(each.day for each in archive.lists if each.day)
    return OrderLog.of(Orders.read(settings, archive.cuts), list_days)
