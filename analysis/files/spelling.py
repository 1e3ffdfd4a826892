"""When two spellings are the same word."""

import re
import unicodedata

import numpy as np
import pandas as pd

MISSING_MARKS = ("", "na", "n/a", "#n/a", "nan", "null", "<na>", "\\n")
"""What programs write for "no value". In a text column they are levels like any other."""

MISSING_WORDS = (
    *MISSING_MARKS,
    *("none", "nil", "nat", "unknown", "missing", "n.a.", "n/d", "n.d.", "nd", "(blank)"),
    *("-", "--", "–", "—", "?", ".", "#div/0!", "#value!", "#ref!", "#num!", "inf", "-inf"),
)
"""What people write for "no value" among numbers or dates."""


def fold(text: str) -> str:
    """Drop the differences of case, accents and spacing.

    >>> fold("  SÍ  Señor") == fold("si senor")
    True
    """
    plain = re.sub("[\u0300-\u036f\u200b\ufeff]", "", unicodedata.normalize("NFKD", text))
    return " ".join(plain.casefold().split())


def fold_label(text: str) -> str:
    """Fold a label, so that 1 and 1.0 agree too, and "Gold" and "gold."."""
    return re.sub(r"^(-?\d+)[.,]0{1,2}$|(?<=\w)\.$", r"\1", fold(text))


def fold_name(name: str) -> str:
    """Fold a header, so that customer_id and "Customer Id" agree too."""
    return fold(re.sub(r"(?<=\w)_(?=\w)", " ", name))


def named_like(name: str, pattern: str) -> bool:
    """Whether the pattern matches whole words of a column's name.

    >>> named_like("customerID", "id"), named_like("paid", "id")
    (True, False)
    """
    return re.search(rf"\b(?:{pattern})\b", name_words(name)) is not None


def name_words(name: str) -> str:
    return fold(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name))


def as_text(cells: pd.Series) -> pd.Series:
    """Cells as a person would type them: 7 and not 7.0, and blank for no value."""
    if cells.dtype == "str":
        return cells
    codes, values = pd.factorize(cells)
    if pd.api.types.is_float_dtype(cells):
        texts = [np.format_float_positional(value, trim="-") for value in values]
    else:
        texts = list(values.astype("str"))
    return pd.Series(pd.array([*texts, ""], dtype="str").take(codes), index=cells.index)
