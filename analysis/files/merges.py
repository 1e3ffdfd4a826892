"""Where a workbook has merged cells."""

import zipfile
from dataclasses import dataclass
from xml.etree.ElementTree import iterparse

from python_calamine import CalamineSheet

from analysis.files.members import File, seekable

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
Corners = tuple[tuple[int, int], tuple[int, int]]


@dataclass(frozen=True)
class Merge:
    """Cells shown as one. Only the first of them stores the value."""

    rows: range
    columns: range


def find_merges(path: File, sheet: CalamineSheet) -> list[Merge]:
    """Counted from the first filled row and column, as `to_python` counts."""
    ranges = _in_ods(path, sheet.name) if is_ods(path) else sheet.merged_cell_ranges
    top, left = sheet.start or (0, 0)
    return [
        Merge(
            range(first[0] - top, min(last[0] - top + 1, sheet.height)),
            range(first[1] - left, min(last[1] - left + 1, sheet.width)),
        )
        for first, last in ranges
        if 0 <= first[0] - top < sheet.height and 0 <= first[1] - left < sheet.width
    ]


def is_ods(path: File) -> bool:
    return path.suffix.lower() == ".ods"


def _in_ods(path: File, name: str) -> list[Corners]:
    """Calamine reads the values of an ODS file, but not its merges."""
    found: list[Corners] = []
    row = 0
    with zipfile.ZipFile(seekable(path)) as archive, archive.open("content.xml") as content:
        for _, element in iterparse(content):
            if element.tag == f"{TABLE}table-row":
                column = 0
                for cell in element:
                    down, across = (
                        int(cell.get(f"{TABLE}number-{each}-spanned", 1)) - 1
                        for each in ("rows", "columns")
                    )
                    if down or across:
                        found.append(((row, column), (row + down, column + across)))
                    column += int(cell.get(f"{TABLE}number-columns-repeated", 1))
                row += int(element.get(f"{TABLE}number-rows-repeated", 1))
                element.clear()
            elif element.tag == f"{TABLE}table":
                if element.get(f"{TABLE}name") == name:
                    break
                found, row = [], 0
    return found
