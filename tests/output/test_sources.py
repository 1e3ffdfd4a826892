"""The analyst's own report.qmd and sections."""

from pathlib import Path

import pytest

from analysis import cli
from analysis.report.includes import find_sources
from tests.studies import write

SHORT_REPORT = """\
```{python}
from analysis.document import open_report
results = open_report()
```

{{< include sections/_who.qmd >}}
"""


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (
            "Fine.\n\n{{< meta proft >}}",
            '_who.qmd, line 3: there is no fact or flag "proft"\nDid you mean "profit"',
        ),
        ('[x]{.content-visible unless-meta="is.noboddy"}', 'Did you mean "is.nobody"'),
        ("{{< include sections/_rar.qmd >}}", 'Did you mean "sections/_rare.qmd"'),
        ("About {{< meta profit }}", "line 1: a shortcode is misspelt"),
        ("{{< profit >}}", "a shortcode is misspelt"),
        ("{{ meta profit }}", "a shortcode is misspelt"),
        ('[x]{.content-visible when_meta="is.lending"}', "line 1: the branch"),
        ('[x]{.content-visble when-meta="is.lending"}', "line 1: the branch"),
        ("{{< var owner >}}", 'line 1: there is no variable "owner"'),
        ("{{< var team >}}", 'there is no variable "team"'),
        ("{{< meta team.owner >}}", "Write {{< var team.owner >}}"),
        ("{{< env NO_SUCH_THING >}}", 'the environment has no "NO_SUCH_THING"'),
        ('[x]{.content-visible when-meta="profit"}', '"profit" is text, and neither true nor'),
        ('---\nowner: Finance\n---\n[x]{.content-visible when-meta="owner"}', '"owner" is text'),
        ("See @fig-nope.", "@fig-nope refers to nothing"),
        ('```{python}\nresults.models["proft"]\n```', "KeyError: 'proft'\n  results.models["),
        ("![Ours](photo.png)", 'there is no "photo.png"'),
    ],
)
def test_a_slip_is_an_error_that_names_the_file(tmp_path, capsys, text, told):
    Path("sections").mkdir()
    Path("report.qmd").write_text(SHORT_REPORT)
    Path("_variables.yml").write_text("team: {owner: Finance}")
    Path("sections/_who.qmd").write_text(f"{text}\n<!-- {{{{< meta anything >}}}} -->")
    assert cli.main(["report", str(write(tmp_path)), "--to", "pdf"]) == 2
    assert told in capsys.readouterr().err and not Path("reports").exists()


def test_a_section_that_nothing_includes_is_pointed_out(tmp_path, caplog):
    assert cli.main(["copy", "who"]) == 0 and cli.main(["copy", "who"]) == 2
    Path("sections/_whom.qmd").touch()
    assert (
        find_sources(tmp_path, "retention")["sections/_who.qmd"]
        == tmp_path / "sections" / "_who.qmd"
    )
    assert "_whom.qmd has the name of no section" in caplog.text


def test_init_leaves_an_existing_report_alone():
    Path("report.qmd").write_text("mine")
    assert cli.main(["init"]) == 0 and Path("report.qmd").read_text() == "mine"


def test_a_page_one_copied_for_another_kind_of_study_is_passed_over(caplog):
    assert cli.main(["copy", "decision"]) == 0
    pages = [
        find_sources(Path(), kind)["sections/_decision.qmd"] for kind in ("retention", "lending")
    ]
    assert [each.parent.name for each in pages] == ["sections", "lending"]
    assert "is page one of a retention study" in caplog.text


def test_facts_prints_each_name_with_its_value_and_writes_nothing(tmp_path, capsys):
    study = write(tmp_path / "study", models=["logistic"])
    assert cli.main(["facts", str(study)]) == 0
    printed = dict(line.partition("  ")[::2] for line in capsys.readouterr().out.splitlines())
    printed = {name: each.strip() for name, each in printed.items()}
    wanted = {"contacts": "120", "cost": "€15", "is.paying": "true", "is.orders": "false"}
    assert (
        printed.items() >= (wanted | {"as_of": "", "word.calls": "calls", "period": "Q1"}).items()
    )
    assert {each.name for each in tmp_path.rglob("*")} == {"study", "study.yml", "history.csv"}
