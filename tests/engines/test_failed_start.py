import pytest

from pytest_dataclaw.engines.trino import server as trino_server
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.trial.pool import EnginePool


def fail_to_start(runtime, monkeypatch, name, stray_files):
    """The error, after checking that the sandbox is gone."""
    started, start = [], runtime.start

    def start_with_files(spec):
        started.append(sandbox := start(spec))
        sandbox.put(sandbox.scratch, stray_files)
        return sandbox

    monkeypatch.setattr(runtime, "start", start_with_files)
    with EnginePool(runtime) as pool:
        with pytest.raises(HarnessError) as caught:
            pool.get(name)
        assert [sandbox.alive for sandbox in started] == [False]
    return str(caught.value)


def test_mysql_gives_the_first_cause_and_the_end_of_its_log(runtime, monkeypatch):
    headline, cause, log = fail_to_start(runtime, monkeypatch, "mysql", {"data/stray": b""}).split("\n", 2)
    assert headline.startswith("MySQL did not start")
    assert "data directory has files in it" in cause
    assert "Aborting" in log


def test_trino_gives_the_end_of_its_log(runtime, monkeypatch):
    monkeypatch.setattr(trino_server, "_JVM", "-Xmx1k")
    message = fail_to_start(runtime, monkeypatch, "prestosql", {})
    assert message.startswith("PrestoSQL did not start: it exited with code 1")
    assert "Too small maximum heap" in message
