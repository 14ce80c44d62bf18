import json
import shlex
import shutil

import pytest

from pytest_dataclaw.kinds import find_manifests, load_task
from pytest_dataclaw.kinds.prep.grading import judge_files
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.suites.prepbench.workflow import run_workflow
from tests.model_server import Fail, ModelServer, Say
from tests.prep.checkout import NEARLY, RIGHT, latest_year, write_checkout
from tests.support import TASKS, run_dce, run_pytest, write_files

pytestmark = pytest.mark.usefixtures("runtime")
CASES = sorted((TASKS / "prep").iterdir())


def save(name, text):
    return f"printf %s {shlex.quote(text)} > {name}"


def run_scripts(tmp_path, scripts, *args, env=None):
    """One case for each script. An agent is not told its case, so each script comes in with the inputs."""
    suite = write_checkout(tmp_path / "suite", *scripts)
    write_files(suite, {f"data/case_{number:03}/inputs/agent.sh": script for number, script in scripts.items()})
    return run_pytest(
        tmp_path, f"--dce-suite={suite}", "--agent=command", "--dce-agent-cmd=sh inputs/agent.sh", *args, env=env
    )


def saved(run, case, name):
    return (run.folders[run.records.index(run.of(case))] / name).read_text(encoding="utf-8")


def test_a_checkout_scores_by_its_own_rules_and_is_solved_by_the_strict_ones(tmp_path):
    scripts = {
        1: f"{save('result/output_01.csv', RIGHT)}; ls > seen",
        2: save("result/output_01.csv", NEARLY),
        3: f"{save('result/output_01.csv', RIGHT)}; touch result/notes.csv",
        4: "rm -r result",
        5: "head -c 4000 /bin/sh > result/output_01.csv",
        6: "touch result/output_01.csv",
    }
    run = run_scripts(tmp_path, scripts)
    assert [(r.overall_score, r.solved) for r in map(run.of, (f"case_00{n}" for n in scripts))] == [
        (1, True),
        (1, False),
        *[(0, False)] * 4,
    ]
    nearly = run.of("case_002")
    assert {name: verdict["passed"] for name, verdict in nearly.details["verdicts"].items()} == {
        "prepbench": True,
        "strict": False,
    }
    assert "2023" in nearly.reason
    assert (nearly.setup["mode"], nearly.setup["rules"], nearly.process_score) == ("clarified", "prepbench", None)
    assert "LATEST" in saved(run, "case_001", "prompt.md")
    assert set(saved(run, "case_001", "workspace/seen").split()) == {"TASK.md", "inputs", "query.md", "result", "seen"}


def test_strict_rules_can_give_the_score(tmp_path):
    record = run_scripts(tmp_path, {1: save("result/output_01.csv", NEARLY)}, "--dce-rules=strict").record
    assert (record.overall_score, record.details["verdicts"]["prepbench"]["passed"]) == (0, True)


def test_an_incomplete_case_is_not_judged_and_names_what_is_missing(tmp_path):
    gone = [
        "data/case_001/query.md",
        "data/case_002/query_full.md",
        "data/case_003/amb_kb.json",
        "data/case_004/inputs",
        "src/evaluate/gt/case_005/config.json",
        "src/evaluate/gt/case_006/output_01.csv",
        "data/case_007",
        "data/case_008/inputs/input_02.csv",
    ]
    suite = write_checkout(tmp_path / "suite", *range(1, 10))
    write_files(suite, {gone[-1]: "a\n1\n", "data/case_008/query_full.md": "Join input_01.csv to input_02.csv."})
    write_files(suite, {"@runs/mine/clarified/case_009/query.md": "A workspace, not a case."})
    for path in (suite / name for name in gone):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    run = run_pytest(tmp_path, f"--dce-suite={suite}", "--agent=noop")
    assert len(run.records) == 9
    for number, name in enumerate(gone, 1):
        record = run.of(f"case_00{number}")
        assert (record.status, record.category) == ("not_judged", "PrepBench")
        assert name in record.reason
    assert run.of("case_009").overall_score == 0


def test_the_check_runs_a_checkouts_reference_solution(tmp_path):
    suite = write_checkout(tmp_path / "suite", 1, 2)
    solve = "import pandas as pd\ndef solve(folder):\n"
    solve += "    return {'output_01.csv': pd.read_csv(folder / 'input_01.csv').groupby('Shop').max().reset_index()}\n"
    write_files(suite, {"reference/solutions/case_001/solution.py": solve})
    (suite / "data/case_002/amb_kb.json").write_text("{", encoding="utf-8")
    run = run_pytest(tmp_path, f"--dce-suite={suite}", "--dce-check")
    assert "1 failed, 1 passed" in run.out
    assert "case_002/amb_kb.json: not JSON" in run.out


ASKS_IN_PYTHON = """python - > reply <<'END'
import json
from simulator import LocalUserSimulatorAPI
api = LocalUserSimulatorAPI(max_rounds=99)
session = api.start_session(case_id="case_001", run_id="mine")
print(json.dumps(api.ask(session_id=session["session_id"], questions=["--json", "Which year?"])))
END
claw ask "Which year, again?" "Show me the code"; env > variables
"""


def test_a_model_plays_the_user_from_the_host_and_its_outage_is_not_judged(tmp_path):
    def user(request):
        questions = json.loads(request.body["messages"][-1]["content"])
        if questions == ["Anyone there?"]:
            return Fail(503)
        hit = {"classification": "hit", "answer": "The latest.", "ref": "which_year"}
        other = {"classification": "refuse_illegal", "answer": "Not max()!"}
        return Say(json.dumps({"answers": [hit if "year" in question else other for question in questions]}))

    scripts = {1: ASKS_IN_PYTHON, 2: f"claw ask 'Anyone there?'; {save('result/output_01.csv', RIGHT)}"}
    with ModelServer(user) as model:
        env = {"MODEL": "scripted", "BASE_URL": model.url, "API_KEY": "simulator-secret"}
        env = {f"PREPBENCH_SIMULATOR_{name}": value for name, value in env.items()}
        run = run_scripts(tmp_path, scripts, "--dce-mode=interactive", env=env)
    asked, outage = run.of("case_001"), run.of("case_002")
    assert asked.setup["simulator"] == "model:scripted"
    talk = {"rounds": 2, "questions": 4, "refused": 2, "hit": ["which_year"], "precision": 0.25, "recall": 0.5}
    assert asked.details["clarification"] == talk
    reply = json.loads(saved(run, "case_001", "workspace/reply"))
    assert (reply["answers"][1]["answer"], reply["budget"]["remaining_questions"]) == ("The latest.", 3)
    assert {request.key for request in model.requests} == {"simulator-secret"}
    assert "LATEST" in model.requests[0].body["messages"][0]["content"]
    everything = "".join(saved(run, "case_001", name) for name in ("prompt.md", "tools.jsonl", "workspace/variables"))
    assert not [text for text in ("simulator-secret", "LATEST", "max()") if text in everything]
    assert (outage.status, outage.overall_score) == ("not_judged", None)
    assert "HTTP 503" in outage.reason


def test_in_workflow_mode_only_the_workflows_own_output_counts(tmp_path):
    forged = save("result/output_01.csv", RIGHT)
    scripts = {
        1: f"{save('mine.json', latest_year())}; claw workflow mine.json; cp result/output_01.csv seen",
        2: f"{save('workflow.json', latest_year('min'))}; {save('inputs/input_01.csv', RIGHT)}; {forged}",
        3: forged,
        4: f"{save('workflow.json', latest_year('median'))}; claw workflow 2> seen; {forged}",
    }
    with ModelServer([]) as model:
        env = {"PREPBENCH_SIMULATOR_MODEL": "scripted", "PREPBENCH_SIMULATOR_BASE_URL": model.url}
        run = run_scripts(tmp_path, scripts, "--dce-mode=workflow", env=env)
    faults = [run.of(f"case_00{n}").details["verdicts"]["strict"]["error_type"] for n in scripts]
    assert faults == ["", "VALUE_MISMATCH", "NOT_FOUND", "WORKFLOW_ERROR"]
    assert saved(run, "case_001", "workspace/seen") == RIGHT
    assert json.loads(saved(run, "case_004", "workspace/seen"))["field"] == "aggs.0.func"

    again = run_dce("regrade", run.folders[0], "--suite", tmp_path / "suite", "--runtime=local", cwd=tmp_path)
    assert "1.000 solved -> 1.000 solved" in again.out


def test_a_bundled_case_runs_offline_and_its_reference_finds_every_ambiguity(tmp_path):
    record = run_pytest(tmp_path, CASES[6], "--agent=reference", "--dce-mode=interactive", "-m", "embedded").record
    assert (record.solved, record.setup["simulator"], record.setup["rules"]) == (True, "offline", "strict")
    assert (record.details["clarification"]["precision"], record.details["clarification"]["recall"]) == (1, 1)


def test_the_check_finds_an_ambiguity_that_changes_nothing_or_cannot_be_asked(tmp_path):
    answers = shutil.copytree(CASES[0], tmp_path / "suite/mine") / "gt/answers.yaml"
    text = answers.read_text(encoding="utf-8").replace("*= 0", "*= -1.0").replace("appear twice", "look odd")
    answers.write_text(text, encoding="utf-8")
    run = run_pytest(tmp_path, "--dce-suite=suite", "--dce-check")
    assert run.code == 1
    assert "the other reading of returns gives the expected result" in run.out
    assert "the question of repeated_receipts gets fallback" in run.out


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_each_bundled_workflow_gives_the_expected_tables(case, runtime):
    assert_workflow_solves(case / "task.md", runtime)


def test_prepbenchs_own_workflow_gives_its_expected_table(shared, runtime):
    assert_workflow_solves(shared / "prepbench/data/case_099/query.md", runtime)


def assert_workflow_solves(manifest, runtime):
    task = load_task(manifest, Settings(mode="workflow"))
    done = run_workflow(task.workflow.read_bytes(), task.inputs(), runtime)
    verdicts = judge_files(task, done.files)
    assert verdicts.strict.passed and verdicts.prepbench.passed, (done.text, verdicts)


def test_every_sample_of_prepbench_is_found_once_and_can_be_prepared(shared, tmp_path):
    suite = shared / "prepbench"
    names = sorted(folder.name for folder in suite.glob("data/case_*") if folder.is_dir())
    assert [manifest.parent.name for manifest in find_manifests(suite)] == names
    assert run_dce("prep", "prepare", "--suite", suite, "--mode=workflow", "--run-root", tmp_path, "--all").code == 0
    assert sorted(file.parent.name for file in tmp_path.glob("*/query.md")) == names
