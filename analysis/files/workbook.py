"""Excel and ODS workbooks -> cells."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import pandas as pd
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

from analysis.errors import InputError, listing, suggest
from analysis.files import limits
from analysis.files.cells import Cells, Rows
from analysis.files.header import SEARCHED_ROWS, Header, find_header, is_a_record
from analysis.files.members import File, check_unpacked, seekable
from analysis.files.merges import Merge, find_merges, is_ods
from analysis.files.spelling import fold, fold_name


def read_workbook(
    path: File, wanted: Sequence[str], sheet: str | None, sheet_key: str, stacks: bool
) -> list[Cells]:
    """The sheet that is named, or else the largest whose header has the wanted columns.

    With `stacks`, every sheet with the same header is read too.
    """
    sheets = _open(path)
    names = _named(path, list(sheets), sheet)
    headers = {
        name: find_header(sheets[name].to_python(nrows=SEARCHED_ROWS), wanted) for name in names
    }
    best = max(names, key=lambda n: (headers[n].found, sheets[n].height * headers[n].merit[1]))
    header = headers[best]
    chosen = [n for n in names if n == best or stacks and _titles(headers[n]) == _titles(header)]
    _refuse_rivals(path, headers, chosen, best, f"Say which to read in {sheet_key}.", stacks)
    others = [name for name in names if name not in chosen]
    if sequels := [n for n in others if _continues(sheets[n], sheets[best], header)]:
        raise InputError(
            path,
            f'the rows of "{best}" seem to go on in {listing(sequels)}, with no header',
            f'Put them all on one sheet, or set {sheet_key} to "{best}" to read that alone.',
        )
    limits.check(path, len(header.names), limits.COLUMNS, "columns")
    return [_cells(path, sheets[name], headers[name], len(sheets) > 1) for name in chosen]


def _named(path: File, names: list[str], sheet: str | None) -> list[str]:
    """The sheet with that name or, with none given, all of them."""
    if found := [name for name in names if not sheet or fold(name) == fold(sheet)]:
        return found
    raise InputError(path, f'no sheet "{sheet}"', suggest(sheet or "", names))


def _refuse_rivals(
    path: File, headers: dict[str, Header], chosen: list[str], best: str, remedy: str, stacks: bool
) -> None:
    """Stop if a sheet that would be passed over has the wanted columns too."""
    found, width = headers[best].merit
    alike = [
        n for n, e in headers.items() if n in chosen or e.found == found and e.merit[1] >= width / 2
    ]
    if found and len(alike) > len(chosen):
        remedy += " To read them as one, give them the same header." if stacks else ""
        raise InputError(path, f"the sheets {listing(alike)} each hold the named columns", remedy)


def workbook_rows(path: File) -> dict[str, Rows]:
    return {
        name: [list(map(_text, row)) for row in sheet.to_python()]
        for name, sheet in _open(path).items()
    }


def _open(path: File) -> dict[str, CalamineSheet]:
    check_unpacked(path)
    with CalamineWorkbook.from_object(seekable(path)) as book:
        names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        merges = not is_ods(path)
        return {name: book.get_sheet_by_name(name, load_merged_cells=merges) for name in names}


def _titles(header: Header) -> set[str]:
    return set(map(fold_name, filter(None, header.names)))


def _cells(path: File, sheet: CalamineSheet, header: Header, is_one_of_several: bool) -> Cells:
    titles, rows = _unmerged(sheet, find_merges(path, sheet), header.row)
    columns = [_column([row[index] for row in rows]) for index in range(len(titles))]
    above = (sheet.start or (0, 0))[0] + sheet.height - len(rows)
    return Cells(
        titles, columns, sheet=sheet.name if is_one_of_several else None, lines_above=above
    )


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
