"""A process that plays trials one after another, and keeps its engines warm between them. `leases.py` starts it.

Trials need a process each, because a task's Python runs on the host, and the kinds' caches are not made for threads.
The worker ends, with all its sandboxes, as soon as the server's end of the socket closes.
"""

import json
import os
import pickle
import queue
import signal
import socket
import sys
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pytest_dataclaw import progress
from pytest_dataclaw.agents import Job
from pytest_dataclaw.agents.person import External
from pytest_dataclaw.errors import DceError, SetupError
from pytest_dataclaw.interrupts import remembering_interrupts
from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.results.store import write_trial
from pytest_dataclaw.results.wording import printable
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.sandbox.link import in_background
from pytest_dataclaw.serve.actions import Actions
from pytest_dataclaw.serve.protocol import SEE_LOG, Json, Order, Start, not_judged, result, verdict
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.run import prepare_agent
from pytest_dataclaw.trial.session import TrialSession

GRACE_SECONDS = 5


class _Server:
    """The worker's end of the socket. A thread reads it, so that its closing is seen in the middle of any work."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._messages = queue.SimpleQueue[Any]()
        self.receive = self._messages.get

    def send(self, reply: Json) -> None:
        with suppress(OSError):
            self._connection.sendall(json.dumps(reply).encode() + b"\n")

    def listen(self) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError), self._connection.makefile("rb") as stream:
            while True:
                self._messages.put(pickle.load(stream))
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(GRACE_SECONDS)
        os._exit(1)


def _play(start: Start, order: Order, pool: EnginePool, server: _Server) -> Json | None:
    """Returns the trial's last result, or None if it was abandoned."""
    settings = replace(order.settings, seed=start.seed)
    task, agent = load_task(start.manifest, settings), External(settings, order.agent, order.model)
    prepare_agent(agent, pool.runtime)
    abandoned = False
    with TrialSession(task, agent, pool, start.repeat) as session:
        job = session.open(lambda: pool.recycle(task.engines))  # The server has claimed the memory.
        actions, blank = Actions(session), session.trial.record
        about = {"task_id": task.id, "kind": task.kind, "seed": blank.seed, "split": blank.split}
        observation = {**about, "prompt": job.prompt, "tools": actions.tools()}
        while not (termination := actions.termination):
            server.send(result(observation | {"seconds_left": round(job.toolbox.seconds_left())}))
            if abandoned := (action := server.receive()) is None:
                _stop_calls(job, pool)
                break
            call = actions.take(action.tool, action.arguments)
            observation = {"output": call.output, "ok": call.ok}
        else:
            session.finish(actions.outcome(termination))
            session.grade()
    if abandoned:
        return None
    trial = session.record()
    record = trial.record
    if order.records:
        write_trial(settings.output, record, trial.files)
    if trial.stops_run:
        raise SetupError(record.reason)
    if record.status != "scored":
        progress.say(printable(f"{task.id} was not judged: {record.reason}"))
    return verdict(record, order.reveal)


def _stop_calls(job: Job, pool: EnginePool) -> None:
    """A query of a background job must not run on into the next trial."""
    job.sandbox.stop_processes()
    closing = in_background(job.toolbox.close)
    closing.join(1)
    if closing.is_alive():
        pool.close()
        closing.join()


def _work(server: _Server) -> None:
    order: Order = server.receive()
    with EnginePool(open_runtime(order.settings)) as pool:
        pool.runtime.hidden.add(order.settings.suites)
        while True:
            try:
                last = _play(server.receive(), order, pool, server)
            except DceError as error:
                progress.say(printable(str(error)))
                # A task's own error may quote its answers.
                last = not_judged(str(error) if order.reveal or isinstance(error, SetupError) else SEE_LOG)
            if last:
                server.send(last)


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A server that runs in the background ignores it.
    server = _Server(socket.socket(fileno=int(sys.argv[1])))
    with suppress(KeyboardInterrupt), remembering_interrupts():
        in_background(server.listen)
        _work(server)


if __name__ == "__main__":
    main()
