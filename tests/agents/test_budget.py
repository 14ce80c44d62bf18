"""What a trial may spend, and what its tokens cost."""

import pytest

from pytest_dataclaw.agents.transcript import read_usage
from pytest_dataclaw.results.prices import Price, cost
from pytest_dataclaw.results.record import Record, Usage
from tests.agents.rig import AGENTS, SOLVE, for_every_agent, run_trials
from tests.model_server import ModelServer, Shell

# The scripted answers cost 160, 174, 188, ... tokens, so the second one crosses this limit.
LIMIT = 300


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    def run(name, folder):
        with ModelServer([*SOLVE[:2], *[Shell("true")] * 20]) as model:
            arguments = [f"--agent={name}:m", f"--dce-base-url={model.url}", f"--dce-trial-tokens={LIMIT}"]
            return run_trials(folder, *arguments).record, model

    return for_every_agent(run, tmp_path_factory)


@pytest.mark.parametrize("name", AGENTS)
def test_a_trial_that_uses_its_tokens_ends_as_budget_and_is_scored_on_what_it_left(name, limited):
    record, model = limited[name]
    assert (record.status, record.termination, record.solved, record.attempts) == ("scored", "budget", True, 1)
    assert (len(model.requests), record.usage.total, record.setup["trial_tokens"]) == (2, 160 + 174, LIMIT)
    assert record.usage.cache_write_tokens == (14 if name == "claude-code" else None)


def record(model, usage, provider=None):
    identity = dict.fromkeys(("task_id", "task_hash", "category", "kind", "engine", "agent"), "x")
    started = "2026-06-01T10:00:00+00:00"
    return Record(
        **identity, model=model, repeat=1, seed=0, status="scored", usage=usage, provider=provider, started_at=started
    )


def test_cache_writes_cost_more_than_input_and_a_known_model_needs_no_price_file():
    usage = read_usage({"input_tokens": 0, "cache_creation_input_tokens": 100_000, "output_tokens": 0})
    assert (usage.input_tokens, usage.cache_write_tokens, usage.total) == (100_000, 100_000, 100_000)
    assert cost(record("claude-sonnet-4-5", usage), {}) == pytest.approx(0.375)
    own = {"claude-sonnet-4-5": Price(input=1, output=1, cache_write=2)}
    assert cost(record("claude-sonnet-4-5", usage), own) == pytest.approx(0.2)


def test_the_list_price_is_the_providers_or_the_makers_and_unknown_is_not_zero():
    usage = Usage(input_tokens=10**6, cached_tokens=10**6, output_tokens=10**6)
    assert cost(record("gpt-5", usage, "gateway.test"), {}) == pytest.approx(1.25 + 0.125 + 10)
    assert cost(record("openai/gpt-5", usage, "openrouter.ai"), {}) == pytest.approx(1.25 + 0.125 + 10)
    assert cost(record("our-own-model", usage, "127.0.0.1"), {}) is None
    assert cost(record("gpt-5", Usage()), {}) is None
