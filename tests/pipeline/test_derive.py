"""`dce derive` writes hidden data that is fair, and mutants that the data rejects."""

import random
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pytest
import yaml

from pytest_dataclaw.engines import engine_spec
from pytest_dataclaw.kinds.pipeline.derive.edits import edits_of
from pytest_dataclaw.kinds.pipeline.derive.files import read_files
from pytest_dataclaw.kinds.pipeline.derive.keys import Column, find_keys
from pytest_dataclaw.kinds.pipeline.derive.logic import read_logic
from pytest_dataclaw.kinds.pipeline.derive.measures import other_numbers
from pytest_dataclaw.kinds.pipeline.derive.mutants import candidates
from pytest_dataclaw.kinds.pipeline.derive.values import Unchanged, mapped, other_dates, other_ids
from pytest_dataclaw.kinds.pipeline.scenario import visible_recipe
from pytest_dataclaw.kinds.pipeline.task import read_task
from pytest_dataclaw.kinds.pipeline.truth import Expected, Truth
from pytest_dataclaw.tables.read import read_table
from pytest_dataclaw.tables.types import infer_types
from tests.support import run_dce, run_pytest, write_files

MANIFEST = "---\nengine: duckdb\noutputs: [totals]\n{}---\nBuild totals.\n"
SOLUTION = """\
CREATE OR REPLACE TABLE totals AS
SELECT c.id, c.name, coalesce(sum(o.amount), 0) AS total
FROM customers AS c
LEFT JOIN orders AS o ON o.buyer = c.id AND o.status = 'paid' AND o.amount >= 50
WHERE c.id <> 3 AND c.name <> 'nobody'
GROUP BY ALL;
"""


def shop_files():
    rng = random.Random(1)
    orders = [
        f"{n},{rng.randint(1, 25)},{rng.choice(['paid', 'void'])},{rng.randint(100, 20000) / 100},2024-03-1{n % 9}"
        for n in range(1, 91)
    ]
    orders += ["91,4,paid,50.0,2024-03-01", "92,,paid,,"]
    return {
        "task.md": MANIFEST.format(""),
        "init/customers.csv": "id,name,zip\n" + "".join(f"{n},客户{chr(64 + n)},0{1000 + n}\n" for n in range(1, 31)),
        "init/orders.csv": "id,buyer,status,amount,placed_on\n" + "\n".join(orders),
        "gt/solution.sql": SOLUTION,
    }


def derive(folder, *args):
    return run_dce("derive", folder, "--runtime=local", *args, cwd=folder.parent)


def rows(file):
    return infer_types(read_table(file))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("derive") / "shop", shop_files())
    run = derive(folder)
    assert run.code == 0, run.out
    return folder, run.out


def test_the_task_then_passes_its_check_with_hidden_data_and_mutants(shop, tmp_path):
    run = run_pytest(tmp_path, "--dce-check", shop[0])
    assert run.code == 0, run.out
    assert "seeds-differ" not in run.out and "mutant-rejected" not in run.out
    mutants = yaml.safe_load((shop[0] / "gt/mutants.yaml").read_text())
    assert {"inner-join-1", "boundary-1", "max-for-sum-1", "no-default-1"} <= {each["name"] for each in mutants}
    assert all(each["class"] and each["why"] for each in mutants)


def test_hidden_data_has_other_values_and_the_same_keys_types_nulls_and_named_values(shop):
    old, new = (rows(shop[0] / folder / "orders.csv") for folder in ("init", "gt/hidden"))
    customers = rows(shop[0] / "gt/hidden/customers.csv")
    assert old.schema.types == new.schema.types
    for name in ("id", "buyer", "amount", "placed_on"):
        assert old[name] != new[name]
        assert old[name].is_null() == new[name].is_null()
    assert old["status"] == new["status"]
    assert len(new["id"].unique()) == len(new)
    assert {*new["buyer"].drop_null().to_pylist(), 3} <= set(customers["id"].to_pylist())
    assert customers["zip"][0].as_py() == "01001"
    amounts = list(zip(old["amount"].drop_null().to_pylist(), new["amount"].drop_null().to_pylist(), strict=True))
    assert all((one < 50, one == 50) == (other < 50, other == 50) for one, other in amounts)


def test_survivors_are_listed_as_cases_that_the_data_lacks(shop):
    case = "solution.sql:5: a row that only `c.name <> 'nobody'` keeps out"
    assert case in shop[1] and case in (shop[0] / "gt/mutants.yaml").read_text()


def test_nothing_is_overwritten(shop):
    before = {file: file.read_bytes() for file in shop[0].rglob("*") if file.is_file()}
    run = derive(shop[0], "--seed=5")
    assert run.code == 0 and "stays as it is" in run.out and "has its own" in run.out
    assert before == {file: file.read_bytes() for file in shop[0].rglob("*") if file.is_file()}


def test_a_dump_with_a_count_loses_whole_customers_and_follows_the_replays_date(tmp_path):
    customers = ", ".join(f"({n})" for n in range(1, 21))
    orders = ", ".join(f"({n}, {n % 20 + 1}, '2024-03-0{n % 3 + 1}')" for n in range(1, 121))
    files = {
        "task.md": MANIFEST.format("params: {day: '2024-03-02'}\nreplay_params: {day: '2024-06-11'}\n"),
        "init/dump.sql": "CREATE TABLE customers (no INT PRIMARY KEY);"
        "CREATE TABLE orders (id INT PRIMARY KEY, buyer INT REFERENCES customers (no), day DATE);"
        f"INSERT INTO customers VALUES {customers}; INSERT INTO orders VALUES {orders};",
        "gt/solution.sql": "CREATE TABLE totals AS SELECT count(*) AS n FROM orders WHERE day = '${day}'",
    }
    folder = write_files(tmp_path / "dump", files)
    run = derive(folder)
    assert run.code == 0 and "customers keeps 17 of 20, orders keeps 102 of 120" in run.out, run.out
    assert date(2024, 6, 11) in read_table(folder / "gt/hidden/orders.parquet")["day"].to_pylist()
    assert run_pytest(tmp_path, "--dce-check", folder).code == 0


def test_a_result_that_no_data_changes_is_refused_and_nothing_is_written(tmp_path):
    folder = write_files(tmp_path / "flat", shop_files() | {"gt/solution.sql": "CREATE TABLE totals AS SELECT 1 AS n"})
    run = derive(folder)
    assert run.code == 2 and "no safe change of the data gives another result" in run.out
    assert [file.name for file in (folder / "gt").iterdir()] == ["solution.sql"]


def test_rows_that_arrive_later_change_with_their_table(tmp_path):
    files = shop_files() | {
        "task.md": MANIFEST.format("steps: true\n"),
        "init/steps/2/orders.csv": "id,buyer,status,amount,placed_on\n90,25,paid,77.7,2024-03-20\n",
        "init/steps/2/step.yaml": "expire: {orders: id IN (SELECT id FROM arriving)}",
    }
    folder = write_files(tmp_path / "nightly", files)
    run = derive(folder, "--mutants=0")
    assert run.code == 0, run.out
    hidden = folder / "gt/hidden"
    [late] = rows(hidden / "steps/night_2/orders.csv").to_pylist()
    assert late["id"] == rows(hidden / "orders.csv")["id"][89].as_py() != 90
    assert late["buyer"] == rows(hidden / "customers.csv")["id"][24].as_py() != 25
    assert "arriving" in (hidden / "steps/night_2/step.yaml").read_text()


def test_a_seed_keeps_its_delimiter_and_the_spelling_that_dbt_takes_its_types_from(tmp_path):
    seed = 'id;zip;price;note\n1;007;1.50;"a;b"\n2;010;;1,5\n'
    files = {
        "task.md": MANIFEST.format("runner: dbt\n"),
        "init/workspace/dbt_project.yml": "name: shop",
        "init/workspace/seeds/goods.csv": seed,
        "gt/solution/models/totals.sql": "select max(price) from {{ ref('goods') }}",
        "gt/solution/tests/cheap.sql": "select * from {{ ref('goods') }} where price > 9",
    }
    task = read_task(write_files(tmp_path, files) / "task.md")
    data = read_files(task, Truth(visible_recipe(task).make(task, 0), (Expected({}, {}, {}, {}),), (), {}))
    data.write(mapped(data.tables, [Column("goods", "id")], lambda value: value + 2), tmp_path / "out")
    assert (tmp_path / "out/workspace/seeds/goods.csv").read_text() == seed.replace("\n1", "\n3").replace("\n2", "\n4")
    assert [each.mutant.file for each in candidates(task)] == ["models/totals.sql"]


def surveyed(tmp_path, tables, sql="SELECT 1"):
    folder = write_files(tmp_path, {"task.md": MANIFEST.format(""), "gt/solution.sql": sql})
    logic = read_logic(read_task(folder / "task.md"), "")
    return tables, find_keys(tables, logic), logic


def test_numbers_that_follow_from_others_stay(tmp_path):
    rng = random.Random(0)
    prices, counts = ([rng.randint(2, top) for _ in range(60)] for top in (900, 40))
    amounts = [price * count for price, count in zip(prices, counts, strict=True)]
    fees = [Decimal(rng.randint(200, 9000)) / 100 for _ in range(60)]
    lines = {"order_id": [n // 2 for n in range(60)], "price": prices, "qty": counts, "amount": amounts, "fee": fees}
    orders = {"order_id": range(30), "total": [amounts[2 * n] + amounts[2 * n + 1] for n in range(30)]}
    tables = {"lines": pa.table(lines), "orders": pa.table(orders)}
    new = other_numbers(*surveyed(tmp_path, tables), rng)
    assert new["orders"] == tables["orders"]
    assert [name for name in lines if new["lines"][name] != tables["lines"][name]] == ["fee"]


def test_a_foreign_key_is_evident_from_its_values_and_a_quantity_is_not(tmp_path):
    staff = pa.table({"id": range(1, 41), "boss": [n % 35 + 1 for n in range(40)], "qty": [*range(1, 40), 1]})
    assert surveyed(tmp_path, {"staff": staff})[1].ids == {Column("staff", "id"), Column("staff", "boss")}


@pytest.mark.parametrize(
    ("note", "sql", "why"),
    [('{"user_id": 1}', "SELECT 1", "t.note may hold ids"), ("", "SELECT id % 2 FROM t", "computes with id")],
)
def test_ids_stay_where_they_are_more_than_labels(tmp_path, note, sql, why):
    with pytest.raises(Unchanged, match=why):
        other_ids(*surveyed(tmp_path, {"t": pa.table({"id": [1, 2], "note": [note] * 2})}, sql), random.Random(0))


@pytest.mark.parametrize(
    ("other", "sql"),
    [
        ([1, 2, 3], "SELECT * FROM t WHERE day > '2024-01-02'"),
        (["2024-01", "2024-02", "2024-03"], ""),
        ([20240101, 20240102, 20240103], ""),
        ([date(2024, month, 1) for month in (1, 2, 3)], ""),
    ],
)
def test_dates_stay_unless_all_can_move(tmp_path, other, sql):
    days = [date(2024, 1, day) for day in (1, 2, 3)]
    tables, _, logic = surveyed(tmp_path, {"t": pa.table({"day": days, "other": other})}, sql)
    with pytest.raises(Unchanged):
        other_dates(tables, logic, 7)


@pytest.mark.parametrize(
    ("sql", "before", "after"),
    [
        ("select 1 from a left outer join {{ ref('b') }} using (k)", "left outer join", "join"),
        ("SELECT 1 FROM a JOIN b ON a.k = b.k AND a.end = b.end", " AND a.end = b.end", ""),
        ("SELECT 1 FROM a WHERE d BETWEEN ${a} AND '${b}' AND k", "d BETWEEN ${a} AND '${b}' AND ", ""),
        ("SELECT 1 FROM a WHERE d BETWEEN ${a} AND '${b}'", "BETWEEN ${a} AND", ">= ${a} AND d <"),
        ("SELECT 1 FROM a WHERE x OR y AND z GROUP BY 1", "x OR y AND z", "1 = 1"),
        ("SELECT '客户', count(DISTINCT x) FROM a", "DISTINCT ", ""),
        ("SELECT rank() OVER (ORDER BY f(a, b) DESC, c) FROM a", " DESC", ""),
        ("SELECT lag(x) OVER (ORDER BY t) FROM a", "BY t", "BY t DESC"),
        ("{% for m in ms %} sum(case when m = '{{ m }}' then x end), {% endfor %}", "sum", "max"),
        ("select 1 from a {% if is_incremental() %} where t > (select 1) {% endif %}", ">", ">="),
        ("EXECUTE STATEMENT SET BEGIN INSERT INTO t SELECT MIN(x) FROM a; END", "MIN", "MAX"),
        ("CALL p(); REPLACE INTO t SELECT MIN(`x y`) FROM a", "MIN", "MAX"),
    ],
)
def test_an_edit_changes_only_its_own_text(sql, before, after):
    edited = [sql[: e.start] + e.text + sql[e.end :] for e in edits_of(sql, engine_spec("mysql").dialect)]
    assert sql.replace(before, after) in edited


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 'a < b, sum(x)' -- LEFT JOIN b\n{# where x > 1 #} {{ f(a > 1) }}",
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9) SELECT * FROM n",
        "SELECT CAST(x AS ARRAY<INT>), a IS DISTINCT FROM b FROM t CROSS JOIN u ORDER BY 1",
        "SELECT 1 WHERE",
    ],
)
def test_what_is_not_code_or_could_run_for_ever_is_not_edited(sql):
    assert edits_of(sql, engine_spec("duckdb").dialect) == []


def test_each_find_text_occurs_once_even_where_the_code_repeats(tmp_path):
    sql = "SELECT sum(x)\r\nFROM a\r\nUNION ALL\r\n" * 3 + "SELECT sum(x)\r\nFROM a"
    task = read_task(write_files(tmp_path, {"task.md": MANIFEST.format(""), "gt/solution.sql": sql}) / "task.md")
    found = [each.mutant for each in candidates(task)]
    assert len(found) == 15 and all(task.reference.read_text().count(mutant.find) == 1 for mutant in found)
