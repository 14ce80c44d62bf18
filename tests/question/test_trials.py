"""Whole trials, through the real plugin."""

import json
import os

import pytest

from pytest_dataclaw.agents.controls import Noop, Reference
from pytest_dataclaw.engines.sqlite import SQLite
from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.suites.dab import validator
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.run import run_trial
from tests.model_server import ModelServer, Say, Use
from tests.question.checkout import CONTAINS, write_dataset
from tests.support import TASKS, need, run_dce, run_pytest, write_files

FUZZY = """
from pathlib import Path
from common_scaffold.validate.levenshtein import levenshtein

def validate(text):
    print("noise")
    truth = (Path(__file__).parent / "ground_truth.csv").read_text().strip()
    return levenshtein(text, truth) == 1, "one edit away"
"""
QUERIES = {
    "query1": {"validate.py": CONTAINS},
    "query_2": {"query.json": '{"query": "How many, again?"}'},
    "query3": {"validate.py": CONTAINS, "ground_truth.csv": "43"},
    "query4": {"validate.py": FUZZY, "ground_truth.csv": "420"},
    "query5": {"validate.py": "def validate(text):\n    return 1 / 0\n"},
    "query6": {"query.json": None},
    "query7": {"ground_truth.csv": None},
    "query8": {"validate.py": 'def validate(text):\n    return False, "never"\n'},
}
AGENT = """claw answer wrong && claw list-db shop | grep -qx Sales &&
    claw answer "$(claw query-db shop 'SELECT sum(n) FROM sales' --csv | tail -1)" """


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    root = tmp_path_factory.mktemp("dab")
    write_dataset(root, "SHOP", QUERIES, {"db_description_with_hint.txt": "A shop.\nHint: add them up."})
    write_dataset(
        root, "pointer", {"query1": {}}, {"query_dataset/shop.db": "version https://git-lfs.github.com/spec/v1\n"}
    )
    write_dataset(root, "garbled", {"query1": {}}, {"query_dataset/shop.db": "no database " * 100})
    (write_dataset(root, "absent", {"query1": {}}) / "query_dataset/shop.db").unlink()
    twice = "db_clients:\n" + "".join(f"  {n}: {{db_type: postgres, db_name: db, sql_file: {n}.sql}}\n" for n in "ab")
    write_dataset(root, "twice", {"query1": {}}, {"db_config.yaml": twice})
    write_dataset(root, "lost", {"query1": {}}, {"db_config.yaml": None})
    return write_files(root, {"results-x/query_SHOP/query1/data_agent/run_0/final_agent.json": "{}"})


@pytest.fixture(scope="module")
def run(checkout, tmp_path_factory):
    options = [f"--dce-suite={checkout}", "--dce-hints", "--agent=command", f"--dce-agent-cmd={AGENT}"]
    return run_pytest(tmp_path_factory.mktemp("run"), *options)


def test_the_score_follows_the_validator_and_solved_is_strict(run):
    verdicts = {n: (run.of(f"shop_query{n}").overall_score, run.of(f"shop_query{n}").solved) for n in (1, 2, 3, 4, 8)}
    assert verdicts == {1: (1, True), 2: (1, True), 3: (1, False), 4: (1, False), 8: (0, True)}
    assert "The validator rejects it: never" in run.of("shop_query8").reason
    assert len(run.records) == len(QUERIES) + 5


@pytest.mark.parametrize(
    ("task_id", "reason"),
    [
        ("shop_query5", "validate.py: it raised ZeroDivisionError"),
        ("shop_query6", "query.json: it is missing"),
        ("shop_query7", "ground_truth.csv: it is missing"),
        ("pointer_query1", "Git LFS pointer, not the data. Run `git lfs install && git lfs pull`"),
        ("absent_query1", "shop.db: it is missing. In a DAB checkout, get the data with `git lfs pull`"),
        ("garbled_query1", "shop.db: SQLite cannot load it as shop: file is not a database"),
        ("twice_query1", "a and b have the same db_name but other data"),
        ("lost_query1", "db_config.yaml: it is missing"),
    ],
)
def test_a_broken_query_is_not_judged(run, task_id, reason):
    assert (run.of(task_id).status, run.of(task_id).overall_score) == ("not_judged", None)
    assert reason in run.of(task_id).reason


def test_hints_are_given_once_and_only_when_asked(run, checkout, runtime):
    prompt = (run.folders[run.records.index(run.of("shop_query1"))] / "prompt.md").read_text(encoding="utf-8")
    assert (prompt.count("A shop."), prompt.count("Hint: add them up.")) == (1, 1)
    with EnginePool(runtime) as pool:
        task = load_task(checkout / "query_SHOP/query1/query.json", Settings())
        assert b"Hint" not in run_trial(task, Noop(Settings()), 1, pool).files["prompt.md"]
        record = run_trial(task, Reference(Settings()), 1, pool).record
    assert record.status == "not_judged"
    assert "shop_query1 has no reference solution" in record.reason
    assert record.details == {}


def test_a_run_is_exported_and_its_gaps_are_named(run, tmp_path):
    done = run_dce("dab", "export", run.folders[0].parents[4], "--repeats=2", cwd=tmp_path)
    entries = json.loads((tmp_path / "submission.json").read_text(encoding="utf-8"))
    assert entries == [{"dataset": "SHOP", "query": query, "run": "0", "answer": "42"} for query in "12348"]
    assert done.code == 1
    assert "missing: shop_query1, run 1" in done.out
    assert "not judged: pointer_query1, run 0" in done.out


def test_a_saved_answer_is_graded_again_without_its_database(run, tmp_path):
    folder = write_dataset(tmp_path, "SHOP", {"query5": {"validate.py": CONTAINS}})
    (folder / "query_dataset/shop.db").unlink()
    saved = run.folders[run.records.index(run.of("shop_query5"))]
    copy = write_files(tmp_path / "trial", {f.name: f.read_bytes() for f in saved.iterdir() if f.is_file()})
    done = run_dce("regrade", copy, f"--suite={tmp_path}", "--runtime=local")
    assert "not judged -> 1.000 solved" in done.out


def test_a_validator_that_hangs_or_reads_the_host_gives_no_verdict(runtime, tmp_path, monkeypatch):
    monkeypatch.setattr(validator, "SECONDS", 3)
    source = (
        "import time\ndef validate(text):\n    return True, time.sleep(int(text)) if text.isdigit() else open(text)"
    )
    file = write_files(tmp_path, {"validate.py": source}) / "validate.py"
    verdicts = validator.run_validator(runtime, file, ["9999", str(file), "0"])
    assert [verdict.valid for verdict in verdicts] == [None, None, True]
    assert "time limit" in verdicts[0].reason
    assert "FileNotFoundError" in verdicts[1].reason


def test_a_dataset_is_attached_once_and_again_after_a_wipe(checkout, runtime, monkeypatch):
    calls, attach = [], SQLite.attach
    monkeypatch.setattr(SQLite, "attach", lambda engine, database: calls.append(attach(engine, database)))
    tasks = [load_task(checkout / f"query_SHOP/query{n}/query.json", Settings()) for n in (1, 3)]
    with EnginePool(runtime) as pool:
        assert [run_trial(task, Noop(Settings()), 1, pool).record.overall_score for task in tasks] == [0, 0]
        assert len(calls) == 1
        sandbox = pool.get("sqlite").sandbox
        assert sandbox.get(sandbox.scratch) == {}
        pool.get("sqlite").wipe()
        assert run_trial(tasks[0], Noop(Settings()), 1, pool).record.status == "scored"
        assert len(calls) == 2


def test_a_value_that_python_cannot_hold_does_not_end_the_trial(tmp_path):
    files = {
        "db_config.yaml": "db_clients: {shop: {db_type: duckdb}}",
        "db_description.txt": "A shop.",
        "generate.py": 'def generate(rng):\n    return {"shop": {"sales": [{"n": 42}]}}\n',
        "sold/task.md": "---\nkind: question\n---\nHow many were sold?\n",
        "sold/gt/ground_truth.csv": "42",
    }
    agent = """claw query-db shop "SELECT DATE '99999-01-01', (1, 2)" && claw answer 42"""
    suite = write_files(tmp_path / "shop", files)
    run = run_pytest(tmp_path, f"--dce-suite={suite}", "--agent=command", f"--dce-agent-cmd={agent}")
    assert run.record.solved, run.record.reason


def test_the_api_agent_answers_with_dabs_four_tools(tmp_path):
    code = """
import glob, json
scanned = {row["target"].lower().split(".")[0] for name in glob.glob("query_results/*")
           for row in json.load(open(name)) if "target" in row}
hosts = [row["hostname"] for name in glob.glob("query_results/*") for row in json.load(open(name)) if "hostname" in row]
print(json.dumps(sorted(set(hosts) - scanned)))"""
    live = "SELECT hostname FROM hosts WHERE environment ILIKE 'prod%' AND coalesce(retired_on > '2024-06-30', true)"
    script = [
        Use("list-db", db="advisories"),
        Use("query-db", db="nowhere", query="SELECT 1"),
        Use("query-db", db="inventory", query=live),
        Use("query-db", db="scanner", query="SELECT target FROM findings WHERE month(scanned_on) = 6"),
        Use("execute_python", code=code),
        lambda request: Use("answer", text=request.results[-1].splitlines()[0]),
        Say("Done."),
    ]
    with ModelServer(script) as model:
        options = ["--agent=api", "--model=scripted", f"--dce-base-url={model.url}"]
        run = run_pytest(tmp_path, f"--dce-suite={TASKS / 'questions/patching/patching_001'}", *options)
    assert run.record.solved, run.out
    listed, refused, _, large, *_ = model.requests[-1].results
    assert listed == "advisories"
    assert "choose from inventory, scanner, advisories" in refused
    assert large.startswith("The whole result is in query_results/")
    assert len(large) < 5000
    assert not (run.folders[0] / "workspace/query_results").exists()


def test_a_question_on_all_four_databases_is_solved_under_docker(tmp_path):
    host = os.environ.get("DCE_TEST_DOCKER_HOST")
    need(host, "needs a Docker daemon: run under .ci/with-docker, or set DCE_TEST_DOCKER_HOST")
    env = {"DOCKER_HOST": host, "DCE_BASE_IMAGE": os.environ.get("DCE_BASE_IMAGE", "")}
    env["TESTCONTAINERS_RYUK_DISABLED"] = "true"
    suite = f"--dce-suite={TASKS / 'questions/helpdesk/helpdesk_004'}"
    run = run_pytest(tmp_path, suite, "--agent=reference", "--dce-runtime=docker", env=env)
    assert (run.record.solved, run.record.isolation) == (True, "docker"), run.out
    assert run.record.engine == "duckdb+mongodb+postgres+sqlite"
    assert run.record.details["databases"] == ["billing", "crm", "support", "telemetry"]


def test_the_check_finds_a_harmless_mutant_and_a_wrong_oracle(tmp_path):
    task = "---\nkind: question\n---\nHow many were sold?\n"
    solution = 'from claw import answer, query\nanswer(sum(row["n"] for row in query("shop", "FROM sales")))\n'
    files = {
        "db_config.yaml": "db_clients: {shop: {db_type: duckdb}}",
        "db_description.txt": "A shop.",
        "generate.py": 'def generate(rng):\n    return {"shop": {"sales": [{"n": 40}, {"n": 2}]}}\n',
        **{f"{name}/task.md": task for name in ("harmless", "wrong")},
        **{f"{name}/gt/solution.py": solution for name in ("harmless", "wrong")},
        "harmless/gt/ground_truth.csv": "42",
        "harmless/gt/mutants.yaml": "- {name: same, find: FROM, replace: SELECT n FROM}",
        "wrong/gt/oracle.py": 'def expected(data):\n    return len(data["shop"]["sales"])\n',
    }
    run = run_pytest(tmp_path, f"--dce-suite={write_files(tmp_path / 'shop', files)}", "--dce-check")
    assert "2 failed" in run.out
    assert "its answer is accepted" in run.out
    assert "[reference-solved] The answer: 42" in run.out
