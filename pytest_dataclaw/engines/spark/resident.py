"""The host's end of the process that owns the JVM."""

import json
import time
from contextlib import suppress
from typing import Any

from pytest_dataclaw.engines.base import QueryError
from pytest_dataclaw.engines.failures import OWN_SECONDS
from pytest_dataclaw.engines.spark.messages import without_stack
from pytest_dataclaw.sandbox import Process, SandboxError


class Lost(Exception):
    """The JVM died or did not answer in time. Either way it has been killed."""


class Resident:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.lost = False

    def ask(self, op: str, within: float = OWN_SECONDS, **arguments: object) -> Any:
        """The request's value. What the JVM throws is a `QueryError`."""
        deadline = time.monotonic() + within
        line = bytearray()
        try:
            if not self.lost:
                self.process.write(json.dumps({"op": op, **arguments}).encode() + b"\n")
            while not self.lost and not line.endswith(b"\n"):
                chunk = self.process.read(max(0.0, deadline - time.monotonic()))
                self.lost = not chunk
                line += chunk
            answer = dict(json.loads(line))
        except (TimeoutError, TypeError, ValueError, SandboxError):
            self.kill()
            raise Lost from None
        except BaseException:  # After Ctrl-C the next answer would belong to this request.
            self.kill()
            raise
        if "error" in answer:
            raise QueryError(without_stack(str(answer["error"])))
        return answer.get("value")

    def kill(self) -> None:
        self.lost = True
        with suppress(SandboxError):
            self.process.kill()
