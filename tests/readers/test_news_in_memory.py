"""What kgevent is handed in Python, and what it prints, comes back as the same facts."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import kgevent

TITLES = ["Norvale buys Brightwell", "Corvane cuts jobs", "Profit rises"]
TABLE = pd.DataFrame(
    {"Headline": TITLES, "tickers": [np.array(["NRV", "BWL"]), None, pd.NA]}, pd.date_range("2024-03-04", periods=3)
)
PASSIVES = [
    "Brightwell bought by Norvale",
    "Brightwell won't be bought by Norvale for $2 bln",
    "Three workers were injured in blast",
    "Norvale fined $2 bln by regulator",
    "Will Brightwell be bought by Norvale?",
]


def facts(events):
    return [event.triple for event in events]


@pytest.mark.parametrize(
    "news",
    [
        TABLE,
        TABLE.Headline,
        TABLE[["Headline"]].to_numpy(),
        list(TABLE.itertuples()),
        pa.table({"title": TITLES}),
        np.array(TITLES),
        tuple(TITLES),
    ],
)
def test_tables_and_sequences_give_their_events(news):
    assert facts(kgevent.extract(news)) == facts(kgevent.extract(TITLES))


def test_a_frames_index_of_dates_dates_its_events():
    assert (
        kgevent.extract(TABLE.rename_axis("date"))[1].published == kgevent.extract(TABLE)[1].published == "2024-03-05"
    )


@pytest.mark.parametrize(
    "one", [TITLES[0], ("Norvale", "buys", "Brightwell"), TABLE.iloc[0], kgevent.Document(title=TITLES[0])]
)
def test_one_item_needs_no_list(one):
    assert facts(kgevent.extract(one)) == [("Norvale", "buy", "Brightwell")]


def test_an_encoder_gives_one_row_for_one_item(write_news, tmp_path):
    kgevent.extract_news(write_news(TITLES), tmp_path / "run")
    encoder, triple = kgevent.embed(tmp_path / "run", "discrete"), ("Norvale", "buys", "Brightwell")
    np.testing.assert_array_equal(encoder.encode_texts(TITLES[0]), encoder.encode_texts(TITLES[:1]))
    for found in (encoder.encode(triple), *map(kgevent.EventVectorizer(encoder).transform, (triple, TITLES[0]))):
        np.testing.assert_array_equal(found, encoder.encode([triple]))


@pytest.mark.parametrize("headline", PASSIVES)
def test_a_passive_event_comes_back_as_the_same_fact(headline, tmp_path):
    (event,) = kgevent.extract(headline)
    assert event.voice == "passive"
    columns = ["actor", "action", "object", "negated", "modality"]
    pd.DataFrame([{name: getattr(event, name) for name in columns}]).to_csv(tmp_path / "events.csv", index=False)
    kgevent.extract_news(tmp_path / "events.csv", tmp_path / "run", jsonl=tmp_path / "again.jsonl")
    again = kgevent.Event(**json.loads((tmp_path / "again.jsonl").read_text()))
    triples = [event.triple, (event.actor, event.action, event.object)]
    assert facts([again, *kgevent.extract(triples)]) == [event.triple] * 3
    vectors = kgevent.embed(tmp_path / "run", "discrete").encode([event, *triples])
    assert (vectors == vectors[0]).all()


def test_a_written_passive_is_read_from_left_to_right():
    written = [
        ("Brightwell", "bought by", "Norvale"),
        {"subject": "Brightwell", "verb": "bought by", "object": "Norvale"},
    ]
    assert facts(kgevent.extract(written)) == [("Norvale", "buy", "Brightwell")] * 2


def test_a_vendors_manifest_hides_no_news(write_news, tmp_path):
    (tmp_path / "feed/2024").mkdir(parents=True)
    (tmp_path / "feed/2024/manifest.json").write_text('{"description": "One year of news", "format": "jsonl"}')
    write_news(TITLES[:1], "feed/old.jsonl"), write_news(TITLES[1:], "feed/2024/new.jsonl")
    for _ in ("a new run", "with the run inside the folder"):
        assert kgevent.extract_news(tmp_path / "feed", tmp_path / "feed/run").run.documents == 3
