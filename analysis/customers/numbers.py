"""Numbers as people write them: 1,204.50, 1.204,50 €, (30), 12%."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

CURRENCY = r"(?i:US\$|R\$|EUR|USD|GBP|CHF|MXN)|[€$£¥₹]"
GROUPED = r"[1-9]\d{{0,2}}(?:{0}\d{{3}})+|[1-9]\d?(?:{0}\d\d)+{0}\d{{3}}"
PATTERNS = {
    mark: rf"[+-]?(?:(?:\d+|{GROUPED.format(group)})(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?"
    for mark, point, group in ((".", r"\.", ","), (",", ",", r"\."))
}


def plain_numbers(text: pd.Series) -> np.ndarray | None:
    """The quick road, for a column that holds nothing but numbers as programs write them."""
    cells = pa.array(text)
    try:
        pc.cast(cells[:100].filter(pc.not_equal(cells[:100], "")), pa.float64())
        numbers = pc.cast(pc.if_else(pc.equal(cells, ""), None, cells), pa.float64())
    except pa.ArrowInvalid:
        return None
    return numbers.to_numpy(zero_copy_only=False)


def read_numbers(text: pd.Series) -> dict[str, np.ndarray]:
    """The values under each decimal mark, NaN where a cell makes no sense under it."""
    bare = (
        text.str.normalize("NFKC")
        .str.replace(CURRENCY, "", regex=True)
        .str.replace(r"[ '’](\d\d\d)\b", r"\1", regex=True)  # marks of thousands
        .str.replace(r"(\d) +(\d)", r"\1?\2", regex=True)  # any other gap makes two numbers
        .str.replace(" |^'", "", regex=True)
        .str.replace("[−–]", "-", regex=True)
        .str.replace(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)
    )
    divisor = np.where(bare.str.endswith("%"), 100, 1)
    bare = bare.str.removesuffix("%")
    readings = {}
    for mark, thousands in ((".", ","), (",", ".")):
        digits = bare.where(bare.str.fullmatch(PATTERNS[mark]))
        digits = digits.str.replace(thousands, "").str.replace(mark, ".").str.removeprefix("+")
        readings[mark] = pc.cast(pa.array(digits), pa.float64()).to_numpy(False) / divisor
    return readings
