"""The server beside pytest and `dce try`, on the built-in DuckDB pipelines: `python -m benchmarks.serve [TASKS]`.

Each side runs one trial at a time, with the reference's commands.
"""

import json
import os
import shlex
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from websockets.sync.client import connect

from benchmarks.speed import OURS, SETTINGS
from pytest_dataclaw import bundled
from pytest_dataclaw.agents.controls import Noop
from pytest_dataclaw.cli.selection import select
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.session import TrialSession

DCE = str(Path(sys.executable).with_name("dce"))
COUNT = int(sys.argv[1]) if sys.argv[1:] else 10
TASKS = [bundled.TASKS / "offline-compute" / "DuckDB" / f"duckdb_{number:03}" for number in range(1, COUNT + 1)]


def reference_command(task: Task, pool: EnginePool) -> str:
    with TrialSession(task, Noop(SETTINGS), pool) as session:
        script = session.open().reference()
    files = (f"printf %s {shlex.quote(data.decode())} > {name}" for name, data in script.files.items())
    return "\n".join(["set -e", *files, script.commands])


def seconds(argv: list[str], folder: str, code: int = 0) -> float:
    started = time.perf_counter()
    done = subprocess.run(argv, cwd=folder, input="", capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stdout + done.stderr
    return time.perf_counter() - started


def through_server(commands: dict[str, str], folder: str) -> tuple[float, list[float]]:
    """The seconds from its start to the last verdict, and those of resets: to new data, then to the same again."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    argv = [DCE, "serve", f"--port={port}", "--runtime=local", *(f"--suite={task}" for task in TASKS)]
    started, resets = time.perf_counter(), []
    with subprocess.Popen(argv, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stderr or () if "running on" in line)
            with connect(f"ws://127.0.0.1:{port}/ws", proxy=None) as websocket:

                def ask(message: str, **data: object) -> dict[str, object]:
                    websocket.send(json.dumps({"type": message, "data": data}))
                    return dict(json.loads(websocket.recv())["data"])

                for task_id, command in commands.items():
                    before = time.perf_counter()
                    ask("reset", task_id=task_id)
                    resets.append(time.perf_counter() - before)
                    ask("step", tool="shell", arguments={"command": command})
                    assert (verdict := ask("step", tool="finish"))["reward"] == 1, verdict
                total = time.perf_counter() - started
                for task_id in commands:
                    ask("reset", task_id=task_id, seed=1)
                    before = time.perf_counter()
                    ask("reset", task_id=task_id, seed=1)
                    resets.append(time.perf_counter() - before)
        finally:
            server.terminate()
    return total, resets


def main() -> None:
    os.environ["DCE_NO_CACHE"] = "1"  # Otherwise each side would find the data that an earlier one made.
    with EnginePool(open_runtime(SETTINGS)) as pool:
        commands = {task.id: reference_command(task, pool) for task in select(TASKS, SETTINGS)}
    with tempfile.TemporaryDirectory() as folder:
        pytest = seconds([*OURS, "--agent=reference", *(f"--dce-suite={task}" for task in TASKS)], folder)
        served, resets = through_server(commands, folder)
        cold = median(seconds([DCE, "try", str(task), "--runtime=local"], folder, code=1) for task in TASKS[1::4])
    print(f"load average {os.getloadavg()[0]:.1f}")
    print(f"episodes a minute: served {60 * COUNT / served:.1f}, pytest {60 * COUNT / pytest:.1f}")
    print(f"  ratio {pytest / served:.2f} (target 1 at least)")
    for label, times in (("new data", resets[1:COUNT]), ("the same task and seed", resets[COUNT:])):
        print(f"a warm reset to {label}: {median(times):.3f} s, a cold dce try: {cold:.2f} s")
        print(f"  ratio {median(times) / cold:.3f} (target under 0.1)")


if __name__ == "__main__":
    main()
