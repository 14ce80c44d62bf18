"""Workers wait for room instead of exhausting the memory."""

import queue
import subprocess
import sys
import threading

from pytest_dataclaw import progress
from pytest_dataclaw.sandbox.unsandboxed import Unsandboxed
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.trial.memory import Claim
from pytest_dataclaw.trial.pool import EnginePool

HOLDER = """
import pathlib, sys
from pytest_dataclaw.trial.memory import Claim
claim = Claim(pathlib.Path(sys.argv[1]), 100)
print(claim.try_to_hold(80), flush=True)
sys.stdin.read()
"""


def test_claims_share_the_room_and_one_alone_always_fits(tmp_path):
    first, second = Claim(tmp_path, 100), Claim(tmp_path, 100)
    assert first.try_to_hold(500)
    assert not second.try_to_hold(1)
    assert first.try_to_hold(60)
    assert not second.try_to_hold(41)
    assert second.try_to_hold(40)
    first.release()
    assert second.try_to_hold(100)
    second.release()


def test_the_claim_of_a_killed_worker_frees_itself(tmp_path):
    claim = Claim(tmp_path, 100)
    with subprocess.Popen([sys.executable, "-c", HOLDER, tmp_path], stdin=-1, stdout=-1) as worker:
        assert worker.stdout.readline() == b"True\n"
        assert not claim.try_to_hold(80)
        worker.kill()
    assert claim.try_to_hold(80)
    claim.release()


def test_a_worker_waits_for_the_runtimes_memory_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("DCE_CACHE", str(tmp_path))
    runtime = Unsandboxed(Settings())
    monkeypatch.setattr(runtime, "memory_mb", lambda: 3000)
    said = queue.Queue()
    undo = progress.redirect(said.put)
    try:
        with EnginePool(runtime) as first, EnginePool(runtime) as second:
            first.make_room(["duckdb"])
            waiting = threading.Thread(target=second.make_room, args=(["duckdb"],), daemon=True)
            waiting.start()
            assert "waiting for" in said.get(timeout=120)
            assert waiting.is_alive()
            first.close()
            waiting.join(120)
            assert not waiting.is_alive()
    finally:
        undo()
