"""Killed commands, dead workers and a real Dask cluster all end with the output of an unbroken local run."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import kgevent
from kgevent.embedding.stage import stored_vectors
from kgevent.errors import KgeventError
from kgevent.store import ingest
from kgevent.store.run import Run
from kgevent.store.workers import Workers

SHARD_DOCUMENTS = 20
NAMES = ["Norvale", "Brightwell", "Corvane", "Zentara", "Halden", "Quorix"]


def fill(run, folder, **where):
    kgevent.extract_news(folder / "news.jsonl", run, **where)
    kgevent.link(run, folder / "companies.csv", **where)
    kgevent.embed(run, "discrete", **where)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    titles = map(" ".join, product(NAMES, ["buys", "sues", "hires", "beats", "pays", "warns", "backs", "drops"], NAMES))
    rows = [{"title": title, "published": f"2024-03-{number % 28 + 1:02}"} for number, title in enumerate(titles)]
    (folder / "news.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (folder / "companies.csv").write_text("ticker,name\n" + "".join(f"{name[:3]},{name}\n" for name in NAMES))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ingest, "SHARD_DOCUMENTS", SHARD_DOCUMENTS)
        fill(folder / "run", folder, workers=1)
        yield folder


def assert_same(run, unbroken):
    ours, theirs = Run(run), Run(unbroken / "run")
    assert ours.documents() == theirs.documents()
    assert ours.events() == theirs.events() and ours.events()["actor_ticker"].null_count == 0
    np.testing.assert_array_equal(*(np.concatenate(stored_vectors(one, "discrete")) for one in (ours, theirs)))
    assert not list(run.rglob(".partial*"))


def test_a_command_killed_in_each_stage_resumes(unbroken, tmp_path):
    run = tmp_path / "run"
    code = (
        f"import kgevent, sys; from kgevent.store import ingest; ingest.SHARD_DOCUMENTS = {SHARD_DOCUMENTS}\n"
        "kgevent.extract_news('news.jsonl', sys.argv[1], workers=1)\n"
        "kgevent.link(sys.argv[1], 'companies.csv', workers=1); kgevent.embed(sys.argv[1], 'discrete')"
    )
    for written in ("events/*/000002.parquet", "links/*/000002.parquet", "vectors/discrete/shards/*/000002.npy"):
        with subprocess.Popen([sys.executable, "-c", code, run], cwd=unbroken) as command:
            wait_for(lambda pattern=written: any(run.glob(pattern)))
            command.kill()
    fill(run, unbroken, workers=1)
    assert_same(run, unbroken)


def test_local_processes_give_the_same_events(unbroken, tmp_path):
    kgevent.extract_news(unbroken / "news.jsonl", tmp_path / "run", workers=2)
    columns = ["id", "actor", "verb", "object", "confidence", "repeat", "doc_row"]
    assert Run(tmp_path / "run").events(columns) == Run(unbroken / "run").events(columns)


def test_a_dead_worker_gives_a_message():
    with pytest.raises(KgeventError, match="worker process died.*resume"):
        list(Workers(2).map(os._exit, [1, 1]))


@pytest.fixture
def cluster(tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", Path(sys.executable).with_name("dask")
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", *local]
    processes = [
        subprocess.Popen([dask, *arguments], cwd=tmp_path, stderr=subprocess.DEVNULL)
        for arguments in (["scheduler", "--port", str(port), *local], worker, worker)
    ]
    try:
        with pytest.importorskip("distributed").Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_same_output(unbroken, cluster, tmp_path):
    (address, worker), run = cluster, tmp_path / "run"
    killer = threading.Thread(target=lambda: (wait_for(lambda: any(run.glob("events/*/0*"))), worker.kill()))
    killer.start()
    fill(run, unbroken, cluster=address)
    killer.join()
    assert worker.wait(5) != 0
    assert_same(run, unbroken)
