import pytest

from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.trial.pool import EnginePool
from tests.support import ROOT, need

GIGABYTES_A_WORKER = 4
SLOWEST_FILES = (
    "test_same_scores.py",
    "test_conformance.py",
    "test_harbor_run.py",
    "test_install.py",
    "test_authoring.py",
    "test_own_pipelines.py",
)


def pytest_xdist_auto_num_workers():
    """One for each core, as far as the memory has room for their engines."""
    # Not at the top: `pytest --agent NAME` loads this file too, where the test extra may not be installed.
    import psutil

    return max(1, min(psutil.cpu_count(), (psutil.virtual_memory().total >> 30) // GIGABYTES_A_WORKER))


def pytest_collection_modifyitems(items):
    """Whole files go to the workers in this order, so that no long one is left for the end."""
    items.sort(key=lambda item: item.path.name not in SLOWEST_FILES)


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
