import re
import zipfile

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


def test_a_merged_cell_counts_in_ods_too(tmp_path):
    def cell(text, rows=1):
        spans = f't:number-rows-spanned="{rows}" t:number-columns-spanned="1"' * (rows > 1)
        return f'<t:table-cell o:value-type="string" {spans}><x:p>{text}</x:p></t:table-cell>'

    def sheet(name, *rows):
        margin = '<t:table-cell t:number-columns-repeated="2"/>'
        body = "".join(f"<t:table-row>{margin}{''.join(each)}</t:table-row>" for each in rows)
        above = f'<t:table-row t:number-rows-repeated="3">{margin}</t:table-row>'
        return f'<t:table t:name="{name}">{above}{body}</t:table>'

    covered = "<t:covered-table-cell/>"
    sheets = sheet("Notes", [cell("By the branch", 4)]) + sheet(
        "Customers",
        map(cell, ["id", "region", "left"]),
        [cell("a1"), cell("North", 2), cell("no")],
        [cell("a2"), covered, cell("yes")],
        [cell("a3"), "<t:table-cell/>", cell("no")],
    )
    names = {"o": "office", "t": "table", "x": "text"}
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"'
        for each in names.values()
    )
    content = re.sub(r"\b([otx]):", lambda found: f"{names[found[1]]}:", sheets)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f"<office:body {spaces}>{content}</office:body>")
    cells = read_table(tmp_path / "a.ods", ["id", "left"]).cells.apply(as_text)
    assert cells.to_dict("list") == {
        "id": ["a1", "a2", "a3"],
        "region": ["North", "North", ""],
        "left": ["no", "yes", "no"],
    }
