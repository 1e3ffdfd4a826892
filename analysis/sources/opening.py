"""The one place that asks which form a study's data has."""

import logging
from dataclasses import dataclass
from datetime import date
from typing import Self

from analysis.archive.archive import Archive
from analysis.archive.sequence import check_rerun
from analysis.settings import Settings
from analysis.sources.orders.reading import LogFile, read_log
from analysis.sources.orders.snapshots import Orders
from analysis.sources.orders.source import OrderLog
from analysis.sources.snapshots.source import open_snapshots
from analysis.sources.source import Source

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Export:
    """A study's data, read only as far as the day of its list. That places it among the periods."""

    settings: Settings
    """Their `period` is that day, unless they name one."""
    day: date | None
    file: LogFile | None = None
    """The log, if it had to be read for that."""

    @classmethod
    def of(cls, settings: Settings, day: date | None = None) -> Self:
        """`day` is the log's last whole one, if that is known already."""
        data, file = settings.data, None
        if not data.orders:
            return cls(settings, data.current_date)
        if not (day := data.as_of or day):
            log.info("Reading the orders")
            file = read_log(data, settings.seed)
            day = file.last_day
        return cls(settings.model_copy(update={"period": settings.period or str(day)}), day, file)

    def source(self, archive: Archive) -> Source:
        """Read and check the customers. It needs no model, so a fault is reported at once."""
        log.info("Reading the customers")
        settings = self.settings
        if not settings.data.orders:
            source = open_snapshots(settings, archive.cuts)
            if archive.in_doubt:
                check_rerun(archive.in_doubt, settings, source.history, source.day)
            return source
        file = self.file or read_log(settings.data, settings.seed)
        list_days = tuple(each.day for each in archive.lists if each.day)
        return OrderLog.of(Orders.of(settings, file, archive.cuts), list_days)
