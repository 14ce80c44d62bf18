"""A conversation with a model, held from the host in the provider's own protocol. It is imported only when needed."""

import asyncio
import json
import re
import threading
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, cast
from uuid import uuid4

import httpx2
from pydantic_ai.direct import model_request
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from pytest_dataclaw.agents.credentials import Endpoint
from pytest_dataclaw.agents.faults import ModelError
from pytest_dataclaw.agents.protocols import open_model
from pytest_dataclaw.agents.retries import Retries, http_error
from pytest_dataclaw.agents.transcript import Turn, read_object, read_usage, without_lone_surrogates
from pytest_dataclaw.results.record import Usage
from pytest_dataclaw.sandbox.egress.network import connection_error, http_options
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.toolbox.clock import Clock

BROKEN_OFF = ("error", "failed", "insufficient_system_resource")
"""The finish reasons with which a server reports its own failure."""

Flaw = Literal["cut off", "empty", "malformed"]
ToolSpec = tuple[str, str, dict[str, Any]]
"""A tool's name, its description, and the JSON Schema of its arguments."""


@dataclass(frozen=True)
class Answer:
    turn: Turn
    flaw: Flaw | None
    malformed_calls: Collection[str] = ()
    """The ids of the calls whose arguments were not a JSON object."""


class Chat:
    def __init__(
        self,
        settings: Settings,
        endpoint: Endpoint,
        model: str,
        fields: Mapping[str, Any],
        system: str = "",
        tools: Sequence[ToolSpec] = (),
    ) -> None:
        self.log: list[object] = []
        """The first request, and then each response and each tool result."""
        self.waited_in_vain = 0.0
        """The seconds given to a request that was not answered in them."""
        self._settings = settings
        self._endpoint = endpoint
        self._wire = _Wire(httpx2.AsyncHTTPTransport(**http_options(settings.environ, endpoint.url)))
        self._http = httpx2.AsyncClient(transport=self._wire, timeout=httpx2.Timeout(600, connect=30), trust_env=False)
        self._model, self._model_settings = open_model(model, endpoint, fields, self._http)
        offered = [ToolDefinition(name=n, description=d, parameters_json_schema=s, strict=False) for n, d, s in tools]
        self._parameters = ModelRequestParameters(function_tools=offered)
        self._history: list[ModelMessage] = []
        self._unsent: list[Any] = [SystemPromptPart(system)] if system else []
        self._call_ids: set[str] = set()
        # The caller's thread may already run an event loop, so requests get a thread and a loop of their own.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        asyncio.run_coroutine_threadsafe(self._http.aclose(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def say(self, text: str) -> None:
        """Add a message from the user to the next request."""
        self._unsent.append(UserPromptPart(text))
        if self.log:
            self.log.append({"role": "user", "content": text})

    def give_result(self, call: str, tool: str, result: str) -> None:
        self._unsent.append(ToolReturnPart(tool, result, call))
        self.log.append({"role": "tool", "tool_call_id": call, "content": result})

    def stand_in_for_malformed_answer(self) -> Answer:
        """Take the place of an answer that the server could not parse, and refused with an error."""
        self._stand_in("")
        return Answer(Turn(), "malformed")

    def ask(self, clock: Clock) -> Answer | ModelError:
        """The model's next answer, after any retries. Raises `TimeoutError`, however the bytes trickle in."""
        retries = Retries(self._settings, clock)
        while isinstance(answer := self.ask_once(clock.left), ModelError):
            if (pause := retries.pause_after(answer)) is None:
                break
            time.sleep(pause)
        return answer

    def ask_once(self, seconds: float) -> Answer | ModelError:
        if self._unsent:
            self._history.append(ModelRequest(self._unsent))
            self._unsent = []
        try:
            sending = asyncio.run_coroutine_threadsafe(asyncio.wait_for(self._send(), seconds), self._loop)
            response = sending.result()
        except TimeoutError:
            self.waited_in_vain = seconds
            raise
        finally:
            if not self.log:
                self.log.append(read_object(self._wire.sent))
        if isinstance(response, ModelError):
            self.log.append({"status": response.status, "error": response.message})
            return response
        self.log.append(read_object(self._wire.body) or self._wire.body)
        return self._keep(response)

    async def _send(self) -> ModelResponse | ModelError:
        wire = self._wire
        wire.reset()
        try:
            response = await model_request(
                self._model,
                self._history,
                model_settings=self._model_settings,
                model_request_parameters=self._parameters,
                instrument=False,
            )
        except Exception as error:
            # Three SDKs raise errors of their own, and a garbled body can raise any. The wire says what happened.
            return wire.failure(error)
        reason = _finish_reason(response)
        if response.finish_reason == "content_filter" and (reason or not _refusal(response)):
            return ModelError(200, f"no answer in: {wire.body}")
        is_blank = not (response.parts or reason or response.usage.total_tokens or _refusal(response))
        if reason in BROKEN_OFF or wire.reported_error() or (is_blank and self._endpoint.api != "chat"):
            return wire.failure(None)
        return response

    def _keep(self, response: ModelResponse) -> Answer:
        """Add an answer to the conversation, mended so that the provider will take it back."""
        turn = Turn(response.text or _refusal(response), response.thinking or "", usage=self._usage(response))
        parts, malformed = list(response.parts), []
        for index, part in enumerate(parts):
            if isinstance(part, ToolCallPart):
                given = part.args if isinstance(part.args, str) else json.dumps(part.args or {}, default=str)
                call, name = self._unused_id(part), re.sub(r"[^a-zA-Z0-9_-]", "_", part.tool_name or "")[:64] or "_"
                if (arguments := read_object(given or "{}")) is None:
                    arguments = {"malformed": given}
                    malformed.append(call)
                turn.calls[call] = (name, arguments)
                parts[index] = replace(cast(Any, part), tool_name=name, args=arguments, tool_call_id=call)
        flaw: Flaw | None = None
        if response.finish_reason == "length":
            flaw = "cut off"
        elif malformed or response.finish_reason == "error" or "MALFORMED" in _finish_reason(response):
            flaw = "malformed"
        elif not turn.calls and not turn.message.strip():
            flaw = "empty"
        if flaw and not turn.calls:
            self._stand_in(turn.message)
        else:
            self._history.append(replace(response, parts=parts))
        return Answer(turn, flaw, malformed)

    def _stand_in(self, text: str) -> None:
        """Providers refuse an empty answer in the history, and chat templates want the roles to take turns."""
        self._history.append(ModelResponse([TextPart(text if text.strip() else "(no answer)")]))

    def _unused_id(self, part: ToolCallPart) -> str:
        call = part.tool_call_id
        if not call or call in self._call_ids:
            call = f"call_{uuid4().hex[:24]}"
        self._call_ids.add(call)
        return call

    def _usage(self, response: ModelResponse) -> Usage:
        if self._endpoint.api in ("chat", "responses"):
            return read_usage((read_object(self._wire.body) or {}).get("usage"))
        counts = response.usage
        if not counts.total_tokens:
            return Usage()
        return Usage(
            input_tokens=counts.input_tokens - counts.cache_read_tokens,
            cached_tokens=counts.cache_read_tokens,
            output_tokens=counts.output_tokens,
            cache_write_tokens=counts.cache_write_tokens or None,
            reasoning_tokens=counts.output_reasoning_tokens or None,
        )


class _Wire(httpx2.AsyncBaseTransport):
    """Keeps the latest request and response, and hands the SDK a whole body that is valid Unicode."""

    def __init__(self, transport: httpx2.AsyncHTTPTransport) -> None:
        self._transport = transport
        self.reset()

    def reset(self) -> None:
        self.sent, self.body = b"", ""
        self._response: httpx2.Response | None = None
        self._lost: str | None = None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        self.sent = await request.aread()
        try:
            response = await self._transport.handle_async_request(request)
            content = await response.aread()
        except httpx2.HTTPError as error:
            self._lost = connection_error(request.url.host, error)
            raise
        self._response, self.body = response, without_lone_surrogates(content.decode(errors="replace"))
        headers = {"content-type": response.headers.get("content-type", "application/json").partition(";")[0]}
        return httpx2.Response(response.status_code, headers=headers, content=self.body.encode())

    async def aclose(self) -> None:
        await self._transport.aclose()

    def reported_error(self) -> object:
        """A gateway that has already sent 200 can only report a failure in the body."""
        body = read_object(self.body) or {}
        choices = body.get("choices")
        choice = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
        return body.get("error") or choice.get("error")

    def failure(self, raised: Exception | None) -> ModelError:
        if self._lost:
            return ModelError(None, self._lost)
        if self._response is None:
            return ModelError(400, f"the request could not be made: {raised}")
        if not self._response.is_success:
            return http_error(self._response.status_code, self._response.headers, self.body)
        reported = self.reported_error()
        code = str(reported.get("code") if isinstance(reported, dict) else getattr(raised, "status_code", ""))
        status = int(code) if len(code) == 3 and code.isdecimal() and code >= "400" else None
        # What the model wrote is left out, because the words of an error decide whose fault it is.
        finish = re.search(r'"finish_reason":\s*"\w+"', self.body)
        if reported or finish or self.body.startswith(("{", "event:", "data:")):
            said = json.dumps(reported) if reported else finish[0] if finish else str(raised).partition("\n")[0]
        else:
            said = self.body[:300]
        return ModelError(status, f"no answer in: {said}")


def _finish_reason(response: ModelResponse) -> str:
    """In the provider's own words."""
    return str((response.provider_details or {}).get("finish_reason") or "")


def _refusal(response: ModelResponse) -> str:
    """The words in which the model itself declined."""
    return str((response.provider_details or {}).get("refusal") or "")
