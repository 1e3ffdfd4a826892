"""Whoever is in the do-not-call file is never listed, however the file was saved."""

import pandas as pd
import pytest

from analysis.campaign.opt_outs import read_opt_outs
from analysis.errors import InputError
from tests.studies import analyse, inputs, past, present, read_list, refusal, write

FIVE = [100302, 100048, 100229, 100006, 100253]


def numbered(frame, spell=str):
    return frame.assign(customer_id=[spell(100_001 + n) for n in range(len(frame))])


def barred(tmp_path, name, spell=str, accept=False):
    read = inputs(tmp_path, numbered(past(400), spell), numbered(present(400), spell))
    today = read.today
    found = read_opt_outs(tmp_path / name, ["customer_id"], read.history.ids, today, accept)
    return set(today.ids[found.barred])


def lines(form, ids=FIVE):
    return "".join(form.format(each) + "\n" for each in ids)


@pytest.mark.parametrize(
    "text",
    [
        lines("{}"),
        "Customer ID\n" + lines("{}.0"),
        "do not call\n" + lines("{},00"),
        "customer_id\n" + lines('"{:,}"'),
        "customer_id\n" + lines("{:.5E}"),
        lines("'00{} "),
        lines("2026-01-02;{};asked twice"),
        "Opt-outs of May\n\nadded,customer_id\n" + lines("100007,{}") + "Total,5\n",
        "customer_id,reason,added\n" + lines("{},,"),
        "customer_id,reason,added\n" + lines("{}"),
        "reason,customer_id\n" + lines('"too dear,{}'),
        "reason,customer_id\n" + lines('"rang,\nand asked",{}'),
        lines("{}", FIVE[:2]) + "customer_id\n" + lines("{}", FIVE[2:]),
        "customer_id\n" + lines("{}", FIVE[:3]) + lines("CUST-{} (by post)", FIVE[3:]),
        ",".join(map(str, FIVE)),
        "customer_id\n" + " ".join(map(str, FIVE)),
        "customer_id\n" + lines("{} (asked on 3 Nov 2026)"),
        "customer_id,added\n" + lines("{},2026-01-02", FIVE[:4]) + lines("2026-01-02,{}", FIVE[4:]),
        'customer_id,why\n"' + "; ".join(map(str, FIVE)) + '",family\n',
        lines("{}", [*FIVE, *range(900_000, 900_015)]),
    ],
    ids=range(20),
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_every_id_in_a_text_file_counts_and_nothing_else(tmp_path, text, encoding):
    (tmp_path / "no.csv").write_text(text, encoding=encoding)
    assert barred(tmp_path, "no.csv") == set(map(str, FIVE))


def test_ids_with_a_space_are_no_footer(tmp_path):
    (tmp_path / "no.csv").write_text("customer_id,reason,added\n" + lines("MF {},,"))
    assert barred(tmp_path, "no.csv", "MF {}".format) == {f"MF {each}" for each in FIVE}


def test_every_sheet_counts_and_so_does_parquet(tmp_path):
    with pd.ExcelWriter(tmp_path / "no.xlsx") as book:
        pd.Series(FIVE[:2]).to_excel(book, sheet_name="a", header=False, index=False)
        pd.Series(["Kept by the service desk"]).to_excel(book, sheet_name="b", index=False)
        pd.DataFrame({"Customer": FIVE[2:4]}).to_excel(book, sheet_name="c", startrow=3)
        pd.DataFrame({"customer_id": FIVE[4:]}).to_excel(book, sheet_name="d", index=False)
        book.sheets["d"].hide()
    pd.DataFrame({"who": FIVE}, dtype=float).to_parquet(tmp_path / "no.parquet")
    assert barred(tmp_path, "no.xlsx") == barred(tmp_path, "no.parquet") == set(map(str, FIVE))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "holds no ids"),
        ("\n \n", "holds no ids"),
        ("customer_id\n", "holds no ids"),
        ("customer_id\n" + lines("{}IAB"), "only 0 of its 5"),
        ("email\n" + lines("p{}@example.com", range(9)), "only 0 of its 9"),
        (lines("{}", [FIVE[0], *range(900_000, 900_030)]), "only 1 of its 31"),
        (lines("{}") + lines("p{}@example.com", range(3)), "in another form"),
        (lines("{}") + "9.00000E+17\n", "lost their last digits"),
    ],
)
def test_a_file_that_may_miss_people_stops_unless_accepted(tmp_path, text, told):
    (tmp_path / "no.csv").write_text(text)
    with pytest.raises(InputError, match=f"(?s){told}.*campaign.accept_unmatched"):
        barred(tmp_path, "no.csv")
    assert barred(tmp_path, "no.csv", accept=True) <= set(map(str, FIVE))


def test_the_terminal_says_how_many_were_barred(tmp_path, capsys):
    write(tmp_path)
    (tmp_path / "no.csv").write_text(lines("X{}", range(20)) + "C000007\nC000009\n")
    campaign = {"do_not_call": "no.csv"}
    assert "accept_unmatched" in refusal(tmp_path, past(), present(), campaign=campaign)
    analyse(tmp_path, past(), present(), campaign=campaign | {"accept_unmatched": True})
    assert "barred 2 customers. It has 20 ids not in" in capsys.readouterr().out
    assert not {"C000007", "C000009"} & set(read_list(tmp_path)["id"])


def test_an_id_in_any_other_column_counts_too(tmp_path):
    (tmp_path / "no.csv").write_text("customer_id,note\nC100001,and her son C100002\n")
    assert barred(tmp_path, "no.csv", "C{}".format) == {"C100001", "C100002"}


@pytest.mark.parametrize("header", ["customer_id,rank", "id,rank", "Member No,rank"])
def test_beside_a_named_id_a_bare_number_is_no_id(tmp_path, header):
    rows = zip([302, 48, 229, 9999, 6, ""], range(11, 17), strict=True)
    (tmp_path / "no.csv").write_text(f"{header}\n" + "".join(f"{a},{b}\n" for a, b in rows))
    assert barred(tmp_path, "no.csv", lambda n: str(n - 100_000)) == {"302", "48", "229", "6"}


def test_a_files_own_count_of_rows_hides_no_id(tmp_path):
    (tmp_path / "no.csv").write_text("id,who\n1,302\n2,48\n3,229\n")
    assert {"302", "48", "229"} <= barred(tmp_path, "no.csv", lambda n: str(n - 100_000))


@pytest.mark.parametrize(
    "text",
    [
        "ID,customer\n17,302\n95,48\n380,229\n",
        "customer_id,Member No\n1,302\n2,48\n3,229\n",
        "rank,customer_id\n1,302\n48,\n229,\n",
    ],
)
def test_no_id_hides_behind_a_tickets_or_in_the_wrong_column(tmp_path, text):
    (tmp_path / "no.csv").write_text(text)
    assert {"302", "48", "229"} <= barred(tmp_path, "no.csv", lambda n: str(n - 100_000))
