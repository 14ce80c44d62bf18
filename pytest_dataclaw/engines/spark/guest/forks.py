"""A fork server, so that no script or Python worker waits for its imports. It never sees a request itself."""

import gc
import importlib
import marshal
import os
import signal
import socket
import sys
import traceback

import numpy

from . import script

_READY = ("pyspark.daemon", "pyspark.sql.functions", "pyspark.sql.window", "pandas", "pyarrow", "argparse", "runpy")


def _become(argv: list[str], environment: dict[str, str], folder: str) -> int:
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    numpy.random.seed()
    sys.path[:0] = [os.path.dirname(os.path.abspath(argv[0])) if argv else folder, folder]
    if argv:
        return script.run(argv)
    sys.path += environment.get("PYTHONPATH", "").split(os.pathsep)
    sys.modules["pyspark.daemon"].manager()
    return 0


def _attend(client: socket.socket) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    _, streams, _, _ = socket.recv_fds(client, 1, 3)
    argv, environment, folder, group = marshal.loads(client.makefile("rb").read())
    os.setpgid(0, group)  # Whatever kills the stand-in's group now kills the fork too.
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        client.send(bytes([code if code >= 0 else 128 - code]))
    else:
        client.close()
        os._exit(_become(argv, environment, folder))


def main() -> None:
    for name in _READY:
        importlib.import_module(name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    server = socket.socket(socket.AF_UNIX)
    server.bind(os.environ["DCE_SPARK_FORKS"])
    server.listen()
    print("ready", flush=True)
    while True:
        client, _ = server.accept()
        if not os.fork():
            try:
                server.close()
                _attend(client)
            except Exception:
                traceback.print_exc()
            finally:
                os._exit(1)
        client.close()


if __name__ == "__main__":
    main()
