"""Start, reap and stop the processes in a sandbox, and enforce its limits on them. This runs in the guest."""

import os
import select
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress

from pytest_dataclaw.sandbox.link import Channel, in_background

_STDERR_BYTES = 256 * 1024
_PAGE = os.sysconf("SC_PAGE_SIZE")


class Child:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.process = process
        self.stderr = b""
        self.gone, self._signal = os.pipe()

    def exited(self, status: int) -> None:
        self.process.returncode = os.waitstatus_to_exitcode(status)
        os.close(self._signal)

    def log(self, data: bytes) -> None:
        self.stderr = (self.stderr + data)[-_STDERR_BYTES:]

    def relay(self, channel: Channel) -> None:
        """Join its three streams to the channel, and send its exit as a note."""
        stdin, stdout, stderr = self.process.stdin, self.process.stdout, self.process.stderr
        assert stdin and stdout and stderr

        def feed() -> None:
            with suppress(OSError), stdin:
                while data := channel.receive():
                    stdin.write(data)
                    stdin.flush()

        def forward() -> None:
            with suppress(OSError), stdout:
                self._drain(stdout.fileno(), channel.send)

        in_background(feed)
        output = in_background(forward)
        with stderr:
            self._drain(stderr.fileno(), self.log)
        os.read(self.gone, 1)
        channel.send_note({"code": self.process.returncode, "stderr": self.stderr.decode("latin-1")})
        output.join()
        os.close(self.gone)

    def _drain(self, descriptor: int, sink: Callable[[bytes], None]) -> None:
        # A daemon may keep the pipe open for ever, so after the exit only what the pipe could hold is still read.
        poller = select.poll()
        poller.register(descriptor, select.POLLIN)
        poller.register(self.gone, select.POLLIN)
        after_exit = 0
        while after_exit < 16:
            ready = dict(poller.poll())
            if descriptor not in ready or not (data := os.read(descriptor, 65536)):
                return
            sink(data)
            after_exit += self.gone in ready


class Processes:
    def __init__(self, memory_mb: int, max_processes: int) -> None:
        self.children: dict[int, Child] = {}
        self._groups: set[int] = set()
        self._lock = threading.Lock()
        self._stopping = threading.Lock()  # It keeps a stop in progress from killing a new process too.
        self._started = threading.Semaphore(0)
        self._confined = os.getpid() == 1
        in_background(self._reap)
        if self._confined:
            in_background(self._watch, memory_mb, max_processes)

    def start(self, argv: list[str], env: dict[str, str], cwd: str) -> Child:
        pipe = subprocess.PIPE
        with self._stopping, self._lock:
            process = subprocess.Popen(argv, env=env, cwd=cwd, stdin=pipe, stdout=pipe, stderr=pipe, process_group=0)
            child = self.children[process.pid] = Child(process)
            if not self._confined:
                self._groups.add(process.pid)
        self._started.release()
        return child

    def kill(self, pid: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)

    def stop(self, keep: Collection[int] = ()) -> None:
        """Kill every process except those in `keep`, and wait until they have ended."""
        if not self._confined:
            for group in self._groups - set(keep):
                self.kill(group)
                self._groups.discard(group)
            return
        with self._stopping:
            while others := [pid for pid in _pids() if pid not in keep and _running(pid)]:
                # The guest is process 1 of its own namespace, so -1 signals all the sandbox's other processes.
                for pid in others if keep else [-1]:
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)
                time.sleep(0.005)

    def _reap(self) -> None:
        while True:
            try:
                pid, status = os.wait()
            except ChildProcessError:
                self._started.acquire()
                continue
            with self._lock:
                child = self.children.pop(pid, None)
            if child:
                child.exited(status)

    def _watch(self, memory_mb: int, max_processes: int) -> None:
        while True:
            time.sleep(0.2)
            pids = _pids()
            if len(pids) > max_processes:
                self._announce(f"stopped: more than {max_processes} processes")
                self.stop()
                continue
            sizes = {pid: _private_bytes(pid) for pid in pids}
            if sum(sizes.values()) > memory_mb << 20:
                self._announce(f"a process was stopped: the memory limit is {memory_mb} MB")
                with suppress(ProcessLookupError):
                    os.kill(max(sizes, key=sizes.__getitem__), signal.SIGKILL)

    def _announce(self, message: str) -> None:
        for child in list(self.children.values()):
            child.log(f"\nsandbox: {message}\n".encode())


def _pids() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit() and name != "1"]


def _running(pid: int) -> bool:
    try:
        with open(f"/proc/{pid}/stat", "rb") as stat:
            fields = stat.read().rpartition(b")")[2].split()
        return fields[0] != b"Z" or int(fields[17]) > 1  # A leader shows as a zombie while its threads run on.
    except (OSError, IndexError):
        return False


def _private_bytes(pid: int) -> int:
    try:
        with open(f"/proc/{pid}/statm", "rb") as statm:
            _, resident, shared, *_ = statm.read().split()
        return (int(resident) - int(shared)) * _PAGE
    except (OSError, ValueError):
        return 0
