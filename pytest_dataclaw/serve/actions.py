"""What a client can do in an open trial: call the task's tools, `shell` and `finish`. This runs in a worker."""

import time
from collections.abc import Mapping
from typing import Any

from pytest_dataclaw.agents import Outcome
from pytest_dataclaw.results.record import Termination
from pytest_dataclaw.toolbox import Call, Param, Reply, Request, Tool, Toolbox
from pytest_dataclaw.toolbox.box import MAX_CALLS
from pytest_dataclaw.toolbox.streaming import StreamedCommand
from pytest_dataclaw.trial.recording import steps_of
from pytest_dataclaw.trial.session import TrialSession

SHELL_SECONDS = 300
_KEPT_BYTES = 9000
"""Of a command's output, so many bytes are kept from each end."""

_FINISH = Tool("finish", "End the task, and have your work graded. Call it once, last.", (), lambda _: Reply())


class Actions:
    def __init__(self, session: TrialSession) -> None:
        self._job = job = session.job
        params = (
            Param("command", "a bash command"),
            Param("timeout", f"seconds after which it is killed ({SHELL_SECONDS})", "integer", required=False),
        )
        shell = Tool("shell", "Run a command in the workspace, where `claw` and Python are.", params, self._shell)
        # The task's toolbox runs one call at a time, and a command may call it through claw, so shell has its own.
        self._own = Toolbox([shell, _FINISH], job.sandbox, job.toolbox.seconds_left())
        self._own.clock = job.toolbox.clock
        self._tools = job.toolbox.tools | self._own.tools
        self._calls: list[Call] = []
        self._finished = False

    def tools(self) -> list[dict[str, Any]]:
        return [{"name": t.name, "description": t.help, "inputSchema": t.schema()} for t in self._tools.values()]

    def take(self, name: str, arguments: Mapping[str, Any]) -> Call:
        if name in self._tools:
            call = (self._own if name in self._own.tools else self._job.toolbox).call(name, arguments)
        else:
            call = Call(
                name[:80], {}, False, f"there is no tool {name[:80]!r}: choose from {', '.join(self._tools)}", 0
            )
        self._finished = name == _FINISH.name and (call.ok or not arguments)  # A full toolbox refuses every call.
        self._calls.append(call)
        return call

    @property
    def termination(self) -> Termination | None:
        """Why the trial is over, if it is."""
        if self._finished:
            return "finished"
        if not self._job.toolbox.seconds_left():
            return "timeout"
        return "max_turns" if len(self._calls) >= MAX_CALLS else None

    def outcome(self, termination: Termination) -> Outcome:
        self._own.close()
        shell_calls = (call for call in self._calls if call.tool == "shell")
        log = "".join(f"$ {call.arguments.get('command')}\n{call.output}\n" for call in shell_calls)
        return Outcome(termination, steps=steps_of(self._calls), log=log.encode(errors="replace"))

    def _shell(self, request: Request) -> Reply:
        text, seconds = request.arguments["command"], request.arguments.get("timeout", SHELL_SECONDS)
        if "\0" in text or seconds < 1:
            return Reply("a command cannot hold a NUL character, and its timeout is at least 1", ok=False)
        seconds = min(seconds, request.seconds_left)
        deadline, command = time.monotonic() + seconds, StreamedCommand(request.sandbox, self._job.env)
        command.begin(text.encode())
        command.process.close_stdin()
        output, left_out, ending = bytearray(), 0, ""
        for _, data in command.output():
            output += data
            left_out += max(0, len(output) - 2 * _KEPT_BYTES)
            del output[_KEPT_BYTES:-_KEPT_BYTES]
            if time.monotonic() > deadline:
                command.process.kill()
                ending = f"stopped after {seconds:.0f} s"
                break
        if left_out:
            output[_KEPT_BYTES:_KEPT_BYTES] = f"\n[... {left_out:,} bytes left out ...]\n".encode()
        code = None if ending else command.exit_code()
        shown = f"{output.decode(errors='replace').rstrip()}\n[{ending or f'exit code {code}'}]"
        return Reply(shown.lstrip("\n"), ok=code == 0)
