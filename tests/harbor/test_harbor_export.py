"""`dce export harbor`, checked with Harbor's own loader."""

import json
import subprocess
import zipfile

import pytest

from pytest_dataclaw.kinds import find_manifests, load_task, task_hash
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.trial.harbor.service import Order
from tests import tiny
from tests.support import TASKS, clean_env, run_dce, write_files

LOAD = """
import json, pathlib, sys
from harbor.models.task.task import Task
folders = sorted(pathlib.Path(sys.argv[1]).iterdir())
assert all(map(Task.is_valid_dir, folders))
print(json.dumps({task.name: [task.config.task.description, task.instruction] for task in map(Task, folders)}))
"""


def loaded(harbor_prefix, dataset):
    command = [harbor_prefix / "venv/bin/python", "-c", LOAD, dataset]
    env = clean_env({"HARBOR_TELEMETRY": "0"})
    return json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)


def export(folder, *args):
    return run_dce("export", "harbor", "out", *args, cwd=folder)


def names(folder):
    return sorted(path.name for path in (folder / "out").iterdir())


def test_harbor_loads_every_built_in_task_and_each_copy_is_the_same_task(harbor_prefix, tmp_path):
    done = export(tmp_path)
    assert done.code == 0, done.out
    tasks = [load_task(manifest, Settings()) for manifest in find_manifests(TASKS)]
    found = loaded(harbor_prefix, tmp_path / "out")
    assert found.keys() == {f"dataclaw/{task.id}" for task in tasks}
    for task in tasks:
        folder = tmp_path / "out" / task.id
        [manifest] = find_manifests(folder / "environment/service")
        order = Order.model_validate_json((folder / "environment/service/order.json").read_bytes())
        assert task_hash(load_task(manifest, order.settings())) == task_hash(task)
        assert (folder / "solution/solve.sh").exists() == task.has_reference
    [wheel] = folder.glob("environment/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if "/gt/" in name or name.endswith("task.md")]


def test_any_title_and_folder_name_stay_text(harbor_prefix, tmp_path):
    title = 'a "b" \\ {{ 7 * 7 }} 销售 😀'
    tiny.write_task(tmp_path / "tasks/sales..2024 (new)", front=f"title: '{title}'\n{tiny.FRONT}")
    assert export(tmp_path).code == 0
    [(name, (description, _))] = loaded(harbor_prefix, tmp_path / "out").items()
    assert (name, description) == ("dataclaw/sales_2024_new", title)


def test_keywords_and_markers_both_select(tmp_path):
    for name in ("eu/sales-001", "eu/sales-002", "us/sales-003", "eu/stock-004"):
        tiny.write_task(tmp_path / "tasks" / name, front=tiny.FRONT + ("difficulty: hard\n" if "2" in name else ""))
    assert export(tmp_path, "-k", "EU and sales-0", "-m", "duckdb and not hard").code == 0
    assert names(tmp_path) == ["sales-001"]


def test_a_mode_reaches_the_prompt_the_oracle_and_the_service(tmp_path):
    assert export(tmp_path, "-k", "prep_001", "--option", "mode=interactive", "--seed", "7").code == 0
    folder = tmp_path / "out/prep_001"
    assert "claw ask" in (folder / "instruction.md").read_text(encoding="utf-8")
    assert "claw ask" in (folder / "solution/solve.sh").read_text(encoding="utf-8")
    order = json.loads((folder / "environment/service/order.json").read_bytes())
    assert (order["seed"], order["options"]["mode"]) == (7, "interactive")


@pytest.mark.parametrize(
    ("files", "args", "message"),
    [
        ({"out/notes.txt": "mine"}, [], "is not an empty folder"),
        ({}, ["-k", "absent"], "there is no task that matches -k 'absent'"),
        ({}, ["-k", "one and"], "-k 'one and': write words"),
        ({}, ["--suite", "."], "where its tasks would be found twice"),
        ({"tasks/two/init/generate.py": "def generate(rng, params): return 1 / 0"}, [], "division by zero"),
    ],
)
def test_a_refused_export_names_the_cause_and_changes_nothing(tmp_path, files, args, message):
    tiny.write_task(tmp_path / "tasks/one")
    tiny.write_task(tmp_path / "tasks/two")
    before = set(write_files(tmp_path, files).iterdir()), set(tmp_path.glob("out/*"))
    done = export(tmp_path, *args)
    assert (done.code, message in done.out) == (2, True), done.out
    assert (set(tmp_path.iterdir()), set(tmp_path.glob("out/*"))) == before
