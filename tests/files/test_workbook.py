import pandas as pd
import pytest
import xlsxwriter

from analysis.errors import InputError
from analysis.files.spelling import as_text
from analysis.files.table import read_table
from tests.studies import past


def test_a_merged_cell_counts_in_each_row_that_shows_it(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:F2", "Customers of March")
        for cells, name in {
            "B3:B4": "id",
            "C3:C4": "region",
            "D3:E3": "Spend",
            "F3:F4": "left",
        }.items():
            sheet.merge_range(cells, name)
        sheet.write_row("D4", ["food", "drink"])
        sheet.merge_range("C5:C7", "North")
        sheet.merge_range("D5:E5", "")
        sheet.write("D5", 0)
        for row, id_ in enumerate(["a1", "a2", "a3", "a4"], start=4):
            sheet.write(row, 1, id_)
            sheet.write(row, 5, "no")
        sheet.write("D6", 7)
        sheet.merge_range("B9:F9", "MercaFresh")
    cells = read_table(tmp_path / "a.xlsx", ["id", "left"]).cells.apply(as_text)
    assert cells.to_dict("list") == {
        "id": ["a1", "a2", "a3", "a4"],
        "region": ["North", "North", "North", ""],
        "food": ["0", "7", "", ""],
        "drink": ["0", "", "", ""],
        "left": ["no"] * 4,
    }


def test_rows_that_go_on_in_another_sheet_are_not_lost(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        past(400)[:300].to_excel(book, sheet_name="one", index=False)
        past(400)[300:].to_excel(book, sheet_name="two", index=False, header=False)
    with pytest.raises(InputError, match='go on in "two"'):
        read_table(tmp_path / "a.xlsx", ["churned"])
    assert len(read_table(tmp_path / "a.xlsx", ["churned"], "one").cells) == 300
