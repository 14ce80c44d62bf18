import socket
import subprocess
import sys

from pytest_dataclaw.sandbox.install import RECEIPT, prefix_of
from pytest_dataclaw.sandbox.local import BUBBLEWRAP
from tests.support import clean_env, run_dce, write_files

INSTALL = """
from pytest_dataclaw.sandbox.install import install
from pytest_dataclaw.sandbox.local import BUBBLEWRAP
install(BUBBLEWRAP)
"""


def test_an_interrupted_install_is_repaired_by_the_next_run(tmp_path, monkeypatch):
    monkeypatch.setenv("DCE_CACHE", str(tmp_path))
    prefix = prefix_of(BUBBLEWRAP)

    argv = [sys.executable, "-c", INSTALL]

    def run():
        return subprocess.run(argv, capture_output=True, encoding="utf-8", check=True)

    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(300)
        env = clean_env({"HTTPS_PROXY": f"http://127.0.0.1:{silent.getsockname()[1]}"})
        with subprocess.Popen(argv, env=env, stderr=subprocess.DEVNULL) as killed:
            try:
                download, _ = silent.accept()
            finally:
                killed.kill()
        with download:
            download.settimeout(300)
            download.makefile("rb").read()  # This times out if the installer outlives its run.
    assert not (prefix / RECEIPT).exists()
    write_files(prefix, {"half-written": "", "bin/bwrap": "cut short"})
    assert "installed bubblewrap" in run().stderr
    assert not (prefix / "half-written").exists()
    assert subprocess.check_output([prefix / "bin/bwrap", "--version"], env=clean_env()).startswith(b"bubblewrap")
    assert run().stderr == ""


def test_no_network_while_installing_is_an_error_with_the_cure(tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        env = {"DCE_CACHE": str(tmp_path), "HTTPS_PROXY": f"http://127.0.0.1:{refusing.getsockname()[1]}"}
        run = run_dce("engines", "install", "mysql", "--runtime=local", cwd=tmp_path, env=env)
    assert run.code == 2
    assert "could not install" in run.out
    assert "Check the network" in run.out
    assert "Traceback" not in run.out
    assert not list(tmp_path.glob(f"environments/*/{RECEIPT}"))
