"""A sandboxed agent solves a task on each server engine, with the same scores under both runtimes."""

import pytest

from tests.support import run_pytest, write_files

SELECT = "SELECT shop, SUM(cents) AS cents FROM sales WHERE cents > 0 GROUP BY shop"
SOLUTIONS = {
    "mysql": f"CREATE TABLE totals AS {SELECT};",
    "hivesql": f"CREATE TABLE totals AS {SELECT};",
    "prestosql": f"CREATE TABLE totals AS {SELECT};",
    "iceberg": f"CREATE TABLE totals AS {SELECT};",
    "hive": f"CREATE TABLE totals AS {SELECT};",
    "flinksql": f"CREATE TABLE totals (shop STRING, cents BIGINT);\nINSERT INTO totals {SELECT};",
    "pyspark": "from pyspark.sql import SparkSession\n"
    f"SparkSession.builder.getOrCreate().sql({SELECT!r}).write.saveAsTable('totals')\n",
}
CLIENTS = {"hivesql": "hive", "mysql": "mysql"}
SOLUTIONS |= {
    f"{engine}shell": f"set -e; . /etc/profile; {client} -e '{SOLUTIONS[engine]}'" for engine, client in CLIENTS.items()
}
GENERATOR = """
import pandas as pd

def generate(rng, params):
    shops = ["north", "南", "east"] * 10
    return {"sales": pd.DataFrame({"shop": shops, "cents": [int(rng.random() * 900) - 100 for _ in shops]})}
"""
AGENT = """
set -e
cp "$(dirname "$0")/$(grep -o 'Task for [a-z]*' | cut -d' ' -f3)"/solution.* .
claw describe sales
claw run
claw sql 'SELECT * FROM totals'
"""
SAME = ("overall_score", "artifact_parts", "process_parts", "flags", "replay", "versions", "memory_limits_mb")


@pytest.fixture(scope="module")
def runs(runtime, docker_env, tmp_path_factory):
    root = tmp_path_factory.mktemp("same")
    write_files(root, {"agent/agent.sh": AGENT})
    for engine, solution in SOLUTIONS.items():
        name = "solution.py" if engine == "pyspark" else "solution.sql"
        keys = f"engine: {engine}"
        if engine.endswith("shell"):
            name, keys = "solution.sh", f"{keys.removesuffix('shell')}\nrunner: shell"
        task = f"---\n{keys}\noutputs: [totals]\n---\nTask for {engine}: sum the positive sales by shop.\n"
        write_files(root / "suite" / engine, {"task.md": task, "init/generate.py": GENERATOR, f"gt/{name}": solution})
        write_files(root / "suite" / engine, {"gt/oracle.sql": f"CREATE TABLE totals AS {SELECT};"})
        write_files(root / "agent" / engine, {name: solution})
    args = [f"--dce-suite={root}/suite", "--agent=command", f"--dce-agent-cmd=sh {root}/agent/agent.sh"]
    args += [f"--dce-mount={root}/agent"]
    return [
        run_pytest(tmp_path_factory.mktemp(name), *args, f"--dce-runtime={name}", env=docker_env)
        for name in ("docker", "local")
    ]


@pytest.mark.parametrize("engine", SOLUTIONS)
def test_an_agent_solves_a_task_with_the_same_scores(runs, engine):
    in_docker, in_local = (run.of(engine) for run in runs)
    assert (in_docker.solved, in_docker.isolation, in_docker.replay) == (True, "docker", "hidden"), in_docker.reason
    assert (in_local.solved, in_local.isolation) == (True, "bubblewrap"), in_local.reason
    assert in_docker.model_dump(include=set(SAME)) == in_local.model_dump(include=set(SAME))
