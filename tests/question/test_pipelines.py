"""PostgreSQL and SQLite serve pipeline tasks too. MongoDB does not, and says so."""

from tests.support import run_pytest, write_files

SOLUTION = "CREATE TABLE dws.totals AS SELECT shop, day, sum(cents) AS c FROM ods.orders GROUP BY 1, 2"


def test_a_pipeline_task_is_solved_on_each_sql_engine(tmp_path):
    for engine in ("postgres", "sqlite", "mongodb"):
        files = {
            "task.md": f"---\nengine: {engine}\noutputs: [dws.totals]\n---\nSum the cents of each shop and day.\n",
            "init/ods.orders.csv": "shop,day,cents\n"
            + "".join(f"s{n % 3},2024-03-0{n % 2 + 1},{n}\n" for n in range(40)),
            "gt/solution.sql": SOLUTION,
        }
        write_files(tmp_path / "suite" / f"on_{engine}", files)
    run = run_pytest(tmp_path, f"--dce-suite={tmp_path / 'suite'}", "--agent=reference")
    assert [run.of(f"on_{engine}").overall_score for engine in ("postgres", "sqlite")] == [1, 1], run.out
    assert "serves question tasks only" in run.of("on_mongodb").reason
