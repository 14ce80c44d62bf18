import pytest

from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.trial.pool import EnginePool
from tests.support import ROOT, need


@pytest.fixture(scope="session")
def shared():
    """Public data sets that may not be redistributed, in a folder beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the PrepBench and DAB samples in ../shared")
    return folder


@pytest.fixture(scope="session")
def runtime():
    runtime = open_runtime(Settings(runtime="local"))
    need(not runtime.unprotected, runtime.unprotected)
    return runtime


@pytest.fixture(scope="module")
def pool(runtime):
    with EnginePool(runtime) as pool:
        yield pool
