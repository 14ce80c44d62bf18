"""Tasks share a folder with the key `base`."""

import pytest

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds import task_hash
from pytest_dataclaw.kinds.pipeline.scenario import visible_recipe
from pytest_dataclaw.kinds.pipeline.task import read_task
from pytest_dataclaw.trial.task_files import file_warnings
from tests.support import write_files

MANIFEST = "---\nengine: duckdb\noutputs: [t]\nbase: {}\n---\nBuild t.\n"
FILES = {
    "shared/a.csv": "n\n1\n",
    "shared/b.csv": "n\n2\n",
    "shared/workspace/kept.txt": "shared",
    "shared/workspace/replaced.txt": "shared",
    "task/task.md": MANIFEST.format("../shared"),
    "task/init/b.csv": "n\n3\n",
    "task/init/workspace/replaced.txt": "own",
    "task/gt/solution.sql": "CREATE TABLE t AS FROM a",
}


def test_a_tasks_own_files_are_laid_over_its_base(tmp_path):
    task = read_task(write_files(tmp_path, FILES) / "task/task.md")
    tables = visible_recipe(task).make(task, 0).data.tables
    assert {name: rows["n"].to_pylist() for name, rows in tables.items()} == {"a": ["1"], "b": ["3"]}
    assert task.workspace() == {"kept.txt": b"shared", "replaced.txt": b"own"}
    assert file_warnings(task) == []


def test_the_base_counts_in_the_hash_and_its_unread_files_are_named(tmp_path):
    task = read_task(write_files(tmp_path, FILES) / "task/task.md")
    before = task_hash(task)
    write_files(tmp_path, {"shared/c.orc": ""})
    assert task_hash(task) != before
    assert "../shared/c.orc is not read" in file_warnings(task)[0]


@pytest.mark.parametrize("base", ["../absent", "..", "."])
def test_a_base_that_is_missing_or_holds_the_task_is_refused(tmp_path, base):
    with pytest.raises(TaskError, match="base must be a folder"):
        read_task(write_files(tmp_path, FILES | {"task/task.md": MANIFEST.format(base)}) / "task/task.md")
