"""Tencent's CodeBuddy."""

import re
from dataclasses import replace
from functools import cached_property

from pytest_dataclaw.agents.base import Job
from pytest_dataclaw.agents.credentials import CODEBUDDY, Endpoint, find_endpoint
from pytest_dataclaw.agents.installs import Wheel
from pytest_dataclaw.agents.program import Event, Launch, Program
from pytest_dataclaw.agents.stream_json import (
    QUIET,
    common_arguments,
    last_result,
    model_error,
    read_turns,
    reported,
    tool_results,
)
from pytest_dataclaw.agents.transcript import Transcript, text_of
from pytest_dataclaw.errors import SetupError

SUBAGENT_FAILED = "19920"
SITE_VARIABLE = "CODEBUDDY_INTERNET_ENVIRONMENT"
SITES = {
    "public": "https://www.codebuddy.ai/v2",
    "internal": "https://copilot.tencent.com/v2",
    "ioa": "https://copilot.tencent.com/v2",
}


class CodeBuddy(Program):
    name = command = "codebuddy"
    providers = (CODEBUDDY,)
    api = "chat"
    wheel = Wheel(
        "codebuddy-agent-sdk",
        "0.3.274",
        "codebuddy_agent_sdk/bin",
        "codebuddy-headless",
        (
            "2d541b318c487092eed4c11b4e1cfac0e54ecfafc0f13aef2818957334731d92",
            "8ab67288d17627dc744011ce856a7997d27af64389a3b74ec5ee3c3cd93b9bb0",
        ),
    )

    @property
    def site(self) -> str:
        site = self.settings.environ.get(SITE_VARIABLE, "").strip().lower() or "public"
        if site not in SITES:
            raise SetupError(f"{SITE_VARIABLE} is {site!r}: set it to your account's kind, one of {', '.join(SITES)}")
        return site

    @cached_property
    def endpoint(self) -> Endpoint:
        return find_endpoint(self.settings, self.model, [replace(CODEBUDDY, url=SITES[self.site])])

    def launch(self, job: Job, url: str) -> Launch:
        variable = "CODEBUDDY_AUTH_TOKEN" if self.endpoint.variable == "CODEBUDDY_AUTH_TOKEN" else "CODEBUDDY_API_KEY"
        env = {
            **QUIET,
            variable: self.endpoint.key,
            "CODEBUDDY_BASE_URL": url,
            "CODEBUDDY_SKIP_BUILTIN_MARKETPLACE": "1",
            "CODEBUDDY_REMOTE_CONFIG_DISABLED": "1",
            "CODEBUDDY_DISABLE_AUTO_MEMORY": "1",
            "CODEBUDDY_MAX_RETRIES": "0",
        }
        if self.site != "public":
            env[SITE_VARIABLE] = self.site
        return Launch(common_arguments(self.settings, self.model), env)

    def read(self, job: Job, events: list[Event]) -> Transcript:
        transcript = read_turns(events, input_includes_cached=True)
        for block in tool_results(events):
            failed = block.get("_meta", {}).get("rawResponse", {}).get("tool_error_code") == SUBAGENT_FAILED
            if failed and (found := re.search(r"was created: (([45]\d\d) .*)", text_of(block.get("content")))):
                transcript.side_errors.append(model_error(int(found[2]), found[1]))
        result = last_result(events)
        if result is None:
            return transcript
        total = reported(result.get("usage"), input_includes_cached=True)
        transcript.total = total if (total.total or 0) > (transcript.usage.total or 0) else None
        if not result.get("is_error"):
            transcript.ending = "finished"
        elif any(str(error).startswith("Max turns (") for error in result.get("errors") or ()):
            transcript.ending = "max_turns"
        else:
            transcript.ending = "crashed"
            for info in result.get("errors_info") or ():
                transcript.error = model_error(info.get("status"), info.get("category"), info.get("details"))
        return transcript
