"""The history and the current file, read as a pair."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from analysis.customers.split import is_test
from analysis.errors import InputError
from analysis.files import limits
from tests.studies import analyse, figures_of, inputs, past, present, read_list, refusal


def dated(frame, day):
    joined = pd.Timestamp(day) - pd.to_timedelta(frame.index % 900, "D")
    return frame.assign(joined=joined, yearly_spend=frame["average_basket"] * 100 // 1 / 2)


def spanish(frame, path):
    def spell(number):
        return "" if np.isnan(number) else f"{number:,.2f}".translate(str.maketrans(",.", ".,"))

    frame = frame.replace({"yes": "Sí", "North": "Cataluña"}).rename(columns=str.upper)
    for name in frame.select_dtypes("float"):
        frame[name] = frame[name].map(spell) + np.where(frame[name].isna(), "", " €")
    table = frame.to_csv(sep=";", index=False, date_format="%d/%m/%Y", lineterminator="\r\n")
    path.write_bytes(f"Clientes\r\n\r\n{table}Total;;1.234,5\r\n".encode("cp1252"))


SAVERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "txt": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "shuffled.csv": lambda frame, path: (
        frame.sample(frac=1, random_state=0).iloc[:, ::-1].to_csv(path)
    ),
    "es.csv": spanish,
}


@pytest.mark.parametrize("id_", ["customer_id", None])
@pytest.mark.parametrize("form", SAVERS)
def test_the_same_customers_in_any_form_give_the_same_figures(tmp_path, form, id_):
    frames = dated(past(800), "2026-09-30"), dated(present(800), "2026-12-31")
    clean = analyse(tmp_path / "clean", *frames, data={"id": id_})
    paths = [tmp_path / f"{name}.{form}" for name in ("past", "present")]
    for frame, path in zip(frames, paths, strict=True):
        SAVERS[form](frame, path)
    positive = "si" if form == "es.csv" else "yes"
    saved = analyse(tmp_path / "saved", *paths, data={"id": id_, "positive": positive})
    assert figures_of(saved) == figures_of(clean)
    if id_:
        lists = [read_list(tmp_path / each).iloc[:, :5] for each in ("clean", "saved")]
        assert lists[0].equals(lists[1])


def feature(customers, name):
    index = [column.name for column in customers.columns].index(name)
    return pd.Series(customers.features[:, index], customers.ids).sort_index()


def test_an_age_means_the_same_in_both_files(tmp_path):
    history, current = dated(past(), "2026-09-30"), dated(present(), "2026-12-31")
    history.loc[5, "joined"] = pd.Timestamp("2062-01-01")  # a slip of the finger
    read = inputs(tmp_path, history, current)
    assert feature(read.history, "joined").iloc[30] == feature(read.today, "joined").iloc[30] == 30
    stated = inputs(tmp_path, history, current, data={"current_date": "2027-01-10"})
    assert feature(stated.today, "joined").iloc[30] == 40


def test_a_column_is_typed_by_the_history(tmp_path):
    history = past().assign(floor=np.resize(["1", "2", "ground"], 2000))
    read = inputs(tmp_path, history, present().assign(floor=2.0, region="Islands"))
    assert set(feature(read.today, "floor")) == {feature(read.history, "floor").iloc[1]}
    assert read.facts.current.new_levels == {"region": 2000}
    with pytest.raises(InputError, match='current.csv, column "late_deliveries".*"many"'):
        inputs(tmp_path, past(), present().assign(late_deliveries="many"))


def test_all_leaks_are_named_at_once_and_each_setting_lifts_the_stop(tmp_path):
    history = past()
    left, noise = history["churned"] == "yes", np.random.default_rng(0).standard_normal(2000)
    leaks = {
        "flag": left * 1,
        "backwards": noise - 3 * left,
        "middle": np.where(left, 0, np.sign(noise) * 5) + noise,
        "closed_on": np.where(left, "2026-11-30", ""),
        "farewell": np.where(left, "Sorry, " + history["customer_id"], ""),
        "status": np.where(left, "closed", history["region"]),
    }
    with pytest.raises(InputError) as refusal:
        inputs(tmp_path, history.assign(**leaks))
    assert [name for name in [*history, *leaks] if f'"{name}":' in str(refusal.value)] == list(
        leaks
    )
    data = {"allow": ["FLAG"], "scores": ["backwards"], "ignore": list(leaks)[2:]}
    seen = {
        column.name
        for column in inputs(tmp_path, history.assign(**leaks), data=data).history.columns
    }
    assert seen.intersection(leaks) == {"flag"}


def test_identifiers_and_constants_reach_no_model(tmp_path):
    history, random = past().sort_values("churned"), np.random.default_rng(0)
    personal = {
        "line": range(2000),
        "card": random.choice(10**9, 2000, replace=False) + 10**9,
        "contact": [f"p{n % 300}@example.com" for n in range(2000)],
        "Surname": random.choice(["Okafor", "Lindqvist", "Moreau"], 2000),
        "token": [f"{n:x}z" for n in range(2000)],
        "country": "ES",
        "nothing": "",
    }
    fair = {
        "account_balance": random.choice(10**6, 2000, replace=False),
        "num_points": random.choice(10**6, 2000, replace=False),
        "salary": random.choice(8 * 10**6, 2000, replace=False) + 10**6,
        "basket": [f"{each:.2f} lei" for each in random.lognormal(4, 1, 2000)],
        "income": random.integers(9000, 90_000, 2000),
        "plan_name": random.choice(list("abc"), 2000),
    }
    notes = inputs(tmp_path, history.assign(**personal, **fair)).facts.history
    assert set(notes.excluded) == {"customer_id", *personal}


@pytest.mark.parametrize(
    ("column", "rows", "value", "told"),
    [
        ("customer_id", [7], "C000001", "repeated"),
        ("customer_id", [7], "", "row 8"),
        ("churned", [7], "maybe", '3 labels.*"maybe"'),
        ("churned", slice(None), "no", "both outcomes are needed"),
        ("churned", slice(None), "yes", "both outcomes are needed"),
        ("churned", slice(30, None), "no", "too few to decide"),
    ],
)
def test_a_history_that_cannot_be_trusted_is_refused(tmp_path, column, rows, value, told):
    history = past()
    history.loc[rows, column] = value
    with pytest.raises(InputError, match=told):
        inputs(tmp_path, history)


def test_a_column_that_today_lacks_is_an_error(tmp_path):
    with pytest.raises(InputError, match='lacks "region"'):
        inputs(tmp_path, past(), present().drop(columns="region"))


def test_too_many_levels_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LEVELS", 4)
    with pytest.raises(InputError, match='"region".*limit of 4 levels'):
        inputs(tmp_path)


def test_rows_with_no_outcome_are_left_out_and_counted(tmp_path):
    history = past()
    history.loc[:2, "churned"] = ["", " ", "NA"]
    read = inputs(tmp_path, history)
    assert (len(read.history), read.facts.history.no_outcome) == (1997, 3)


def ids_in_test(folder, history, **changes):
    customers = inputs(folder, history, **changes).history
    return set(customers.ids[is_test(customers)])


def test_a_customer_stays_on_one_side_from_period_to_period(tmp_path):
    first, later = (
        ids_in_test(tmp_path, past()),
        ids_in_test(tmp_path, past(3000, seed=9), period="Q2"),
    )
    assert len(first) == approx(500, abs=60)
    assert first == {each for each in later if each <= "C002000"}


def test_without_an_id_copies_stay_together(tmp_path):
    once = past(700).drop(columns="customer_id")
    rows = {
        int(each.removeprefix("row ")) - 1
        for each in ids_in_test(tmp_path, pd.concat([once] * 3), data={"id": None})
    }
    assert len(rows) == 3 * len({row % 700 for row in rows})


def test_without_an_id_coarse_columns_do_not_make_customers_into_copies(tmp_path):
    coarse = past(4000)[["open_complaint", "loyalty_tier", "churned"]]
    rows = [
        int(each.removeprefix("row ")) - 1
        for each in ids_in_test(tmp_path, coarse, data={"id": None})
    ]
    assert len(rows) == approx(1000, abs=90)
    assert len(coarse.iloc[rows].drop_duplicates()) == 12


def test_without_an_id_the_list_cannot_be_taken_for_member_numbers(tmp_path):
    files = (each.assign(customer_id=np.arange(2000, 0, -1)) for each in (past(), present()))
    analyse(tmp_path, *files, data={"id": None})
    assert read_list(tmp_path)["id"].str.fullmatch(r"row \d+").all()


@pytest.mark.parametrize("ids", [[f"{n}.00000E+17" for n in range(1, 3)], [2.0**60, 2.0**61]])
def test_ids_that_lost_their_last_digits_are_refused(tmp_path, ids):
    rest = range(10, 2008) if isinstance(ids[0], float) else map(str, range(10, 2008))
    past().assign(customer_id=[*ids, *rest]).to_parquet(tmp_path / "a.parquet")
    assert "too long" in refusal(tmp_path, tmp_path / "a.parquet")
    analyse(tmp_path, tmp_path / "a.parquet", data={"text": ["customer_id"]})


@pytest.mark.parametrize(
    ("current", "told"),
    [
        (past(seed=2).rename(columns=str.upper).replace("yes", "YES"), "already marked"),
        (past().drop(columns="churned")[::-1], "the same export"),
    ],
)
def test_those_who_have_left_are_not_ranked(tmp_path, current, told):
    assert told in refusal(tmp_path, past(), current)
    analyse(tmp_path, past(), current, data={"allow": ["churned"]})


def test_an_open_outcome_in_todays_file_is_fine(tmp_path):
    analyse(tmp_path, past(), present().assign(churned=np.resize(["no", ""], 2000)))


def test_the_terminal_names_each_column_that_the_run_left_out(tmp_path, capsys):
    analyse(tmp_path, past().assign(country="ES", line=range(2000)), data={"ignore": ["region"]})
    said = capsys.readouterr().out
    assert 'Left out "country": the same' in said and 'Left out "line": a row number' in said
    assert "region" not in said and "customer_id" not in said


def test_an_amount_that_few_have_is_not_spread_over_all(tmp_path):
    history = past().assign(salary=[83_217, *[None] * 1999])
    said = refusal(tmp_path, history, economics={"customer_value": "salary"})
    assert "filled in only 1 of" in said


@pytest.mark.parametrize(
    ("then", "now"), [(["€{}", "{} HUF"], ["€{}"]), (["{} €", "EUR {}"], ["${}"])]
)
def test_amounts_in_two_currencies_are_not_added_up(tmp_path, then, now):
    def priced(frame, forms):
        return frame.assign(worth=[forms[n % len(forms)].format(100 + n % 97) for n in range(2000)])

    files, valued = (priced(past(), then), priced(present(), now)), {"customer_value": "worth"}
    said = refusal(tmp_path, *files, economics=valued)
    assert "more than one currency" in said and ("current.csv" in said) == (now == ["${}"])
    analyse(tmp_path, *files, economics=valued, data={"allow": ["worth"]})


@pytest.mark.parametrize(
    ("name", "leaver", "stayer", "today"),
    [
        ("closed_on", "2026-11-30", "", "2026-12-30"),
        ("code", 7, 3, 7),
        ("status", "active", "active", "cancelled"),
        ("churned", "yes", "no", "Y"),
    ],
)
def test_any_mark_of_having_left_stops_the_run(tmp_path, name, leaver, stayer, today):
    history = past()
    history[name] = np.where(history["churned"] == "yes", leaver, stayer)
    data = {"ignore": [name] * (name in ("closed_on", "code"))}
    current = present().assign(**{name: [today] * 30 + [stayer] * 1970})
    assert f'"{name}": 30 of today' in refusal(tmp_path, history, current, data=data)
    analyse(tmp_path, history, current, data=data | {"allow": [name]})
    analyse(tmp_path, history, current[30:], data=data)
