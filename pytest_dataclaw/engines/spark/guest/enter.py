"""Stands in for a new Python process: hands its streams to the fork server, and exits as the fork does.

With arguments it stands for a script. Spark starts it without any, as the parent of its Python workers.
"""

import marshal
import os
import socket
import sys


def main() -> None:
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(os.environ["DCE_SPARK_FORKS"])
        socket.send_fds(server, [b"."], [0, 1, 2])
        server.sendall(marshal.dumps((sys.argv[1:], dict(os.environ), os.getcwd(), os.getpgrp())))
        server.shutdown(socket.SHUT_WR)
        code = server.recv(1)
    os._exit(code[0] if code else 137)


if __name__ == "__main__":
    main()
