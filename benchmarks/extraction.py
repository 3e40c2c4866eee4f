"""Extraction: speed against textacy; F1 on headlines and on CaRB; generalisation; Universal Dependencies trees."""

import json
import random
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

from sklearn.metrics import roc_auc_score

import kgevent
from benchmarks import harness
from benchmarks.harness import Bench, Row, best_seconds, json_lines
from benchmarks.scorers import carb, headlines
from benchmarks.textacy_peer import load_textacy
from kgevent.records import Document, Event
from kgevent.text import lexicon
from kgevent.text.extractor import Extractor, prepare

HEADLINES = 50_000
CASES: dict[str, Callable[[str], str]] = {"as written": str, "in Title Case": str.title, "in CAPITALS": str.upper}


def _titles(news: Path, limit: int) -> list[str]:
    titles = sorted({row["title"] for row in json_lines(news)})
    return random.Random(0).sample(titles, limit)


def speed(bench: Bench, size: int = HEADLINES) -> Iterator[Row]:
    prepare()
    titles = _titles(bench.reuters_news, size)
    news, run = bench.work / "distinct.jsonl", bench.work / "distinct"
    news.write_text("".join(json.dumps({"title": title}) + "\n" for title in titles), encoding="utf-8")
    shutil.rmtree(run, ignore_errors=True)
    ours = harness.kgevent("extract", news, "--run", run, "--workers", 2)
    peer = harness.process(sys.executable, "-m", "benchmarks.textacy_peer", news)
    yield Row(
        f"`kgevent extract`, {size:,} distinct Reuters headlines, two processes",
        f"{size / ours.seconds:,.0f} a second; {ours}",
        f"textacy: {size / peer.seconds:,.0f} a second; {peer}",
        peer.seconds / ours.seconds,
    )

    ours = harness.process(sys.executable, "-c", "import kgevent; kgevent.extract(['Oracle sues Google'])")
    peer = harness.process(
        sys.executable, "-c", "import benchmarks.textacy_peer as peer; peer.load_textacy()(['Oracle sues Google'])"
    )
    yield Row(
        "`kgevent.extract`, one headline in a new process", str(ours), f"textacy: {peer}", peer.seconds / ours.seconds
    )

    textacy = load_textacy()
    abstracts = (row.get("abstract", "") for row in json_lines(bench.reuters_news))
    leads = list(dict.fromkeys(lead for lead in abstracts if lead.endswith(".")))
    kgevent.extract(leads[-10:])  # loads the parser
    for kind, texts, batch in (
        ("headline", titles, 1),
        ("headlines", titles[10:], size // 25),
        ("lead paragraphs", leads, size // 100),
    ):
        our_seconds, peer_seconds = (_seconds_on_new_texts(call, texts, batch) for call in (kgevent.extract, textacy))
        yield Row(
            f"`kgevent.extract`, {batch:,} {kind}, once loaded",
            f"{our_seconds * 1000:,.1f} ms",
            f"textacy: {peer_seconds * 1000:,.1f} ms",
            peer_seconds / our_seconds,
        )


def _seconds_on_new_texts(call: Callable[[list[str]], object], texts: list[str], size: int) -> float:
    """Each repeat reads other texts, so that no cache of results helps."""
    batches = (texts[start : start + size] for start in count(0, size))
    return best_seconds(lambda: call(next(batches)))


def quality(bench: Bench) -> Iterator[Row]:
    if bench.has("headlines"):
        yield from _headline_rows(bench)
    yield _carb_row(bench)
    yield from _coverage_rows(bench)
    yield from _tree_rows(bench)


def _extract(texts: list[str]) -> list[list[Event]]:
    return Extractor().extract([Document(title=text) for text in texts])


def events_by_text(texts: list[str]) -> list[list[dict[str, Any]]]:
    return [list(map(asdict, events)) for events in _extract(texts)]


def _headline_rows(bench: Bench) -> Iterator[Row]:
    rows, gold = (json_lines(bench.data / f"headlines/{name}.jsonl") for name in ("headlines", "gold"))
    title_of, labels = {row["id"]: row["title"] for row in rows}, [row["events"] for row in gold]
    textacy = load_textacy(lemmas=True)
    for name, case in CASES.items():
        titles = [case(title_of[row["id"]]) for row in gold]
        every = events_by_text(titles)
        ours = [[event for event in events if event["verb"]] for events in every]  # the labels cover only verbs
        peer = f"textacy: F1 {headlines.score(labels, textacy(titles)).f1:.3f}"
        yield Row(f"{len(titles)} model-labelled headlines, {name}", str(headlines.score(labels, ours)), peer)
        if case is str:
            yield Row(
                "The same, with every event that has no verb counted as wrong", str(headlines.score(labels, every))
            )
            outcomes = [
                (any(headlines.is_right(label, event) for label in wanted), event["confidence"])
                for wanted, events in zip(labels, ours, strict=True)
                for event in events
            ]
            ranking = roc_auc_score(*zip(*outcomes, strict=True))
            yield Row("Confidence on those headlines: right events above wrong ones", f"AUC {ranking:.2f}")


def _carb_row(bench: Bench) -> Row:
    sentences = (bench.data / "carb/dev_sentences.txt").read_text(encoding="utf-8").splitlines()
    labels = carb.read_labels(bench.data / "carb/dev_gold.tsv", sentences)
    ours, peer = (
        carb.score(labels, [list(map(_as_written, events)) for events in extract(sentences)])
        for extract in (events_by_text, load_textacy(lemmas=True))
    )
    return Row("CaRB, development split", str(ours), f"textacy: F1 {peer.f1:.3f}")


def _as_written(event: dict[str, Any]) -> carb.Extraction:
    roles = ("object", "actor") if event.get("voice") == "passive" else ("actor", "object")
    arguments = [*(event[role] for role in roles), *event.get("modifiers", ())]
    return carb.Extraction(event["action"], list(filter(None, arguments)), event.get("confidence", 1.0))


def _coverage_rows(bench: Bench) -> Iterator[Row]:
    found = _extract(_titles(bench.reuters_news, 20_000))
    events = [event for events in found for event in events if event.verb]
    shares = (
        sum(any(getattr(e, field) for e in events) for events in found) / len(found) for field in ("id", "verb", "type")
    )
    yield Row(
        f"Headlines, of {len(found):,} from Reuters, with an event / a verb's event / a typed event",
        " / ".join(map("{:.1%}".format, shares)),
    )
    classed = sum(event.action_class[-1].isdigit() for event in events)
    yield Row("Their verbs with a VerbNet class", f"{classed / len(events):.1%}")
    heads = [(noun, words) for e in events for noun, words in ((e.actor_class, e.actor), (e.object_class, e.object))]
    common = [noun for noun, words in heads if noun and (noun == "amount" or noun in words)]
    in_wordnet = sum(bool(lexicon.noun_sense(noun)) for noun in common)
    yield Row("Their lower-case head nouns with a WordNet sense", f"{in_wordnet / len(common):.1%}")


def _tree_rows(bench: Bench) -> Iterator[Row]:
    """These trees have no gold events, so the default parser is scored against the events of the gold trees."""
    for name, file in (("PUD news sentences", "pud_news.conllu"), ("GUM titles", "gum_wikinews_headlines.conllu")):
        blocks = (bench.data / "trees" / file).read_text(encoding="utf-8").strip().split("\n\n")
        texts = [block.partition("# text = ")[2].partition("\n")[0] for block in blocks]
        from_trees = Extractor().extract([Document(title=t, conllu=b) for t, b in zip(texts, blocks, strict=True)])
        gold, ours = (
            {
                (at, e.predicate, e.actor_class, e.object_class)
                for at, events in enumerate(found)
                for e in events
                if e.verb
            }
            for found in (from_trees, _extract(texts))
        )
        yield Row(
            f"Rules on gold Universal Dependencies trees, {len(blocks)} {name}",
            f"{len({at for at, *_ in gold}) / len(blocks):.1%} give an event; the default parser's events "
            f"agree with theirs at F1 {2 * len(gold & ours) / (len(gold) + len(ours)):.2f}",
        )
