"""A process in a sandbox that answers one request at a time.

A message in either direction is a JSON object on one line. If it has a `size`, so many raw bytes follow the line.
"""

import json
import time
from typing import Any

from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox.client import Process, SandboxError

_TRANSFER_SECONDS = 600


class Lost(HarnessError):
    """The process died or, if `late`, did not answer in time. Either way it has been killed."""

    def __init__(self, late: bool = False) -> None:
        super().__init__(f"a process in the sandbox {'did not answer in time' if late else 'died'}")
        self.late = late


class Resident:
    def __init__(self, process: Process) -> None:
        self.process = process
        self._killed = False

    def ask(
        self, op: str, within: float, body: bytes | memoryview = b"", /, **arguments: object
    ) -> tuple[dict[str, Any], bytes]:
        """The answer, and the bytes that came with it."""
        if self._killed:
            raise Lost
        deadline = time.monotonic() + within
        request = {"op": op, **arguments, "size": len(body)} if body else {"op": op, **arguments}
        try:
            self.process.write(json.dumps(request).encode() + b"\n")
            self.process.write(body)
            chunks = [b""]
            while b"\n" not in chunks[-1]:
                chunks.append(self._read(deadline - time.monotonic()))
            line, _, rest = b"".join(chunks).partition(b"\n")
            answer, chunks, size = dict(json.loads(line)), [rest], len(rest)
            while size < answer.get("size", 0):
                chunks.append(self._read(_TRANSFER_SECONDS))
                size += len(chunks[-1])
        except (TimeoutError, EOFError, TypeError, ValueError, SandboxError) as error:
            self.kill()
            raise Lost(late=isinstance(error, TimeoutError)) from None
        except BaseException:  # After Ctrl-C the next answer would belong to this request.
            self.kill()
            raise
        return answer, b"".join(chunks)

    def kill(self) -> None:
        self._killed = True
        self.process.kill()

    def _read(self, timeout: float) -> bytes:
        if not (data := self.process.read(max(0.0, timeout))):
            raise EOFError
        return data
