"""All that exists for the sake of what an earlier release stored. It is applied on reading."""

from contextlib import suppress
from typing import Any

Summary = dict[str, Any]


def migrated(summary: Summary) -> Summary:
    """Format 1 has no count of leavers, and holds the result of the last list alone."""
    if summary["format"] > 1:
        return summary
    with suppress(KeyError, TypeError):  # a garbled summary is refused by whatever needs the key
        summary.setdefault("leavers", round(summary["outcome_rate"] * summary["customers"]))
        if last := summary.get("follow_up"):
            money = {key: last[key] for key in last if key.startswith(("promised_", "realised_"))}
            row = {"period": last["period"], "outcome_rate": summary["outcome_rate"], **money}
            last.setdefault("periods", [row])
    return summary
