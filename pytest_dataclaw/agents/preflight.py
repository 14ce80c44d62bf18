"""One cheap request, before any engine starts, that catches a wrong key, URL or model name.

It stops an agent only for a failure that would meet every trial. Any other is left to the trials and their retries.
"""

import time
from collections.abc import Callable
from typing import Any

from pytest_dataclaw.agents.credentials import Endpoint
from pytest_dataclaw.agents.faults import ModelError, fault_of, silence
from pytest_dataclaw.agents.retries import Retries, http_error
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox.egress.network import CANNOT_CONNECT, connection_error, http_options
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.toolbox.clock import Clock

SKIP_VARIABLE = "DCE_NO_PREFLIGHT"
SECONDS = 120
PROMPT = "Say OK."
MAX_TOKENS = 16
"""The least that the Responses protocol takes."""


def check(settings: Settings, send: Callable[[float], object]) -> None:
    """Raise `SetupError` if `send(seconds)` returns a lasting `ModelError`, or raises `TimeoutError`."""
    seconds = max(settings.timeout or 0, SECONDS)
    retries = Retries(settings, Clock(seconds))
    while True:
        try:
            error = send(seconds)
        except TimeoutError:
            raise _stopped(silence(seconds).reason) from None
        if not isinstance(error, ModelError) or not (fault := fault_of(error, answered=False)):
            return
        if not fault.stop_run and not (error.status is None and CANNOT_CONNECT in error.message):
            return
        if (pause := retries.pause_after(error)) is None:
            raise _stopped(fault.reason)
        time.sleep(pause)


def ask_as_program(settings: Settings, endpoint: Endpoint, model: str | None, seconds: float) -> ModelError | None:
    """Without a model, which the program then chooses, ask for the list of models. Only its 401 means anything."""
    import httpx2

    url, headers = endpoint.url, {"Authorization": f"Bearer {endpoint.key}"}
    if endpoint.api == "messages":
        url = f"{url.removesuffix('/v1')}/v1"
        headers = {**(headers if endpoint.bearer else {"x-api-key": endpoint.key}), "anthropic-version": "2023-06-01"}
    body: dict[str, Any] = {"model": model, "stream": True}
    if endpoint.api == "responses":
        body |= {"input": [{"role": "user", "content": PROMPT}], "max_output_tokens": MAX_TOKENS, "store": False}
    else:
        body |= {"messages": [{"role": "user", "content": PROMPT}], "max_tokens": MAX_TOKENS}
    path = "chat/completions" if endpoint.api == "chat" else endpoint.api
    timeout = httpx2.Timeout(seconds, connect=30)
    with httpx2.Client(**http_options(settings.environ, url), timeout=timeout, trust_env=False) as http:
        try:
            if endpoint.subscription:
                # That token is for Claude Code alone, so this only shows that the server can be reached.
                http.get(f"{url}/models")
                return None
            if model:
                response = http.post(f"{url}/{path}", headers=headers, json=body)
            else:
                response = http.get(f"{url}/models", headers=headers)
        except httpx2.ReadTimeout:
            raise TimeoutError from None
        except httpx2.HTTPError as error:
            return ModelError(None, connection_error(error.request.url.host, error))
    # A key that may not list models, which OpenAI also answers with 401, may still use them.
    if response.is_success or (not model and (response.status_code != 401 or "scope" in response.text)):
        return None
    return http_error(response.status_code, response.headers, response.text)


def _stopped(reason: str) -> SetupError:
    return SetupError(f"{reason} This was a test request before any trial; {SKIP_VARIABLE}=1 leaves it out.")
