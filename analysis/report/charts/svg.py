"""Matplotlib's SVG, made lighter for the repository. It draws the same picture."""

import re

DIGITS = 2
"""Of a coordinate, in points. A hundredth of a point is less than a printer's dot."""
GEOMETRY = re.compile(r'(?<= d=")[^"]*|(?<= [xy]=")[^"]*|(?<=translate\()[^)]*')
TAG = re.compile(r"(?s)<!--.*?-->|<[^>]*>")
ARTIST = re.compile(r'<g id="(?!patch_|line2d_)')


def lighten(svg: str) -> str:
    """Round the coordinates, and give each tick, label or collection one line.

    >>> lighten('<g>\\n <path d="M 0.12345 2.999 \\nL -0.001 4 \\nz\\n"/>\\n</g>')
    '<g><path d="M0.12 3L0 4z"/></g>\\n'
    """
    return TAG.sub(_tag, re.sub(r">\s+<", "><", svg)).strip() + "\n"


def _tag(found: re.Match[str]) -> str:
    """A comment holds a label's own text, and stays as it is."""
    if (tag := found[0]).startswith("<!"):
        return tag
    return ("\n" if ARTIST.match(tag) else "") + GEOMETRY.sub(_geometry, tag)


def _geometry(found: re.Match[str]) -> str:
    def short(number: re.Match[str]) -> str:
        return f"{float(number[0]):z.{DIGITS}f}".rstrip("0").rstrip(".")

    return re.sub(r"\s*([MLQCz])\s*", r"\1", re.sub(r"-?\d+\.\d+", short, found[0]))
