"""The cache of scenarios and truths, and the process that fills it while an agent works."""

import os
import shutil
import time

import pytest

from pytest_dataclaw.sandbox import data_cache
from pytest_dataclaw.sandbox.hidden import CACHED_ANSWERS
from pytest_dataclaw.sandbox.install import cache_folder
from tests.support import TASKS, run_pytest
from tests.tiny import GENERATOR, PLAY, SELECT, SOLUTION, careful, save, write_task

SCORES = {"task_id", "agent", "overall_score", "artifact_parts", "process_parts", "solved", "flags", "data_hash"}


@pytest.fixture
def env(tmp_path, runtime):
    """A cache with this machine's engines, and no data."""
    if (to_midnight := -time.time() % 86400) < 180:  # An entry is found only on the day that made it.
        time.sleep(to_midnight + 1)
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/environments").symlink_to(cache_folder() / "environments")
    return {"DCE_CACHE": str(tmp_path / "cache")}


def logging_task(tmp_path, name="t", play=None, generator=GENERATOR):
    """Its generator notes the priority of each process that runs it."""
    note = f"import os\nprint({name!r}, os.nice(0), file=open({str(tmp_path / 'made')!r}, 'a'), flush=True)\n"
    return write_task(tmp_path / "suite" / name, play or careful(), files={"init/generate.py": note + generator})


def made(tmp_path, env, *args):
    """Runs the suite, and gives what the generators noted."""
    (tmp_path / "made").write_text("")
    shutil.rmtree(tmp_path / "out", ignore_errors=True)
    run = run_pytest(tmp_path, "--dce-suite=suite", *(args or PLAY), env=env)
    assert (run.code, all(record.solved for record in run.records)) == (0, True), run.out
    return (tmp_path / "made").read_text().splitlines()


def test_data_is_made_once_and_again_if_its_entry_is_damaged_or_the_task_changes(tmp_path, env):
    task = logging_task(tmp_path)
    assert (len(made(tmp_path, env)), made(tmp_path, env)) == (2, [])

    for entry in (tmp_path / "cache" / CACHED_ANSWERS).iterdir():
        content = bytearray(entry.read_bytes())
        content[len(content) // 2] ^= 1
        entry.write_bytes(content)
    assert (len(made(tmp_path, env)), made(tmp_path, env)) == (2, [])

    assert len(made(tmp_path, env, *PLAY, "--dce-no-cache")) == 2
    assert len(made(tmp_path, env, *PLAY, "--dce-seed=1")) == 2

    (task / "gt/oracle.sql").write_text(SELECT.replace("NOT void", "void"))
    assert not run_pytest(tmp_path / "suite", "--dce-suite=.", *PLAY, env=env).record.solved


def test_neither_the_check_nor_a_task_that_imports_other_code_uses_it(tmp_path, env):
    task = logging_task(tmp_path)
    made(tmp_path, env, "--dce-check")
    (task / "init/generate.py").write_text(f"import yaml\n{GENERATOR}")
    made(tmp_path, env)
    assert list((tmp_path / "cache" / CACHED_ANSWERS).iterdir()) == []


def test_the_hidden_scenario_and_the_next_task_are_made_at_low_priority_while_the_agent_works(tmp_path, env):
    wait = f"until grep -c '^b 19' {tmp_path}/made | grep -qx 2; do sleep 0.2; done; sleep 3\n"
    logging_task(tmp_path, "a", wait + careful())
    logging_task(tmp_path, "b")
    (tmp_path / "made").touch()
    noted = made(tmp_path, env, *PLAY, f"--dce-mount={tmp_path / 'made'}", "--dce-timeout=1200")
    assert noted[:4] == [f"a {os.nice(0)}", "a 19", "b 19", "b 19"]
    assert noted[4:] in ([], [f"b {os.nice(0)}"])  # The last may not have been stored in time.


def test_neither_an_agent_nor_an_engine_can_read_it(tmp_path, env):
    folder = tmp_path / "cache" / CACHED_ANSWERS
    (tmp_path / "cache/open.txt").write_text("may-be-read")
    look = f"cat {tmp_path}/cache/open.txt {folder}/*; claw sql --csv \"FROM read_blob('{folder}/*')\"\n"
    generator = GENERATOR.replace('list("abcdefghij")', '["canary" + "-in-rows"] * 10')
    write_task(tmp_path / "suite/spy", look, files={"init/generate.py": generator})

    run = run_pytest(tmp_path, "--dce-suite=suite", f"--dce-mount={tmp_path / 'cache'}", *PLAY, env=env)

    assert any(b"canary-in-rows" in entry.read_bytes() for entry in folder.iterdir())
    log = (run.folders[0] / "agent.log").read_bytes()
    assert (b"may-be-read" in log, b"canary-in-rows" in log, run.record.tool_calls) == (True, False, 1)
    refused = run_pytest(tmp_path, "--dce-suite=suite", f"--dce-mount={folder}", *PLAY, env=env)
    assert "holds answers" in refused.out


def test_scores_are_the_same_from_a_filled_cache(tmp_path, env):
    write_task(tmp_path / "suite/wrong", careful(SOLUTION.replace("NOT void", "true")))
    write_task(
        tmp_path / "suite/sampled",
        careful(),
        files={
            "init/generate.py": None,
            "init/sales.csv": "shop,amount,void\n" + "".join(f"{n % 3},{n}.5,{n < 2}\n" for n in range(20)),
            "init/shops.csv": "shop,name\n0,a\n1,b\n2,c\n",
        },
    )
    suites = ["--dce-suite=suite", f"--dce-suite={TASKS}", "-k", "wrong or sampled or duckdb_002 or ask_001"]
    agents = ["--agent=reference", "--agent=command", "--dce-agent-cmd=bash play.sh || true"]
    scores = []
    for state in ("empty", "filled"):
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        run = run_pytest(tmp_path, *suites, *agents, env=env)
        assert [record.status for record in run.records] == ["scored"] * 8, (state, run.out)
        scores.append([record.model_dump(include=SCORES) for record in run.records])
    assert scores[0] == scores[1]


@pytest.mark.parametrize("engine", ["duckdb", "hivesql"])
def test_with_a_filled_cache_only_an_input_that_the_agent_changed_counts_as_changed(tmp_path, env, engine):
    front = f"engine: {engine}\noutputs: [totals]\nreplay: false\n"
    solution = "CREATE TABLE totals AS SELECT count(*) AS n FROM shops;"
    stamped = "CREATE TABLE stamps AS SELECT cast(current_timestamp AS STRING) AS made;"
    rewrite = "INSERT OVERWRITE TABLE {0} SELECT * FROM {0}" if engine == "hivesql" else "UPDATE {0} SET made = made"
    for name, ddl, sql in [
        ("changes", None, "INSERT INTO sales SELECT * FROM sales"),
        ("stamped", stamped, rewrite.format("stamps")),
    ]:
        files = {"init/schema.sql": ddl, "gt/solution.sql": solution}
        write_task(tmp_path / "suite" / name, f"claw sql '{sql}' && {save(solution)}claw run", front, files)
    for state in ("empty", "filled"):
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        run = run_pytest(tmp_path, "--dce-suite=suite", *PLAY, env=env)
        found = {record.task_id: (record.solved, "sales" in (record.reason or "")) for record in run.records}
        assert found == {"changes": (False, True), "stamped": (True, False)}, (state, run.out)


def test_the_entries_used_longest_ago_make_room(tmp_path, monkeypatch):
    monkeypatch.setenv("DCE_CACHE", str(tmp_path))
    monkeypatch.setattr(data_cache, "MAX_BYTES", 3500)
    for age, key in enumerate("abc"):
        data_cache.stored(key, lambda: bytes(1000))
        os.utime(data_cache.data_folder() / key, (age, age))
    assert data_cache.stored("a", list) == bytes(1000)
    data_cache.stored("d", lambda: bytes(1000))
    data_cache.stored("too large", lambda: bytes(2000))
    assert sorted(os.listdir(data_cache.data_folder())) == ["a", "c", "d"]


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DCE_CACHE", str(tmp_path / "file"))
    assert data_cache.stored("a", lambda: 7) == 7
