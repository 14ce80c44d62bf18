"""`runner: shell`, with the real `psql` and `mysql`. tests/engines/test_spark_production.py has Spark's clients."""

import subprocess

import pytest

from pytest_dataclaw.engines import Dataset, Program, QueryError, engine_spec
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.pipeline.runners import Target, runner_for
from tests.support import run_pytest, write_files

PATIENCE = 120
NIGHTLY = {
    "task.md": """---
engine: postgres
runner: shell
params: {day: "2024-03-09"}
replay_params: {day: "2024-03-10"}
outputs:
  totals:
  report: {path: "reports/${day}.txt", columns: [shop, total], delimiter: "|"}
---
Total the day's sales, and report them.
""",
    "init/sales.csv": "shop,amount,day\n南,1,2024-03-09\n南,2,2024-03-09\nb,4,2024-03-08\n",
    "gt/hidden/sales.csv": "shop,amount,day\nc,1,2024-03-10\nc,5,2024-03-10\nb,4,2024-03-09\n",
    # As an editor on Windows saves it.
    "gt/solution.sh": """\ufeff#!/bin/sh
set -e
source /etc/profile
. ~/.bash_profile
PG_HOME=/usr/pgsql-13
sudo -u etl $PG_HOME/bin/psql -h /absent -U etl -d warehouse -v day="$1" -f sql/totals.sql
mkdir reports
psql postgresql:///warehouse -At > "reports/$day.txt" <<END
SELECT shop, total FROM totals
END
""".replace("\n", "\r\n"),
    "gt/sql/totals.sql": "CREATE TABLE totals AS SELECT shop, sum(amount) total FROM sales"
    " WHERE day = :'day' GROUP BY 1",
    "gt/mutants.yaml": """
- {name: largest, file: sql/totals.sql, find: sum(, replace: max(}
- {name: fixed-day, find: 'day="$1"', replace: day=2024-03-09}
""",
}


def shell(engine):
    return runner_for(engine_spec(engine), "shell")


def run(pool, engine, script, seconds=PATIENCE, files=None):
    program = Program("solution.sh", {"solution.sh": script.encode(), **(files or {})}, {"a": "1 $(2)", "b": "南"})
    return shell(engine).run(Target(pool.get(engine), pool.runtime, ()), program, seconds)


def test_a_nightly_script_passes_its_check_unedited(tmp_path, runtime):
    write_files(tmp_path / "suite" / "nightly", NIGHTLY)
    checked = run_pytest(tmp_path, "--dce-check", "--dce-suite=suite", "-W", "error")
    assert (checked.code, "not read" in checked.out) == (0, False), checked.out


def test_parameters_stay_text_and_a_failure_shows_what_was_printed(pool):
    assert run(pool, "postgres", 'printf "%s;" "$@" "$a" "$b"').text == "1 $(2);南;1 $(2);南;"
    with pytest.raises(QueryError, match=r'(?s)"absent" does not exist.*solution\.sh exited with code 1'):
        run(pool, "postgres", "psql -c 'TABLE absent'")


def test_a_statement_ends_with_its_job(pool):
    with pytest.raises(QueryError, match="time limit of 5 s"):
        run(pool, "postgres", "psql -c 'SELECT pg_sleep(500)'", seconds=5)
    asleep = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    assert pool.get("postgres").query(asleep, {}, PATIENCE).rows[0][0].as_py() == 0


def test_mysql_connects_to_the_task_whatever_the_script_names(pool):
    engine = pool.get("mysql")
    engine.wipe()
    engine.load(Dataset("CREATE TABLE shop.sales (name TEXT, n INT)", databases=("shop",)))
    script = """set -e
        M="/usr/local/mysql/bin/mysql --defaults-extra-file=/etc/etl.cnf -S /absent.sock -uetl -psecret"
        $M shop -e "LOAD DATA LOCAL INFILE 'day.tsv' INTO TABLE sales"
        $M -N -p -e "SELECT name, n + 1, database() FROM shop.sales WHERE name = '$b'"
    """
    assert run(pool, "mysql", script, files={"day.tsv": "南\t1\n".encode()}).text == "南\t2\tdataclaw\n"


def test_the_process_score_sees_the_sql_that_a_script_sends():
    script = b"""APP=ods
        # hive -e "select * from ods.unused"
        last="$(hive -e "select max(dt) from $APP.orders")"
        hive -e "desc "$APP".shops"; hive -f sql/load.hql
        beeline <<-END
        select * from \\`dws\\`.totals;
        END
        spark-submit jobs/look.py
    """
    files = {
        "solution.sh": script,
        "sql/load.hql": b"insert overwrite table dws.totals select * from ods.refunds",
        "jobs/look.py": b"spark.table('ods.shops').show()",
        "other.sql": b"select * from ods.unused",
    }
    tables, program = (
        ["ods.orders", "ods.shops", "ods.refunds", "ods.unused", "dws.totals"],
        Program("solution.sh", files),
    )
    assert shell("hivesql").actions(program, tables, ["dws.totals"]) == [
        ("rows", "ods.orders"),
        ("schema", "ods.shops"),
        ("write", "dws.totals"),
        ("rows", "dws.totals"),
        ("rows", "ods.shops"),
    ]
    assert "ods.unused" not in (named := shell("hivesql").tables_named(program, tables))
    assert "ods.refunds" in named


def test_the_check_moves_the_present_and_nothing_else():
    script = """current_date=$(date -d "2024-03-09 -1 day" +%F)
        echo "select '$current_date', current_date"; echo 'select current_date'
        [ "$(date -d yesterday +%Y)" -gt "$(command date +%Y)" ] && echo later
    """
    shifted = shell("hivesql").at_another_time("solution.sh", script)
    printed = subprocess.run(["bash", "-c", shifted], capture_output=True, text=True, check=True).stdout
    assert printed == "select '2024-03-08', DATE '2033-07-19'\nselect DATE '2033-07-19'\nlater\n"


def test_an_engine_without_a_client_is_refused():
    with pytest.raises(SetupError, match="DuckDB has no client for the shell runner: use one of hivesql"):
        shell("duckdb")
