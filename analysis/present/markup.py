"""Tables, panels and figures, in Markdown that both the HTML and the PDF can set."""

from collections.abc import Iterable, Sequence

from analysis.build import BUILD
from analysis.present import escape
from analysis.present.charts.chart import Chart


def raw(html: str = "", typst: str = "") -> str:
    blocks = {"html": html, "typst": typst}
    return "".join(f"\n```{{={name}}}\n{code}\n```\n" for name, code in blocks.items() if code)


def verbatim(text: str) -> str:
    """For the front matter, where Quarto expands shortcodes even if they are escaped."""
    return f"`{escape.html(text)}`{{=html}}`#{escape.typst(text)}`{{=typst}}"


def sentences(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def panel(style: str, content: str, attributes: str = "") -> str:
    """theme/page.css has a class for each style, and theme/page.typ a function."""
    if not content:
        return ""
    opening = raw(f'<div class="{style}"{attributes}>', f"#{style}[")
    return f"{opening}\n{content}\n{raw('</div>', ']')}"


def table(columns: dict[str, int], rows: Iterable[Sequence[str]], note: str = "") -> str:
    """`columns` gives each heading its share of the width. A negative share aligns right."""
    rule = [
        ":" + "-" * 8 * share if share > 0 else "-" * 8 * -share + ":" for share in columns.values()
    ]
    lines = ("| " + " | ".join(row) + " |" for row in [list(columns), rule, *rows])
    # On a phone a wide table scrolls, and the keyboard must be able to reach it.
    grid = panel("scrolls", "\n".join(lines), ' tabindex="0"')
    return panel("together", grid + panel("note", note))


def key_figures(figures: Sequence[tuple[str, str]]) -> str:
    """Plain text, not Markdown."""
    tiles = "".join(
        f"<li><strong>{escape.html(number)}</strong> {escape.html(label)}</li>"
        for number, label in figures
    )
    pairs = ", ".join(f"({escape.typst(n)}, {escape.typst(label)})" for n, label in figures)
    return raw(f'<ul class="key-figures">{tiles}</ul>', f"#key-figures({pairs})")


def figures(charts: Sequence[Chart]) -> str:
    """Side by side on paper and on a desk. A phone gets one under another, each drawn narrow."""
    html, typst = [], []
    for chart in charts:
        path, alt = f"{BUILD}/figures/{chart.name}", f"{chart.title}. {chart.alt}"
        for kind, suffix in [("wide", ""), ("narrow", "-narrow")] if chart.wide else [("half", "")]:
            html.append(f'<img class="{kind}" src="{path}{suffix}.svg" alt="{escape.html(alt)}">')
        typst.append(f'image("{path}.svg", width: 100%, alt: {escape.typst(alt)})')
    return raw(f'<div class="charts">{"".join(html)}</div>', f"#charts({', '.join(typst)})")
