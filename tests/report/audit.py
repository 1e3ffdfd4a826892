"""A finance director's reading of a report: its printed figures, held against each other."""

import re

FIGURE = r"−?[€$£]?\d[\d,]*(?:\.\d+)?(?:m\b|%)?"
WITH_RANGE = re.compile(rf"({FIGURE})(?: [a-z]+){{0,3}}(?: \(|, )likely ({FIGURE}) to ({FIGURE})")
PLACEHOLDER = re.compile(
    r"\b(nan|NaN|inf|None|NaT)\b|np\.|\?(meta|var)|\{(?!python)\w+\}|\{\{|“”|1 Jan 1\b"
    r"|(?<!\d)−?[€$£]-|(?<![\d.,])1 (leaver|call|customer|period|id|day|list|contact)s"
)
CONTRADICTIONS = [
    ("drive away those", "drives nobody away"),
    ("uses that measure", "save rate differs by “"),
    ("The study uses each group’s own rate", "uses one rate for all"),
    ("held back", "good borrower"),
    ("hold nobody back", "good borrower"),
    ("A loss is possible", "profit, likely €"),
    ("would earn more.", "nobody who may be"),
]
RANGED = ("Profit", "Net loss avoided", "Result", "Promised", "Save rate", "Save rate, measured")


def number(text):
    plain = float(re.sub(r"[^-\d.]", "", text.replace("−", "-")))
    return plain * 1e6 if text.endswith("m") else plain


def faults(text, tables):
    """`tables` has the rows of each table, with its headings first."""
    found = [
        f"placeholder: {text[max(e.start() - 40, 0) : e.end()]}" for e in PLACEHOLDER.finditer(text)
    ]
    found += [f"both: {pair}" for pair in CONTRADICTIONS if all(each in text for each in pair)]
    ranges = WITH_RANGE.findall(text)
    for headings, *rows in tables:
        ranges += _ranges_in(headings, rows)
        found += _sums_in(headings, rows)
    assert ranges or "nobody" in text
    outside = (e for e in ranges if not number(e[1]) <= number(e[0]) <= number(e[2]))
    return found + [f"outside its range: {each}" for each in outside]


def _ranges_in(headings, rows):
    for row in rows:
        cells = dict(zip(headings, row, strict=True))
        own = next((cells[each] for each in RANGED if each in cells), "")
        if ends := re.fullmatch(f"({FIGURE}) to ({FIGURE})", cells.get("Likely range", "")):
            if re.fullmatch(FIGURE, own):
                yield own, *ends.groups()
            if side := cells.get("Against the range"):
                low, high = map(number, ends.groups())
                result = number(cells["Delivered"])
                assert side == ("below" if result < low else "above" if result > high else "within")
        for cell in row:
            yield from re.findall(rf"^({FIGURE}) \(({FIGURE})(?:–| to )({FIGURE})\)$", cell)


def _sums_in(headings, rows):
    """Under a row of totals, each column of counts or of money adds up."""
    if rows[-1][0] not in ("All", "Total", "Realised"):
        return
    # The total of a ledger leaves out what was not measured.
    rows = [row for row in rows if "Not measured" not in row]
    for heading, *cells, total in list(zip(headings, *rows, strict=True))[1:]:
        amounts = [re.fullmatch(rf"\+?({FIGURE})(?: \(\w[a-z ]*\))?", e) for e in [*cells, total]]
        if all(amounts) and "%" not in total:
            *parts, whole = (number(each[1]) for each in amounts)
            if abs(sum(parts) - whole) > 1e-6:
                yield f"{heading} does not add up: {cells}, {total}"
