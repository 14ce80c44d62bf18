"""However a run ends, under `local` it leaves no process, and it runs for an ordinary user as it does for root."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from pytest_dataclaw.sandbox.install import cache_folder
from pytest_dataclaw.sandbox.local import find_bubblewrap
from tests.sandbox.waiting import until
from tests.support import ROOT, TASKS, clean_env, need, pytest_command, write_files

TASK = {
    "task.md": "---\nengine: mysql\noutputs: [copied]\n---\nCopy src.\n",
    "init/src.csv": "id\n1\n2\n",
    "gt/solution.sql": "CREATE TABLE copied AS SELECT * FROM src;",
}
NOBODY = "65534"


def hear_ctrl_c():
    """A test run that was started in the background ignores it, and its children would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("ending", ["normal", "ctrl-c", "kill-9"])
def test_no_process_outlives_pytest(runtime, tmp_path, ending):
    suite = write_files(tmp_path / "suite" / "copy", TASK)
    agent = "--dce-agent-cmd=setsid sleep 1000 & tail -f /dev/null; true"
    argv = pytest_command(tmp_path, f"--dce-suite={suite}", "--agent=command", agent, "--dce-threshold=0")
    with (tmp_path / "log").open("wb") as log:
        run = subprocess.Popen(argv, cwd=tmp_path, env=clean_env(), stdout=log, stderr=log, preexec_fn=hear_ctrl_c)

    def at_work():
        assert run.poll() is None, (tmp_path / "log").read_text(encoding="utf-8")
        with suppress(psutil.NoSuchProcess):
            found = psutil.Process(run.pid).children(recursive=True)
            return found if {"mysqld", "sleep", "tail"} <= {process.name() for process in found} else None

    try:
        descendants = until(at_work)
        if ending == "normal":
            next(process for process in descendants if process.name() == "tail").kill()
        else:
            run.send_signal(signal.SIGINT if ending == "ctrl-c" else signal.SIGKILL)
        assert run.wait(300) == {"normal": 0, "ctrl-c": 2, "kill-9": -9}[ending]
        until(lambda: not any(map(alive, descendants)), 60)
    finally:
        run.kill()


def test_local_passes_for_an_ordinary_user_too(runtime, tmp_path):
    need(os.getuid() == 0, "only root can become another user, and this user's run is the rest of the suite")
    environments = cache_folder() / "environments"
    # Root's Python and cache may lie in folders that only root can enter. A private view leads past those to them.
    used = [path.resolve() for path in (Path(sys.base_prefix), Path(sys.prefix), ROOT, environments, tmp_path)]
    closed = sorted({parent for path in used for parent in path.parents if not parent.stat().st_mode & 0o001})
    argv = [find_bubblewrap()[0], "--dev-bind", "/", "/", "--die-with-parent"]
    for folder in closed:
        argv += ["--tmpfs", folder]
    for path in used:
        argv += [word for parent in reversed(path.parents) for word in ("--dir", parent)]
        argv += ["--bind" if path == tmp_path.resolve() else "--ro-bind", path, path]
    argv += ["setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups", "--inh-caps=-all"]
    (tmp_path / "environments").symlink_to(environments)
    os.chown(tmp_path, int(NOBODY), int(NOBODY))
    tests = [Path(__file__).with_name("test_runtimes.py"), TASKS / "offline-compute/DuckDB/duckdb_001"]
    argv += pytest_command(
        tmp_path, *tests, "-k", "local or duckdb_001", f"--basetemp={tmp_path}/temp", "-v", "--tb=short"
    )
    env = clean_env({"DCE_CACHE": str(tmp_path), "CI": "1", "HOME": str(tmp_path)})
    done = subprocess.run(argv, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "[local] PASSED" in done.stdout
    (score,) = tmp_path.glob("out/**/score.json")
    assert score.stat().st_uid == int(NOBODY)
