"""Agents that this program does not run: a person at the terminal, a piped script, or a driver outside."""

import os
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager

from pytest_dataclaw.agents.base import Agent, Job, Outcome
from pytest_dataclaw.sandbox import Process
from pytest_dataclaw.sandbox.link import in_background
from pytest_dataclaw.settings import Settings

_TERMINAL = """
import pty
start = "stty rows {0.lines} cols {0.columns}; cat TASK.md; PS1='(exit to be graded) $ ' exec bash --norc -i"
pty.spawn(["bash", "-c", start])
"""
_SCRIPT = 'cat > "$HOME/.script"; exec bash "$HOME/.script" 2>&1 < /dev/null'


class External(Agent):
    """Names whoever drives a `TrialSession` from outside. They run on the host, and could read the answers."""

    def __init__(self, settings: Settings, name: str, model: str | None = None) -> None:
        super().__init__(settings, model)
        self.name = name  # type: ignore[misc]

    def work(self, job: Job) -> Outcome:
        raise TypeError("an external agent drives its own session")


class Person(Agent):
    name = "try"

    def work(self, job: Job) -> Outcome:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            return _attend(job.sandbox.spawn(["bash", "-c", _SCRIPT], job.env))
        env = {**job.env, "TERM": os.environ.get("TERM", "xterm")}
        with _raw_terminal():
            return _attend(job.sandbox.spawn([job.sandbox.python, "-c", _TERMINAL.format(os.get_terminal_size())], env))


def _attend(shell: Process) -> Outcome:
    def feed() -> None:
        while data := os.read(sys.stdin.fileno(), 65536):
            shell.write(data)
        shell.close_stdin()

    in_background(feed)
    while data := shell.read():
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    return Outcome("finished")


@contextmanager
def _raw_terminal() -> Iterator[None]:
    saved = termios.tcgetattr(sys.stdin)
    tty.setraw(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, saved)
