"""Quotes, notes, rules and missing headers: every row is read, or the run says which is not."""

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.files.table import read_table

ROWS = [[f"C{n:04}", "", str(n % 90), "yes" if n % 4 else "no"] for n in range(400)]
NAMES = ["id", "note", "days", "left"]


def read(tmp_path, rows=ROWS, separator=",", above=None, below="", ending="\n", wanted=("left",)):
    lines = [separator.join(row) for row in [*([NAMES] if above is None else above), *rows]]
    (tmp_path / "a.csv").write_bytes(ending.join([*lines, below]).encode())
    return read_table(tmp_path / "a.csv", wanted)


def with_cells(changes):
    rows = [list(row) for row in ROWS]
    for (row, column), text in changes.items():
        rows[row][column] = text
    return rows


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_stray_quotes_anywhere_lose_no_row(tmp_path, separator, ending):
    random = np.random.default_rng(0)
    for _ in range(25):
        first = int(random.integers(398))
        second = first + int(random.choice([1, 2, 399 - first]))
        opening, closing = random.integers(4, size=2)
        changes = {(first, opening): '"' + ROWS[first][opening]}
        changes |= {(second, closing): ROWS[second][closing] + '"'} if random.random() < 0.8 else {}
        table = read(tmp_path, with_cells(changes), separator, ending=ending)
        assert table.cells.to_numpy().tolist() == ROWS, changes


def test_a_stray_quote_among_real_ones_is_named_by_its_line(tmp_path):
    rows = with_cells({(3, 1): '"one, two"', (100, 1): '"too dear', (250, 1): 'the 12"'})
    with pytest.raises(InputError, match="line 102: a quote opens here"):
        read(tmp_path, rows)


def test_a_quoted_note_may_have_lines_and_commas(tmp_path):
    note = "Rang, no answer, try again\nRang, again, later, maybe\nSpoke, at last"
    table = read(tmp_path, with_cells({(7, 1): f'"{note}"'}))
    assert (len(table.cells), table.cells["note"][7]) == (400, note)


def test_a_space_before_a_quote_leaves_no_quote(tmp_path):
    rows = [[f'"{cell}"' for cell in row] for row in with_cells({(0, 1): 'a, ""b"", c'})]
    cells = read(tmp_path, rows, ", ").cells
    assert cells.to_numpy().tolist() == with_cells({(0, 1): 'a, "b", c'})


@pytest.mark.parametrize(
    "below",
    [
        '\n"Copyright 2027 Example, inc."',
        "MercaFresh",
        "MercaFresh,,,",
        "Gesamt,400,17800,100",
        "Average,,44.5,0.25",
        "Exported by,Ana,,",
        "Example Foods, S.A.",
        "Made by Ana, Luis, Marta, Pep, and Sol",
        '"Confidential.\nDo not forward, please."',
        "(400 rows affected)",
        "Rows:,400\n-----",
        '"Total",,"17800",',
    ],
)
def test_a_note_under_the_table_is_no_customer(tmp_path, below):
    table = read(tmp_path, below=below)
    assert (table.cells.to_numpy().tolist(), table.footer_rows) == (ROWS, 1)


@pytest.mark.parametrize("below", ["C04", "C0400,,5", ",,5,no,7", ",5,no"])
def test_a_row_cut_short_is_no_note(tmp_path, below):
    with pytest.raises(InputError, match="line 402"):
        read(tmp_path, below=below)


def test_a_last_customer_with_only_an_id_is_kept(tmp_path):
    rows = [[f"MF {row[0][1:]}", *row[1:]] for row in ROWS]
    assert len(read(tmp_path, rows, below="MF 0400,,,").cells) == 401


@pytest.mark.parametrize("rule", [["--", "----", "----", "---"], ["====="], ["--+----+----"]])
def test_a_rule_under_the_header_is_no_customer(tmp_path, rule):
    assert read(tmp_path, above=[NAMES, rule]).cells.to_numpy().tolist() == ROWS


@pytest.mark.parametrize("wanted", [(), ("no", "C0000")])
@pytest.mark.parametrize("title", [[], [["Customers of March"]]])
def test_a_file_with_no_header_stops_without_quoting_a_customer(tmp_path, wanted, title):
    with pytest.raises(InputError, match="Add a header row") as refusal:
        read(tmp_path, above=title, wanted=wanted)
    assert "C0000" not in str(refusal.value)


def test_years_may_name_columns(tmp_path):
    rows = [[row[2], row[2], row[2], row[3]] for row in ROWS]
    assert len(read(tmp_path, rows, above=[["2024", "2025", "2026", "left"]]).cells) == 400


@pytest.mark.parametrize("row", [0, 300])
@pytest.mark.parametrize("quote", ["", '"'])
def test_a_long_cell_is_read_up_to_the_limit(tmp_path, row, quote):
    def with_one_of(length):
        return read(tmp_path, with_cells({(row, 1): quote + "x" * length + quote})).cells

    assert len(with_one_of(1_000_000)["note"][row]) == 1_000_000
    for length in (1_000_001, 40_000_000):
        with pytest.raises(InputError, match="limit of 1,000,000 characters in one cell"):
            with_one_of(length)


def test_a_subtotal_among_the_rows_is_no_customer(tmp_path):
    table = read(tmp_path, [*ROWS[:200], ["Subtotal North", "", "8900", ""], *ROWS[200:]])
    assert (table.cells.to_numpy().tolist(), table.footer_rows) == (ROWS, 1)
