"""Every form of table file gives the same rows, and one that could be misread is refused."""

import gzip
import io
import json
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pytest_dataclaw.tables.compare import compare_files
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.formats import table_in
from pytest_dataclaw.tables.read import read_table
from pytest_dataclaw.tables.survey import Hints
from pytest_dataclaw.tables.types import conform, infer_types

ROWS = [
    {"code": "007", "until": datetime(9999, 12, 31, 23, 59, 59), "total": 1.5, "city": "北京"},
    {"code": "120", "until": datetime(2024, 3, 15, 1, 2, 3), "total": None, "city": "a/b"},
]
CSV = "code,until,total,city\n007,9999-12-31 23:59:59,1.5,北京\n120,2024-03-15 01:02:03,,a/b\n".encode()
LINES = [json.dumps({key: value for key, value in row.items() if value}, default=str).encode() for row in ROWS]


def parquet(rows, drop=(), notes=None):
    table = pa.Table.from_pylist(rows, pa.Table.from_pylist(ROWS).schema).drop_columns(list(drop))
    pq.write_table(table.replace_schema_metadata(notes), out := io.BytesIO(), use_deprecated_int96_timestamps=True)
    return out.getvalue()


def workbook(*sheets, formats=None):
    book = openpyxl.Workbook()  # Its first sheet stays empty.
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet(f"s{index}")
        for row in rows:
            sheet.append(row)
        for cell, number_format in (formats or {}).items():
            sheet[cell].number_format = number_format
    book.save(out := io.BytesIO())
    return out.getvalue()


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


def save(folder, files):
    """Gives the file, or the folder that holds the files."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder / next(iter(files)).partition("/")[0]


SHEET = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]
FORMS = {
    "gzip": {"t.csv.gz": gzip.compress(CSV)},
    "gzip of UTF-16": {"T.CSV.GZ": gzip.compress(CSV.decode().encode("utf-16"))},
    "zstd in two frames": {"t.csv.zst": zstd(CSV[:30]) + zstd(CSV[30:])},
    "JSON array": {"t.json": b"\xef\xbb\xbf[\n" + b",\n".join(LINES) + b"\n]"},
    "gzip of JSON Lines": {"t.ndjson.gz": gzip.compress(b"\n".join(LINES))},
    "workbook": {"t.xlsx": workbook(SHEET)},
    "workbook with a title": {"t.xlsx": workbook([["Sales"], [], *([None, *row] for row in SHEET)])},
    "INT96": {"t.parquet": parquet(ROWS)},
    "Hive's header": {"t.csv": b"t." + CSV.replace(b",", b",t.", 3)},
    "Spark's folder": {
        "t.parquet/_SUCCESS": b"",
        "t.parquet/.part-0.snappy.parquet.crc": b"crc",
        "t.parquet/part-0.snappy.parquet": parquet(ROWS[:1]),
        "t.parquet/part-1.snappy.parquet": parquet(ROWS[1:]),
    },
    "Hive's partitions": {
        "t/code=007/city=北京/000000_0": parquet(ROWS[:1], ["code", "city"]),
        "t/code=120/city=a%2Fb/000000_0": parquet(ROWS[1:], ["code", "city"]),
    },
    "CSV partitions": {
        "t/total=1.5/part-0.csv.gz": gzip.compress("code,until,city\n007,9999-12-31 23:59:59,北京\n".encode()),
        "t/total=1.5/part-1.csv": b"",
        "t/total=__HIVE_DEFAULT_PARTITION__/part-0.csv": "city,code,until\na/b,120,2024-03-15 01:02:03\n",
    },
    "JSON parts": {"t/part-0.json": LINES[1], "t/part-1.json": LINES[0]},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_rows(tmp_path, form):
    path = save(tmp_path, FORMS[form])
    table = read_table(path)
    typed = table if table.field("total").type == pa.float64() else infer_types(table)
    assert sorted(typed.to_pylist(), key=lambda row: row["code"]) == ROWS
    assert table_in(path) == "t"
    assert compare_files(save(tmp_path, {"same.csv": CSV}), path).equal
    assert compare_files(path, save(tmp_path, {"other.csv": CSV.replace(b"9999", b"1816")})).right_rows == 1


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"Orders 2024.csv.gz": "a"}, "orders_2024"),
        ({"dw.orders/dt=1/a.csv": "a"}, "dw.orders"),
        ({"dump.sql.gz": "a"}, None),
        ({"~$orders.xlsx": "a"}, None),
        ({"notes/README.md": "a"}, None),
    ],
)
def test_which_table_a_name_stands_for(tmp_path, files, name):
    assert table_in(save(tmp_path, files)) == name


ANCIENT = [{**ROWS[0], "until": datetime(1, 1, 1)}]
REFUSED = {
    "cut short": {"t.csv.gz": gzip.compress(CSV)[:-9]},
    "damaged or cut": {"t.csv.zst": zstd(CSV)[:-9]},
    "several sheets with data \\('s0', 's1'\\)": {"t.xlsx": workbook(SHEET, SHEET)},
    "formula in B2 has no saved result": {"t.xlsx": workbook([["a", "b"], [1, "=A2*2"]])},
    "cannot be read as an Excel workbook": {"t.xlsx": workbook(SHEET)[:200]},
    "rows under 'data'": {"t.json": '{"count": 1, "data": [{"a": 1}]}'},
    "holds no rows": {"t.json": "[]"},
    "a CSV part needs a header": {"t/0.csv": "1,a\n2,b\n", "t/1.csv": "3,c\n"},
    "are not those of": {"t/0.parquet": parquet(ROWS), "t/1.parquet": parquet(ROWS, ["city"])},
    "its format is not": {"t/0.csv": CSV, "t/1.parquet": parquet(ROWS)},
    "1.orc: a part": {"t/0.csv": CSV, "t/1.orc": "ORC"},
    "'old' is not a partition": {"t/0.csv": CSV, "t/old/0.csv": CSV},
    "other keys": {"t/0.csv": CSV, "t/dt=1/0.csv": CSV},
    "line 2 may be a row, or the second line": {"t.csv": "Who,,Sums,\nid,name,net,tax\n1,a,2,3\n"},
    "Delta Lake": {"t/0.parquet": parquet(ROWS), "t/_delta_log/0.json": "{}"},
    "legacy calendar": {"t.parquet": parquet(ANCIENT, notes={"org.apache.spark.version": "2.4.8"})},
    "line 3 opens a quote that line 5 closes": {"t.tsv": 'id\tnote\n1\ta\n2\t"open\n3\tb\n4\t15"\n5\tc\n'},
    "line 1 \\('name'\\) may be the header": {"t.csv": "name,\nann,x\nbob,y\n"},
    "line 1 \\('id'\\) may be the header": {"t.csv": "id,,\nann,x,u\nbob,y,v\n"},
    "line 1 \\('full name'\\) may be the header": {"t.csv": "full name\nDoe, John\nRoe, Jane\n"},
    "line 1 \\('Sales'\\) may be the header": {"t.csv": "Sales,,\nshop,2023,2024\na,1,2\n"},
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_could_be_misread_is_refused_with_the_cause(tmp_path, message):
    with pytest.raises(TableError, match=message):
        read_table(save(tmp_path, REFUSED[message]))


def test_a_quoted_line_break_in_a_tsv_file_is_one_cell(tmp_path):
    assert read_table(save(tmp_path, {"t.tsv": 'id\tnote\n1\t"a\nb"\n'}))["note"].to_pylist() == ["a\nb"]


def test_a_workbook_keeps_codes_errors_and_times(tmp_path):
    row = [501, "#N/A", date(2024, 3, 4), time(1, 2), timedelta(hours=26, seconds=3), True, 'a "b",\nc']
    path = save(tmp_path, {"t.xlsx": workbook([list("abcdefg"), row], formats={"A2": "00000"})})
    [values] = read_table(path).to_pylist()
    assert list(values.values()) == ["00501", "#N/A", "2024-03-04", "01:02:00", "26:00:03", "true", 'a "b",\nc']


def test_json_keeps_every_digit(tmp_path):
    long = "123456789012345678901234567890123456.78"
    path = save(tmp_path, {"t.jsonl": f'{{"a": {long}, "b": [-{long}], "c": "say \\"{long}\\" 5"}}'})
    kind = pa.decimal128(38, 2)
    assert conform(read_table(path), pa.schema({"a": kind, "b": pa.list_(kind), "c": pa.string()})).to_pylist() == [
        {"a": Decimal(long), "b": [Decimal("-" + long)], "c": f'say "{long}" 5'}
    ]
    assert infer_types(read_table(path))["a"].to_pylist() == [Decimal(long)]


def test_partitions_of_parquet_are_numbers_or_dates_where_they_read_as_such(tmp_path):
    path = save(tmp_path, {"t/n=3/day=2024-03-04/month=03/0.parquet": parquet(ROWS[:1])})
    assert read_table(path).select(["n", "day", "month"]).to_pylist() == [
        {"n": 3, "day": date(2024, 3, 4), "month": "03"}
    ]


def test_a_far_date_does_not_wrap_round_in_nanoseconds():
    with pytest.raises(TableError, match="does not fit"):
        conform(pa.table({"t": [datetime(9999, 12, 31)]}), pa.schema({"t": pa.timestamp("ns")}))


def test_offsets_as_warehouses_write_them():
    ends = ["18:00:00.000 Z", "10:00:00.000 -0800", "23:30:00 +05:30", "19:00+01", "18:00:00 UTC", "18:00Z"]
    table = infer_types(pa.table({"t": [f"2025-03-01 {end}" for end in ends]}))
    assert table["t"].to_pylist() == [datetime(2025, 3, 1, 18)] * len(ends)


@pytest.mark.parametrize("shift", range(3))
def test_a_large_utf8_file_is_read_as_such_wherever_its_characters_fall(tmp_path, shift):
    path = save(tmp_path, {"t.csv": "编号,店铺\n0," + "x" * shift + "\n" + f"1,{'北京' * 50}\n" * 1000})
    assert read_table(path).column_names == ["编号", "店铺"]


def test_a_stated_encoding_overrules_detection_and_must_fit(tmp_path):
    path = save(tmp_path, {"t.csv": "id,город\n1,Москва\n".encode("cp1251")})
    assert read_table(path, encoding="cp1251").to_pydict() == {"id": ["1"], "город": ["Москва"]}
    with pytest.raises(TableError, match="line 1 is not valid utf-8"):
        read_table(path, encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("JUNK\nid,n\n1,2\n", "line 2 has 2 cells, but the header on line 1 has 1"),
        ("\nid,n\n1,2\n", "line 1 is blank"),
        ("id,n\n1\n", "line 2 has 1 cells"),
        ("id,n\n1,é\n".encode("cp1252"), "line 2 is not valid utf-8"),
        ("id,n\n1,2\n".encode("utf-16"), "not text"),
        (gzip.compress(b"id,n\n1,2\n", mtime=0), "not text"),
    ],
)
def test_an_agents_output_gets_no_leniency(tmp_path, content, message):
    with pytest.raises(TableError, match=message):
        read_table(save(tmp_path, {"t.csv": content}), plain_csv=True)


def test_an_agents_output_may_not_add_rows_of_empty_cells(tmp_path):
    clean, padded = save(tmp_path, {"a.csv": "id,n\n1,2\n"}), save(tmp_path, {"b.csv": "id,n\n1,2\n,\n"})
    assert compare_files(clean, padded).equal
    assert compare_files(padded, padded, hints=Hints(plain_csv=True)).equal
    with pytest.raises(TableError, match="surplus rows in which every cell is empty"):
        compare_files(clean, padded, hints=Hints(plain_csv=True))


def test_an_agents_output_may_have_a_byte_order_mark_and_quotes_but_only_commas(tmp_path):
    path = save(tmp_path, {"t.csv": '\ufeff"id","n;m"\r\n1,2\r\n', "u.csv": "id;n\n1;2\n"})
    assert read_table(path, plain_csv=True).to_pydict() == {"id": ["1"], "n;m": ["2"]}
    assert read_table(tmp_path / "u.csv", plain_csv=True).column_names == ["id;n"]
