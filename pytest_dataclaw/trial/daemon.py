"""The process that holds a trial open between the commands of `dce trial`. `trial/named.py` is its client.

It ends when it is told to finish, when the time is up, or when no command has run for a while. Each time it grades
what the workspace holds, saves the record, and leaves the record's path for the client.
"""

import pickle
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from pytest_dataclaw import progress
from pytest_dataclaw.agents import Outcome
from pytest_dataclaw.agents.person import External
from pytest_dataclaw.errors import DceError
from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.results.record import Termination
from pytest_dataclaw.results.store import write_trial
from pytest_dataclaw.sandbox import SandboxError, open_runtime
from pytest_dataclaw.sandbox.link import in_background
from pytest_dataclaw.toolbox.streaming import StreamedCommand
from pytest_dataclaw.trial.named import RESULT, Order
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.run import prepare_agent
from pytest_dataclaw.trial.session import TrialSession

_KEPT_BYTES = 4000


class _Commands:
    """Runs the driver's commands, each on a thread, and keeps each with the end of its output for the record."""

    def __init__(self, session: TrialSession) -> None:
        self._job = session.job
        self.threads: list[threading.Thread] = []
        self._history: list[tuple[str, bytearray]] = []

    def serve(self, server: socket.socket, idle: float) -> Termination:
        server.settimeout(0.25)
        last_active = time.monotonic()
        while self._job.toolbox.seconds_left() and time.monotonic() - last_active < idle:
            with suppress(OSError, EOFError):
                client = _accept(server)
                if client.poll(10):
                    if (command := client.recv()) is None:
                        return "finished"
                    self._start(client, command)
            if self.threads:
                last_active = time.monotonic()
            self.threads = [thread for thread in self.threads if thread.is_alive()]
        return "timeout"

    def outcome(self, termination: Termination) -> Outcome:
        history = [(command, output.decode(errors="replace")) for command, output in self._history]
        steps: list[dict[str, Any]] = [
            {
                "source": "agent",
                "message": "",
                "tool_calls": [{"tool_call_id": f"call_{n}", "function_name": "shell", "arguments": {"command": text}}],
                "observation": {"results": [{"source_call_id": f"call_{n}", "content": output}]},
            }
            for n, (text, output) in enumerate(history, 1)
        ]
        log = "".join(f"$ {command.strip()}\n{output.rstrip()}\n" for command, output in history)
        return Outcome(termination, steps=steps, log=log.encode())

    def _start(self, client: Connection, text: bytes) -> None:
        command, kept = StreamedCommand(self._job.sandbox, self._job.env), bytearray()
        self._history.append((text.decode(errors="replace"), kept))

        def feed() -> None:
            command.begin(text)
            with suppress(OSError, EOFError):
                while data := client.recv_bytes():
                    command.process.write(data)
            command.process.close_stdin()

        def relay() -> None:
            try:
                for is_stderr, data in command.output():
                    client.send(("stderr" if is_stderr else "stdout", data))
                    kept[:] = (kept + data)[-_KEPT_BYTES:]
                code = command.exit_code()
                if not self._job.toolbox.seconds_left():
                    client.send(("stderr", b"dce trial: the trial's time is up\n"))
                client.send(("exit", code))
            except (OSError, SandboxError):  # The client is gone, as after Ctrl-C.
                command.process.kill()

        in_background(feed)
        self.threads.append(in_background(relay))


def _accept(server: socket.socket) -> Connection:
    connection, _ = server.accept()
    connection.setblocking(True)
    return Connection(connection.detach())


def _hold(order: Order, server: socket.socket) -> Path:
    settings, starter = order.settings, _accept(server)
    stop_relaying = progress.redirect(lambda line: starter.send(("stderr", f"{line}\n".encode(errors="replace"))))
    agent, commands = External(settings, order.agent, order.model), None
    with EnginePool(open_runtime(settings)) as pool:
        prepare_agent(agent, pool.runtime)
        with TrialSession(load_task(order.manifest, settings), agent, pool) as session, server:
            prompt = session.open().prompt
            stop_relaying()
            starter.send(("stdout", f"{prompt.rstrip()}\n".encode()))
            starter.send(("exit", 0))
            commands = _Commands(session)
            termination = commands.serve(server, order.idle)
            server.close()
            session.finish(commands.outcome(termination))
            session.grade()
    for thread in commands.threads if commands else ():
        thread.join(1)
    trial = session.record()
    return write_trial(settings.output, trial.record, trial.files)


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("it was told to terminate"))
    order: Order = pickle.load(sys.stdin.buffer)
    try:
        saved = _hold(order, socket.socket(fileno=int(sys.argv[2])))
    except DceError as error:
        sys.exit(str(error))
    Path(sys.argv[1], RESULT).write_bytes(bytes(saved))


if __name__ == "__main__":
    main()
