import errno
import json
import shutil
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgevent
from kgevent.errors import KgeventError
from kgevent.store import files, ingest
from kgevent.store.export import write_csv
from kgevent.store.outputs import Output
from kgevent.store.repeats import Reports, find_repeats
from kgevent.store.run import Run
from kgevent.times import known_at, published_by

BUYS = {"id": "a", "published": "2024-03-04", "title": "Norvale buys Brightwell", "abstract": "Corvane sued Zentara."}
CUTS = {"id": "b", "published": "2024-03-05", "title": "Corvane cuts jobs"}


def column(run, name):
    return Run(run).events([name])[name].to_pylist()


def test_more_files_add_without_duplicates_and_a_reused_id_loses_nothing(write_news, tmp_path):
    run = tmp_path / "run"
    kgevent.extract_news(write_news([BUYS]), run)
    summary = kgevent.extract_news(write_news([BUYS, CUTS, CUTS, CUTS | {"title": "Zentara sells a plant"}]), run)
    assert (summary.added, summary.duplicates, summary.run.documents) == (2, 2, 3)
    assert column(run, "actor") == ["Norvale", "Corvane", "Zentara"]
    assert column(run, "doc_id") == ["a", "b", "b"] and column(run, "doc_row") == [0, 1, 2]
    assert len(set(column(run, "id"))) == 3


def test_the_earliest_report_is_the_original_in_whatever_order_files_come(write_news, tmp_path):
    run = tmp_path / "run"
    kgevent.extract_news(write_news([BUYS]), run)
    assert column(run, "repeat") == [False]
    kgevent.extract_news(write_news([BUYS | {"published": day} for day in ("2024-03-03", "2024-06-03")]), run)
    assert column(run, "repeat") == [True, False, False]


def test_changed_settings_extract_again_and_then_stay(write_news, tmp_path):
    run = tmp_path / "run"
    kgevent.extract_news(write_news([BUYS]), run)
    kgevent.extract_news(write_news([CUTS]), run, fields=["title", "abstract"])
    kgevent.extract_news(write_news([BUYS | {"id": "c"}]), run)
    assert column(run, "verb") == ["buy", "sue", "cut", "buy", "sue"]
    assert len(list((run / "events").iterdir())) == 1


def test_a_file_is_never_stored_under_two_readings(write_news, tmp_path):
    run, news = tmp_path / "run", write_news([BUYS | {"published": "2024-03-04 16:05"}])
    kgevent.extract_news(news, run, timezone="America/New_York")
    assert kgevent.extract_news(news, run, timezone="America/Toronto").duplicates == 1
    with pytest.raises(KgeventError, match="already in this run, read with timezone 'America/Toronto'"):
        kgevent.extract_news(news, run, timezone="UTC")


def test_news_added_to_a_linked_run_is_linked(write_news, tmp_path):
    run = tmp_path / "run"
    (tmp_path / "companies.csv").write_text("ticker,name\nNRV,Norvale\nCVN,Corvane\n")
    kgevent.extract_news(write_news([BUYS]), run)
    kgevent.link(run, tmp_path / "companies.csv")
    kgevent.extract_news(write_news([CUTS]), run)
    assert column(run, "actor_ticker") == ["NRV", "CVN"]


def test_a_moved_run_opens(write_news, tmp_path):
    kgevent.extract_news(write_news([BUYS]), tmp_path / "run")
    shutil.move(tmp_path / "run", tmp_path / "moved")
    assert column(tmp_path / "moved", "object") == ["Brightwell"]


def test_a_full_disk_loses_nothing(cli, write_news, tmp_path, monkeypatch):
    run, news = tmp_path / "run", write_news([BUYS, CUTS])
    monkeypatch.setattr(ingest, "SHARD_DOCUMENTS", 1)
    write_table = files.pq.write_table

    def fill_up(table, path, **options):
        write_table(table, path, **options)
        if "events" in path.parts and path.name.endswith("1.parquet"):
            raise OSError(errno.ENOSPC, "full")

    with monkeypatch.context() as disk, pytest.raises(SystemExit, match="000001.parquet: No space left on device"):
        disk.setattr(files.pq, "write_table", fill_up)
        cli("extract", news, "--run", run, "--workers", 1)
    assert "unfinished" in cli("status", "--run", run).out
    cli("extract", news, "--run", run, "--workers", 1)
    assert column(run, "verb") == ["buy", "cut"] and not list(run.rglob(".partial*"))


def test_damaged_newer_and_foreign_folders_are_named(write_news, tmp_path):
    run, news = tmp_path / "run", write_news([BUYS])
    kgevent.extract_news(news, run)
    next(run.glob("events/*/*.parquet")).write_bytes(b"rot")
    with pytest.raises(KgeventError, match="000000.parquet is missing or damaged"):
        kgevent.status(run)
    for manifest, message in ((json.dumps({"format": 99}), "newer"), ("{", "damaged"), ("[]", "damaged")):
        (run / "manifest.json").write_text(manifest)
        with pytest.raises(KgeventError, match=message):
            kgevent.extract_news(news, run)
    with pytest.raises(KgeventError, match="new or empty folder"):
        kgevent.extract_news(news, tmp_path)


def test_a_second_writer_waits(write_news, tmp_path):
    run = Run.create(tmp_path / "run")
    code = f"from kgevent import Run\nwith Run({str(run.path)!r}).lock() as run: run.record(n=run.manifest['n'] + 1)"
    with run.lock():
        other = subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True)
        assert "waiting" in other.stderr.readline()
        time.sleep(0.1)
        run.record(n=1)
    assert other.wait() == 0 and Run(run.path).manifest["n"] == 2


def test_a_kill_between_the_two_renames_of_a_folder_is_undone(tmp_path):
    run = Run.create(tmp_path / "run")
    for leftover in (".replaced-ntn", ".partial-0123abcd-ntn"):
        (run.path / "vectors" / leftover).mkdir(parents=True)
    with run.lock():
        assert [path.name for path in (run.path / "vectors").iterdir()] == ["ntn"]


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 20), st.integers(0, 2)), max_size=20), st.integers(0, 20))
def test_a_repeat_mark_depends_on_no_later_report(rows, cut):
    stories, days, sums = np.array(rows, dtype=int).reshape(-1, 3).T
    reports, early = (
        Reports(stories, days.astype("datetime64[D]"), stories == 0, sums, np.full(len(days), b"USD")),
        days <= cut,
    )
    assert (find_repeats(reports)[early] == find_repeats(Reports(*(column[early] for column in reports)))).all()


def test_a_bare_date_counts_from_its_end_and_undated_news_is_never_early():
    published = pa.chunked_array([["2024-03-01", "2024-03-02T15:00:00+00:00", None]])
    known = known_at(published, "America/New_York").astype(str)
    assert known.tolist() == ["2024-03-02T04:59:59", "2024-03-02T15:00:00", "NaT"]
    assert published_by(published, "2024-03-01").tolist() == [True, False, False]


def test_csv_text_is_never_a_formula(tmp_path):
    write_csv(pd.DataFrame({"ticker": ["=1+1", "NA"], "score": [-0.5, 0.5]}), Output(tmp_path / "out.csv"))
    assert (tmp_path / "out.csv").read_text() == "ticker,score\n'=1+1,-0.5\nNA,0.5\n"


@pytest.mark.parametrize("name", ["news.csv", "renamed.csv"])
def test_a_file_that_has_grown_is_never_stored_under_two_readings(tmp_path, name):
    rows = "date,title\n2024-03-04 09:00,Norvale sues Corvane\n"
    (tmp_path / "news.csv").write_text(rows)
    kgevent.extract_news(tmp_path / "news.csv", tmp_path / "run", timezone="Asia/Tokyo")
    (tmp_path / name).write_text(rows + "2024-03-05 09:00,Corvane cuts jobs\n")
    with pytest.raises(KgeventError, match="timezone 'Asia/Tokyo'"):
        kgevent.extract_news(tmp_path / name, tmp_path / "run", timezone="America/New_York")
    (tmp_path / "other.csv").write_text("date,title\n2024-03-05 09:00,Zentara hires Ruiz\n")
    assert (
        kgevent.extract_news(tmp_path / "other.csv", tmp_path / "run", timezone="America/New_York").run.documents == 2
    )
