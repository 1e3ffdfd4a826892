import subprocess
import sys
from decimal import Decimal
from uuid import UUID

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from analysis.errors import InputError
from analysis.files.spelling import as_text
from analysis.files.table import read_table

LONG = ["900000000100901009", "900000000100901010"]
UUIDS = [UUID(int=2**127 + n) for n in range(2)]


def read(tmp_path, **columns):
    pq.write_table(pa.table({"n": [1, 2]} | columns), tmp_path / "a.parquet")
    return read_table(tmp_path / "a.parquet")


@pytest.mark.parametrize(
    ("column", "right"),
    [
        (pa.array(map(Decimal, LONG), pa.decimal128(38, 10)), LONG),
        (pa.array(map(Decimal, LONG), pa.decimal128(20, 0)), LONG),
        (pa.array([Decimal(0), None], pa.decimal128(38, 10)), ["0", ""]),
        (pa.array([Decimal("1.250"), None], pa.decimal128(9, 3)), ["1.25", ""]),
        (pa.array([Decimal("1.50"), None], pa.decimal32(7, 2)), ["1.5", ""]),
        (pa.array([Decimal("7.00"), Decimal("-2")], pa.decimal64(12, 2)), ["7", "-2"]),
        (pa.array([Decimal("0.50"), Decimal("0.05")], pa.decimal128(2, 2)), ["0.5", "0.05"]),
        (pa.array(map(int, LONG), pa.uint64()), LONG),
        (pa.array([each.bytes for each in UUIDS], pa.uuid()), list(map(str, UUIDS))),
        (pa.array([b"gold", b"basic"]), ["gold", "basic"]),
        (pa.array(["gold", "basic"]).dictionary_encode(), ["gold", "basic"]),
    ],
)
def test_each_type_keeps_its_exact_value(tmp_path, column, right):
    assert list(as_text(read(tmp_path, x=column).cells["x"])) == right


def test_bytes_and_lists_are_left_out(tmp_path):
    token = pa.array([each.bytes for each in UUIDS], pa.binary(16))
    table = read(tmp_path, token=token, photo=[b"\xff", b"\xfe"], tags=[[1], [2, 3]])
    assert (list(table.cells), table.unreadable) == (["n"], ("token", "photo", "tags"))
    with pytest.raises(InputError, match="bytes or lists"):
        table.require("token", "data.id")


def test_a_period_is_its_first_day_even_in_a_process_that_never_made_one():
    pd.DataFrame({"month": pd.period_range("2026-01", periods=2, freq="M")}).to_parquet("a.parquet")
    code = (
        "from pathlib import Path; from analysis.files.table import read_table;"
        "print(*read_table(Path('a.parquet')).cells['month'].astype(str))"
    )
    said = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert said.split() == ["2026-01-01", "2026-02-01"]
