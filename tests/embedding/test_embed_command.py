import json
import shutil
from datetime import date

import numpy as np
import pytest

import kgevent
from kgevent.embedding.stage import stored_vectors
from kgevent.pipeline.embed import update_vectors
from kgevent.store.run import Run

FACT = [("Norvale", "buy", "Brightwell")]


def test_new_news_is_encoded_through_the_frozen_fit(make_run, news, small_words):
    run = make_run()
    encoder = kgevent.embed(run, words=small_words)
    make_run(news(8, start=date(2024, 3, 1), companies=["Quorvex", "Dravik"]), run)
    update_vectors(Run(run))
    np.testing.assert_array_equal(np.concatenate(stored_vectors(Run(run), "ntn")), encoder.encode(Run(run).events()))
    assert kgevent.load(run).until == "2024-01-30" and kgevent.embed(run, words=small_words).until == "2024-03-02"


def test_until_fits_on_earlier_news_and_encodes_all(cli, make_run, small_words):
    run = make_run()
    cli("embed", "--run", run, "--until", "2024-01-10", "--words", small_words, "--dim", 9, "--name", "early")
    frame = kgevent.event_vectors(run, "early")
    assert len(frame) == 120 and list(frame.fitted) == list(frame.published <= "2024-01-10") and "v8" in frame
    assert kgevent.load(run, "early").fit.events == (frame.fitted & ~frame.repeat).sum() < frame.fitted.sum()


def test_changed_settings_replace_the_vectors(make_run):
    run = make_run()
    for dim in (32, 16):
        kgevent.embed(run, "discrete", dim=dim)
        assert stored_vectors(Run(run), "discrete")[0].shape == (120, dim)


def test_one_undated_event_is_enough(make_run, small_words):
    run = make_run([{"actor": "Norvale", "action": "buys", "object": "Brightwell"}], link=True)
    for method in ("ntn", "kgeb"):
        encoder = kgevent.embed(run, method, words=small_words)
        assert encoder.until is None and np.isfinite(encoder.encode(FACT)).all()


def test_a_moved_run_loads_and_searches_without_writing(make_run, tmp_path):
    run = make_run()
    kgevent.link(run)
    expected = kgevent.embed(run, "discrete").encode(FACT)
    moved = shutil.move(run, tmp_path / "moved")
    before = {path: path.stat().st_mtime_ns for path in [moved, *moved.rglob("*")]}
    np.testing.assert_array_equal(kgevent.load(moved).encode(FACT), expected)
    assert kgevent.similar(FACT[0], moved)
    assert before == {path: path.stat().st_mtime_ns for path in [moved, *moved.rglob("*")]}


@pytest.mark.parametrize(
    "options, message",
    [
        (["--method", "bert"], "Choose from: ntn"),
        (["--objective", "hinge"], "contrastive, margin"),
        (["--method", "words", "--objective", "margin"], "ntn and kgeb"),
        (["--dim", "0"], "--dim must be"),
        (["--method", "words", "--dim", "999"], "128 dimensions"),
        (["--seed", "-1"], "--seed must be"),
        (["--until", "soon"], "--until must be a date"),
        (["--until", "2001-01-01"], "no events dated 2001-01-01 or earlier"),
        (["--words", "absent.txt"], "absent.txt: no such file"),
        (["--name", "../up"], "letters, digits"),
        (["--name", "kgeb"], "another method's name"),
        (["--device", "abacus"], "--device cpu"),
    ],
)
def test_a_mistake_gets_a_remedy(cli, linked_run, options, message):
    with pytest.raises(SystemExit, match=message):
        cli("embed", "--run", linked_run, *options)


@pytest.mark.parametrize("events", ["Norvale buys Brightwell", ["abc"], [("Norvale", "buys")], [None], None])
def test_what_is_not_a_list_of_events_is_refused(ntn, events):
    with pytest.raises(kgevent.KgeventError, match="actor, action, object"):
        ntn.encode(events)


def test_events_put_together_by_hand_read_like_tuples(ntn):
    events = [
        ("Norvale", "will not raise", "prices"),
        kgevent.Event(actor="Norvale", predicate="raise", object="prices", negated=True, modality="planned"),
        kgevent.Event(actor="Norvale", action="won't be raised by", object="prices"),  # these roles go by meaning
        {"subject": "prices", "action": "won't be raised by", "object": "Norvale"},
        {"object": "prices", "verb": "will raise", "subject": "Norvale", "negated": True},
        np.array(["Norvale", "won't raise", "prices"]),
    ]
    vectors = ntn.encode(events)
    assert (vectors == vectors[0]).all()


@pytest.mark.parametrize("method", ["kgeb", "transe", "multichannel"])
def test_graph_methods_work_when_nothing_links(make_run, small_words, tmp_path, method):
    run = make_run([{"actor": "rain", "action": "delays", "object": "the harvest"}])
    (tmp_path / "companies.csv").write_text("ticker,name\nNRV,Norvale\n")
    kgevent.link(run, tmp_path / "companies.csv", workers=1)
    vectors = kgevent.embed(run, method, words=small_words).encode([*FACT, ("rain", "delays", "")])
    assert np.isfinite(vectors).all() and vectors.any(axis=1).all()


def test_loading_names_what_is_missing_damaged_or_too_new(make_run):
    run = make_run()
    with pytest.raises(kgevent.KgeventError, match="kgevent embed --method ntn"):
        kgevent.load(run)
    kgevent.embed(run, "discrete")
    folder = run / "vectors/discrete/encoder"
    (folder / "weights.safetensors").write_bytes(b"torn")
    with pytest.raises(kgevent.KgeventError, match="weights.safetensors is missing or damaged"):
        kgevent.load(run)
    (folder / "encoder.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(kgevent.KgeventError, match="Upgrade"):
        kgevent.load(run)
    assert kgevent.embed(run, "discrete").encode(FACT).any()  # fitting again mends it


def test_saving_never_replaces_another_folder(ntn, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(kgevent.KgeventError, match="not an encoder"):
        ntn.save(tmp_path)
    assert (tmp_path / "thesis.txt").read_text() == "mine"
