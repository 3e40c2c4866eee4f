import hashlib
import io
import json
import tarfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kgevent import downloads, resources
from kgevent.errors import KgeventError

CONFIG = "en_toy/en_toy-3.8.0/config.cfg"
find_model = partial(resources.spacy_model.__wrapped__, "en_toy")


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A folder behind a loopback server, which stands in for both the makers and the conda channel."""
    folder = tmp_path / "served"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.delenv("KGEVENT_DATA", raising=False)
        monkeypatch.setattr(resources, "cache_folder", lambda: tmp_path / "cache")
        monkeypatch.setattr(resources, "SPACY_URL", url + "/{0}.whl")
        monkeypatch.setattr(downloads, "CONDA_CHANNEL", url + "/channel")
        (tmp_path / "config.cfg").write_text("model")
        monkeypatch.setitem(resources.CHECKSUMS, "en_toy", resources.checksum(tmp_path))
        yield folder
        server.shutdown()


def publish_on_channel(served, sha256=None):
    package = served / "channel/noarch/spacy-model-en_toy-3.8.0-0.tar.bz2"
    package.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(package, "w:bz2") as archive:
        for name in (f"site-packages/{CONFIG}", "unused/large.bin"):
            member = tarfile.TarInfo(name)
            member.size = 5
            archive.addfile(member, io.BytesIO(b"model"))
    record = {"name": "spacy-model-en_toy", "version": "3.8.0", "build": "0", "build_number": 0, "subdir": "noarch"}
    record["sha256"] = sha256 or hashlib.sha256(package.read_bytes()).hexdigest()
    package.with_name("repodata.json").write_text(json.dumps({"packages": {package.name: record}}))


def publish_by_makers(served, config):
    with zipfile.ZipFile(served / "en_toy.whl", "w") as wheel:
        wheel.writestr(CONFIG, config)
        wheel.writestr(CONFIG.replace("config.cfg", "README"), "from the makers")


def test_the_makers_come_first_and_then_the_cache_serves(served):
    publish_on_channel(served)
    publish_by_makers(served, "model")
    assert (find_model() / "README").exists()
    (served / "en_toy.whl").unlink()
    assert (find_model() / "README").exists()


def test_an_altered_archive_is_not_used(served):
    publish_by_makers(served, "altered")
    with pytest.raises(KgeventError, match="Could not download en_toy"):
        find_model()
    publish_on_channel(served)
    assert (find_model() / "config.cfg").read_text() == "model"


def test_the_channel_is_second_checked_and_only_the_used_part_is_kept(served, tmp_path):
    publish_on_channel(served, sha256="0" * 64)
    with pytest.raises(KgeventError, match="Could not download en_toy.*KGEVENT_DATA"):
        find_model()
    publish_on_channel(served)
    assert (find_model() / "config.cfg").read_text() == "model"
    assert [path.name for path in (tmp_path / "cache").rglob("*") if path.suffix != ".lock"] == ["en_toy", "config.cfg"]


def test_the_users_folder_needs_no_download(served, tmp_path, monkeypatch):
    (tmp_path / "mine" / CONFIG).parent.mkdir(parents=True)
    (tmp_path / "mine" / CONFIG).touch()
    monkeypatch.setenv("KGEVENT_DATA", str(tmp_path / "mine"))
    assert find_model() == (tmp_path / "mine" / CONFIG).parent


def test_interrupted_and_concurrent_builds_leave_one_whole_copy(served):
    builds = []

    def build(path):
        builds.append(path)
        path.write_text("half")
        time.sleep(0.05)
        if len(builds) == 1:
            raise KeyboardInterrupt
        path.write_text("whole")

    with pytest.raises(KeyboardInterrupt):
        resources.cached("table", build)
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(lambda _: resources.cached("table", build).read_text(), range(3))) == {"whole"}
    assert len(builds) == 2
