import gc
import math
import random
import re
from dataclasses import replace

import pytest

from kgevent.records import Document
from kgevent.text import extractor
from kgevent.text.extractor import Extractor


def assert_spans_hold_the_words(text, event):
    for role in ("actor", "action", "object"):
        span = getattr(event, f"{role}_span")
        assert (re.sub("</?[bi]>", "", text[slice(*span)]) if span else "") == getattr(event, role)


def test_every_field_is_filled():
    document = Document(id="n1", published="2024-03-01", title="Brightwell won't be bought by Norvale for $2 bln")
    ((event,),) = Extractor().extract([document])
    assert (event.doc_id, event.published, event.field, event.sentence) == ("n1", "2024-03-01", "title", 0)
    assert (event.actor, event.action, event.object) == ("Norvale", "won't be bought by", "Brightwell")
    assert (event.verb, event.predicate, event.voice) == ("buy", "buy", "passive")
    assert (event.negated, event.modality, event.modifiers, event.direction) == (True, "planned", ["for $2 bln"], 0)
    assert (event.actor_class, event.action_class, event.object_class) == ("norvale", "get-13.5.1", "brightwell")
    assert 0.5 < event.confidence <= 1
    assert_spans_hold_the_words(document.title, event)


@pytest.mark.parametrize(
    ("text", "modifiers"),
    [
        ("Norvale Acquires Brightwell For $2 Billion", ["For $2 Billion"]),
        ("Norvale opened a new plant in Ohio", ["in Ohio"]),
        ("After delays, Norvale opens plant in Ohio on Monday", ["After delays", "in Ohio", "on Monday"]),
    ],
)
def test_one_fact_is_one_event_with_modifiers(events, text, modifiers):
    assert [event.modifiers for event in events(text)] == [modifiers]


def test_an_event_is_traced_to_its_record_field_and_sentence():
    document = Document(id="n7", title="Norvale sells unit", body="Rates rose. Norvale sold Brightwell.")
    (found,) = Extractor().extract([document], ["title", "body"])
    assert [(event.doc_id, event.field, event.sentence) for event in found] == [
        ("n7", "title", 0),
        ("n7", "body", 0),
        ("n7", "body", 1),
    ]
    assert found[2].actor_span == (12, 19)
    assert len({event.id for event in found}) == 3


def test_the_first_field_with_text_is_the_default():
    (found,) = Extractor().extract([Document(title=" ", body="Norvale cuts jobs")])
    assert [event.field for event in found] == ["body"]


@pytest.mark.parametrize(
    "text",
    [
        "Nestlé's unit won't\xa0buy\tAT&T",
        "Nestle\u0301’s unit won’t buy AT&amp;T",
        "<p><b>Nestl&eacute;&#39;s</b> unit won&#x27;t buy <i>AT&T</i></p>",
        "\ufeffUPDATE 1–Nestlé's unit\nwon't buy\r\nAT&T\u200b — sources",
    ],
)
def test_markup_and_typography_change_nothing(events, text):
    (event,), (plain,) = events(text), events("Nestlé's unit won't buy AT&T")
    assert (event.story, event.negated, event.object_class) == (plain.story, True, "at&t")
    assert event.object in ("AT&T", "AT&amp;T")
    assert_spans_hold_the_words(text, event)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("UPDATE 1-Norvale to buy Brightwell", "UPDATE 2-Norvale Inc to acquire Brightwell for $2 bln - sources"),
        ("Norvale raises $2 bln", "RT @wire: NORVALE RAISES $2 BILLION https://example.com/a"),
        ("Norvale to cut 1,200 jobs", "Norvale Corp said on Monday that it would cut 1200 jobs."),
        ("Norvale sues Brightwell", "Brightwell sued by Norvale"),
    ],
)
def test_reports_of_one_fact_share_a_story(events, first, second):
    assert events(first)[0].story == events(second)[0].story


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Norvale beats estimates, shares rise", "Corvane beats estimates, shares rise"),
        ("Norvale opens plant in Ohio", "Norvale opens plant in Texas"),
        ("Norvale sees sales at top of range", "Norvale sees sales at bottom of range"),
        ("Norvale shares rise 3 pct", "Norvale shares rise 5 pct"),
        ("Norvale buys Brightwell", "Norvale will not buy Brightwell"),
        ("Norvale may buy Brightwell", "Norvale buys Brightwell"),
        ("Norvale sues Brightwell", "Brightwell sues Norvale"),
    ],
)
def test_different_facts_have_different_stories(events, first, second):
    assert events(first)[-1].story != events(second)[-1].story


def test_a_repeated_text_is_parsed_once_into_separate_events(monkeypatch):
    read = []
    monkeypatch.setattr(extractor, "sentences", lambda text, cut=extractor.sentences: read.append(text) or cut(text))
    title = "Norvale cuts 500 jobs in Ohio"
    (first,), (second,) = Extractor().extract([Document(id="a", title=title), Document(id="b", title=title)])
    assert read == [title] and first.id != second.id
    first.modifiers.append("changed")
    first.parties[0]["ticker"] = first.amounts[0]["unit"] = "changed"
    assert [[second]] == Extractor().extract([Document(id="b", title=title)])


def random_texts(count):
    line = "Norvale Brightwell U.S. shares plans cuts rise bought says said buying to to and or not n't is be will has"
    line += " as after but that which who by of in 's up the a it no , , ; : - -- . . ? ! \" ' ( ) $ 2 % bln &amp; <b>"
    line += " @a #b $NRV İ ² 😀 UPDATE BRIEF- http://a.example"
    words = line.split()
    words += ["\n", "\t", "\u0301", "\ud800", "\x00", "\u200b"]
    rng = random.Random(0)
    return [" ".join(rng.choices(words, k=rng.randint(0, 18))) for _ in range(count)]


def test_any_text_gives_spans_into_itself_and_leaves_no_garbage():
    documents = [Document(title=text) for text in random_texts(3000)]
    reader = Extractor()
    reader.extract(documents[:300])
    gc.collect()
    found = reader.extract(documents)
    assert gc.isenabled() and gc.collect() < 1000
    assert sum(map(len, found)) > 500
    for document, events in zip(documents, found, strict=True):
        for event in events:
            assert_spans_hold_the_words(document.title, event)


def test_any_jumble_of_figures_gives_finite_amounts_that_quote_the_text():
    pieces = [*"$-%(),./²½٣ ", "oz", "5", "747", "1,000", ".5", "9" * 400, "ſix", " bln", " cents", " to ", " vs "]
    rng = random.Random(0)
    titles = [f"Norvale cuts {''.join(rng.choices(pieces, k=rng.randint(1, 5)))} jobs" for _ in range(2000)]
    titles.append("Norvale cuts oz-5 000 jobs")
    found = Extractor().extract([Document(title=title) for title in titles])
    amounts = [(title, one) for title, events in zip(titles, found, strict=True) for e in events for one in e.amounts]
    assert len(amounts) > 100
    for title, amount in amounts:
        assert math.isfinite(amount["value"]) and title[slice(*amount["span"])] == amount["text"]


def test_events_do_not_depend_on_the_rest_of_the_batch():
    documents = [Document(title=text) for text in random_texts(300)]
    assert Extractor().extract(documents) == [Extractor().extract([replace(one)])[0] for one in documents]


@pytest.mark.parametrize("filler", ["Norvale buys Brightwell and ", "to plan ", "a-", "s' ", "UPDATE 1-"])
def test_a_text_with_no_end_is_read_in_pieces(events, filler):
    assert events(filler * 1500 + "\n\nCorvane cuts jobs")[-1].actor == "Corvane"
