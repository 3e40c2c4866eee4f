import os
import pickle
import shutil

import pytest
from filelock import FileLock

import kgevent


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The run, and what the call returned. Parallel test processes share them, so nothing may write there."""
    own = tmp_path_factory.getbasetemp()
    folder = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    run, returned = folder / "kgevent-demo", folder / "demo.pickle"
    with FileLock(folder / "demo.lock"):
        if not returned.exists():
            returned.write_bytes(pickle.dumps(kgevent.demo(run)))
    return run, pickle.loads(returned.read_bytes())


@pytest.fixture
def run(demo, tmp_path):
    return shutil.copytree(demo[0], tmp_path / "kgevent-run")
