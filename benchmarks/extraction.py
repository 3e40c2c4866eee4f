"""Extraction: speed against textacy; F1 on headlines and on CaRB; generalisation; Universal Dependencies trees."""

import gzip
import json
import random
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

from sklearn.metrics import roc_auc_score

import kgevent
from benchmarks import harness
from benchmarks.harness import Bench, Row, best_seconds
from benchmarks.textacy_peer import load_textacy
from kgevent.records import Document, Event
from kgevent.text import lexicon
from kgevent.text.extractor import Extractor, prepare

HEADLINES = 50_000
CASES: dict[str, Callable[[str], str]] = {"as written": str, "in Title Case": str.title, "in CAPITALS": str.upper}


def _titles(news: Path, limit: int) -> list[str]:
    with gzip.open(news, "rt", encoding="utf-8") as lines:
        titles = sorted({json.loads(line)["title"] for line in lines})
    return random.Random(0).sample(titles, limit)


def speed(bench: Bench, headlines: int = HEADLINES) -> Iterator[Row]:
    prepare()
    titles = _titles(bench.reuters_news, headlines)
    news, run = bench.work / "distinct.jsonl", bench.work / "distinct"
    news.write_text("".join(json.dumps({"title": title}) + "\n" for title in titles), encoding="utf-8")
    shutil.rmtree(run, ignore_errors=True)
    ours = harness.kgevent("extract", news, "--run", run, "--workers", 2)
    peer = harness.process(sys.executable, "-m", "benchmarks.textacy_peer", news)
    yield Row(
        f"`kgevent extract`, {headlines:,} distinct Reuters headlines, two processes",
        f"{headlines / ours.seconds:,.0f} a second; {ours}",
        f"textacy: {headlines / peer.seconds:,.0f} a second; {peer}",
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
    with gzip.open(bench.reuters_news, "rt", encoding="utf-8") as lines:
        leads = list(
            dict.fromkeys(lead for line in lines if (lead := json.loads(line).get("abstract", "")).endswith("."))
        )
    kgevent.extract(leads[-10:])  # loads the parser
    for kind, texts, size in (
        ("headline", titles, 1),
        ("headlines", titles[10:], headlines // 25),
        ("lead paragraphs", leads, headlines // 100),
    ):
        our_seconds, peer_seconds = (_seconds_on_new_texts(call, texts, size) for call in (kgevent.extract, textacy))
        yield Row(
            f"`kgevent.extract`, {size:,} {kind}, once loaded",
            f"{our_seconds * 1000:,.1f} ms",
            f"textacy: {peer_seconds * 1000:,.1f} ms",
            peer_seconds / our_seconds,
        )


def _seconds_on_new_texts(call: Callable[[list[str]], object], texts: list[str], size: int) -> float:
    """Each repeat reads other texts, so that no cache of results helps."""
    batches = (texts[start : start + size] for start in count(0, size))
    return best_seconds(lambda: call(next(batches)))


def quality(bench: Bench) -> Iterator[Row]:
    sys.path.append(str(bench.scoring))
    yield from _headline_rows(bench, import_module("headline_score"))
    yield _carb_row(bench, import_module("carb_score"))
    yield from _coverage_rows(bench)
    yield from _tree_rows(bench)


def _extract(texts: list[str]) -> list[list[Event]]:
    return Extractor().extract([Document(title=text) for text in texts])


def _scores(f1: float, precision: float, recall: float) -> str:
    return f"F1 {f1:.3f} (precision {precision:.3f}, recall {recall:.3f})"


def _headline_rows(bench: Bench, scorer: Any) -> Iterator[Row]:
    headlines, gold = (scorer.read(bench.data / f"headlines/{name}.jsonl") for name in ("headlines", "gold"))
    labels = {row["id"]: row["events"] for row in gold}
    textacy = load_textacy(lemmas=True)
    for name, case in CASES.items():
        titles = [case(headline["title"]) for headline in headlines]
        ours, peer = (
            [{**event, "doc_id": row["id"]} for row, events in zip(headlines, found, strict=True) for event in events]
            for found in ([map(asdict, events) for events in _extract(titles)], textacy(titles))
        )
        measure = f"{len(titles)} model-labelled headlines, {name}"
        every, ours = ours, [event for event in ours if event["verb"]]  # the labels cover only verbs
        yield Row(measure, _scores(*scorer.score(gold, ours)), f"textacy: F1 {scorer.score(gold, peer)[0]:.3f}")
        if case is str:
            yield Row(
                "The same, with every event that has no verb counted as wrong", _scores(*scorer.score(gold, every))
            )
            right = [any(scorer.matches(label, event) for label in labels[event["doc_id"]]) for event in ours]
            ranking = roc_auc_score(right, [event["confidence"] for event in ours])
            yield Row("Confidence on those headlines: right events above wrong ones", f"AUC {ranking:.2f}")


def _carb_row(bench: Bench, scorer: Any) -> Row:
    sentences = (bench.data / "carb/dev_sentences.txt").read_text(encoding="utf-8").splitlines()
    gold = scorer.read_gold(bench.data / "carb/dev_gold.tsv")

    def score(found: list[list[dict[str, Any]]]) -> tuple[float, float, float]:
        tuples = (list(map(_as_written, events)) for events in found)
        return scorer.score(gold, dict(zip(map(scorer.key, sentences), tuples, strict=True)))

    ours = score([list(map(asdict, events)) for events in _extract(sentences)])
    return Row(
        "CaRB, development split", _scores(*ours), f"textacy: F1 {score(load_textacy(lemmas=True)(sentences))[0]:.3f}"
    )


def _as_written(event: dict[str, Any]) -> tuple[str, list[str], float]:
    roles = ("object", "actor") if event.get("voice") == "passive" else ("actor", "object")
    arguments = [*(event[role] for role in roles), *event.get("modifiers", ())]
    return event["action"], list(filter(None, arguments)), event.get("confidence", 1.0)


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
