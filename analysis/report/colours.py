"""A brand's colours, made fit for text and lines on white paper."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.colors import to_hex, to_rgb
from PIL import ImageColor

from analysis.config.yaml_files import read_yaml
from analysis.files.shipped import ROOT

Colours = dict[str, str]
TEXT, LINES = 5.0, 3.0
"""Contrasts with white. WCAG asks 4.5 of text, and a panel takes a little away."""
PANELS = (1.06, 1.16)


@cache
def default_colours() -> Colours:
    return read_yaml(ROOT / "_brand.yml")["color"]


def brand_colours(given: dict[str, Any]) -> Colours:
    """From the `color` of a _brand.yml. A colour that is too pale to read is darkened."""
    colours = {role: _resolved(role, given) for role in default_colours()}
    if _contrast(colours["foreground"]) < TEXT:  # it was meant for a dark page
        colours["foreground"] = default_colours()["foreground"]
    if not PANELS[0] <= _contrast(colours["light"]) <= PANELS[1]:
        colours["light"] = to_hex(tuple(0.93 + 0.07 * np.array(to_rgb(colours["primary"]))))
    least = {"primary": LINES, "secondary": LINES, "tertiary": TEXT}
    return colours | {role: readable(colours[role], each) for role, each in least.items()}


def readable(colour: str, least: float = TEXT) -> str:
    """
    >>> readable("#0b5d6b"), _contrast(readable("#ffff00")) >= TEXT
    ('#0b5d6b', True)
    """
    shades = (to_hex(tuple(np.multiply(to_rgb(colour), each))) for each in np.linspace(1, 0, 51))
    return next(shade for shade in shades if _contrast(shade) >= least)


def _resolved(role: str, given: dict[str, Any]) -> str:
    """Follow a role's name through the palette and the other roles, to a colour."""
    defaults = default_colours() | {"background": "#ffffff"}
    tables: list[dict[str, Any]] = [
        dict(given.get("palette") or given.get("with") or {}),
        defaults | given,
    ]
    name = tables[1].pop(role)
    while True:  # each name is used up, so a circle ends
        name = (name.get("light") if isinstance(name, dict) else name) or defaults[role]
        if (table := next((each for each in tables if name in each), None)) is None:
            return to_hex(tuple(np.divide(ImageColor.getrgb(name)[:3], 255)))
        name = table.pop(name)


def _contrast(colour: str) -> float:
    rgb = np.array(to_rgb(colour))
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return float(1.05 / (linear @ [0.2126, 0.7152, 0.0722] + 0.05))
