import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet
import pytest

from pytest_dataclaw.tables.compare import Rules, compare_files
from tests.support import run_dce, write_files


@pytest.fixture
def files(tmp_path):
    def files(expected, actual):
        write_files(tmp_path, {"expected.csv": expected, "actual.csv": actual})
        return tmp_path / "expected.csv", tmp_path / "actual.csv"

    return files


@pytest.mark.parametrize(
    ("expected", "actual", "equal"),
    [
        ("0.123456789|0.5", "0.1234567886|0.5", True),
        ("0.123456789|0.5", "0.123456788|0.5", False),
        ("0.12|0.5", "0.1234|0.5", False),
        ("0|2.5", "1e-17|2.5", True),
        ("1.2e-10|0.123456789", "1.3e-10|0.123456789", False),
        ("9007199254740993", "9007199254740992", False),
        ("9007199254740993", "9007199254740993.0", True),
        ("007|1", "7|1", False),
        ("1234567890.12", "1234567891.12", False),
        ("1234567890.12", "1234567890.121", True),
        ("$5", "€5", False),
        ("$5|€6", "5|6", False),
        ("$5|$6", "5|6.0", True),
        ("$5|€6", "€6.00|$5.00", True),
        ("\u00a012|7\u00a0|\u30003-\u00a0", "12.0|7.0|-3", True),
        ("\u00a013/01/2024\u00a0", "2024-01-13", True),
        ("2.29%|1|2", "2.29%|1.0|2", True),
        ("2.29%|1|2", "2.29|1|2", False),
        ("|1", "NA|1", False),
        ("|1", " |1", True),
        ("1|0", "true|false", True),
        ("F", "N", False),
        ("\u00e9\0a", "\u00e9\0b", False),
        ("caf\u00e9", "cafe\u0301", True),
        ("13/01/2024|03/04/2024", "01/13/2024|04/03/2024", True),
        ("13/01/2024|03/04/2024", "01/13/2024|03/04/2024", False),
        ("03/04/2024", "3/4/2024", True),
        ("Tues 17 Dec 2019", "2019-12-17", True),
        ("Tues 17 Dec 2019", "Mon 17 Dec 2019", False),
        ("2024-01-01 14:30:00", "1 Jan 2024 2:30 PM", True),
        ("2024-01-01 10:00:00", "2024-01-01 10:00:00 junk", False),
    ],
)
def test_values_in_files(files, expected, actual, equal):
    texts = ("k,x\n" + "".join(f"k,{value}\n" for value in side.split("|")) for side in (expected, actual))
    assert compare_files(*files(*texts)).equal is equal


def test_identical_rows_of_a_large_file_still_take_part(files):
    numbers = [f"{n}.5\n" for n in range(4500)]
    chain = files("".join(["x\n", *numbers[:-1]]), "".join(["x\n", *numbers[1:]]))
    assert compare_files(*chain).right_rows == 4498
    assert compare_files(*chain, Rules(tolerance={"x": 1})).equal
    rows = "".join(f"{n},03/04/2024\n" for n in range(4500))
    assert compare_files(*files(f"n,day\n{rows}0,13/01/2024\n", f"n,day\n{rows}0,01/13/2024\n")).right_rows == 1


def test_another_currency_is_noticed_anywhere_in_a_large_file(files):
    rows = "x\n" + "".join(f"${n}\n" for n in range(9000))
    assert compare_files(*files(rows, rows.replace("$77\n", "€77\n"))).right_rows == 8999


@pytest.mark.parametrize(
    ("expected", "actual", "equal"),
    [
        ('""', "null", False),
        ('""', '" "', False),
        ("[12345678901234567890123]", "[12345678901234567890124]", False),
        ('{"b": 0.3, "c": 1}', '{"c": 1.0, "b": 0.30000000000000004}', True),
    ],
)
def test_values_in_json_files(tmp_path, expected, actual, equal):
    write_files(tmp_path, {"e.jsonl": f'{{"a": {expected}}}', "a.jsonl": f'{{"a": {actual}}}'})
    assert compare_files(tmp_path / "e.jsonl", tmp_path / "a.jsonl").equal is equal


def test_the_same_text_with_another_meaning_is_explained(files):
    found = compare_files(*files("day\n13/01/2024\n03/04/2024\n", "day\n01/13/2024\n03/04/2024\n"))
    assert "expected '03/04/2024' (day-first), got '03/04/2024' (month-first)" in found.explain()


def test_hives_prefix_is_dropped_only_against_bare_names(files):
    assert compare_files(*files("id,n\n1,2\n", "t.id,t.n\n1,2\n")).equal
    assert not compare_files(*files("u.id,u.n\n1,2\n", "t.id,t.n\n1,2\n")).equal


def test_the_command_takes_an_encoding(tmp_path):
    (tmp_path / "a.csv").write_bytes("город\nМосква\n".encode("cp1251"))
    pyarrow.parquet.write_table(pa.table({"город": ["Москва"]}), tmp_path / "b.parquet")
    assert run_dce("diff", tmp_path / "a.csv", tmp_path / "b.parquet", "--encoding", "cp1251").code == 0
    wrong = run_dce("diff", tmp_path / "a.csv", tmp_path / "b.parquet", "--encoding", "hex")
    assert (wrong.code, "'hex' is not an encoding" in wrong.out) == (2, True)


def test_formats_mix(tmp_path):
    pyarrow.parquet.write_table(
        pa.table({"day": [date(2024, 3, 25)], "tags": [[1, 2]], "n": [None]}), tmp_path / "t.parquet"
    )
    write_files(
        tmp_path,
        {"t.tsv": "Day\tTags\tN\n25/03/2024\t[1, 2]\t\n", "t.jsonl": '{"n": null, "tags": [1,2], "day": "2024-03-25"}'},
    )
    for one, other in [("parquet", "tsv"), ("jsonl", "parquet"), ("tsv", "jsonl"), ("parquet", "parquet")]:
        assert compare_files(tmp_path / f"t.{one}", tmp_path / f"t.{other}").equal


def test_the_command_exits_0_if_equal_and_1_if_not(files):
    same = run_dce("diff", *files("id,x\n1,2\n", "x,id\n2.0,1\n"))
    assert (same.code, same.out) == (0, "The tables are equal (1 row).\n")
    other = run_dce("diff", *files("id,x\n1,2\n", "id,x\n1,3\n"), "--key", "id", "--json")
    assert other.code == 1
    assert json.loads(other.out)["differences"] == [
        {"expected": {"id": "1", "x": "2"}, "actual": {"id": "1", "x": "3"}, "columns": ["x"]}
    ]


def test_the_command_exits_2_if_a_file_is_unreadable_or_ambiguous(files, tmp_path):
    paths = files("day\n2024-03-04\n", "day\n03/04/2024\n")
    for args, message in [(paths, "--dates day-first"), ((paths[0], tmp_path / "absent.csv"), "absent.csv: No such")]:
        run = run_dce("diff", *args)
        assert (run.code, message in run.out, "Traceback" in run.out) == (2, True, False)
    assert run_dce("diff", *paths, "--dates", "month-first").code == 0
