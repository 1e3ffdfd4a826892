"""`analysis.run` and `analysis.plots`, as docs/python.md shows them."""

import logging
import pickle
import re
import warnings
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager, pyplot
from threadpoolctl import threadpool_info

import analysis
from analysis import cli
from analysis.files.shipped import ROOT
from analysis.output import cache
from tests.studies import BASE, analyse, past, present, read_list, run, with_value


def as_dict(history, current=None, **data):
    return BASE | {"data": BASE["data"] | {"history": history, "current": current} | data}


def test_frames_give_what_files_give_and_nothing_is_written(tmp_path):
    summary = analyse(tmp_path / "files", past(), present())
    history = past().set_index("customer_id").astype({"loyalty_tier": "category"})
    history["churned"] = history["churned"] == "yes"
    before, files = history.copy(), sorted([*tmp_path.rglob("*"), *cache.folder().iterdir()])
    results = analysis.run(as_dict(history, present(), positive=True))
    assert sorted([*tmp_path.rglob("*"), *cache.folder().iterdir()]) == files and history.equals(
        before
    )
    assert results.operating_points.to_dict("index") == summary["operating_points"]
    for part in ("validation", "test"):
        assert results.models[part].to_dict("index") == {
            n: m[part] for n, m in summary["models"].items()
        }
    pd.testing.assert_frame_equal(
        results.call_list, read_list(tmp_path / "files"), check_dtype=False
    )
    assert analysis.run(tmp_path / "files" / "study.yml").call_list.equals(results.call_list)


def test_a_frame_of_opt_outs_and_numbers_for_text():
    history = past().assign(churned=lambda frame: (frame["churned"] == "yes") * 1)
    study = as_dict(history, present(), positive=1) | {"period": 2027}
    top = analysis.run(study).call_list["id"][:9]
    results = analysis.run(study | {"campaign": {"do_not_call": top}})
    assert not results.call_list["id"].isin(top).any()


@pytest.mark.parametrize(
    ("study", "told"),
    [
        ("nowhere.yml", "no such file"),
        ({}, "title is missing"),
        (past(), "it is a DataFrame"),
        (as_dict([1, 2]), "a pandas DataFrame"),
        (as_dict(past()[:0]), "DataFrame given as history: it has no rows"),
        (as_dict(past(), present().drop(columns="region")), 'given as current: it lacks "region"'),
    ],
)
def test_a_fault_in_the_input_is_an_input_error(study, told):
    with pytest.raises(analysis.InputError, match=told):
        analysis.run(study)


def test_nothing_global_changes():
    def state():
        pools = [each["num_threads"] for each in threadpool_info()]
        loggers = [
            (each.level, list(each.handlers)) for each in map(logging.getLogger, ("", "analysis"))
        ]
        fonts = list(font_manager.fontManager.ttflist)
        return pools, loggers, fonts, list(warnings.filters), np.geterr(), dict(matplotlib.rcParams)

    analysis.run(as_dict(past(400)))  # so that every library is loaded
    figure, axes = pyplot.subplots(3, dpi=150)
    before, figures = state(), pyplot.get_fignums()
    results = analysis.run(as_dict(past(), present()))
    plots = (
        analysis.plots.profit_by_threshold,
        analysis.plots.roc,
        analysis.plots.precision_recall,
    )
    for plot, ax in zip(plots, axes, strict=True):
        assert plot(results, ax=ax) is ax and ax.lines and ax.get_xlabel()
    assert (state(), pyplot.get_fignums(), figure.dpi) == (before, figures, 150)
    assert analysis.plots.roc(results).figure is not figure
    pyplot.close("all")


def test_only_the_results_of_run_have_rows_about_customers(tmp_path):
    history, current = (
        with_value(each(200)).assign(salary=np.arange(200) * 37 % 200 + 83_217.5)
        for each in (past, present)
    )
    changes = {"data": {"scores": ["salary"]}, "economics": {"customer_value": "worth"}}
    results = run(tmp_path, history, current, **changes)
    analyse(tmp_path, history, current, **changes)
    (entry,) = cache.folder().iterdir()
    private = [
        b"C000",
        *(each.tobytes() for each in history[["salary", "worth"]].to_numpy().ravel()),
    ]
    assert b"C000" in pickle.dumps(results) and private[1] in pickle.dumps(results)
    assert [each for each in private if each in entry.read_bytes()] == []
    kept = cache.recall(entry.name).results
    steps = [
        kept.profit_curve["listed"],
        *(200 * 0.7 * m.curve["share"] for m in kept.evidence.metrics.values()),
    ]
    steps += [table["listed"] for each in kept.scenarios.what_if.tables.values() for table in each]
    assert kept.call_list is kept.scores is None and min(np.diff(each).min() for each in steps) > 4


def test_the_documented_examples_run(tmp_path):
    assert cli.main(["init"]) == 0
    with Path("study.yml").open("a") as file:
        file.write("models: [logistic]\n")
    names = {}
    for code in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text()):
        exec(code, names)
    pyplot.close("all")
    assert names["results"].operating_points["contacts"]["recommended"] == 600


@pytest.mark.parametrize("value", [300, "worth"])
def test_everyone_may_have_opted_out(value):
    study = as_dict(with_value(past()), with_value(present(50)))
    study["economics"] = study["economics"] | {"customer_value": value}
    results = analysis.run(study | {"campaign": {"do_not_call": present(50)["customer_id"]}})
    assert results.call_list.empty and results.operating_points["threshold"].isna().all()
    assert analysis.plots.profit_by_threshold(results).lines
    pyplot.close("all")
