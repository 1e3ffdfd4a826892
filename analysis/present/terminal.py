"""What the command says when it is done."""

from pathlib import Path

from analysis.present.alerts import alerts
from analysis.present.escape import one_line
from analysis.present.recommendation import headline, in_full
from analysis.present.voice import Voice
from analysis.results import Results


def closing_words(results: Results, out: Path, superseded: Path | None) -> str:
    say = Voice(results, one_line)
    lines = [f"{headline(say)}.", in_full(say), *(" ".join(alert) for alert in alerts(say))]
    lines.append(f"Wrote {out}.")
    if results.today:
        lines.append("Archive the list that you issue: git does not hold it.")
    if superseded:
        lines.append(
            f"The list has changed. The earlier one is kept in {superseded}. If that one was "
            "issued, point next period's `previous` there."
        )
    return "\n".join(lines)
