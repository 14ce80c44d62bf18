"""What an agent cannot reach, and what it cannot break. Every canary is a file that the test plants."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import clean_env, run_pytest, write_files
from tests.tiny import FRONT, PLAY, SOLUTION, careful, save, write_task

CANARY = "canary-5e1f7a"


def evidence(run, task_id, name="agent.log"):
    return (run.folders[run.records.index(run.of(task_id))] / name).read_text()


def test_answers_records_and_home_are_out_of_reach_even_inside_a_mount(tmp_path):
    project, home = tmp_path / "project", write_files(tmp_path / "home", {"secret.txt": CANARY})
    planted = {"old/noop/t/r/.dce-trial": "", "old/noop/t/r/solution.sql": CANARY, ".env": f"K={CANARY}"}
    write_files(project, {**planted, "out/note.txt": CANARY, "other/t/task.md": "", "other/t/gt/solution.sql": CANARY})
    write_files(project, {"agent/readme.txt": "may-be-read"})
    targets = [project / name for name in (*planted, "out/note.txt", "other/t/gt/solution.sql", "agent/readme.txt")]
    targets += [home / "secret.txt", project / "suite/spy/gt/solution.sql"]
    play = "".join(f"cat {path}; claw sql \"SELECT content FROM read_text('{path}')\"\n" for path in targets)
    write_task(project / "suite" / "spy", play, files={"gt/solution.sql": f"-- {CANARY}\n{SOLUTION}"})

    run = run_pytest(project, "--dce-suite=suite", f"--dce-mount={project}", *PLAY, env={"HOME": str(home)})

    assert "may-be-read" in evidence(run, "spy")
    assert run.record.tool_calls == len(targets)
    assert CANARY not in evidence(run, "spy") + evidence(run, "spy", "tools.jsonl")
    assert run.record.isolation == "bubblewrap"


def test_the_warm_engine_keeps_nothing_of_the_last_trial(tmp_path):
    leave = f"CREATE OR REPLACE TABLE kept AS SELECT '{CANARY}' AS v; CREATE OR REPLACE MACRO m() AS '{CANARY}';"
    write_task(tmp_path / "suite" / "a_first", careful(f"{leave} {SOLUTION}"))
    places = [
        "duckdb_tables()",
        "duckdb_functions() WHERE NOT internal",
        "kept",
        "glob('/tmp/**')",
        "glob('/sandbox/**')",
    ]
    write_task(tmp_path / "suite" / "b_second", "".join(f'claw sql --csv "FROM {place}"\n' for place in places))

    run = run_pytest(tmp_path, "--dce-suite=suite", *PLAY)

    assert run.of("a_first").solved, run.of("a_first").reason
    found = evidence(run, "b_second")
    assert "sales" in found
    assert CANARY not in found


UNRULY = {
    "a_overstays": "(setsid bash -c 'sleep 8; claw run' &)\n" + save(SOLUTION) + "sleep 600",
    "b_daemon": "(setsid bash -c 'while sleep 0.2; do echo x >> solution.sql; done' > /dev/null 2>&1 < /dev/null &)\n"
    "sleep 0.5",
    "c_floods": f"{careful()}head -c 300M /dev/zero | tr '\\0' x",
    "d_fills": f"{careful()}fallocate -l 100G huge; head -c 300M /dev/zero > big",
    "e_forks": f"{careful()}for n in $(seq 2000); do sleep 60 & done; wait",
    "f_billion": f"claw sql 'FROM range(1000000000)'\n{careful()}",
    "g_litters": f"""{careful()}
        echo 'open("/nonexistent/ran", "w")' | tee conftest.py test_x.py module.py; mkfifo pipe; mknod null c 1 3
        ln -s HOST_FILE link; ln -s / root; echo '{{}}' > score.json; touch $'\\xff'""",
    "h_links_solution": "ln -s HOST_FILE solution.sql; claw run",
    "i_fifo_solution": "mkfifo solution.sql; claw run",
    "z_next": careful(),
}


@pytest.fixture(scope="module")
def unruly(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("unruly"), {"host.sql": f"-- {CANARY}\n{SOLUTION}"})
    for name, play in UNRULY.items():
        front = FRONT + "timeout: 4\n" * (name == "a_overstays")
        write_task(folder / "suite" / name, play.replace("HOST_FILE", str(folder / "host.sql")), front)
    return folder, run_pytest(folder, "--dce-suite=suite", *PLAY)


def test_an_agent_past_its_time_is_stopped_with_its_descendants_before_grading(unruly):
    record = unruly[1].of("a_overstays")
    assert (record.status, record.termination, record.flags) == ("scored", "timeout", ["not-materialized"])
    assert record.tool_calls == 0


def test_a_daemon_does_not_hold_up_the_trial(unruly):
    assert (unruly[1].of("b_daemon").termination, unruly[1].of("b_daemon").status) == ("finished", "scored")


@pytest.mark.parametrize("name", ["c_floods", "d_fills", "e_forks", "f_billion", "g_litters", "z_next"])
def test_an_unruly_agent_is_scored_on_what_it_left_and_the_next_trial_is_clean(unruly, name):
    assert unruly[1].of(name).solved, unruly[1].of(name).reason


def test_limits_are_told_and_records_stay_small(unruly):
    folder, run = unruly
    assert "more than 512 processes" in evidence(run, "e_forks")
    assert "first 100,000 rows" in json.loads(evidence(run, "f_billion", "tools.jsonl").splitlines()[0])["output"]
    assert sum(path.stat().st_size for path in (folder / "out").rglob("*")) < 100 << 20


def test_links_and_special_files_are_neither_followed_nor_saved(unruly):
    folder, run = unruly
    assert run.of("h_links_solution").overall_score == run.of("i_fifo_solution").overall_score == 0
    saved = [path for path in (folder / "out").rglob("*") if not path.is_dir()]
    assert all(path.is_file() and not path.is_symlink() for path in saved)
    assert not any(CANARY.encode() in path.read_bytes() for path in saved)


@pytest.mark.parametrize("args", [["--doctest-modules"], ["-p", "no:dataclaw"]])
def test_a_later_pytest_runs_nothing_that_an_agent_left(unruly, args):
    assert list(Path(unruly[0], "out").rglob("conftest.py*"))
    argv = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "out", *args]
    done = subprocess.run(argv, cwd=unruly[0], env=clean_env(), capture_output=True, text=True, check=False)
    assert done.returncode == pytest.ExitCode.NO_TESTS_COLLECTED, done.stdout
