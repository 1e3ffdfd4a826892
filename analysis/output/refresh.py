"""`mercafresh refresh`: the team's sheet again, beside the latest list. No record changes."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from analysis.archive.filled_sheet import RESULT
from analysis.archive.records import SENT_BACK
from analysis.campaign.still_to_call import StillToCall
from analysis.config.economics import RESERVE
from analysis.config.phrases import Phrases
from analysis.files.dates import to_day
from analysis.output.folder import PRIVATE
from analysis.output.git import keep_inputs_out_of_git, keep_out_of_git
from analysis.output.team_sheet import team_sheet
from analysis.report.escape import one_line
from analysis.settings import Settings


def refresh(settings: Settings, home: Path) -> str:
    """Write the sheet, and say what it leaves out. `home` is the study's folder."""
    keep_inputs_out_of_git(settings)
    left, name = StillToCall.of(settings, home), settings.rules.list_name
    path = left.issued.folder / f"{name}-{left.day}.xlsx"
    keep_out_of_git(path.parent, PRIVATE)
    kept = _write(
        team_sheet(left.rows, left.carried, settings.rules, left.issued.record.action_names), path
    )
    lines = [
        *_findings(
            left, Phrases(settings.kind, {}, left.issued.record.action_names).words["calls"]
        ),
        f"Wrote {path}.",
    ]
    if kept:
        lines.append(f"The earlier sheet of that name is kept as {kept}, where it still counts.")
    return "\n".join(map(one_line, lines))


def _write(content: bytes, path: Path) -> Path | None:
    """Returns where another sheet of that name has gone. The team may have typed in it."""
    kept = None
    if path.exists() and path.read_bytes() != content:
        names = (path.parent / SENT_BACK / f"{path.stem}-{n}{path.suffix}" for n in count(1))
        kept = next(each for each in names if not each.exists())
        kept.parent.mkdir(exist_ok=True)
        path.rename(kept)
    partial = path.with_name(f".{path.name}")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return kept


def _findings(left: StillToCall, noun: str) -> Iterator[str]:
    issued, off = left.issued, left.taken_off
    calls, age = left.rows[left.rows["action"] != RESERVE], to_day(left.day) - (issued.day or 0)
    yield f"The list is of {issued.record.day}, and the orders count up to {left.day}."
    if left.chosen:
        yield f"That date drew up several lists. This is {left.chosen}."
    yield (
        f"Of its {issued.is_contact.sum():,} {noun}, {len(calls):,} are left: {off['ordered']:,} "
        f"have ordered since, {off['refused']:,} refused and {off['opted out']:,} opted out."
    )
    if done := int((calls[RESULT] != "").sum()):
        yield f"Of those left, {done:,} have a result already, which the new sheet shows."
    if not age:
        yield "The log is no newer than the list. Export it again, or move or remove data.as_of."
    elif age >= (issued.record.lapse_days or 0):
        yield "That list's window has closed. For a new list, run `mercafresh report`."
