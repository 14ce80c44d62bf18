import json
import os
import pty
import select
import subprocess
import sys
from collections import Counter
from pathlib import Path

from pytest_dataclaw.kinds import find_manifests, kind_named, load_task
from pytest_dataclaw.settings import Settings
from tests.support import ROOT, TASKS, clean_env, run_dce, run_pytest
from tests.tiny import careful, write_task

ENGINES = {"pyspark": 20, "mysql": 20, "hivesql": 28, "prestosql": 12, "flinksql": 20}


def test_a_new_task_passes_its_check_on_every_engine(tmp_path):
    for engine in ("duckdb", *ENGINES):
        assert run_dce("new", f"mine_{engine}", "--engine", engine, cwd=tmp_path).code == 0
    run = run_pytest(tmp_path, "--dce-check", "tasks")
    assert "6 tasks checked, 0 broken; 6 mutants rejected" in run.out
    assert (run.code, "unproven" in run.out) == (0, False)


def test_new_refuses_an_engine_that_runs_no_pipeline(tmp_path):
    done = run_dce("new", "mine", "--engine", "mongodb", cwd=tmp_path)
    assert (done.code, "choose another engine" in done.out, list(tmp_path.iterdir())) == (2, True, [])


def test_new_overwrites_nothing(tmp_path):
    write_task(tmp_path / "tasks" / "mine")
    done = run_dce("new", "mine", cwd=tmp_path)
    assert (done.code, "exists already" in done.out) == (2, True)
    assert "totals" in (tmp_path / "tasks/mine/task.md").read_text()


def test_try_runs_piped_commands_and_grades_them(tmp_path):
    write_task(tmp_path / "tasks" / "mine")
    solved = run_dce("try", "mine", "--runtime=local", cwd=tmp_path, stdin=careful())
    assert (solved.code, "mine: solved, score 1.000" in solved.out) == (0, True), solved.out
    idle = run_dce("try", "tasks/mine", "--runtime=local", cwd=tmp_path, stdin="claw tables")
    assert (idle.code, "sales\nshops" in idle.out, "totals does not exist" in idle.out) == (1, True, True)


def read_until(terminal, text):
    screen = b""
    while text not in screen:
        assert select.select([terminal], [], [], 120)[0], screen
        screen += os.read(terminal, 4096)
    return screen


def test_try_opens_a_shell_on_a_terminal(tmp_path):
    write_task(tmp_path / "tasks" / "mine")
    ours, theirs = pty.openpty()
    argv = [Path(sys.executable).with_name("dce"), "try", "mine", "--runtime=local"]
    with subprocess.Popen(argv, cwd=tmp_path, env=clean_env(), stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        try:
            screen = read_until(ours, b"exit to be graded")
            os.write(ours, careful().encode() + b"exit\n")
            read_until(ours, b"score")
            process.wait(300)
        finally:
            process.kill()
    os.close(ours)
    assert process.returncode == 0
    assert b"Build totals" in screen


def test_tasks_are_exported_whole_and_by_engine_without_answers(tmp_path):
    assert run_dce("tasks", "--export", tmp_path, cwd=tmp_path).code == 0
    entries = [json.loads(line) for line in (tmp_path / "hivesql.jsonl").read_text().splitlines()]
    core = [f"hivesql_{n:03}" for n in range(1, 29)]
    assert sorted(entry["id"] for entry in entries) == [*core, "migrate_006", "tune_006"]
    first = next(entry for entry in entries if entry["id"] == "hivesql_001")
    assert first["prompt"] in (TASKS / "offline-compute/HiveSQL/hivesql_001/task.md").read_text()
    assert len((tmp_path / "tasks.jsonl").read_text().splitlines()) == len(list(find_manifests(TASKS)))


def test_the_catalogue_is_current():
    assert run_dce("tasks", "--catalogue", cwd=ROOT).out == (ROOT / "docs/catalogue.md").read_text()


def test_markers_and_keywords_select_the_suite(tmp_path):
    for selection, count in (
        (["-m", "core"], 100),
        (["-k", "pyspark", "-m", "core"], 20),
        (["-m", "duckdb and pipeline and embedded"], 10),
        (["-m", "challenge and not (core or embedded)"], len(list(find_manifests(TASKS / "challenge")))),
    ):
        assert run_pytest(tmp_path, "--dce-suite=builtin", "--collect-only", "-q", *selection).out.count("::") == count


def test_the_core_suite_has_its_stated_mix():
    core = [task for manifest in find_manifests(TASKS) if "core" in (task := load_task(manifest, Settings())).markers]
    halves = {(engine, language): count // 2 for engine, count in ENGINES.items() for language in ("en", "zh")}
    assert Counter((task.engines[0], task.language) for task in core) == halves
    assert Counter(task.domain for task in core) == {
        "ops": 30,
        "analytics": 30,
        "security": 16,
        "content": 14,
        "ads": 10,
    }
    assert Counter(task.difficulty for task in core) == {"easy": 20, "medium": 45, "hard": 35}
    profiles = [kind_named("pipeline").profile(task) for task in core]
    assert Counter(t for p in profiles for t in p.traits) >= Counter(repair=15, incremental=15, parameter=25, rules=20)
    assert all(task.oracle and len(profile.traps) >= 3 for task, profile in zip(core, profiles, strict=True))
    assert len({profile.technique for profile in profiles}) == len(core)
