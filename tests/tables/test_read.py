import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.read import read_table
from pytest_dataclaw.tables.types import conform, from_frame, infer_types
from pytest_dataclaw.text import decode

CLEAN = "code,city,day,total\n007,Zürich,2024-03-04,1234.5\n120,Genève,2024-03-15,-2\n"
ROWS = [
    {"code": "007", "city": "Zürich", "day": date(2024, 3, 4), "total": 1234.5},
    {"code": "120", "city": "Genève", "day": date(2024, 3, 15), "total": -2},
]
SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 1),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "semicolons": "code;city;day;total\n007;Zürich;04.03.2024;1.234,5\n120;Genève;15.03.2024;-2\n",
    "stated delimiter": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "title": "Sales, by city\n\n" + CLEAN,
    "title in a spreadsheet": "Sales,,,\nMarch,,,\n" + CLEAN,
    "code fence": f"```csv\n{CLEAN}```\n",
    "padding": CLEAN.replace(",", ", "),
    "padded header": CLEAN.replace("city", " city "),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "American": 'code,city,day,total\n007,Zürich,3/4/24,"$1,234.50"\n120,Genève,3/15/24,($2.00)\n',
    "month names": CLEAN.replace("2024-03-04", '"March 4th, 2024"').replace("2024-03-15", "Fri 15-Mar-24"),
    "JSON Lines": '\ufeff{"code": "007", "city": "Zürich", "day": "2024-03-04", "total": 1234.5}\r\n\r\n'
    '{"total": -2, "code": "120", "city": "Genève", "day": "2024-03-15"}',
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **options)

    return read


@pytest.mark.parametrize("way", SAVED)
def test_a_file_gives_the_same_rows_however_it_was_saved(read, way):
    assert infer_types(read(SAVED[way])).to_pylist() == ROWS


@pytest.mark.parametrize(("text", "encoding"), [("城市\n北京", "gb18030"), ("Müller", "cp1252"), ("5 €", "cp1252")])
def test_short_texts_in_code_pages(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_decoding_loads_no_table_library():
    code = "import sys, pytest_dataclaw.text; assert not {'pyarrow', 'duckdb'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_another_encoding_is_noticed_late_in_a_file(read):
    table = read(b"id,city\n" + b"1,Bern\n" * 50_000 + "2,Zürich\n".encode("cp1252"))
    assert table["city"][-1].as_py() == "Zürich"


@pytest.mark.parametrize("title", ["", "Title\n\n"])
def test_nulls_and_quotes(read, title):
    text = title + 'a,b\n1,\n2,""\n3,\\N\n4,NULL\n5,NA\n6,"x,""y""\r\nz"\n7,5" nail\n'
    assert read(text)["b"].to_pylist() == [None, "", None, None, "NA", 'x,"y"\nz', '5" nail']
    assert read(text, null_values=["NA"])["b"].to_pylist()[:5] == [None, "", "\\N", "NULL", None]


def test_one_column_is_not_split_or_taken_for_a_title(read):
    assert read("tags\na;b\nc;d\n").to_pydict() == {"tags": ["a;b", "c;d"]}
    assert read("price\n1,5\n2,5\n").to_pydict() == {"price": ["1,5", "2,5"]}


def test_short_rows_and_odd_headers(read):
    assert read(",a,a\n0,1\n").to_pylist() == [{"column0": "0", "a": "1", "a_1": None}]


def test_a_path_is_no_pattern(read):
    read("a\n1\n", "it's 1.csv")
    assert read("a\n2\n", "it's [1].csv").to_pydict() == {"a": ["2"]}


def test_parquet_keeps_its_types(tmp_path):
    pyarrow.parquet.write_table(pa.Table.from_pylist(ROWS), tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet").to_pylist() == ROWS


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "t.csv", "the file is empty"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "t.csv", "line 3 has 3 cells"),
        ("a,b\n1,2,3\n4,5,6\n", "t.csv", "line 2 has 3 cells"),
        ('a,b\n1,"x\n2,y\n', "t.csv", "line 2: the quote"),
        (b"PK\x03\x04rest", "t.csv", "an Excel workbook"),
        ('{"a": 1}\n{"a": \n', "t.jsonl", "cannot be read"),
        ("1\n", "t.jsonl", "must be a JSON object"),
        ("a,b\n", "t.parquet", "cannot be read as Parquet"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(read, content, name, message):
    with pytest.raises(TableError, match=f"{name}: .*{message}"):
        read(content, name)


def test_the_order_of_dates_is_never_guessed(read):
    with pytest.raises(TableError, match="'03/04/2024' may be day-first or month-first"):
        infer_types(read("day\n03/04/2024\n"))
    assert infer_types(read("day\n03/04/2024\n", dates="month-first"))["day"][0].as_py() == date(2024, 3, 4)
    sample = read("day\n03/04/2024\n13/04/2024\n").slice(0, 1)
    assert infer_types(sample)["day"][0].as_py() == date(2024, 4, 3)


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (["1", None], pa.int64()),
        (["1", "NA"], pa.string()),
        (["1" * 20], pa.string()),
        (["+41441234567"], pa.string()),
        (["1.2.10"], pa.string()),
        (["TRUE", "false"], pa.bool_()),
        (["Y", "N"], pa.string()),
        (["2024-03-04", "11/13/2019 2:30:36 PM"], pa.timestamp("us")),
    ],
)
def test_inferred_types(values, kind):
    assert infer_types(pa.table({"x": values})).field("x").type == kind


def test_a_schema_wins_over_the_file(read):
    schema = pa.schema(
        {
            "tags": pa.map_(pa.string(), pa.list_(pa.date32())),
            "code": pa.int32(),
            "price": pa.decimal128(9, 2),
            "absent": pa.bool_(),
        }
    )
    table = conform(read('CODE;Price;Tags\n007;2,675;{"a": ["2024-03-04"]}\n'), schema)
    assert table.schema == schema
    assert table.to_pylist() == [
        {"tags": [("a", [date(2024, 3, 4)])], "code": 7, "price": Decimal("2.68"), "absent": None}
    ]


@pytest.mark.parametrize(
    ("columns", "message"),
    [({"n": ["1", "1.5"]}, "row 2: '1.5' cannot be read as int8"), ({"n": [300]}, "does not fit"), ({"m": [1]}, "'m'")],
)
def test_data_that_does_not_fit_its_schema_is_an_error(columns, message):
    with pytest.raises(TableError, match=message):
        conform(pa.table(columns), pa.schema({"n": pa.int8()}))


def test_a_frame_loads_with_its_nulls_and_nested_values():
    frame = pd.DataFrame(
        {
            "n": [1, None],
            "at": pd.to_datetime(["2024-03-04", None]),
            "map": [{"a": 1}, {"b": 2}],
            "row": [{"A": [1]}, None],
        }
    )
    nested = {"map": pa.map_(pa.string(), pa.int8()), "row": pa.struct({"a": pa.list_(pa.int8())})}
    assert conform(from_frame(frame), pa.schema({"n": pa.int8(), "at": pa.timestamp("ms"), **nested})).to_pylist() == [
        {"n": 1, "at": datetime(2024, 3, 4), "map": [("a", 1)], "row": {"a": [1]}},
        {"n": None, "at": None, "map": [("b", 2)], "row": None},
    ]
