"""Single files and columns, as people save and type them."""

import gzip
from datetime import date

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from analysis.errors import InputError
from analysis.files import columns, limits
from analysis.files.dates import without_placeholders
from analysis.files.spelling import as_text
from analysis.files.table import read_table
from analysis.settings import Data
from analysis.sources.id_columns import read_ids
from analysis.sources.snapshots.outcome import read_outcome

SPANISH_EXPORT = """\
Clientes del trimestre;;;;
;;;;
Cliente;Región;Gasto;Alta;Baja
0012;Cataluña;1.204,50;03/02/2024;Sí
0013;León;87,25;25/11/2023;No
;;;;
0014;Málaga;2.300,00;01/07/2025;no
0015;León;9,30;14/01/2026;SÍ\x20
Total;;3.601,05;;
""".replace("\n", "\r\n")


def table_of(tmp_path, content, name="file.csv", wanted=()):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(tmp_path / name, wanted)


def values_of(table, name, decimal=None, date_order=None):
    readings = {each: columns.read(cells) for each, cells in table.cells.items()}
    return columns.settle(table, readings, name, decimal, date_order)


def column_of(tmp_path, cells, **settings):
    rows = "".join(f"{number};{cell}\n" for number, cell in enumerate(cells))
    return values_of(table_of(tmp_path, f"n;x\n{rows}"), "x", **settings)


def days(*dates):
    return [(date.fromisoformat(each) - date(1970, 1, 1)).days for each in dates]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("wanted", [(), ("baja", "CLIENTE")])
def test_spanish_excel_export(tmp_path, encoding, wanted):
    table = table_of(tmp_path, SPANISH_EXPORT.encode(encoding), wanted=wanted)
    data = Data(history=table.path, id="Cliente", outcome="Baja", positive="Sí")
    known = read_outcome(table, data)
    rows, left = known.rows, known.left
    assert (len(table.cells), len(rows), left.sum()) == (4, 4, 2)
    assert list(read_ids(table, data, rows)[0]) == ["0012", "0013", "0014", "0015"]
    assert values_of(table, "Gasto").sum() == approx(3601.05)
    assert sorted(columns.learn_levels(table.cells["Región"])) == ["Cataluña", "León", "Málaga"]
    assert list(values_of(table, "Alta")) == days(
        "2024-02-03", "2023-11-25", "2025-07-01", "2026-01-14"
    )


def test_words_that_look_missing(tmp_path):
    text = "id,region,discount\na,NA,None\nb,EU,Half\nc,LATAM,Full\nd,,None\ne,NA,\n"
    cells = table_of(tmp_path, text).cells
    for name, right in {
        "region": {"NA", "EU", "LATAM"},
        "discount": {"None", "Half", "Full"},
    }.items():
        levels = columns.learn_levels(cells[name])
        assert (columns.read(cells[name]).type, set(levels)) == ("text", right)
        assert np.isnan(columns.encode(cells[name], levels)).sum() == 1


@pytest.mark.parametrize(
    ("cells", "right"),
    [
        (["1,204.50", "$87", "-$3.5", "(30.00)"], [1204.5, 87, -3.5, -30]),
        (["1.204,50 €", "87 EUR", "−3,5", "3,5-"], [1204.5, 87, -3.5, -3.5]),
        (["1 204,5", "1\u00a0000\u00a0000", "1'204"], [1204.5, 1e6, 1204]),
        (["12%", "7.5 %", "+1e-2"], [0.12, 0.075, 0.01]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["12,34,567.5", "0.125"], [1234567.5, 0.125]),
        (["0,125", "1,234"], [0.125, 1.234]),
        (["66.11 zł", "kr. 5", "₺7.25", "HK$3"], [66.11, 5, 7.25, 3]),
        ([f"{n},50 лв" for n in range(40)] + ["0"], [n + 0.5 for n in range(40)] + [0]),
        ([f"Rs.{n}.25" for n in range(1, 40)], [n + 0.25 for n in range(1, 40)]),
        (["1.5", "N/A", " ", "null", "-", "inf"], [1.5] + [np.nan] * 5),
    ],
)
def test_numbers(tmp_path, cells, right):
    assert column_of(tmp_path, cells) == approx(right, nan_ok=True)


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-03", "2023-11-25"],
        ["2024-02-03T10:30:00+01:00", "2023-11-25 00:00:00.000"],
        ["2024/2/3", "2023/11/25"],
        ["03.02.2024", "25.11.2023"],
        ["2/3/24 1:05 PM", "11/25/23 0:00"],
        ["03-Feb-24", "25-NOV-2023"],
        ["February 3rd, 2024", "Sat, 25 Nov 2023"],
        ["3 de febrero de 2024", "25NOV2023"],
        ["20240203", "20231125"],
    ],
)
def test_dates(tmp_path, cells):
    assert list(column_of(tmp_path, cells)) == days("2024-02-03", "2023-11-25")


@pytest.mark.parametrize(
    ("cells", "key", "choice", "right"),
    [
        (["1.234", "5"], "decimal", ",", [1234, 5]),
        (["1,234", "5"], "decimal", ",", [1.234, 5]),
        (["01/02/2024"], "date_order", "month-first", days("2024-01-02")),
    ],
)
def test_what_is_ambiguous_names_the_column_and_its_setting(tmp_path, cells, key, choice, right):
    with pytest.raises(InputError, match=rf'(?s)column "x".*{cells[0]}.*data\.{key}'):
        column_of(tmp_path, cells)
    assert list(column_of(tmp_path, cells, **{key: choice})) == right


def test_excels_day_numbers_are_dates_under_a_dates_name_alone(tmp_path):
    table = table_of(tmp_path, "signup_date,income\n45325,45325\n")
    assert [values_of(table, name)[0] for name in table.cells] == [*days("2024-02-03"), 45325]


def test_two_decimal_marks_in_one_column_are_an_error(tmp_path):
    with pytest.raises(InputError, match="holds numbers, but also"):
        column_of(tmp_path, ["1.5", "2,5"])


def test_spelling_makes_no_new_header_or_level(tmp_path):
    table = table_of(tmp_path, "Loyalty Tier\ngold\nGOLD.\n gold \nbasic\n")
    assert columns.learn_levels(table.cells[table.find("loyalty_tier")]) == ("gold", "basic")


def test_a_neighbour_settles_the_decimal_mark(tmp_path):
    assert list(values_of(table_of(tmp_path, "a;b\n1.234;2,5\n5;3\n"), "a")) == [1234, 5]


def test_a_stray_word_among_numbers_is_an_error_and_not_a_hundred_levels(tmp_path):
    with pytest.raises(InputError, match='"12o"'):
        column_of(tmp_path, [*range(100), "12o"])


@pytest.mark.parametrize(
    "text",
    [
        "Report, for the board\n\nid,x,y\na,1,0\nb,2,1\n\nExported on 3 May\n",
        "sep=;\nid;x;y;\na;1;0;\nb;2;1;\nTotal;3;1;\n",
        " ID \t X \tY\r a \t1\t0\r  \rb\t2\t1",
        'id|x|y\n"a"|"1"|"0"\nid|x|y\nb|2|1\n',
        "id,x,y,\na,1,0\nb,2,1\nGrand total,3\n",
        "id,x,y\na,1,0,\nb,2,1,\n",
        "y\nid,x,y\na,1,0\nb,2,1\n",
    ],
)
def test_what_surrounds_the_table_changes_nothing(tmp_path, text):
    cells = table_of(tmp_path, text, wanted=["y"]).cells
    assert cells.to_numpy().tolist() == [["a", "1", "0"], ["b", "2", "1"]]


def test_a_customer_called_total_is_no_total(tmp_path):
    assert len(table_of(tmp_path, "id,x,y\na,1,0\nTotal Foods,2,1\n").cells) == 2


@pytest.mark.parametrize(
    ("content", "name", "told"),
    [
        ("", "a.csv", "no rows"),
        ("id,y\n", "a.csv", "no rows"),
        ("id,x,y\na,1,0\nb,2,1\nc,3", "a.csv", "cut-off line"),
        ("id,x,y\na,1,0\nb,2,1\nc,3,5,1\n", "a.csv", "stray"),
        ('id,x,y\n"a, b",1,0\nb,2,"1\nc,3,0\n', "a.csv", "line 3: a quote opens here"),
        ("id,Y,y\na,1,0\n", "a.csv", "two columns"),
        (bytes(range(256)), "a.csv", "not text"),
        ("id,y\na,1\n", "a.xlsx", "damaged"),
        ("id,y\na,1\n", "a.parquet", "damaged"),
        (gzip.compress(b"id,y\na,1\n")[:-9], "a.csv.gz", "damaged"),
    ],
    ids=range(10),
)
def test_a_broken_file_is_refused(tmp_path, content, name, told):
    with pytest.raises(InputError, match=told):
        table_of(tmp_path, content, name, ["y"])


@pytest.mark.parametrize(("limit", "value"), [("BYTES", 300), ("ROWS", 50), ("COLUMNS", 2)])
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=f"limit of {value}"):
        table_of(tmp_path, gzip.compress(b"a,b,c\n" + b"1,2,3\n" * 100), "a.csv.gz")


def test_the_sheet_is_the_one_with_the_named_columns(tmp_path):
    customers = pd.DataFrame({"id": [7, 8], "x": [1.234, 2], "y": [0, 1]})
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"column": ["id", "y"], "means": "this"}).to_excel(book, sheet_name="Notes")
        customers.to_excel(book, sheet_name="Past", startrow=3, startcol=1, index=False)
        customers.drop(columns="y").to_excel(book, sheet_name="Now", index=False)
    table = read_table(tmp_path / "book.xlsx", ["id", "y"])
    assert (table.sheet, list(values_of(table, "x"))) == ("Past", [1.234, 2])
    assert list(as_text(table.cells["id"])) == ["7", "8"]
    assert read_table(tmp_path / "book.xlsx", ["id", "x"], "now").sheet == "Now"
    with pytest.raises(InputError, match="data.current_sheet"):
        read_table(tmp_path / "book.xlsx", ["id", "x"], None, "data.current_sheet")


@pytest.mark.parametrize("spell", ["{}k".format, "MF {}".format, "C{:04}".format])
def test_a_multiplier_or_a_prefix_is_no_unit(spell):
    assert columns.read(pd.Series(map(spell, range(1, 99)), name="x")).type == "text"


@pytest.mark.parametrize(
    "cells",
    [
        ["20240203", "20231125", "00000000"],
        ["20240203", "20231125", "0"],
        ["20240203", "20231125", "NULL"],
        ["20240203", "20231125", "99999999"],
        ["20240203103000", "20231125000000", ""],
        ["2024-02-03", "2023-11-25", "0000-00-00"],
        ["2024-02-03 10:30", "2023-11-25 00:00", "0000-00-00 00:00:00"],
        ["03.02.2024", "25.11.2023", "00.00.0000"],
        ["1706956200", "1700870400", "0"],
        ["1706956200.25", "1700870400.5", ""],
        ["1706956200000", "1700870400000", "0"],
        ["1706956200000000000", "1700870400000000000", "N/A"],
    ],
)
@pytest.mark.parametrize("name", ["last_order_date", "last_login"])
def test_dates_as_programs_write_them_with_zeros_as_blanks(tmp_path, cells, name):
    table = table_of(tmp_path, f"id;{name}\n" + "".join(f"a;{cell}\n" for cell in cells))
    right = [*days("2024-02-03", "2023-11-25"), np.nan]
    assert values_of(table, name) == approx(right, nan_ok=True)


def test_large_amounts_are_no_dates(tmp_path):
    table = table_of(tmp_path, "balance,time_on_site\n1706956200,1706956200\n1700870400,35\n")
    assert {columns.read(cells).type for _, cells in table.cells.items()} == {"number"}


@pytest.mark.parametrize("none", ["0001-01-01", "0001-01-01T00:00:00", "01/01/1900", "1970-01-01"])
def test_a_databases_no_date_is_a_blank(tmp_path, none):
    found = without_placeholders(column_of(tmp_path, ["2024-02-03", none]))
    assert found == approx([*days("2024-02-03"), np.nan], nan_ok=True)
