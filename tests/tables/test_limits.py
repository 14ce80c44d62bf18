import gzip

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pytest_dataclaw.tables import limits
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.read import read_table
from tests.support import run_pytest
from tests.tiny import write_task


@pytest.mark.parametrize("name", ["t.csv", "t.parquet", "parts"])
def test_a_table_may_have_as_many_rows_as_the_limit_and_no_more(tmp_path, monkeypatch, name):
    (tmp_path / "t.csv").write_text("n\n" + "1\n" * 10)
    pq.write_table(pa.table({"n": [1] * 10}), tmp_path / "t.parquet")
    pq.write_to_dataset(pa.table({"n": [1] * 10, "p": [0, 1] * 5}), tmp_path / "parts", ["p"])
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    assert len(read_table(tmp_path / name)) == 10
    monkeypatch.setattr(limits, "MAX_ROWS", 9)
    with pytest.raises(TableError, match=f"{name}: it has more than 9 rows"):
        read_table(tmp_path / name)


def test_a_large_file_is_refused_unread_even_in_an_archive(tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(100 << 30)
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"1\n" * (1 << 23)) * 2000)
    for name in ("t.csv", "t.csv.gz"):
        with pytest.raises(TableError, match="more than 1,024 MB"):
            read_table(tmp_path / name)


def test_too_many_columns_are_refused(tmp_path):
    (tmp_path / "t.csv").write_text(",".join(f"c{n}" for n in range(5000)) + "\n" + ",".join(["1"] * 5000))
    with pytest.raises(TableError, match="5,000 columns, and a table may have 4,096"):
        read_table(tmp_path / "t.csv")


def test_a_task_past_a_limit_is_not_judged_and_told_which(tmp_path):
    deep = "kind = pa.int8()\n    for _ in range(46): kind = pa.list_(kind)\n    "
    cases = {
        "rows": ("return {'t': pa.table({'a': pa.nulls(5_000_001)})}", "the table t: it has more than 5,000,000 rows"),
        "tables": ("return {f't{n}': pa.table({'a': [1]}) for n in range(2001)}", "2,001 tables"),
        "depth": (deep + "return {'t': pa.table({'a': pa.nulls(1, kind)})}", "a is nested more than 45 deep"),
    }
    for name, (body, _) in cases.items():
        generator = f"import pyarrow as pa\ndef generate(rng, params):\n    {body}\n"
        write_task(tmp_path / "suite" / name, files={"init/generate.py": generator})
    run = run_pytest(tmp_path, "--dce-suite=suite")
    for name, (_, message) in cases.items():
        assert (run.of(name).status, message in run.of(name).reason) == ("not_judged", True), run.of(name).reason
