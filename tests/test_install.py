"""The product as others install it: outside the checkout, into an environment of its own."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_dataclaw.results.store import find_trials
from tests.support import ROOT, clean_env, need

UV = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")


def uv(*args):
    need(UV, "needs uv, which `make test` installs")
    subprocess.run([UV, "--quiet", *map(str, args)], check=True)


def installed(folder, *requirements):
    uv("venv", "--python", sys.executable, folder / "venv")
    uv("pip", "install", "--python", folder / "venv", *requirements)
    (folder / "empty").mkdir()

    def run(*args):
        argv = [folder / "venv/bin/pytest", "--dce-runtime=local", "--dce-suite=builtin", *args]
        return subprocess.run(argv, cwd=folder / "empty", env=clean_env(), capture_output=True, text=True, check=False)

    return run


@pytest.fixture(params=["wheel, with pytest 8", "git"])
def requirements(request, tmp_path):
    if request.param == "git":
        need((ROOT / ".git").exists(), "needs a git checkout")
        return [f"pytest-dataclaw @ git+{ROOT.as_uri()}"]
    uv("build", "--wheel", "--out-dir", tmp_path / "dist", ROOT)
    return [*(tmp_path / "dist").glob("*.whl"), "pytest==8.0.*"]


def test_the_embedded_tasks_pass_in_an_empty_folder_and_their_answers_stay_hidden(tmp_path, requirements):
    run = installed(tmp_path, *requirements)

    done = run("--agent", "reference", "-m", "embedded", "--dce-threshold=solved")
    assert done.returncode == 0, done.stdout + done.stderr
    assert {record.kind for _, record in find_trials(tmp_path / "empty")} >= {"pipeline", "prep", "cleaning"}

    in_checkout = [tmp_path / "venv/bin/pytest", "-pno:cacheprovider", "--collect-only", "--agent", "noop"]
    done = subprocess.run(in_checkout, cwd=ROOT, env=clean_env(), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr

    package = next(tmp_path.glob("venv/lib/*/site-packages/pytest_dataclaw"))
    assert list(package.rglob("gt/solution.sql"))
    # The package has a module of its own named solution.py, in kinds/.
    answers = "-path '*/gt/*' -o -name 'solution.*' -not -path '*/kinds/prep/*' -o -name generate.py"
    search = f"--dce-agent-cmd=find {package} -name bundled.py -o {answers}"
    run("--agent=command", search, f"--dce-mount={tmp_path / 'venv'}", "--dce-output=spy", "-k", "duckdb_001")
    [(folder, _)] = find_trials(tmp_path / "empty/spy")
    assert (folder / "agent.log").read_text().split() == [str(package / "bundled.py")]
