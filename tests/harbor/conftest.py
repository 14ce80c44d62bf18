import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from pytest_dataclaw.sandbox import Environment
from pytest_dataclaw.sandbox.install import install
from tests.sandbox.conftest import docker, docker_env  # noqa: F401

HARBOR = "harbor==0.26.0"
# Compose 5 builds through buildx, and refuses conda-forge's, which does not know its own version.
PROGRAMS = Environment("harbor", ("python=3.12", "docker-compose=2", "docker-cli=27"))


@pytest.fixture(scope="session")
def harbor_prefix():
    """A folder with Docker's client and Compose in `bin`, and Harbor in `venv`."""
    prefix = install(PROGRAMS)
    uv, venv = Path(sys.executable).with_name("uv"), prefix / "venv"
    with FileLock(prefix / "venv.lock"):
        subprocess.run([uv, "venv", "-q", "--allow-existing", "-p", prefix / "bin/python", venv], check=True)
        subprocess.run([uv, "pip", "install", "-q", "-p", venv, HARBOR], check=True)
    return prefix
