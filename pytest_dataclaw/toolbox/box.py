"""Execute tool calls one at a time, and keep the log that is the evidence for the process score."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pytest_dataclaw.toolbox.arguments import UsageError, checked
from pytest_dataclaw.toolbox.clock import Clock
from pytest_dataclaw.toolbox.render import bounded
from pytest_dataclaw.toolbox.tool import Call, Reply, Request, Tool

if TYPE_CHECKING:
    from pytest_dataclaw.sandbox import Sandbox

MAX_CALLS = 10_000
MAX_LOG = 64 << 20


class Toolbox:
    def __init__(self, tools: Sequence[Tool], sandbox: Sandbox, timeout: float) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.calls: list[Call] = []
        self._sandbox = sandbox
        self.clock = Clock(timeout)
        self._lock = threading.Lock()
        self._logged = 0
        self._closed = False
        self._fault: BaseException | None = None

    def call(self, name: str, arguments: Mapping[str, Any] | None = None, /, **more: Any) -> Call:
        """Call a tool. A mistake in the call is answered with `ok=False`, never raised."""
        return self.execute(name, {**(arguments or {}), **more})[0]

    def execute(self, name: str, arguments: Mapping[str, Any]) -> tuple[Call, Reply]:
        with self._lock:
            started = time.monotonic()
            if refusal := self._refusal(started):
                return Call(name, {}, False, refusal, 0), Reply(refusal, ok=False)
            try:
                if name not in self.tools:
                    raise UsageError(f"there is no tool {name!r}: choose from {', '.join(self.tools)}")
                arguments = checked(self.tools[name], arguments, self._sandbox.workspace)
                reply = self.tools[name].call(
                    Request(arguments, self._sandbox, self.clock.deadline - started, self.clock)
                )
                output = bounded(reply)
            except UsageError as error:
                reply = Reply(output := str(error), ok=False)
            except Exception as error:
                self._fault = error
                reply = Reply(output := "the harness has failed; this trial will not be judged", ok=False)
            logged = json.dumps(arguments, default=repr)
            self._logged += len(logged) + len(output)
            seconds = round(time.monotonic() - started, 3)
            self.calls.append(Call(name, json.loads(logged), reply.ok, output, seconds, reply.facts))
            return self.calls[-1], reply

    def seconds_left(self) -> float:
        return self.clock.left

    def close(self) -> None:
        """Refuse further calls, wait for the one under way, and raise any fault that a tool met."""
        self._closed = True
        with self._lock:
            if self._fault:
                raise self._fault

    def _refusal(self, now: float) -> str | None:
        if self._closed or self._fault or now >= self.clock.deadline:
            return "the trial is over"
        if len(self.calls) >= MAX_CALLS or self._logged > MAX_LOG:
            return f"a trial may make {MAX_CALLS:,} tool calls, of {MAX_LOG >> 20} MB in all"
        return None
