"""The report's prose without Quarto: a slow, obvious reading of its branches and facts."""

import re

from analysis.files.shipped import ROOT
from analysis.report import tables
from analysis.report.facts import facts

CONDITION = r"""(when|unless)-meta=["']([\w.]+)["']"""
SPAN = re.compile(r"\[([^\[\]]*)\]\{\.content-visible ([^}]*)\}")


def source(name):
    text = (ROOT / name).read_text(encoding="utf-8")
    return re.sub(r"\{\{< include (\S+) >\}\}", lambda found: source(found[1]), text)


def one_line(cell):
    return "\n" + cell[0].replace("\n", "")


def tables_of(results):
    """The rows of each table that shows, with its headings first."""
    for table in re.findall(r"(?m)(?:^\| .*\n)+", _shown(results, "report.qmd")[0] + "\n"):
        head, _, *rows = (line[2:-2].replace("**", "").split(" | ") for line in table.splitlines())
        yield [head, *rows]


def _shown(results, name):
    """The lines outside hidden blocks, with the tables made, and how to read their spans."""
    known = dict.fromkeys(["commit", "hashes", "versions"], "x") | facts(results)

    def holds(attributes):
        return "when-format" not in attributes and all(
            known[flag] == (how == "when") for how, flag in re.findall(CONDITION, attributes)
        )

    def fact(found):
        assert known[found[1]] != "", f"{found[1]} is empty in a branch that shows"
        return known[found[1]]

    shown, lines = [], []
    for line in re.sub(r"(?s)\ntables\.\w+\(\n.*?\n\)", one_line, source(name)).splitlines():
        if fence := re.fullmatch(r":{3,} ?(.*)", line):
            shown.append(holds(fence[1])) if fence[1] else shown.pop()
        elif all(shown):
            made = line.startswith("tables.") and eval(line, {"tables": tables, "results": results})
            lines.append(made.data.replace("\\", "") if made else line)
    return "\n".join(lines), holds, fact


def prose(results, name="report.qmd"):
    text, holds, fact = _shown(results, name)
    text = re.sub(r"(?m)^#\| fig-alt: >-(\n#\|   .*)+|^#\|   |(?<=fig-cap: )>-", "", text)
    text = re.sub(r"#\| (label|fig-alt).*|show\(.*|(?s:<!--.*?-->)", "", text)
    while SPAN.search(text):
        text = SPAN.sub(lambda found: found[1] * holds(found[2]), text)
    text = " ".join(re.sub(r"\{\{< meta (\S+) >\}\}", fact, text).replace("**", "").split())
    return re.sub(r" (?=[.,] )", "", text)  # as layout.lua does after a hidden branch
