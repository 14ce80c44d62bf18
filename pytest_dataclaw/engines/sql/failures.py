"""The messages for a statement that failed, and for an engine that did not start."""

import re
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa

from pytest_dataclaw.engines.base import QueryError, Result
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox import Process

START_SECONDS = 300.0
OWN_SECONDS = 600.0
"""The limit of the harness's own work in an engine: a load, a read, a wipe."""

VALUE_ERRORS = (pa.ArrowException, ArithmeticError, LookupError, RecursionError, TypeError, ValueError)
"""What drivers and Arrow raise for a value that they have no place for."""

_LOG_LINES = 20
_CAUSE = re.compile(r"\b(?:ERROR|FATAL|SEVERE|Error|\w+Exception|\w+Error)\b")


def statement_failed(statements: Sequence[str], index: int, message: str) -> QueryError:
    """The engine's own message and, if there were several statements, which one it is about."""
    if len(statements) == 1:
        return QueryError(message)
    opening = " ".join(statements[index][:400].split())
    opening = opening if len(opening) <= 120 else opening[:117] + "..."
    return QueryError(f"{message}\n(in statement {index + 1} of {len(statements)}: {opening})")


@contextmanager
def reading_values() -> Iterator[None]:
    """A query chooses its own values, so one that cannot be converted is the query's error and not the harness's."""
    try:
        yield
    except VALUE_ERRORS as error:
        raise QueryError(f"a value cannot be read ({str(error)[:500]}): cast it to text") from None


def run_each(statements: Sequence[str], run: Callable[[str, bool], Result]) -> Result:
    """The last rows that a statement gave, with the text of the last one. `run` is told whether it has the last."""
    result = Result()
    for index, statement in enumerate(statements):
        try:
            with reading_values():
                found = run(statement, index == len(statements) - 1)
        except QueryError as error:
            raise statement_failed(statements, index, str(error)) from None
        result = Result(result.rows, result.truncated, found.text) if found.rows is None else found
    return result


def timed_out(timeout: float) -> str:
    return f"stopped at the time limit of {timeout:g} s"


def died(label: str) -> str:
    return f"{label} died while it ran this, perhaps for lack of memory"


def start_failed(label: str, what: str, log: str | bytes) -> HarnessError:
    """Leads with the log's first error, because the later ones are mostly its consequences."""
    lines = (log.decode(errors="replace") if isinstance(log, bytes) else log).strip().splitlines()
    cause = next((line.strip()[:500] for line in lines if _CAUSE.search(line)), None)
    end = textwrap.indent("\n".join(line[:500] for line in lines[-_LOG_LINES:]) or "(empty)", "    ")
    first = f"\nFirst cause: {cause}" if cause else ""
    return HarnessError(f"{label} did not start: {what}{first}\nThe end of its log:\n{end}")


def wait_until_ready(
    label: str,
    process: Process,
    probe: Callable[[], object],
    not_yet: tuple[type[Exception], ...],
    log: Callable[[], str | bytes] | None = None,
    pause: float = 0.2,
) -> None:
    """Call `probe` until it no longer raises one of `not_yet`. The log is the process's stderr unless given."""
    deadline = time.monotonic() + START_SECONDS
    while True:
        try:
            probe()
        except not_yet as error:
            if (code := process.wait(pause)) is not None:
                what = f"it exited with code {code}"
            elif time.monotonic() > deadline:
                what = f"it was not ready after {START_SECONDS:g} s ({error})"
            else:
                continue
            raise start_failed(label, what, log() if log else process.stderr) from None
        return
