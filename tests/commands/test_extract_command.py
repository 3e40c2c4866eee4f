import io
import json
import subprocess
import sys

import pytest

import kgevent


def test_summary_rejects_and_jsonl(cli, tmp_path):
    news, run = tmp_path / "news.jsonl", tmp_path / "run"
    titles = ["Norvale buys Brightwell", "Markets at a glance", None, "Die Regierung will die Steuern nicht erhöhen"]
    news.write_text("".join(json.dumps({"title": title}) + "\n" if title else '{"title\n' for title in titles))
    for _ in range(2):
        out, err = cli("extract", news, "--run", run, "--jsonl", "-")
        (event,) = map(json.loads, out.splitlines())
        assert (event["actor"], event["verb"], event["object_span"]) == ("Norvale", "buy", [13, 23])
        assert "news.jsonl, line 3: not valid JSON" in err and "1 rows skipped" in err
        assert "3 documents (3 undated), 1 events (0 repeats), 1 documents with no event, 1 not English" in err
        (reject,) = map(json.loads, (run / "rejects.jsonl").read_text().splitlines())
        assert (reject["line"], reject["text"]) == (3, '{"title')


def test_a_folder_and_standard_input(cli, write_news, tmp_path, monkeypatch):
    write_news(["Norvale buys Brightwell"])
    (tmp_path / "prices.csv").write_text("date,close\n2024-01-31,5\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Corvane cuts jobs\n")))
    assert "prices.csv: no text column" in cli("extract", tmp_path, "-", "--run", tmp_path / "run").err
    cli("extract", tmp_path, "--run", tmp_path / "run")  # the run folder inside is not news
    assert kgevent.status(tmp_path / "run")["counts"]["events"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["extract", "absent.jsonl"], "absent.jsonl: no such file"),
        (["extract", "empty.jsonl"], "No news in empty.jsonl"),
        (["extract", "news.jsonl", "--fields", "titel"], "Choose from: title, abstract, body"),
        (["extract", "news.jsonl", "--timezone", "Mars/Base"], "Unknown time zone"),
        (["extract", "news.jsonl", "--column", "title=Zeile"], "no column 'Zeile'"),
        (["extract", "news.jsonl", "--workers", "0"], "--workers"),
        (["extract", "news.jsonl", "--jsonl", "./news.jsonl"], "would overwrite an input"),
        (["status"], "not a run folder"),
    ],
)
def test_mistakes_give_one_message(cli, write_news, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    write_news(["Norvale buys Brightwell"])
    write_news([], "empty.jsonl")
    with pytest.raises(SystemExit, match=message):
        cli(*arguments)


def test_the_python_call_takes_texts_records_and_triples():
    record = {"id": "n7", "date": "2024-03-01", "headline": "Corvane cuts jobs"}
    events = kgevent.extract(["Norvale buys Brightwell", "", record, ("Zentara", "sues", "Norvale"), record])
    assert [(event.verb, event.repeat) for event in events] == [
        ("buy", False),
        ("cut", False),
        ("sue", False),
        ("cut", True),
    ]
    assert (events[1].doc_id, events[1].published) == ("n7", "2024-03-01")
    assert kgevent.extract([]) == []


def test_help_imports_nothing_heavy():
    code = "import sys; from kgevent.cli.main import build_app; build_app(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "kgevent.cli.extract" in modules and not {"torch", "spacy", "pandas", "numpy", "pyarrow"} & set(modules)
