"""Matching ids between files, whatever a spreadsheet has done to them."""

import numpy as np
import pandas as pd

ROUNDED = r"\d(?:[.,]\d+)?[eE]\+\d\d"
"""How a spreadsheet writes a long number, less its last digits."""
MARKS = "[\\s!-/:-@\\[-`{-~\xa0\u200b\ufeff]+"


def loosely(ids: pd.Series) -> pd.Series:
    """Ids without what a spreadsheet or a typist may change: case, marks and leading zeros.

    >>> list(loosely(pd.Series(["'007", "7.0", "MF-0100", "mf 0100", "100,302", "1.00302E+05"])))
    ['7', '7', 'mf0100', 'mf0100', '100302', '100302']
    """
    text = ids.str.lower().str.replace(r"^(\d+)[.,](?:00?|0000+)$", r"\1", regex=True)
    if (is_power := text.str.fullmatch(ROUNDED)).any():
        text[is_power] = [f"{float(each.replace(',', '.')):.0f}" for each in text[is_power]]
    return text.str.replace(MARKS, "", regex=True).str.replace(r"^0+(.)", r"\1", regex=True)


def locate(wanted: pd.Series, ids: pd.Series) -> np.ndarray:
    """Where each wanted id is among `ids`, or -1. Failing an exact match, a lone loose one does."""
    first = ids.reset_index(drop=True).drop_duplicates()
    places = np.append(first.index, -1)[pd.Index(first).get_indexer(pd.Index(wanted))]
    if (lost := places < 0).any():
        spare = loosely(first[~first.isin(wanted)]).drop_duplicates(keep=False)
        sought = loosely(wanted[lost])
        found = np.append(spare.index, -1)[pd.Index(spare).get_indexer(pd.Index(sought))]
        places[lost] = np.where(sought.duplicated(keep=False), -1, found)
    return places
