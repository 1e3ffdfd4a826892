import pytest
from pytest import approx

from analysis.errors import InputError
from tests.studies import inputs, public, run


def test_telco(tmp_path):
    history = public("Telco-Customer-Churn.csv")
    data = {"id": "customerID", "outcome": "Churn", "positive": "Yes"}
    types = {c.name: c.type for c in inputs(tmp_path, history, data=data).history.columns}
    results = run(tmp_path, history, data=data, models=["logistic"])
    assert types["TotalCharges"] == "number"
    assert (results.evidence.customers, results.data.history.blanks) == (7043, {"TotalCharges": 11})
    assert results.evidence.metrics["logistic"].validation.auc == approx(0.845, abs=0.01)


def test_the_telco_workbook_yields_no_model_that_saw_the_answer(tmp_path):
    data = {"id": "CustomerID", "outcome": "Churn Label", "positive": "Yes"}
    with pytest.raises(InputError) as refusal:
        inputs(tmp_path, public("Telco_customer_churn.xlsx"), data=data)
    assert all(f'"Churn {name}"' in str(refusal.value) for name in ("Value", "Reason", "Score"))
