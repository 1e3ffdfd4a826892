"""_brand.yml -> one palette, typeface and logo for the HTML, the PDF and the charts.

Quarto's own support is not used, since it fetches web fonts and does not reach the charts.
"""

import json
import logging
import shutil
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from fontTools.ttLib import TTFont, TTLibError
from matplotlib import font_manager
lazy from fontTools.varLib.instancer import instantiateVariableFont

from analysis.config.yaml_files import read_yaml
from analysis.errors import InputError
from analysis.files.shipped import ROOT
from analysis.report import escape
from analysis.report.build import COLOURS, FAMILY
from analysis.report.colours import Colours, brand_colours, readable

FILES = ("_brand.yml", "_brand.yaml", "_brand/_brand.yml", "_brand/_brand.yaml")
"""Where Quarto would look."""
OWN_FAMILY = "Source Sans Pro"
OWN_FONTS = [
    Path(str(files("font_source_sans_pro") / "files" / f"SourceSansPro-{weight}.ttf"))
    for weight in ("Regular", "Bold")
]
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
FAMILY_NAMES = (1, 16, 21)
"""The entries of a font's name table that give its family."""
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Brand:
    colours: Colours
    fonts: list[Path]
    logo: Path | None
    logo_alt: str


def find_brand(*folders: Path) -> Brand:
    """The first _brand.yml in these folders, laid over the product's own."""
    places = (
        [each / name for name in FILES if (each / name).is_file()] for each in (*folders, ROOT)
    )
    path, *others = next(filter(None, places))
    if others:
        raise InputError(path, f"{others[0]} is a brand file too", "Keep one of them.")
    try:
        theirs = read_yaml(path) or {}
        colours = brand_colours(theirs.get("color") or {})
        return Brand(
            colours, _fonts(theirs.get("typography") or {}, path), *_logo(theirs.get("logo"), path)
        )
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            path, f"it cannot be used: {error}", "See the example in docs/report.md."
        ) from None


def _fonts(given: dict[str, Any], path: Path) -> list[Path]:
    base = given.get("base") or OWN_FAMILY
    family = base if isinstance(base, str) else base.get("family", OWN_FAMILY)
    declared = [
        path.parent / (file if isinstance(file, str) else file["path"])
        for font in given.get("fonts") or []
        if font["family"] == family
        for file in font.get("files", [])
    ]
    fonts = list(filter(_is_a_font, declared)) or (
        OWN_FONTS if family == OWN_FAMILY else _installed(family)
    )
    if not fonts:
        log.warning(
            '%s: the typeface "%s" is not on this computer, and no web font is fetched, so %s is '
            "used. To use yours, install it, or list .ttf files that exist under typography.fonts.",
            *(path, escape.one_line(family), OWN_FAMILY),
        )
    return fonts or OWN_FONTS


def _is_a_font(path: Path) -> bool:
    try:
        with TTFont(path, fontNumber=0) as font:
            return "name" in font
    except OSError, TTLibError, ImportError:  # a .woff2 needs a module that may be missing
        return False


def _installed(family: str) -> list[Path]:
    if family not in font_manager.get_font_names():
        return []
    wanted = (
        font_manager.FontProperties(family=[family], weight=each) for each in ("normal", "bold")
    )
    return list(dict.fromkeys(Path(font_manager.findfont(each)) for each in wanted))


def _logo(given: Any, path: Path) -> tuple[Path | None, str]:
    """The logo for a light page, and its alternative text."""
    images, logo = given.get("images", {}) if isinstance(given, dict) else {}, given
    for keys in (("medium", "large", "small"), ("light",)):
        if isinstance(logo, dict):
            logo = next((logo[key] for key in keys if key in logo), logo)
    logo = images.get(logo, logo) if isinstance(logo, str) else logo
    name, alt = (logo.get("path"), logo.get("alt")) if isinstance(logo, dict) else (logo, None)
    if name and (file := path.parent / name).suffix.lower() in PICTURES and file.is_file():
        return file, alt or "Logo"
    if name:
        log.warning(
            '%s: the logo "%s" is no picture on this computer, so it is left out.',
            path,
            escape.one_line(name),
        )
    return None, ""


def write_brand(brand: Brand, build: Path) -> dict[str, str]:
    """Write what the page templates and the charts include, and return the HTML's metadata."""
    colours = brand.colours | {
        f"{role}-text": readable(brand.colours[role]) for role in ("primary", "secondary")
    }
    css = [":root {", *(f"--{role}: {colour};" for role, colour in colours.items()), "}"]
    typst = [f'#let {role} = rgb("{colour}")' for role, colour in colours.items()]
    (build / "fonts").mkdir()
    for number, font in enumerate(each for path in brand.fonts for each in _faces(path)):
        name, os2 = f"fonts/{number}.ttf", font["OS/2"]
        font.save(build / name)
        font.close()
        style = "italic" if os2.fsSelection & 1 else "normal"
        css.append(
            f'@font-face {{ font-family: {FAMILY}; src: url("{name}"); '
            f"font-weight: {os2.usWeightClass}; font-style: {style}; }}"
        )
    logo, metadata = "none", {}
    if brand.logo:
        name = Path(shutil.copyfile(brand.logo, build / f"logo{brand.logo.suffix.lower()}")).name
        logo = f'image("{name}", height: 11mm, alt: {escape.typst(brand.logo_alt)})'
        tag = f'<img class="logo" src="{build.name}/{name}" alt="{escape.html(brand.logo_alt)}">'
        metadata["logo-html"] = f"`{tag}`{{=html}}"
    typst += [f'#let family = "{FAMILY}"', f"#let logo = {logo}"]
    (build / "brand.css").write_text("\n".join(css), encoding="utf-8")
    (build / "brand.typ").write_text("\n".join(typst), encoding="utf-8")
    (build / COLOURS).write_text(json.dumps(brand.colours))
    return metadata


def _faces(path: Path) -> list[TTFont]:
    """A font file as plain faces of one family name.

    Typst takes "Condensed" in a family's name for a width, and then finds no such family. It
    cannot vary a variable font either, so one becomes a regular face and a bold one.
    """
    faces = [TTFont(path, fontNumber=0, recalcTimestamp=False)]
    if "fvar" in faces[0]:
        with faces[0] as variable:
            axes = variable["fvar"].axes
            weights = [
                {
                    a.axisTag: min(max(w, a.minValue), a.maxValue) if a.axisTag == "wght" else None
                    for a in axes
                }
                for w in (400, 700)
            ]
            faces = [instantiateVariableFont(variable, each) for each in weights]
    for font in faces:
        font.flavor, font["OS/2"].usWidthClass = None, 5
        for record in font["name"].names:
            if record.nameID in FAMILY_NAMES:
                record.string = FAMILY
    return faces
