"""Nothing is replaced or deleted unless kgevent wrote it or the user named it, and an input never is."""

import resource
import shutil
import signal
import subprocess
import sys

import pytest

import kgevent
from kgevent.errors import KgeventError
from kgevent.kb.graph import Graph
from kgevent.kb.transe import TransESettings, fit_transe
from kgevent.predictors.planted import write_planted

MINE = ("notes.txt", ".git/config", "graph/mine.csv", "scores.csv")


def add_files(folder):
    for name in MINE:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")
    return lambda: all((folder / name).read_text() == "mine" for name in MINE)


def test_exporting_an_encoder_again_replaces_only_the_encoder(run, tmp_path):
    kgevent.export(run, "encoder", tmp_path / "out", method="discrete")
    intact = add_files(tmp_path / "out")
    kgevent.export(run, "encoder", tmp_path / "out", method="ntn")
    assert intact() and kgevent.load(tmp_path / "out").method == "ntn"
    assert [path.name for path in (tmp_path / "out/graph").iterdir()] == ["mine.csv"]


def test_a_users_file_with_one_of_our_names_is_not_replaced(run, tmp_path):
    kgevent.export(run, "encoder", tmp_path / "out", method="discrete")
    (tmp_path / "out/words.json").write_text("mine")
    with pytest.raises(KgeventError, match="words.json"):
        kgevent.export(run, "encoder", tmp_path / "out", method="ntn")
    assert (tmp_path / "out/words.json").read_text() == "mine" and kgevent.load(tmp_path / "out").method == "discrete"


def test_another_programs_folder_is_left_as_it_is(run, tmp_path):
    intact, graph = add_files(tmp_path / "gpt"), Graph.of(facts=[("a", "owns", "b")])
    (tmp_path / "gpt/encoder.json").write_text('{"the": 1}')
    for saved in (kgevent.load(run), graph, fit_transe(graph, TransESettings(dim=4, epochs=1))):
        with pytest.raises(KgeventError, match="left as it is"):
            saved.save(tmp_path / "gpt")
    assert intact() and (tmp_path / "gpt/encoder.json").read_text() == '{"the": 1}'


def test_files_that_the_user_keeps_in_a_run_outlive_every_stage(run):
    folders = ("models/cnn", "models/cnn/latest", "vectors/ntn", "vectors", "events", "links", "checkpoints/ntn")
    checks = [add_files(run / folder) for folder in folders]
    kgevent.extract_news(run / "sample/news.jsonl", run, hypernym_depth=1)
    kgevent.embed(run, "ntn", dim=12, epochs=1)
    kgevent.train(run, "cnn", run / "sample/prices.csv", method="discrete", seeds=1, epochs=1)
    kgevent.predict(run, "cnn")
    assert all(intact() for intact in checks) and kgevent.status(run)["vectors"] == ["ntn"]


@pytest.mark.parametrize(
    ("format", "out", "beside"), [("alphalens", "x.csv", "x-prices.csv"), ("npy", "x.npy", "x.ids.jsonl")]
)
def test_a_companion_file_is_replaced_only_as_kgevent_wrote_it(run, tmp_path, format, out, beside):
    (tmp_path / beside).write_text("mine")
    with pytest.raises(KgeventError, match=beside):
        kgevent.export(run, format, tmp_path / out)
    assert (tmp_path / beside).read_text() == "mine" and not (tmp_path / out).exists()
    (tmp_path / beside).unlink()
    kgevent.export(run, format, tmp_path / out)
    first = (tmp_path / beside).read_text()
    (tmp_path / "more.csv").write_text("date,title,ticker,close\n2022-12-28,Norvale sues Corvane,NOVL,70\n")
    kgevent.extract_news(tmp_path / "more.csv", run)
    kgevent.predict(run, "cnn", tmp_path / "more.csv")
    kgevent.export(run, format, tmp_path / out)
    assert (tmp_path / beside).read_text() != first


def test_default_names_are_not_the_users_naming(run, tmp_path):
    for path, write in (
        (run / "report.html", lambda: kgevent.report(run, days=1)),
        (tmp_path / "prices.csv", lambda: write_planted(tmp_path, days=9)),
    ):
        path.write_text("mine")
        with pytest.raises(KgeventError, match="not as kgevent wrote it"):
            write()
        assert path.read_text() == "mine"


@pytest.mark.parametrize(
    "command",
    [
        "predict --model cnn --prices today.csv --out today.csv",
        "predict --model cnn --out kgevent-run/sample/prices.csv",
        "backtest --model cnn --equity kgevent-run/sample/prices.csv",
        "link --jsonl kgevent-run/sample/news.jsonl",
        "link --jsonl moved.jsonl",
        "link --kb today.csv --jsonl ./today.csv",
        "export --format ttl --out kgevent-run/sample/companies.csv",
        "export --format parquet --out kgevent-run/documents/000000.parquet",
        "report --out kgevent-run/manifest.json",
    ],
)
def test_no_input_is_written_over(cli, run, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    shutil.copy(run / "sample/news.jsonl", "moved.jsonl")
    with (run / "sample/news.jsonl").open("a") as news:
        news.write('{"title": "The file has grown since"}\n')
    (tmp_path / "today.csv").write_text("date,ticker,name,close\n2022-12-28,NOVL,Norvale,70\n")
    target = tmp_path / command.split()[-1]
    before = target.read_bytes()
    with pytest.raises(SystemExit, match="overwrite an input"):
        cli(*command.split())
    assert target.read_bytes() == before


@pytest.mark.parametrize(
    ("pattern", "use"),
    [
        ("vectors/ntn/encoder/weights.safetensors", kgevent.load),
        ("vectors/ntn/shards/*/*.npy", kgevent.event_vectors),
        ("vectors/ntn/shards/*/*.npy", lambda run: kgevent.similar("Norvale sues Corvane", run)),
        ("models/cnn/fit-0/weights.safetensors", kgevent.load_predictor),
        ("models/cnn/latest/scores.parquet", kgevent.backtest),
    ],
)
def test_a_block_of_zeros_stops_the_command(run, pattern, use):
    (path,) = run.glob(pattern)
    with path.open("r+b") as stream:
        stream.seek(path.stat().st_size // 2)
        stream.write(bytes(256))
    with pytest.raises(KgeventError, match=f"{path.name} is missing or damaged"):
        use(run)


@pytest.mark.parametrize(
    "command",
    ["train --model dnn --prices sample/prices.csv --epochs 1 --seeds 1", "export --format pyg --out graph.pt"],
)
def test_a_write_that_fails_gives_one_message(run, command):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    arguments = [sys.executable, "-m", "kgevent.cli", *command.split(), "--run", "."]
    ended = subprocess.run(arguments, cwd=run, preexec_fn=small_disk, capture_output=True, text=True)
    assert ended.returncode == 1 and "File too large" in ended.stderr and "Traceback" not in ended.stderr
    assert not list(run.rglob(".partial-*"))
