"""One project on each engine and under each runtime, with an incremental model and a snapshot over two nights."""

import pytest

from tests.dbt.shop import FRONT, write_task
from tests.sandbox.conftest import docker_env  # noqa: F401
from tests.support import run_pytest

NIGHTS = """
import pandas as pd

def generate(rng, params):
    def sales(ids, day):
        amounts = rng.integers(1, 10**4, len(ids))
        return pd.DataFrame({"id": ids, "shop": 1, "sale_day": day, "void": False, "amount": amounts})

    yield {"raw.till_sales": sales([1, 2], 5), "raw.visits": pd.DataFrame({"id": [1]})}
    yield {"expire": {"raw.till_sales": "true"}, "arrive": {"raw.till_sales": sales([2, 3], 6)}}
"""
LEDGER = """{{ config(materialized='incremental') }}
select id, sale_day, amount from {{ ref('int_sales') }}
{% if is_incremental() %} where sale_day > (select max(sale_day) from {{ this }}) {% endif %}
"""
SNAPSHOT = """{% snapshot history %}
{{ config(target_database='archive', unique_key='id', strategy='check', check_cols=['sale_day']) }}
select id, sale_day from {{ source('till', 'sales') }}
{% endsnapshot %}
"""
VERSIONS = "select id, sale_day, dbt_valid_to is null as latest from {{ ref('history') }}"
ORACLE = """
CREATE OR REPLACE TABLE ledger AS SELECT id, sale_day, amount FROM raw.till_sales__ever;
CREATE OR REPLACE TABLE versions AS
SELECT id, sale_day, sale_day = max(sale_day) OVER (PARTITION BY id) AS latest FROM raw.till_sales__ever;
"""


def write_nightly(folder, engine, snapshots=True):
    files = {"init/generate.py": NIGHTS, "gt/oracle.sql": ORACLE, "gt/solution/models/ledger.sql": LEDGER}
    if snapshots:
        files |= {"gt/solution/snapshots/history.sql": SNAPSHOT, "gt/solution/models/versions.sql": VERSIONS}
    outputs = "[ledger, versions]" if snapshots else "[ledger]"
    front = FRONT.replace("{totals: {key: shop}}", outputs) + "steps: true\n"
    return write_task(folder, engine=engine, front=front, files=files)


@pytest.mark.parametrize("engine", ["postgres", "prestosql"])
def test_the_reference_is_solved_on_a_server(runtime, tmp_path, engine):
    task = write_nightly(tmp_path / "task", engine, snapshots=engine != "prestosql")
    record = run_pytest(tmp_path, task, "--agent=reference").record
    assert (record.solved, record.overall_score) == (True, 1), record.reason


def test_the_reference_is_solved_on_duckdb_in_docker(docker_env, tmp_path):  # noqa: F811
    task = write_nightly(tmp_path / "task", "duckdb")
    record = run_pytest(tmp_path, task, "--agent=reference", "--dce-runtime=docker", env=docker_env).record
    assert (record.solved, record.overall_score, record.isolation) == (True, 1, "docker"), record.reason
