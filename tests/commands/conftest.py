import shutil

import pytest

import kgevent


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    run = tmp_path_factory.mktemp("flow") / "kgevent-demo"
    return run, kgevent.demo(run)


@pytest.fixture
def run(demo, tmp_path):
    return shutil.copytree(demo[0], tmp_path / "kgevent-run")
