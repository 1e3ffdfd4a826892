import logging
import shutil

import pytest
from matplotlib import font_manager

from analysis.errors import InputError
from analysis.report.brand import OWN_FONTS, find_brand
from analysis.report.colours import default_colours


def brand_of(tmp_path, text):
    (tmp_path / "_brand.yml").write_text(text)
    return find_brand(tmp_path)


def test_a_company_replaces_some_of_the_brand_and_keeps_the_rest(tmp_path):
    shutil.copy(font_manager.findfont("DejaVu Serif"), tmp_path / "ours.ttf")
    brand = brand_of(
        tmp_path,
        "color: {palette: {wine: '#700'}, primary: wine}\n"
        "typography:\n  base: {family: Ours}\n  fonts: [{family: Ours, files: [ours.ttf]}]\n",
    )
    assert brand.colours == default_colours() | {"primary": "#770000"}
    assert brand.fonts == [tmp_path / "ours.ttf"]


@pytest.mark.parametrize(
    "text",
    [
        "{palette: {navy: '#003366', main: navy}, primary: main}",
        "{info: '#003366', primary: info}",
        "{primary: {light: 'rgb(0, 51, 102)', dark: white}}",
        "{palette: {primary: '#036'}, primary: primary, light: background}",
    ],
)
def test_an_alias_leads_to_its_colour(tmp_path, text):
    assert brand_of(tmp_path, f"color: {text}").colours["primary"] == "#003366"


def test_text_stays_readable_and_panels_visible(tmp_path):
    colours = brand_of(
        tmp_path, "color: {tertiary: '#c2c2c4', foreground: white, light: white}"
    ).colours
    assert colours["tertiary"] <= "#767676"  # the palest grey that WCAG allows on white
    assert (
        colours["foreground"] == default_colours()["foreground"] and "#e" < colours["light"] < "#f8"
    )


@pytest.mark.parametrize(
    "text",
    [
        "typography: {fonts: [{family: Far Sans, source: google}], base: Far Sans}",
        "typography: "
        "{fonts: [{family: F, files: [{path: 'https://example.com/f.woff2'}]}], base: F}",
        "logo: missing.png",
    ],
)
def test_what_is_not_on_this_computer_gives_a_notice(tmp_path, caplog, text):
    with caplog.at_level(logging.WARNING):
        brand = brand_of(tmp_path, text)
    assert (brand.fonts, brand.logo) == (OWN_FONTS, None) and "on this computer" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "a.svg",
        "{small: b.svg, medium: {light: a.svg, dark: b.svg}}",
        "{images: {mark: {path: a.svg, alt: Ours}}, large: mark}",
        "{medium: {light: {path: a.svg, alt: Ours}}}",
    ],
)
def test_the_logo_is_the_one_for_a_light_page(tmp_path, text):
    for name in ("a.svg", "b.svg"):
        (tmp_path / name).write_text("<svg xmlns='http://www.w3.org/2000/svg'/>")
    brand = brand_of(tmp_path, f"logo: {text}")
    assert (brand.logo.name, brand.logo_alt) == ("a.svg", "Ours" if "Ours" in text else "Logo")


@pytest.mark.parametrize(
    "text", ["color: {primary: sunset}", "color: {primary: info, info: primary}", "- a"]
)
def test_a_brand_that_cannot_be_used_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="_brand.yml"):
        brand_of(tmp_path, text)


@pytest.mark.parametrize("name", ["_brand.yaml", "_brand/_brand.yml"])
def test_a_brand_is_read_wherever_quarto_would_read_it(tmp_path, name):
    (tmp_path / "_brand").mkdir()
    (tmp_path / name).write_text("color: {primary: '#700'}")
    assert find_brand(tmp_path).colours["primary"] == "#770000"
    with pytest.raises(InputError, match="is a brand file too"):
        brand_of(tmp_path, "")
