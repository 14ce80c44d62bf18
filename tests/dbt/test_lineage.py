"""What a rule learns from `result.lineage`, on the manifest of a real build."""

import pytest

from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline.dbt.lineage import Lineage
from pytest_dataclaw.kinds.pipeline.play import play_reference
from pytest_dataclaw.kinds.pipeline.scenario import visible_recipe
from pytest_dataclaw.kinds.pipeline.task import read_task
from pytest_dataclaw.kinds.pipeline.warehouse import Warehouse
from pytest_dataclaw.settings import Settings
from tests.dbt.shop import under, write_task

SALES = "select * from {{ ref('stg_sales') }}"
HISTORY = "select id from {{ ref('history') }}"
FILES = {
    "snapshots/history.sql": "{% snapshot history %}{{ config(unique_key='id', strategy='check', check_cols='all') }}"
    + SALES
    + "{% endsnapshot %}",
    "models/periods.sql": HISTORY,
    "models/appended.sql": "{{ config(materialized='incremental') }}" + SALES,
    "models/refreshed.sql": "{{ config(materialized='incremental', full_refresh=true) }}" + SALES,
    "models/decoy.sql": HISTORY + " where false union all select id from {{ ref('appended') }}",
    "models/hooked.sql": "{{ config(post_hook='select 1') }}" + HISTORY,
    "models/qualified.sql": SALES + ' union all select * from RAW."till_sales"',
    "models/plain.sql": "-- {{ ref('periods') }}\nselect * from stg_sales",
    "models/innocent.sql": "-- raw.till_sales\nwith totals as (" + SALES + ") select shop as shops from totals",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory, pool):
    files = {**under("gt/solution", FILES), "gt/grade.py": "# The manifest is kept only for a task with rules."}
    task = read_task(write_task(tmp_path_factory.mktemp("lineage"), files=files) / "task.md")
    warehouse = Warehouse(task, TrialContext(Settings(runtime="local"), pool))
    return Lineage(play_reference(visible_recipe(task).make(task, 0), task.reference_program(), warehouse)[0].manifest)


def test_a_model_reads_its_refs_and_sources_and_not_what_only_looks_like_a_table(project):
    assert project.reads("stg_sales") == {"raw.till_sales"} < project.sources
    assert project.reads("totals") == {"int_sales", "shops"}
    assert project.reads("int_sales") == project.reads("innocent") == {"stg_sales"}
    assert project.upstream("totals") == {"totals", "int_sales", "stg_sales", "shops"}


def test_a_real_snapshot_and_a_real_incremental_model_pass(project):
    assert project.require_history_from_snapshot("periods") is None
    assert project.require_incremental("appended") is None


@pytest.mark.parametrize(
    ("method", "model", "complaint"),
    [
        ("reads", "qualified", "reads raw.till_sales without ref or source"),
        ("reads", "plain", "reads stg_sales without ref or source"),
        ("reads", "hooked", "a hook runs"),
        ("reads", "missing", "no models that build missing"),
        ("require_incremental", "totals", "not incremental"),
        ("require_incremental", "refreshed", "not incremental"),
        ("require_history_from_snapshot", "appended", "not built from a snapshot"),
        ("require_history_from_snapshot", "decoy", "appended has a hook, or keeps rows"),
        ("require_history_from_snapshot", "hooked", "hooked has a hook"),
    ],
)
def test_a_model_that_only_pretends_is_named(project, method, model, complaint):
    with pytest.raises(AssertionError, match=complaint):
        getattr(project, method)(model)
