"""Which files the product wrote. Nothing else is ever replaced or deleted."""

import hashlib
from contextlib import suppress
from pathlib import Path

from analysis.archive.records import LEDGER, REFUSALS_KEY, SUMMARY, digest, read_summary
from analysis.errors import InputError
from analysis.report.build import CHART_MARK

SIGNS = {
    "scores.csv": (b'"part","outcome","weight","value"', 200),
    "report.html": (b'id="what-if-data"', -1),
    "report.pdf": (b"Typst", -1),
}
"""What each output holds, and within how many bytes of its start."""
SEAL = b"<!-- mercafresh seal "


def is_ours(path: Path) -> bool:
    """Whether an output came from a run, though someone may have changed it since."""
    with suppress(InputError, OSError):
        summary = read_summary(path.with_name(SUMMARY))
        if path.name not in SIGNS:
            records = (summary.get(key, {}) for key in ("list", REFUSALS_KEY))
            is_listed = path.stem in [Path(each.get("file", "")).stem for each in records]
            return "chosen_model" in summary and (path.name == SUMMARY or is_listed)
        sign, within = SIGNS[path.name]
        with path.open("rb") as file:
            return sign in file.read(within)
    return False


def record(working: Path, files: list[Path]) -> None:
    """Add files that are about to land. The older hashes stay, in case they do not."""
    with (working / LEDGER).open("a") as ledger:
        ledger.writelines(f"{digest(each)}\n" for each in files)


def sealed(name: str, chart: bytes) -> bytes:
    """A chart with a hash of its name and content. Charts travel through git, without a ledger."""
    content = chart.replace(b"\r\n", b"\n")
    seal = hashlib.sha256(name.encode() + content).hexdigest()[:16].encode()
    return content + SEAL + seal + b" -->\n"


def is_our_chart(path: Path, is_replaced: bool) -> bool:
    """Whether a chart is ours and unchanged. One from before seals is only ever replaced."""
    content = path.read_bytes().replace(b"\r\n", b"\n")
    if SEAL in content:
        return content == sealed(path.name, content.rpartition(SEAL)[0])
    return is_replaced and CHART_MARK.encode() in content
