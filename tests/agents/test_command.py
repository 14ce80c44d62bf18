"""The contract of a `command` agent."""

import json

import pytest

from tests.agents.rig import work
from tests.model_server import ModelServer


def test_it_gets_the_prompt_the_model_and_a_way_to_it():
    fetch = "python -c 'import os, urllib.request as r; print(r.urlopen(os.environ[\"DCE_BASE_URL\"]).read().decode())'"
    with ModelServer([]) as model:
        command = f"cat; {fetch}; printf '[%s]' $DCE_MODEL $DCE_MAX_TURNS"
        outcome = work("command", model.url, agent_cmd=command, agent_args=("a b; $c",), max_turns=3)
    assert outcome.log.decode() == f"Do the task.hello from port {model.port}\n\n[scripted][3][a b; $c]"
    assert (outcome.termination, outcome.fault, outcome.usage.total) == ("finished", None, None)


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        ({"usage": {"input_tokens": 10, "cached_tokens": 4, "output_tokens": 2}}, [10, 4, 2]),
        ({"input_tokens": 10, "output_tokens": 2}, [10, None, 2]),
        ({"prompt_tokens": 14, "prompt_tokens_details": {"cached_tokens": 4}, "completion_tokens": 2}, [10, 4, 2]),
        ({"input_tokens": 14, "input_tokens_details": {"cached_tokens": 4}, "output_tokens": 2}, [10, 4, 2]),
        ({"input_tokens": 7, "cache_creation_input_tokens": 3, "cache_read_input_tokens": 4}, [10, 4, None]),
    ],
)
def test_usage_has_one_meaning_and_survives_a_crash(usage, expected):
    outcome = work("command", agent_cmd=f"echo '{json.dumps(usage)}' > $DCE_USAGE_FILE; exit 3")
    assert (outcome.termination, outcome.fault) == ("crashed", None)
    assert [outcome.usage.input_tokens, outcome.usage.cached_tokens, outcome.usage.output_tokens] == expected


@pytest.mark.parametrize("text", ['{"input_tok', "[1]", '{"input_tokens": -1, "output_tokens": "many"}'])
def test_a_bad_usage_file_is_unknown_usage_and_says_so(text):
    outcome = work("command", agent_cmd=f"echo '{text}' > $DCE_USAGE_FILE")
    assert (outcome.termination, outcome.usage.total) == ("finished", None)
    assert b"$DCE_USAGE_FILE was ignored" in outcome.log


def test_usage_survives_the_time_limit():
    outcome = work("command", agent_cmd="echo '{\"output_tokens\": 5}' > $DCE_USAGE_FILE; sleep 600", timeout=2)
    assert (outcome.termination, outcome.fault, outcome.usage.total) == ("timeout", None, 5)


def test_a_command_that_is_not_there_gives_no_score():
    fault = work("command", agent_cmd="/home/ann/agent.sh").fault
    assert "/home/ann/agent.sh" in fault.reason
    assert "--dce-mount" in fault.reason
