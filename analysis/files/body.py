"""The lines under a CSV file's header -> columns of text. No row is lost in silence."""

import csv
import re
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from analysis.errors import InputError
from analysis.files import limits, notes
from analysis.files.members import File

BLOCK = 1 << 24
"""The bytes that are parsed at a time. A row must fit in one block."""
MOST_NOTES = 100_000
WHOLE_LINES = 0.8


@dataclass(frozen=True)
class Body:
    path: File
    data: bytes
    lines_above: int
    separator: str
    is_spaced: bool
    """Whether the file puts a space after each separator, as prose does after a comma."""
    width: int

    def parse(self) -> tuple[list[pd.Series], int]:
        """The columns, and how many lines were notes.

        Some programs never quote, so their `12"` is a length and not the edge of a cell. A file
        whose rows are whole only when quotes are plain characters is read in that way.
        """
        try:
            return self._parse(quoted=True)
        except InputError:
            with suppress(InputError):
                columns, skipped = self._parse(quoted=False)
                return [column.str.strip('"') for column in columns], skipped
            raise

    def _parse(self, quoted: bool) -> tuple[list[pd.Series], int]:
        misfits: list[str] = []

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            misfits.append(row.text)
            return "skip" if len(misfits) < MOST_NOTES else "error"

        names = [str(index) for index in range(self.width)]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(self.data),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=BLOCK),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator,
                    quote_char='"' if quoted else False,
                    newlines_in_values=quoted,
                    invalid_row_handler=set_aside,
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
            )
        except pa.ArrowInvalid:
            if len(misfits) < MOST_NOTES:
                limits.check_cell(self.path, BLOCK)
            raise self._misfit(misfits[0]) from None
        columns = [pd.Series(column, dtype="str") for column in table.columns]
        usual = notes.shapes(columns[0]) if misfits else set()
        for line in misfits:
            if not self._is_note(line, usual):
                raise self._misfit(line)
        if quoted and b'"' in self.data and self._lines() > table.num_rows + len(misfits):
            self._check_no_row_is_swallowed(columns)
        return columns, sum(any(map(str.isalnum, line)) for line in misfits)

    def _lines(self) -> int:
        breaks = self.data.count(b"\n")
        if b"\r" in self.data:
            breaks += self.data.count(b"\r") - self.data.count(b"\r\n")
        return breaks + (not self.data.endswith((b"\n", b"\r")))

    def _is_note(self, line: str, usual: set[notes.Shape]) -> bool:
        limits.check_cell(self.path, max(map(len, line.split(self.separator))))
        cells = split_line(line, self.separator)
        if len(lines := line.splitlines()) > 1:
            return len(cells) == 1 and all(
                each.count(self.separator) < self.width - 1 for each in lines
            )
        count = sum(map(bool, cells))
        is_short = count <= 1 or (bool(cells[0]) and count < self.width)
        is_prose = line.count(self.separator) == line.count(f"{self.separator} ")
        is_apart = is_short or (is_prose and not self.is_spaced) or notes.is_total(cells[0])
        return is_apart and notes.is_note(cells, usual)

    def _check_no_row_is_swallowed(self, columns: list[pd.Series]) -> None:
        for index, column in enumerate(columns):
            for cell in column[column.str.contains(r"[\r\n]")]:
                if self._holds_rows(cell, index):
                    raise InputError(
                        self._where(cell),
                        "a quote opens here, and swallows the rows below it",
                        'Delete the quote, or write it twice ("") inside a quoted cell.',
                    )

    def _holds_rows(self, cell: str, column: int) -> bool:
        """Whether the lines of a cell in this column would be whole rows without its quotes."""
        between = re.compile(
            f"[{self.separator}]"
            + ("(?! )" if self.separator == "," and not self.is_spaced else "")
        )
        counts = [len(between.findall(line)) for line in cell.splitlines() if line]
        whole = [self.width - 1 - column, *[self.width - 1] * (len(counts) - 2), column]
        matches = sum(a == b for a, b in zip(counts, whole, strict=False))
        return len(counts) > 1 and matches >= WHOLE_LINES * len(counts)

    def _misfit(self, line: str) -> InputError:
        return InputError(
            self._where(line),
            f"the row that starts {line[:40]!r} does not have {self.width} cells like the rest",
            f'Look there for a cut-off line, an unclosed quote or a stray "{self.separator}".',
        )

    def _where(self, text: str) -> str:
        """The line on which a row or a quoted cell starts."""
        start = text[:300].encode()
        row = re.search(rb"(?m)^%b\r?$" % re.escape(start), self.data)
        places = (
            row.start() if row else -1,
            self.data.find(start),
            self.data.find(b'"' + start.split(b'"')[0]),
        )
        at = next((place for place in places if place >= 0), 0)
        return f"{self.path}, line {self.lines_above + len((self.data[:at] + b'.').splitlines()):,}"


def split_line(line: str, separator: str) -> list[str]:
    if '"' in line and not line.count('"') % 2:
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip('"') for cell in line.split(separator)]
