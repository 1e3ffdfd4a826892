import pytest

from analysis import cli
from analysis.publish.diff import diff
from tests.studies import analyse, past, present


def test_says_what_moved_and_why(tmp_path):
    old = analyse(tmp_path, past(), present())
    by_settings = diff(old, analyse(tmp_path, past(), present(), economics={"capacity": 100}))
    assert "**Inputs that changed:** settings." in by_settings
    assert "| `operating_points.recommended.contacts` | 120 | 100 | -20 |" in by_settings
    assert "| `settings.economics.capacity` | 120 | 100 | -20 |" in by_settings
    assert "auc" not in by_settings
    assert "changed:** data (history)." in diff(old, analyse(tmp_path, past(seed=4), present()))
    by_code = diff(old, old | {"inputs": old["inputs"] | {"code": "other"}})
    assert by_code == "**Inputs that changed:** code.\n\nNo figure moved."


def test_text_stays_text():
    assert r"| a\|b | \<i\> | — |" in diff({"a|b": "<i>"}, {})


@pytest.mark.parametrize("content", [None, "<<<<<<< HEAD", "[]", '{"format": 2}'])
def test_what_is_no_summary_is_refused(tmp_path, content):
    if content:
        (tmp_path / "a.json").write_text(content)
    assert cli.main(["diff", "a.json", "a.json"]) == 2
