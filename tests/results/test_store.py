import re
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_dataclaw.errors import HarnessError, SetupError
from pytest_dataclaw.results.report import write_plan, write_reports
from pytest_dataclaw.results.store import (
    find_trials,
    identity,
    load_records,
    load_run,
    new_run_name,
    read_trial,
    replace_record,
    trial_folder,
    write_trial,
)
from tests.results.records import planned, record, save

LATER = "2026-01-02T10:00:00+00:00"


def test_a_trial_is_kept_under_agent_category_task_and_run(tmp_path):
    one = record(run="first", reason="华东 differs")
    folder = write_trial(tmp_path, one, {"solution.sql": b"SELECT 1"})
    assert folder == tmp_path / "codex/offline-compute/MySQL/t1/first"
    assert sorted(path.name for path in folder.iterdir()) == [".dce-trial", "score.json", "solution.sql"]
    assert read_trial(folder) == (one, {"solution.sql": b"SELECT 1"})


def test_any_name_stays_inside_the_output_folder_and_apart_from_others(tmp_path):
    names = ["..", "../..", "/etc", "a/b", "a-b", "a:b", "a\\b", ".hidden", "模型" * 200, "", "x\0y"]
    for name in names:
        one = record(name, agent=name, category=f"../{name}", model=name, run=new_run_name(name, 1))
        assert write_trial(tmp_path / "out", one, {}).resolve().is_relative_to(tmp_path / "out")
    assert sorted(one.task_id for one in load_records(tmp_path / "out")) == sorted(names)
    assert len({trial_folder(record(name, run="r")) for name in names}) == len(names)


def test_whatever_an_agent_names_its_files_they_come_back(tmp_path):
    names = ["score.json", "score.1.json", "renamed.json", ".dce-trial", "workspace", "workspace/a", "workspace/A"]
    names += [
        "conftest.py",
        "conftest.py.saved",
        "w/.git/config",
        "w/\udcff",
        f"w/test_{'x' * 247}.py",
        "d/" * 1900 + "f",
    ]
    files = {name: ascii(name).encode() for name in names}
    one = record(reason="no such file: \udcff")
    assert read_trial(write_trial(tmp_path, one, files)) == (one, files)


def test_no_stored_name_makes_an_artifact_upload_fail_and_all_come_back(tmp_path):
    refused = '"*:<>?|\\\r\n'
    names = [f"w/a{character}b" for character in refused]
    names += ["w/a%3Ab", "w/at=10:30/part.csv", "w/at=10%3A30/part.csv", "w/test:1.py", "w/" + "?" * 100]
    files = {name: name.encode() for name in names}
    one = record("a:b", model="llama3:8b", run=new_run_name("llama3:8b", 1))
    assert read_trial(write_trial(tmp_path, one, files)) == (one, files)
    assert not [path for path in tmp_path.rglob("*") if set(refused) & set(str(path.relative_to(tmp_path)))]


@pytest.mark.parametrize("name", ["../x", "/tmp/x", "a/../../x", "", "a\0"])
def test_a_path_that_leaves_the_folder_is_refused(tmp_path, name):
    with pytest.raises(HarnessError, match="not a path inside"):
        write_trial(tmp_path, record(), {name: b""})
    assert not list(tmp_path.iterdir())


def test_pytest_without_the_plugin_runs_nothing_that_an_agent_left(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\ndef test_x(): pass\n".encode()
    files = dict.fromkeys(["conftest.py", "workspace/conftest.py", "workspace/test_a.py", "workspace/a_test.py"], trap)
    write_trial(tmp_path / "reports", record(), files | {"workspace/test.txt": b">>> 1\n1\n"})
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=tmp_path, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, capture_output=True)
    assert done.returncode == pytest.ExitCode.NO_TESTS_COLLECTED
    assert not (tmp_path / "ran").exists()


def test_a_record_forged_in_a_workspace_or_left_half_written_is_not_read(tmp_path):
    forged = record("forged").model_dump_json().encode()
    folder = write_trial(tmp_path, record(score=0.0), {"workspace/score.json": forged})
    (folder / ".dce-trial").unlink()  # as in a CI artifact
    (tmp_path / ".partial-1/workspace").mkdir(parents=True)
    (tmp_path / ".partial-1/workspace/score.json").write_bytes(forged)
    assert [(path, one.task_id) for path, one in find_trials(tmp_path)] == [(folder, "t1")]


def test_a_write_that_runs_out_of_room_names_the_cure_and_leaves_nothing(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, limits[1]))
    try:
        with pytest.raises(HarnessError, match=r"Free some space.*--dce-output"):
            write_trial(tmp_path, record(), {"small": b"x", "large": bytes(2 << 20)})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.iterdir())


def test_an_output_that_cannot_be_a_folder_names_the_cure(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(HarnessError, match=r"out: .*may write to.*--dce-output"):
        write_trial(tmp_path / "out", record(), {})


def test_concurrent_runs_into_one_folder_do_not_collide(tmp_path, time_machine):
    time_machine.move_to(1_800_000_000, tick=False)

    def run(_):
        return write_trial(tmp_path, record(), {}), *write_reports([record()], tmp_path, ["json"])

    with ThreadPoolExecutor(8) as pool:
        assert len({path for paths in pool.map(run, range(24)) for path in paths if path.exists()}) == 48


def test_the_newest_judged_record_of_a_trial_counts(tmp_path):
    # 11:00 in Shanghai is before 10:00 in London.
    save(tmp_path, record(score=0.1, started_at="2026-01-01T11:00:00+08:00"), record(score=0.2))
    save(tmp_path, record(score=None, started_at=LATER))
    save(tmp_path, record("t2", None, reason="old"), record("t2", None, reason="new", started_at=LATER))
    assert [(one.overall_score, one.reason) for one in load_records(tmp_path)] == [(0.2, None), (None, "new")]


def test_the_score_of_an_agent_that_has_changed_does_not_stand_in_for_its_new_trial(tmp_path):
    save(tmp_path, record(agent_hash="old"), record(score=None, agent_hash="new", started_at=LATER))
    save(tmp_path, record("t2", agent_hash="old"), record("t2", None, agent_hash="old", started_at=LATER))
    assert [one.overall_score for one in load_records(tmp_path)] == [None, 1]


def test_identity_follows_what_was_asked_and_not_what_came_of_it():
    assert identity(record(setup={"a": 1, "b": 2})) == identity(record(score=None, setup={"b": 2, "a": 1}))
    changes = [{}, {"seed": 1}, {"repeat": 2}, {"task_hash": "h2"}, {"model": None}, {"setup": {"hints": True}}]
    assert len({identity(record(**change)) for change in changes}) == len(changes)


def test_a_regraded_trial_keeps_its_old_records_and_outranks_an_old_report(tmp_path):
    first = record(score=0.1)
    folder = write_trial(tmp_path, first, {})
    [report] = write_reports([first], tmp_path, ["json"])
    for score in (0.2, 0.3):
        replace_record(folder, first.model_copy(update={"overall_score": score}))
    assert '"overall_score": 0.1' in (folder / "score.1.json").read_text(encoding="utf-8")
    assert '"overall_score": 0.2' in (folder / "score.2.json").read_text(encoding="utf-8")
    assert read_trial(folder)[1] == {}
    assert [one.overall_score for one in load_records(tmp_path, report)] == [0.3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON"),
        ("[]", "bad record"),
        ('{"overall_score": 1}', "task_id: Field required"),
        ("\0" * 4096, "not valid JSON"),
        (record(score=75.0).model_dump_json(), "not from 0 to 1"),
    ],
    ids=["empty", "list", "foreign", "zeroed", "out-of-range"],
)
def test_a_damaged_record_is_named_and_costs_only_its_trial(tmp_path, caplog, content, cause):
    file = write_trial(tmp_path, record(), {}) / "score.json"
    file.write_text(content, encoding="utf-8")
    save(tmp_path, record("intact"))
    run = load_run(tmp_path)
    assert [one.task_id for one in run.records] == [one.task_id for _, one in find_trials(tmp_path)] == ["intact"]
    assert [damage.file for damage in run.damaged] == [file]
    assert re.search(rf"Left out: .*score\.json: .*{cause}", caplog.text)


def test_a_lost_record_a_damaged_plan_and_a_damaged_trial_in_a_report_cost_nothing_else(tmp_path):
    (write_trial(save(tmp_path / "a", record("t1")), record("t2"), {}) / "score.json").unlink()
    write_plan(tmp_path / "a", planned(record())).write_bytes(b"")
    [report] = write_reports([record("t3"), record("t4", seed=77)], tmp_path / "b", ["json"])
    report.write_bytes(report.read_bytes().replace(b'"seed": 77', b'"seed": "x"'))
    run = load_run(tmp_path)
    assert ([one.task_id for one in run.records], len(run.damaged)) == (["t1", "t3"], 3)


def test_a_record_of_a_later_format_is_refused_and_not_taken_for_damage(tmp_path):
    (write_trial(tmp_path, record(), {}) / "score.json").write_text('{"format": 2}', encoding="utf-8")
    with pytest.raises(SetupError, match="Upgrade"):
        load_records(tmp_path)


def test_importing_the_results_loads_nothing_heavy():
    code = "import sys, pytest_dataclaw.results.report, pytest_dataclaw.results.table; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pandas", "scipy", "pyarrow", "jinja2", "yaml"} & set(loaded)
