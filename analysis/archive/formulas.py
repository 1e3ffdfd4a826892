"""Text in a CSV cell, escaped so that a spreadsheet shows it and does not run it."""

import pandas as pd


def escape_formulas(text: pd.Series) -> pd.Series:
    """Put an apostrophe before any text that starts like a formula, or with an apostrophe.

    >>> list(escape_formulas(pd.Series(["=1+1", "'a", "007"])))
    ["'=1+1", "''a", '007']
    """
    return text.mask(text.str.startswith(tuple("=+-@'")), "'" + text)


def unescape_formulas(text: pd.Series) -> pd.Series:
    return text.str.removeprefix("'")
