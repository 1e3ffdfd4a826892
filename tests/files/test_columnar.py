from decimal import Decimal
from uuid import UUID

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
