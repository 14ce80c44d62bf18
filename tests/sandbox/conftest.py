import os

import pytest

from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.settings import Settings
from tests.support import need


@pytest.fixture(scope="session")
def docker_env():
    """The variables that lead to the tests' own daemon. No test uses any other, or asks a registry for Ryuk."""
    host = os.environ.get("DCE_TEST_DOCKER_HOST")
    need(host, "needs a Docker daemon: run under .ci/with-docker, or set DCE_TEST_DOCKER_HOST")
    base = os.environ.get("DCE_BASE_IMAGE", "")
    return {"DOCKER_HOST": host, "DCE_BASE_IMAGE": base, "TESTCONTAINERS_RYUK_DISABLED": "true"}


@pytest.fixture(scope="session")
def docker(docker_env):
    from testcontainers.core.config import testcontainers_config

    testcontainers_config.ryuk_disabled = True
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOCKER_HOST", docker_env["DOCKER_HOST"])
        return open_runtime(Settings(runtime="docker", environ=docker_env))


@pytest.fixture
def no_docker_env(tmp_path):
    return {"DOCKER_HOST": f"unix://{tmp_path}/absent.sock"}
