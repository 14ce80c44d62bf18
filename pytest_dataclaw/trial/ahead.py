"""While an agent works, a process of the lowest priority makes the data that will be needed next.

It reaches no engine and no sandbox. All that it leaves is in the cache on disk.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from pytest_dataclaw.errors import DceError
from pytest_dataclaw.kinds import kind_named, load_task
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.settings import Settings

AFTER_SECONDS = 10.0
"""A shorter trial would gain less than the process costs to start."""


@contextmanager
def preparing(tasks: Sequence[Task], settings: Settings, runtime: str) -> Iterator[None]:
    """The process ends with the block. What it has not made by then is made when it is needed."""
    started: list[subprocess.Popen[bytes]] = []

    def start() -> None:
        with suppress(DceError, OSError):
            if wanted := [t.manifest for t in tasks if kind_named(t.kind).preparation(t, settings, runtime)]:
                quiet = subprocess.DEVNULL
                argv = [sys.executable, "-P", "-m", __name__]
                started.append(process := subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet))
                assert process.stdin
                with process.stdin:
                    os.setpriority(os.PRIO_PROCESS, process.pid, 19)
                    pickle.dump((wanted, replace(settings, environ={}), runtime), process.stdin)

    timer = threading.Timer(AFTER_SECONDS, start)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        for process in started:
            process.kill()
            process.wait()


def main() -> None:
    manifests, settings, runtime = pickle.load(sys.stdin.buffer)
    for manifest in manifests:
        with suppress(DceError):  # The task's own trial reports it.
            task = load_task(manifest, settings)
            for step in kind_named(task.kind).preparation(task, settings, runtime):
                step()


if __name__ == "__main__":
    main()
