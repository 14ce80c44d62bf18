"""A bash command in a sandbox, with both of its output streams passed on whole and as they come."""

import struct
from collections.abc import Iterator, Mapping

from pytest_dataclaw.sandbox import Sandbox

_HEADER = struct.Struct(">?H")

# A sandbox keeps only the end of a process's standard error, so this program sends both streams as frames on one.
# An argument has a limit on its length, so bash reads the command from standard input, up to a NUL.
_RELAY = """
import os, select, struct, subprocess, sys
start = 'IFS= read -r -d "" DCE_COMMAND; eval "$DCE_COMMAND"'
child = subprocess.Popen(["bash", "-c", start], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
streams = {child.stdout.fileno(): False, child.stderr.fileno(): True}
reads_after_exit = 0
while streams and reads_after_exit < 16:  # A background job may keep the pipes open for ever.
    ended = child.poll() is not None
    reads_after_exit += ended
    for stream in select.select(streams, [], [], 0 if ended else 0.1)[0]:
        if data := os.read(stream, 65535):
            sys.stdout.buffer.write(struct.pack(">?H", streams[stream], len(data)) + data)
            sys.stdout.buffer.flush()
        else:
            del streams[stream]
code = child.wait()
sys.exit(128 - code if code < 0 else code)
"""


class StreamedCommand:
    def __init__(self, sandbox: Sandbox, env: Mapping[str, str]) -> None:
        self.process = sandbox.spawn([sandbox.python, "-I", "-S", "-c", _RELAY], env)

    def begin(self, command: bytes) -> None:
        """Whatever is written to the process after this is the command's standard input."""
        self.process.write(command + b"\0")

    def output(self) -> Iterator[tuple[bool, bytes]]:
        """Pieces of output, each with whether it is standard error. An empty piece marks each second of silence."""
        pending = b""
        while True:
            try:
                if not (data := self.process.read(1)):
                    return
            except TimeoutError:
                yield False, b""
                continue
            pending += data
            while len(pending) >= _HEADER.size:
                is_stderr, size = _HEADER.unpack_from(pending)
                if len(pending) < (end := _HEADER.size + size):
                    break
                yield is_stderr, pending[_HEADER.size : end]
                pending = pending[end:]

    def exit_code(self) -> int:
        """As a shell gives it: 128 plus the number of a signal."""
        code = self.process.wait() or 0
        return 128 - code if code < 0 else code
