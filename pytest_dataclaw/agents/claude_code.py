"""Anthropic's Claude Code."""

import re
import time

from pytest_dataclaw.agents.base import Job
from pytest_dataclaw.agents.credentials import ANTHROPIC, CLAUDE_SUBSCRIPTION, OPENROUTER, SUBSCRIPTION_TOKEN
from pytest_dataclaw.agents.installs import Wheel
from pytest_dataclaw.agents.program import Attempt, Event, Launch, Program
from pytest_dataclaw.agents.retries import request_retries
from pytest_dataclaw.agents.stream_json import QUIET, common_arguments, last_result, model_error, read_turns
from pytest_dataclaw.agents.transcript import Transcript
from pytest_dataclaw.results.record import Usage

ALIASES = ("default", "best", "opus", "opusplan", "sonnet", "haiku", "fable")


class ClaudeCode(Program):
    name = "claude-code"
    command = "claude"
    providers = (ANTHROPIC, OPENROUTER, CLAUDE_SUBSCRIPTION)
    api = "messages"
    # It repeats every failed request itself and prints each wait, and it turns features off for another host's URL.
    relayed = False
    wheel = Wheel(
        "claude-agent-sdk",
        "0.2.205",
        "claude_agent_sdk/_bundled",
        "claude",
        (
            "54c62ab2fca0ba1ecb5c6b90949e2bd67a0de24390534252a5170a984974ffa8",
            "c6e9fb6d6eac3a9b5486aac2e7f34ee13807b5022f869f77199752b62e2f1ade",
        ),
    )

    @property
    def served_model(self) -> str | None:
        name = (self.model or "").partition("[")[0]
        is_alias = name in ALIASES or ("-" not in name and ANTHROPIC.owns(self.endpoint.url))
        return None if is_alias else name or None

    def launch(self, job: Job, url: str) -> Launch:
        endpoint = self.endpoint
        variable = "ANTHROPIC_AUTH_TOKEN" if endpoint.bearer else "ANTHROPIC_API_KEY"
        env = {
            **QUIET,
            "ANTHROPIC_BASE_URL": url.removesuffix("/v1"),
            SUBSCRIPTION_TOKEN if endpoint.subscription else variable: endpoint.key,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": str(request_retries(self.settings)),
        }
        if self.model:
            # Subagents and background jobs would use other models, which a gateway may lack.
            env["CLAUDE_CODE_SUBAGENT_MODEL"] = self.model
            if "-" in self.model or not ANTHROPIC.owns(endpoint.url):
                env["ANTHROPIC_DEFAULT_HAIKU_MODEL"] = self.model
        # Only the partial messages hold each answer's usage, which is all that a kill leaves.
        return Launch(["--include-partial-messages", *common_arguments(self.settings, self.model)], env)

    def follow(self, attempt: Attempt, event: Event) -> None:
        if event.get("subtype") == "api_retry":
            attempt.stop = attempt.over_budget
            if not attempt.stop and isinstance(milliseconds := event.get("retry_delay_ms"), int | float):
                attempt.clock.give_back(time.monotonic(), time.monotonic() + milliseconds / 1000)
        part = event.get("event")
        answer_is_whole = event.get("type") == "user" or (isinstance(part, dict) and part.get("type") == "message_stop")
        if not (budget := self.settings.trial_tokens) or not answer_is_whole:
            return
        if (read_turns(attempt.events, input_includes_cached=False).usage.total or 0) >= budget:
            # The tool calls of this answer still run. The next request fails, and the program is stopped above.
            attempt.over_budget = True
            attempt.network.cut_off_model()

    def read(self, job: Job, events: list[Event]) -> Transcript:
        transcript = read_turns(events, input_includes_cached=False)
        for event in events:
            failure = event.get("failure") if event.get("subtype") == "task_notification" else None
            if isinstance(failure, dict) and str(failure.get("message")).startswith("API Error"):
                status = re.search(r"HTTP (\d{3})", str(failure.get("details")))
                transcript.side_errors.append(model_error(status and int(status[1]), failure["message"]))
        result = last_result(events)
        if result is None:
            return transcript
        # `usage` leaves out subagents and the summaries that shorten a long conversation.
        total = sum((_usage(each) for each in (result.get("modelUsage") or {}).values()), Usage())
        transcript.total = total if total.total else None
        if result.get("subtype") == "error_max_turns":
            transcript.ending = "max_turns"
        elif not result.get("is_error"):
            transcript.ending = "finished"
        else:
            transcript.ending = "crashed"
            status = result.get("api_error_status")
            if status or result.get("terminal_reason", "api_error") == "api_error":
                transcript.error = model_error(status, result.get("api_error_type"), result.get("result"))
        return transcript


def _usage(counts: Event) -> Usage:
    return Usage(
        input_tokens=counts.get("inputTokens", 0) + counts.get("cacheCreationInputTokens", 0),
        cached_tokens=counts.get("cacheReadInputTokens"),
        output_tokens=counts.get("outputTokens"),
        cache_write_tokens=counts.get("cacheCreationInputTokens") or None,
        reasoning_tokens=counts.get("thinkingTokens") or None,
    )
