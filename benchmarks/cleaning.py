"""Steps a second of the cleaning server, beside an empty route of the same app: `python -m benchmarks.cleaning`."""

import http.client
import json
import socket
import subprocess
import sys
import time
from pathlib import Path

EPISODES = 300
ACTIONS = [
    {"type": "remove_duplicates"},
    {"type": "convert_type", "column": "date", "target_type": "datetime"},
    {"type": "standardize_values", "column": "price", "mapping": {"N/A": None, "unknown": None}},
    {"type": "convert_type", "column": "price", "target_type": "float"},
    {"type": "fill_missing", "column": "price", "strategy": "median"},
    {"type": "standardize_values", "column": "category", "mapping": {"Furnture": "Furniture"}},
    {"type": "fill_missing", "column": "quantity", "strategy": "constant", "value": 1},
    {"type": "submit"},
]


def measure(port: int) -> None:
    connection = http.client.HTTPConnection("127.0.0.1", port)

    def ask(method: str, path: str, body: object = None) -> bytes:
        connection.request(method, path, None if body is None else json.dumps(body).encode())
        return connection.getresponse().read()

    empty = steps = 0.0
    for _ in range(EPISODES):
        session = json.loads(ask("POST", "/reset", {"task_id": "task2_medium"}))["session_id"]
        started = time.perf_counter()
        for action in ACTIONS:
            ask("POST", f"/step/{session}", action)
        between = time.perf_counter()
        for _ in ACTIONS:
            ask("GET", "/health")
        steps, empty = steps + between - started, empty + time.perf_counter() - between
    count = EPISODES * len(ACTIONS)
    print(f"steps {count / steps:.0f}/s, empty route {count / empty:.0f}/s, ratio {empty / steps:.2f} (target 0.2)")


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    argv = [str(Path(sys.executable).with_name("dce")), "serve", f"--port={port}"]
    with subprocess.Popen(argv, stderr=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stderr or () if "running on" in line)
            measure(port)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
