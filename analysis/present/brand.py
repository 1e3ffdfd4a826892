"""_brand.yml -> one typeface and palette for the HTML, the PDF and the charts."""

import shutil
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from matplotlib import colors, font_manager

from analysis.errors import InputError
from analysis.present import escape
from analysis.settings import read_yaml
from analysis.shipped_files import ROOT

FILE = "_brand.yml"
OWN_FAMILY = "Source Sans Pro"
OWN_FONTS = [
    Path(str(files("font_source_sans_pro") / "files" / f"SourceSansPro-{weight}.ttf"))
    for weight in ("Regular", "Bold")
]


@dataclass(frozen=True)
class Brand:
    colours: dict[str, str]
    family: str
    fonts: list[Path]


def find_brand(*folders: Path) -> Brand:
    """The first _brand.yml in these folders, laid over the product's own."""
    path = next(folder / FILE for folder in (*folders, ROOT) if (folder / FILE).is_file())
    try:
        theirs = read_yaml(path) or {}
        return Brand(
            _colours(theirs.get("color", {})), *_typeface(theirs.get("typography", {}), path)
        )
    except (AttributeError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(
            path, f"it cannot be used: {error}", "See the example in docs/settings.md."
        ) from None


def _colours(given: dict[str, Any]) -> dict[str, str]:
    chosen = {}
    for role, default in read_yaml(ROOT / FILE)["color"].items():
        colour = given.get(role, default)
        colour = colour["light"] if isinstance(colour, dict) else colour
        chosen[role] = colors.to_hex(given.get("palette", {}).get(colour, colour))
    return chosen


def _typeface(given: dict[str, Any], path: Path) -> tuple[str, list[Path]]:
    base = given.get("base", OWN_FAMILY)
    family = base if isinstance(base, str) else base.get("family", OWN_FAMILY)
    declared = [
        path.parent / (file if isinstance(file, str) else file["path"])
        for font in given.get("fonts", [])
        if font["family"] == family
        for file in font.get("files", [])
    ]
    fonts = declared or (OWN_FONTS if family == OWN_FAMILY else _installed(family))
    if not fonts or not all(font.is_file() for font in fonts):
        raise InputError(
            path,
            f'the files of the typeface "{family}" were not found',
            "Install it, or list its .ttf or .otf files under typography.fonts. The report "
            "stands alone, so it loads no web font.",
        )
    return font_manager.get_font(fonts[0]).family_name, fonts


def _installed(family: str) -> list[Path]:
    if family not in font_manager.get_font_names():
        return []
    wanted = (
        font_manager.FontProperties(family=[family], weight=each) for each in ("normal", "bold")
    )
    return list(dict.fromkeys(Path(font_manager.findfont(each)) for each in wanted))


def write_brand(brand: Brand, build: Path) -> None:
    """Write what theme/page.html and theme/page.typ include."""
    (build / "fonts").mkdir()
    css = [":root {", *(f"--{role}: {colour};" for role, colour in brand.colours.items()), "}"]
    for number, font in enumerate(brand.fonts):
        name = f"fonts/{number}{font.suffix}"
        shutil.copyfile(font, build / name)
        face = font_manager.ttfFontProperty(font_manager.get_font(font))
        css.append(
            f'@font-face {{ font-family: Brand; src: url("{name}"); '
            f"font-weight: {face.weight}; font-style: {face.style}; }}"
        )
    typst = [f'#let {role} = rgb("{colour}")' for role, colour in brand.colours.items()]
    typst.append(f"#let family = {escape.typst(brand.family)}")
    (build / "brand.css").write_text("\n".join(css), encoding="utf-8")
    (build / "brand.typ").write_text("\n".join(typst), encoding="utf-8")
