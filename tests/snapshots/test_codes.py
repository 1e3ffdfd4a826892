import numpy as np
import pytest

from analysis.files.codes import find_codes
from tests.studies import analyse, figures_of, past, present, read_list, refusal, with_value


def coded(frame, code, column="days_since_last_order"):
    return frame.assign(**{column: frame[column].astype(object).mask(frame.index % 20 == 0, code)})


@pytest.mark.parametrize(
    ("code", "blanks"),
    [(999999999, []), (-9999, []), (999, []), (365243, []), (-1, ["-1.0"]), ("tbc", ["TBC"])],
)
def test_a_code_gives_the_figures_of_a_blank(tmp_path, capsys, code, blanks):
    clean = analyse(tmp_path / "clean", coded(past(), ""), coded(present(), ""))
    found = analyse(tmp_path, coded(past(), code), coded(present(), code), data={"blanks": blanks})
    assert figures_of(found) == figures_of(clean)
    assert ('100 cells of "days_since_last_order"' in capsys.readouterr().out) == (not blanks)


def test_a_code_that_only_today_has_does_not_top_the_list(tmp_path):
    for name, code in (("clean", ""), ("coded", 999999999)):
        analyse(tmp_path / name, past(), coded(present(), code), models=["logistic"])
    assert read_list(tmp_path / "coded").equals(read_list(tmp_path / "clean"))


def test_a_code_among_amounts_stops_the_run(tmp_path):
    history, valued = coded(with_value(past()), 999999999, "worth"), {"customer_value": "worth"}
    assert "data.blanks" in refusal(tmp_path, history, economics=valued)
    stated = analyse(tmp_path, history, economics=valued, data={"blanks": [999999999]})
    blank = analyse(tmp_path, coded(history, "", "worth"), economics=valued)
    assert figures_of(stated) == figures_of(blank)


def test_a_long_tail_or_a_few_steps_hold_no_code():
    random = np.random.default_rng(0)
    for _ in range(50):
        assert not find_codes(random.pareto(1.0, 2000).round(2))
        assert not find_codes(random.lognormal(3, 2, 400).round() * (random.random(400) < 0.2))
    assert not find_codes(np.resize([0, 1000.0], 100))
    assert not find_codes(np.resize([199, 499, 799, 999.0], 100))
