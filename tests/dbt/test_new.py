"""`dce new` on dbt projects as teams keep them."""

import pytest

from pytest_dataclaw.kinds.pipeline.dbt.project import at_another_time
from pytest_dataclaw.kinds.pipeline.task import files_under, read_task
from tests.dbt.shop import PROJECT, SOURCES, TOTALS
from tests.support import run_dce, write_files

SALES = "id;shop;sale_day;void;amount\n1;1;3;false;50\n2;1;4;true;7\n3;2;4;false;9\n"
STAMPED = TOTALS.replace(
    " as total",
    " as total, round(avg(amount), 2) as mean, coalesce(avg(amount), 0) as unrounded,"
    " {{ dbt.current_timestamp() }} as loaded_at",
)
UNTIDY = {
    **PROJECT,
    "models/totals.sql": STAMPED,
    "models/sources.yml": SOURCES + "  - {name: public, schema: main, tables: [{name: rates}]}\n",
    "seeds/rates.csv": "rate\n1\n",
    "models/needs_visits.sql": "select * from {{ source('till', 'visits') }}",
    "tests/no_void_sales.sql": "select * from {{ ref('stg_sales') }} where void",
    "packages.yml": "packages:\n  - {local: ../money}\n",
    ".dbtignore": "scratch.sql\n",
    "models/scratch.sql": STAMPED,
    "profiles.yml": "password: secret",
    **dict.fromkeys(["target/compiled/totals.sql", "logs/dbt.log", ".git/ORIG", "README.md", "shop.duckdb"], STAMPED),
    **dict.fromkeys(["analyses/draft.sql", "models/totals.sql.orig", "models/notes.md"], STAMPED),
    "export/Sales.csv": SALES,
    "export/holidays.csv": "day\n1\n",
}


def write_project(root, files):
    renamed = {name.replace("dbt_packages/", "../"): text for name, text in files.items()}
    (root / "project").mkdir()
    return write_files(root / "project", renamed)


def new(root, *args):
    return run_dce("new", "made", "--runtime=local", *args, cwd=root)


@pytest.fixture(scope="module")
def made(runtime, tmp_path_factory):
    root = tmp_path_factory.mktemp("new")
    write_project(root, UNTIDY)
    run = new(root, "--from-dbt=project", "--select", "totals", "int_sales", "--data=project/export", "--param=since=1")
    assert run.code == 0, run.out
    return read_task(root / "tasks/made/task.md"), run.out


def test_nothing_of_the_removed_models_stays_visible(made):
    task, _ = made
    assert set(task.reference_sources()) == {"models/totals.sql", "models/int_sales.sql"}
    given = {name: path.read_text() for name, path in files_under(task.folder / "init").items()}
    assert [name for name, text in given.items() if "group by" in text or "secret" in text] == []
    assert "workspace/dbt_packages/money/macros/cents.sql" in given


def test_the_outputs_and_the_request_come_from_the_yaml_and_the_tables(made):
    task, out = made
    assert {name: (rules.key, rules.ignore) for name, rules in task.keys.outputs.items()} == {
        "totals": (("shop",), ("loaded_at",))
    }
    assert task.keys.outputs["totals"].tolerance == {"mean": 0.01}
    assert task.keys.params == {"since": "1"}
    assert "What each shop has taken." in task.request
    assert "- `shop` (BIGINT): The shop's number." in task.request
    assert "the YAML does not describe name, mean, unrounded, loaded_at" in out


def test_sources_get_their_data_from_files_and_seeds(made):
    task, out = made
    assert {path.name for path in task.folder.glob("init/*.csv")} == {"raw.till_sales.csv", "rates.csv"}
    assert "holidays.csv is no source table" in out


def test_the_build_is_narrowed_to_what_works(made):
    task, out = made
    assert "needs_visits" in out and "the test no_void_sales fails, and is left out" in out
    assert b"default: true" in task.workspace()["selectors.yml"]


@pytest.mark.parametrize(
    ("args", "problem"),
    [
        (["--from-dbt=project", "--select=totals"], "no data for the source tables raw.till_sales: give --data"),
        (["--from-dbt=project", "--select", "totals", "totls"], "--select totls matches nothing"),
        (["--from-dbt=.", "--select=totals"], "has no dbt_project.yml: give money or project"),
        (["--from-dbt=project"], "--from-dbt needs --select"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(runtime, tmp_path, args, problem):
    write_project(tmp_path, UNTIDY)
    run = new(tmp_path, *args)
    assert run.code == 2 and problem in run.out, run.out
    assert not (tmp_path / "tasks").exists()


def test_a_variable_with_no_value_is_asked_for(runtime, tmp_path):
    write_project(
        tmp_path, {"dbt_project.yml": "name: p\nprofile: p\n", "models/m.sql": "select {{ var('day') }} as d"}
    )
    run = new(tmp_path, "--from-dbt=project", "--select=m")
    assert run.code == 2 and "with --param NAME=VALUE" in run.out, run.out


@pytest.mark.parametrize(
    ("code", "shifted"),
    [
        ("select current_date", "select DATE '2033-07-19'"),
        ("{{ spine(end_date='current_date') }}", """{{ spine(end_date="DATE '2033-07-19'") }}"""),
        ("{{ dbt.current_timestamp() }}", """{{ "TIMESTAMP '2033-07-19 03:21:47'" }}"""),
        ("{{ run_started_at }}", "{{ (run_started_at + modules.datetime.timedelta(days=2400)) }}"),
        ("{% macro current_timestamp() %}", "{% macro current_timestamp() %}"),
    ],
)
def test_the_check_moves_the_clock_in_jinja_too(code, shifted):
    assert at_another_time(code) == shifted
