"""The knowledge graph: loading, linking and TransE."""

import json
import logging
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench, Cost, Row, best_seconds, kgevent, process
from kgevent.kb.graph import Graph, rows_of
from kgevent.kb.linker import Linker
from kgevent.kb.load import load_graph
from kgevent.kb.transe import TransESettings, fit_transe
from kgevent.records import Document, Event, to_documents, to_events
from kgevent.store.run import Run
from kgevent.tickers import ticker_key

LINKING_SETS = ("reuters-128", "rss-500", "kore50", "msnbc", "news-fair-v2")
PUBLISHED_MRR = {"codex-s": 0.354, "codex-m": 0.303}
ENTITIES, RELATIONS = 100_000, 50


def speed(bench: Bench) -> Iterator[Row]:
    yield from _linking_speed(bench)
    yield from _query_speed(bench)
    yield from _loading_speed(bench)
    yield from _transe_speed()


def quality(bench: Bench) -> Iterator[Row]:
    yield from _own_tickers(bench)
    if bench.has("kg/finance"):
        yield from _mention_accuracy(bench)
    cost = kgevent("kb", "evaluate", bench.data / "kg/findkg", "--forecast", "--split", "valid")
    scores = json.loads(cost.stdout)
    measure = "Forecast on FinDKG's validation weeks, on which its design was chosen: MRR"
    yield Row(measure, f"{scores['mrr']:.3f} ({cost})", f"decayed counts: {scores['decayed_counts']['mrr']:.3f}")
    for name, published in PUBLISHED_MRR.items():
        cost = kgevent("kb", "evaluate", bench.data / "kg" / name)
        scores = json.loads(cost.stdout)
        result = f"{scores['mrr']:.3f} / {scores['hits_at_10']:.3f} ({cost})"
        yield Row(f"TransE on {name}: filtered test MRR / hits@10", result, f"published, tuned TransE: MRR {published}")


def _unlinked_copy(bench: Bench) -> Path:
    folder = bench.work / "reuters-linked"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(bench.reuters_run(), folder, ignore=shutil.ignore_patterns("links", "graph", "vectors", "models"))
    return folder


def _own_tickers(bench: Bench) -> Iterator[Row]:
    folder = _unlinked_copy(bench)
    kgevent("link", "--run", folder, "--kb", "default")
    run = Run(folder)
    listed = [set(map(ticker_key, tickers)) for tickers in run.documents(["tickers"])["tickers"].to_pylist()]
    documents, in_slot, in_party = set(), set(), set()
    for row, *slots, parties in rows_of(run.events(["doc_row", "actor_ticker", "object_ticker", "parties"])):
        documents.add(row)
        for found, tickers in ((in_slot, slots), (in_party, [party["ticker"] for party in parties])):
            found.update(row for ticker in tickers if ticker and ticker_key(ticker) in listed[row])
    shares = f"{len(in_slot) / len(documents):.1%} / {len(in_slot | in_party) / len(documents):.1%}"
    yield Row("Reuters records linked to one of their own tickers, no `--kb`: by a slot / by a slot or a party", shares)


def _query_speed(bench: Bench) -> Iterator[Row]:
    count = "SELECT ?type (COUNT(*) AS ?n) { ?event kg:eventType ?type } GROUP BY ?type"
    for measure in ("the first, which builds the store", "any later one"):
        cost = kgevent("kb", "query", count, "--run", bench.work / "reuters-linked")
        yield Row(f"`kgevent kb query`, events by type: {measure}", str(cost))
    yield Row(
        "`kgevent kb predict`", str(kgevent("kb", "predict", "AAPL", "sues", "--run", bench.work / "reuters-linked"))
    )


def _linking_speed(bench: Bench) -> Iterator[Row]:
    import spacy
    from spacy.matcher import PhraseMatcher

    folder, graph = _unlinked_copy(bench), load_graph("default")
    cost, run = kgevent("link", "--run", folder, "--kb", "default"), Run(folder)
    table = run.events()
    yield Row(f"`kgevent link`, {len(table):,} events", f"{len(table) / cost.seconds:,.0f} events/s ({cost})")

    table = table.slice(0, 50_000)
    events, documents = to_events(table), to_documents(run.documents())
    documents = [documents[row] for row in table["doc_row"].to_pylist()]
    yield Row("`Linker(graph)`, the built-in graph", f"{best_seconds(lambda: Linker(graph)):.2f} s")
    linker = Linker(graph)
    ours = len(events) / best_seconds(lambda: linker.link(events, documents), 1)
    nlp = spacy.blank("en")
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    for entity in graph.entities:
        matcher.add(entity.id, list(nlp.tokenizer.pipe(filter(None, (entity.label, *entity.aliases)))))
    slots = [slot for event in events for slot in (event.actor, event.object)]
    peer = len(events) / best_seconds(lambda: [matcher(slot) for slot in nlp.tokenizer.pipe(slots)], 1)
    yield Row(
        "`Linker.link`, one core",
        f"{ours:,.0f} events/s",
        f"spaCy PhraseMatcher, which only finds names: {peer:,.0f}",
        ours / peer,
    )


def _random_triples(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(0, (ENTITIES, RELATIONS, ENTITIES), (count, 3))


def _loading_speed(bench: Bench) -> Iterator[Row]:
    triples = _random_triples(1_000_000).tolist()
    layouts = {"tsv": "e{}\tr{}\te{}\n", "nt": "<urn:x:e{}> <urn:x:r{}> <urn:x:e{}> .\n"}
    paths = {ending: bench.work / f"million.{ending}" for ending in layouts}
    for ending, layout in layouts.items():
        paths[ending].write_text("".join(layout.format(*triple) for triple in triples))
    yield Row("`kgevent kb stats`, a million triples as TSV", str(kgevent("kb", "stats", "--kb", paths["tsv"])))
    ours, peer = kgevent("kb", "stats", "--kb", paths["nt"]), _rdflib_parse(paths["nt"])
    yield Row("`kgevent kb stats`, a million N-Triples", str(ours), f"rdflib: {peer}", peer.seconds / ours.seconds)


def _rdflib_parse(path: Path) -> Cost:
    return process(sys.executable, "-c", "import rdflib, sys; rdflib.Graph().parse(sys.argv[1])", path)


def _transe_speed() -> Iterator[Row]:
    """Both sides train on each triple and its reciprocal, with 100 dimensions and batches of 1,024."""
    import torch
    from pykeen.models import ERModel
    from pykeen.training import SLCWATrainingLoop
    from pykeen.triples import CoreTriplesFactory

    from kgevent.kb.transe.model import SparseTable

    logging.getLogger("pykeen").setLevel(logging.ERROR)
    triples = _random_triples(300_000)
    graph = Graph.of(facts=[(f"e{head}", f"r{relation}", f"e{tail}") for head, relation, tail in triples.tolist()])
    fit_transe([("warm", "up", "first")], TransESettings(epochs=1))
    for negatives, peer_count in ((1, 300_000), (256, 10_000)):
        settings = TransESettings(epochs=1, negatives=negatives, device="cpu")
        ours = len(triples) / best_seconds(lambda settings=settings: fit_transe(graph, settings), 1)
        few = triples[:peer_count]
        both_ways = torch.from_numpy(np.concatenate([few, few[:, ::-1] + [0, RELATIONS, 0]]))
        facts = CoreTriplesFactory(both_ways, ENTITIES, 2 * RELATIONS)
        # As an expert would: sparse gradients and Adagrad. The stock model updates every row at every step.
        model = ERModel(
            triples_factory=facts,
            interaction="TransE",
            interaction_kwargs={"p": 2},
            entity_representations=SparseTable(ENTITIES, settings.dim),
            relation_representations=SparseTable(2 * RELATIONS, settings.dim),
            random_seed=0,
        )
        loop = SLCWATrainingLoop(
            model=model,
            triples_factory=facts,
            optimizer="Adagrad",
            negative_sampler_kwargs={"num_negs_per_pos": negatives},
            automatic_memory_optimization=False,
        )
        start = time.perf_counter()
        loop.train(facts, num_epochs=1, batch_size=settings.batch_size, use_tqdm=False, pin_memory=False)
        peer = peer_count / (time.perf_counter() - start)
        measure = f"`fit_transe`, {ENTITIES:,} entities, negatives per triple: {negatives}"
        yield Row(measure, f"{ours:,.0f} triples/s", f"PyKEEN, sparse with Adagrad: {peer:,.0f}", ours / peer)


def _mention_accuracy(bench: Bench) -> Iterator[Row]:
    """Each gold mention is given as an event's actor, in its document. An abstention counts as wrong."""
    graph = load_graph(bench.data / "kg/finance")
    linker, counts = Linker(graph), Counter[tuple[str, str]]()
    for name in LINKING_SETS:
        for number, line in enumerate((bench.data / f"linking/{name}.jsonl").read_bytes().splitlines()):
            record = json.loads(line)
            gold = [mention for mention in record["mentions"] if mention["id"] in graph.rows]
            events = [Event(actor=one["surface"], field="body", actor_span=(one["start"], one["end"])) for one in gold]
            linker.link(events, [Document(body=record["text"])] * len(events))
            for mention, event in zip(gold, events, strict=True):
                groups = ["all five sets", name]
                groups += ["the half of the documents not read in development"] * (number % 2)
                groups += ["listed companies"] * bool(graph.entity(mention["id"]).tickers)
                outcomes = {"gold": True, "linked": event.actor_entity, "right": event.actor_entity == mention["id"]}
                counts.update((group, outcome) for group in groups for outcome, holds in outcomes.items() if holds)
    for group in sorted({group for group, _ in counts}, key=lambda group: (group in LINKING_SETS, group)):
        gold, linked, right = (counts[group, outcome] for outcome in ("gold", "linked", "right"))
        yield Row(
            f"Linking in-graph mentions, {group}: accuracy / precision",
            f"{right / gold:.3f} / {right / linked:.3f} (n = {gold})",
        )
