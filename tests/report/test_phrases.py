"""The analyst's own words for tables, charts and reasons."""

import re
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import analysis
from analysis import api, cli
from analysis.config.kinds import KINDS
from analysis.config.phrases import Phrases
from analysis.files.shipped import ROOT
from analysis.report import tables
from tests.studies import LENDING, analyse, past, present, read_list, refusal, run, write


def reword(text):
    Path("sections").mkdir(exist_ok=True)
    Path("sections/phrases.yml").write_text(text, encoding="utf-8")


def test_a_phrase_replaces_the_products_and_stays_text(tmp_path):
    reword(
        "kinds: {retention: {words: {calls: visits}}}\n"
        "tables: {options: {option: 'A | *b* {calls}', cut_off: Same, range: Same}}\n"
        "charts: {profit: '$1 or $2^'}\n"
        "what_if: {rate: '<b>'}"
    )
    results = run(tmp_path)
    headings = re.split(r" \| ", tables.options(results).data.splitlines()[0].strip("| "))
    assert headings[:3] == [r"A \| \*b\* visits", "Same", "Visits"] and len(headings) == 7
    ax = analysis.plots.profit_by_threshold(results, Figure().add_subplot())
    ax.figure.savefig("chart.svg")
    assert ax.get_ylabel() == "$1 or $2^"
    assert "&lt;b&gt;" in tables.what_if(results).data


def test_a_reason_changes_the_list_and_any_other_phrase_refits_nothing(tmp_path, monkeypatch):
    analyse(tmp_path, past(), present())
    reword("reasons: {number: '=({column}) {value}'}")
    analyse(tmp_path, past(), present())
    assert read_list(tmp_path)["reason_1"].str.match(r"'=\([a-z ]+\) \d").any()
    monkeypatch.setattr(api, "run_study", None)
    reword("reasons: {number: '=({column}) {value}'}\ncharts: {chance: Luck}")
    analyse(tmp_path, past(), present())


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("charts: {chanse: Luck}", 'Did you mean "charts.chance"'),
        ("charts: {chance_at: 'Luck {shar}'}", 'Did you mean "share"'),
        ("charts:\n  profit: {Profit}", "Put quotes round"),
        ("reasons: {level: '{column} is {value:.0f}'}", "{value:.0f}, which cannot"),
        ("reasons: {level: '{column} is {value )'}", "which cannot be filled in"),
        ("kinds: {retention: {words: {leavers: 'lost {customers}'}}}", "A word can have no"),
        ("tables: {options: {profit: Margin, net}}", "with a comma needs quotes"),
        ("words: {customer: member}", "kinds.retention.words.customer"),
        ("just words", "there is no phrase"),
        ("charts: [", "not valid YAML"),
    ],
)
def test_a_slip_names_the_file_and_its_cause(tmp_path, text, told):
    reword(text)
    said = refusal(tmp_path)
    assert told in said and "phrases.yml" in said


def test_copy_gives_the_phrases_and_the_page_one_of_the_studys_kind(tmp_path):
    write(tmp_path, **LENDING)
    assert cli.main(["copy", "phrases"]) == cli.main(["copy", "decision"]) == 0
    assert "## Decline" in Path("sections/_decision.qmd").read_text(encoding="utf-8")
    assert analysis.run("study.yml").settings.phrases.texts == Phrases("lending", {}).texts


def test_every_kind_has_every_word_a_name_for_each_price_and_a_page_one():
    for name, kind in KINDS.items():
        say = Phrases(name, {})
        assert set(say.words) == set(Phrases("retention", {}).words)
        assert set(say.under(f"kinds.{name}.assumptions")) - {"horizon_days"} == {
            *kind.stakes,
            "outcome_rate",
            "capacity",
        }
        assert f"sections/{name}/_decision.qmd" in (ROOT / "sections/_decision.qmd").read_text(
            "utf-8"
        )


def test_a_reason_is_never_read_back_as_a_refusal_but_a_note_in_its_cell_is(tmp_path):
    reword("reasons: {number: '{column}: {value}. Do not call without reading the file'}")
    analyse(tmp_path, past(), present())
    sheet = read_list(tmp_path).assign(result="reached")
    sheet.loc[0, "reason_1"] += " - she says never call again"
    sheet.to_csv("out/call-list-back.csv", index=False)
    assert analyse(tmp_path, past(), present())["do_not_call_again"]["ids"] == 1
