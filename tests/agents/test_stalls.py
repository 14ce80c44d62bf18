"""Whose fault a time limit is. The runs mostly wait, so they all go side by side."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.agents.rig import AGENTS, PROGRAMS, sandboxed_runtime, work
from tests.model_server import Hang, ModelServer, Shell

LIMIT = 40
HOLD_A_CONNECTION = (
    "exec 3<>/dev/tcp/127.0.0.1/${{https_proxy##*:}}; printf 'CONNECT 127.0.0.1:{port} HTTP/1.1\\r\\n\\r\\n' >&3; "
    "tail -f /dev/null"
)
SCRIPTS = {
    "stalls": lambda port: [Shell("true"), Hang()],
    "busy": lambda port: [Shell(HOLD_A_CONNECTION.format(port=port))] * 2,
    "late": lambda port: [Shell(f"sleep {LIMIT // 2 + 1}"), Hang()],
}
SCORED = [*((name, "busy") for name in PROGRAMS), ("codex", "late"), ("api", "late")]


@pytest.fixture(scope="module")
def outcomes():
    def run(case):
        if case[1] != "stalls":  # Those that stall must get through their first turn in half the limit.
            time.sleep(15)
        with ModelServer([]) as model:
            model.script = SCRIPTS[case[1]](model.port)
            return work(case[0], model.url, timeout=LIMIT)

    for name in AGENTS:
        sandboxed_runtime(name)
    cases = [*((name, "stalls") for name in AGENTS), *SCORED]
    with ThreadPoolExecutor(len(cases)) as pool:
        return dict(zip(cases, pool.map(run, cases), strict=True))


@pytest.mark.parametrize("name", AGENTS)
def test_a_model_that_answers_once_and_then_stalls_gives_no_score(name, outcomes):
    fault = outcomes[name, "stalls"].fault
    assert fault.retry
    assert "stopped answering" in fault.reason


@pytest.mark.parametrize(("name", "script"), SCORED)
def test_an_agent_that_spent_the_time_itself_is_scored(name, script, outcomes):
    outcome = outcomes[name, script]
    assert (outcome.termination, outcome.fault) == ("timeout", None)
