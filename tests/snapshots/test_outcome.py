import numpy as np
import pytest

from tests.studies import analyse, figures_of, past, refusal

STATUS = {"outcome": "churned", "positive": ["Charged Off", "default"], "negative": ["Fully Paid"]}


def with_statuses():
    history = past()
    bad = np.resize(["Charged Off", "Default"], len(history))
    history["churned"] = np.where(history["churned"] == "yes", bad, "Fully Paid")
    history.loc[1800:, "churned"] = np.resize(["Current", "Late"], 200)
    return history


def test_further_labels_are_left_out_and_counted(tmp_path):
    clean = analyse(tmp_path / "clean", past()[:1800])
    summary = analyse(tmp_path, with_statuses(), data=STATUS)
    assert figures_of(summary) == figures_of(clean) | {"rows_with_other_outcome": 200}
    assert (clean["settings"]["data"]["positive"], summary["customers"]) == ("yes", 1800)


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"negative": None}, "data.negative"),
        ({"positive": ["Charged Of", "Default"]}, 'Did you mean "charged off"'),
        ({"negative": ["Paid up"]}, "of data.negative never occurs"),
        ({"negative": ["Default", "Fully Paid"]}, "both positive and negative"),
    ],
)
def test_labels_that_are_not_settled_stop_the_run(tmp_path, changes, told):
    assert told in refusal(tmp_path, with_statuses(), data=STATUS | changes)
