"""The transport to a guest that is a child of this process."""

import subprocess
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

# Linux kills a --die-with-parent child when the *thread* that started it ends, so one lasting thread starts them all.
_STARTER = ThreadPoolExecutor(1, "dce-starter")


class PipeTransport:
    def __init__(self, argv: Sequence[str], fds: Sequence[int] = (), after: Callable[[], object] | None = None) -> None:
        self._after = after
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        pipe = subprocess.PIPE
        self._process = _STARTER.submit(
            lambda: subprocess.Popen(
                argv, stdin=pipe, stdout=pipe, stderr=self._log, env={}, pass_fds=fds, start_new_session=True
            )
        ).result()
        assert self._process.stdin and self._process.stdout
        self._stdin, self._stdout = self._process.stdin, self._process.stdout

    def read(self, size: int) -> bytes:
        return self._stdout.read(size)

    def write(self, data: bytes) -> None:
        self._stdin.write(data)
        self._stdin.flush()

    def close(self) -> str:
        with suppress(OSError):
            self._stdin.close()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._stdout.close()
        if self._after:
            self._after()
        with self._log:
            self._log.seek(0)
            return self._log.read(4000).decode(errors="replace")
