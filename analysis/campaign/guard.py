"""Text in a CSV cell, guarded so that a spreadsheet shows it and does not run it."""

import pandas as pd


def guard(text: pd.Series) -> pd.Series:
    """
    >>> list(guard(pd.Series(["=1+1", "'a", "007"])))
    ["'=1+1", "''a", '007']
    """
    return text.mask(text.str.startswith(tuple("=+-@'")), "'" + text)


def unguard(text: pd.Series) -> pd.Series:
    return text.str.removeprefix("'")
