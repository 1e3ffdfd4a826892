"""Excel and ODS workbooks -> cells."""

import zipfile
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

from analysis.errors import InputError, listing, suggest
from analysis.files import limits
from analysis.files.cells import Cells, Rows
from analysis.files.header import SEARCHED_ROWS, Header, find_header, is_a_record
from analysis.files.merges import Merge, find_merges, is_ods
from analysis.files.spelling import fold


def read_workbook(path: Path, wanted: Sequence[str], sheet: str | None, sheet_key: str) -> Cells:
    """The sheet that is named, or else the one whose header has the wanted columns."""
    sheets = _open(path)
    names = [name for name in sheets if not sheet or fold(name) == fold(sheet)]
    if not names:
        raise InputError(path, f'no sheet "{sheet}"', suggest(sheet or "", sheets))
    headers = {
        name: find_header(sheets[name].to_python(nrows=SEARCHED_ROWS), wanted) for name in names
    }
    best = max(names, key=lambda name: (headers[name].merit, sheets[name].height))
    header = headers[best]
    found, width = header.merit
    rivals = [n for n, h in headers.items() if h.found == found and h.merit[1] >= width / 2]
    if found and len(rivals) > 1:
        raise InputError(
            path,
            f"the sheets {listing(rivals)} each hold the named columns",
            f"Say which to read in {sheet_key}.",
        )
    if sequels := [n for n in names if n != best and _continues(sheets[n], sheets[best], header)]:
        raise InputError(
            path,
            f'the rows of "{best}" seem to go on in {listing(sequels)}, with no header',
            f'Put them all on one sheet, or set {sheet_key} to "{best}" to read that alone.',
        )
    limits.check(path, len(header.names), limits.COLUMNS, "columns")
    titles, rows = _unmerged(sheets[best], find_merges(path, sheets[best]), header.row)
    columns = [_column([row[index] for row in rows]) for index in range(len(titles))]
    return Cells(titles, columns, sheet=best if len(sheets) > 1 else None)


def workbook_rows(path: Path) -> list[Rows]:
    sheets = _open(path).values()
    return [[list(map(_text, row)) for row in sheet.to_python()] for sheet in sheets]


def _open(path: Path) -> dict[str, CalamineSheet]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check(path, unpacked, limits.BYTES, "bytes, unpacked")
    with CalamineWorkbook.from_path(path) as book:
        names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        merges = not is_ods(path)
        return {name: book.get_sheet_by_name(name, load_merged_cells=merges) for name in names}


def _continues(other: CalamineSheet, sheet: CalamineSheet, header: Header) -> bool:
    """Whether another sheet starts with a row like those under this sheet's header."""
    if other.width != sheet.width or not other.height:
        return False
    rows = sheet.to_python(nrows=header.row + SEARCHED_ROWS)[header.row + 1 :]
    sample = pd.DataFrame([list(map(_text, row)) for row in rows], dtype="str")
    return bool(rows) and is_a_record(list(map(_text, other.to_python(nrows=1)[0])), sample)


def _unmerged(
    sheet: CalamineSheet, merges: list[Merge], header: int
) -> tuple[list[str], list[list[Any]]]:
    """The header and the rows under it, with a merged cell's value in each cell that shows it."""
    rows: list[list[Any]] = sheet.to_python()
    for merge in merges:
        for number in merge.rows:
            rows[number][merge.columns[0]] = rows[merge.rows[0]][merge.columns[0]]
    # A header of two rows has its plain names merged down beside the grouped ones.
    header = max([header, *(merge.rows[-1] for merge in merges if header in merge.rows)])
    titles = [_text(cell).strip() for cell in rows[header]] if rows else []
    for merge in merges:
        for row in (rows[number] for number in merge.rows if number > header):
            is_banner = sum(cell != "" for cell in row) == 1
            for column in merge.columns:
                if titles[column] and not is_banner:
                    row[column] = row[merge.columns[0]]
    return titles, rows[header + 1 :]


def _column(cells: list[object]) -> pd.Series:
    if all(type(cell) in (int, float) or cell == "" for cell in cells):
        return pd.Series([None if cell == "" else cell for cell in cells], dtype=float)
    return pd.Series(list(map(_text, cells)), dtype="str")


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date) else str(cell)
