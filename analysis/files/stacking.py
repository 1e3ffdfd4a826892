"""Several files or sheets -> one table."""

from collections.abc import Sequence

import pandas as pd

from analysis.files.spelling import as_text, fold_name


def stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The rows of all, under every column of any. Names agree whatever their case or order."""
    if len(frames) == 1:
        return frames[0]
    spellings = {fold_name(name): name for frame in frames[::-1] for name in frame}
    folded = [frame.rename(columns=fold_name) for frame in frames]
    columns = {}
    for name in dict.fromkeys(name for frame in folded for name in frame):
        parts = [f[name] if name in f else pd.Series("", f.index, "str") for f in folded]
        if len({each.dtype for each in parts}) > 1:
            parts = list(map(as_text, parts))
        columns[spellings[name]] = pd.concat(parts, ignore_index=True)
    return pd.DataFrame(columns, copy=False)
