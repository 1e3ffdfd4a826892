import shutil

import pytest
from matplotlib import font_manager

from analysis.errors import InputError
from analysis.present.brand import find_brand


def test_a_company_replaces_some_of_the_brand_and_keeps_the_rest(tmp_path):
    shutil.copy(font_manager.findfont("DejaVu Serif"), tmp_path / "ours.ttf")
    (tmp_path / "_brand.yml").write_text(
        "color: {palette: {wine: '#700'}, primary: wine}\n"
        "typography:\n  base: {family: Ours}\n  fonts: [{family: Ours, files: [ours.ttf]}]\n"
    )
    brand = find_brand(tmp_path)
    assert brand.colours == find_brand().colours | {"primary": "#770000"}
    assert (brand.family, brand.fonts) == ("DejaVu Serif", [tmp_path / "ours.ttf"])


@pytest.mark.parametrize(
    "text", ["color: {primary: sunset}", "typography: {base: Nowhere Sans}", "- a"]
)
def test_a_brand_that_cannot_be_used_is_refused(tmp_path, text):
    (tmp_path / "_brand.yml").write_text(text)
    with pytest.raises(InputError, match="_brand.yml"):
        find_brand(tmp_path)
