"""All that exists for the sake of what an earlier release stored. It is applied on reading."""

import json
import math
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any

lazy import pandas as pd

from analysis.ranking.draws import Estimate
lazy from analysis.decision.effects import Measure

type Summary = dict[str, Any]
SIGNS = {
    "scores.csv": b'"part","outcome","weight","value"',
    "risks.csv": b'"id","risk","value"',
    "report.html": b'id="what-if-data"',
    "report.pdf": b"Typst",
}
"""What each output holds, if a run wrote it."""
CHART_MARK, SEAL = b"Drawn by mercafresh", b"<!-- mercafresh seal "


def migrated(summary: Summary) -> Summary:
    for step in (_from_format_1, _from_format_2)[summary["format"] - 1 :]:
        # A garbled summary is refused by whatever needs the key.
        with suppress(KeyError, TypeError):
            step(summary)
    return summary


def _from_format_1(summary: Summary) -> None:
    """It has no count of leavers, and holds the result of the last list alone."""
    summary.setdefault("leavers", round(summary["outcome_rate"] * summary["customers"]))
    if last := summary.get("follow_up"):
        money = {key: last[key] for key in last if key.startswith(("promised_", "realised_"))}
        row = {"period": last["period"], "outcome_rate": summary["outcome_rate"], **money}
        last.setdefault("periods", [row])


def _from_format_2(summary: Summary) -> None:
    """It has no `measured_rate`, and holds the spend of the last list's sheet alone."""
    if "spent" in (last := summary.get("follow_up") or {}):
        sheet = {key: last[key] for key in ("spent", "dialled", "took_offer")}
        last["periods"][-1] |= sheet | {"spent_by_sheet": True}
    if experiment := summary.get("experiment"):
        rate = Estimate(*(experiment[f"save_rate{end}"] for end in ("", "_low", "_high")))
        summary["measured_rate"] = asdict(Measure.of(rate))
    elif rates := summary.get("save_rates"):
        levels = pd.DataFrame(rates["levels"].values()).astype(float).dropna()
        weight = (leavers := levels["customers"] * levels["middle"]) / leavers.sum()
        value = float(weight @ levels["shrunk"])
        margin = math.hypot(*weight * (levels["high"] - levels["low"]) / 2)
        summary["measured_rate"] = asdict(
            Measure.of(Estimate(value, value - margin, value + margin))
        )


def margins_of(listed: pd.DataFrame) -> pd.Series:
    """Before format 3 a lender's list had no `margin`. Each row's expected profit gives it away."""
    if "margin" in listed:
        return listed["margin"]
    repays = 1 - listed["risk"]
    margins = (listed["risk"] * listed["value"] - listed["expected_profit"]) / repays[repays > 0]
    return margins.fillna(margins.mean()).fillna(0)


def manifest_of(
    folder: Path, replacing: Container[str], hash_of: Callable[[Path], str]
) -> set[tuple[str, str]]:
    """The entries for a folder with no manifest: one from before 2.2, or restored without it.

    Its outputs are known by the summary beside them. Release 2 listed their hashes, without names.
    """
    period = folder.parents[1] if folder.parent.name == "superseded" else folder
    hashes = {"unknown"}
    with suppress(OSError):
        hashes.update((period / ".mercafresh" / "written").read_text(errors="replace").split())
    charts = (each for each in folder.glob("*.svg") if _is_our_chart(each, each.name in replacing))
    outputs = {(name, each) for name in _outputs(folder) for each in hashes}
    return outputs | {(each.name, hash_of(each)) for each in charts}


def _outputs(folder: Path) -> Iterator[str]:
    with suppress(OSError, ValueError, TypeError, KeyError):
        summary = json.loads((folder / "summary.json").read_bytes())
        if "chosen_model" in summary:
            yield "summary.json"
            for key in {"list", "do_not_call_again"}.intersection(summary):
                yield from (Path(summary[key]["file"]).stem + each for each in (".csv", ".xlsx"))
            for name in (name for name in SIGNS if (folder / name).is_file()):
                with (folder / name).open("rb") as file:
                    if SIGNS[name] in file.read(200 if name.endswith(".csv") else -1):
                        yield name


def _is_our_chart(path: Path, is_replaced: bool) -> bool:
    """Release 2 sealed a chart with a hash. One with no seal is only ever replaced, not deleted."""
    content = path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""
    drawing, is_sealed, seal = content.rpartition(SEAL)
    if is_sealed:
        return (
            seal.decode(errors="replace")
            == f"{sha256(path.name.encode() + drawing).hexdigest()[:16]} -->\n"
        )
    return is_replaced and CHART_MARK in content
