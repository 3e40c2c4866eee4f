"""Event vectors: speed beside MiniLM and plain einsum, and quality on similarity sets, probes and retrieval."""

import copy
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

import kgevent
from benchmarks import harness
from benchmarks import vector_scores as scores
from benchmarks.harness import Bench, Row, best_seconds
from kgevent.embedding.encoder import Encoder
from kgevent.embedding.inputs import COLUMNS
from kgevent.embedding.lookup import WordLookup
from kgevent.embedding.networks.tensor import TensorBlock, TensorNetwork
from kgevent.embedding.precision import has_bfloat16
from kgevent.embedding.sentences import MODEL, encode_sentences
from kgevent.embedding.settings import FULL_RANK, METHODS, PAPER_DIM, EmbedSettings
from kgevent.embedding.stage import fit_encoder
from kgevent.embedding.training import margin
from kgevent.embedding.training.loop import Trainer
from kgevent.embedding.words.sources import pretrained_words
from kgevent.embedding.words.vocabulary import VERB, Vocabulary
from kgevent.records import to_events
from kgevent.store.run import Run
from kgevent.text.rules.triples import event_from_triple

QUERY = "Oracle sues Google"
SMALL = 1000  # headlines
ENCODED = 50_000
PEER_ENCODED = 3000
MARGIN_SAMPLE = 50_000


def speed(bench: Bench) -> Iterator[Row]:
    run, small = bench.reuters_run(), _small_run(bench)
    pretrained_words()  # built once for each machine, so not part of any command's time
    for folder, size in ((small, f"{SMALL:,} headlines"), (run, "all of Reuters")):
        shutil.rmtree(folder / "vectors" / "ntn", ignore_errors=True)
        yield Row(f"`embed --method ntn`, {size}", str(harness.kgevent("embed", "--run", folder)))
        kgevent.link(folder)  # or else the first search would
        cost = harness.kgevent("similar", QUERY, "--run", folder, "--method", "ntn")
        yield Row(f"`similar`, {size}", str(cost))
    script = f"import kgevent; kgevent.load({str(run)!r}, 'ntn').encode([('Oracle', 'sue', 'Google')])"
    yield Row("`kgevent.load` and one tuple, whole process", str(harness.process(sys.executable, "-c", script)))
    index = kgevent.EventIndex(run, "ntn")
    yield Row("`EventIndex.search`, all of Reuters", f"{best_seconds(lambda: index.search(QUERY)):.2f} s")
    yield from _encoding_rates(run)
    yield _training_rate(small)


def _small_run(bench: Bench) -> Path:
    documents = Run(bench.reuters_run()).documents(["id", "published", "title"])
    news = bench.work / "vectors-small.jsonl"
    documents.slice(len(documents) // 2, SMALL).to_pandas().to_json(news, orient="records", lines=True)
    kgevent.extract_news(news, bench.work / "vectors-small", workers=1)
    return bench.work / "vectors-small"


def _encoding_rates(run: Path) -> Iterator[Row]:
    """Ours is timed once on each input, so that no cache has seen it."""
    from sentence_transformers import SentenceTransformer

    encoder, peers = kgevent.load(run, "ntn"), {"all-MiniLM-L6-v2": SentenceTransformer(MODEL, device="cpu")}
    if has_bfloat16("cpu"):
        peers["in bfloat16"] = SentenceTransformer(MODEL, device="cpu").bfloat16()
    encoder.encode_news("Norvale said on Monday that it has agreed to buy the rest of Brightwell.")  # loads the parser
    events = to_events(Run(run).events().slice(0, ENCODED))
    tuples = list(dict.fromkeys(event.triple for event in events if event.verb))[: ENCODED // 5]
    distinct = Run(run).documents(["title"])["title"].unique().to_pylist()
    titles, others = distinct[-ENCODED:], distinct[:PEER_ENCODED]
    for measure, encode, inputs in (
        (f"`encode_news`, {PEER_ENCODED:,} headlines, extraction included", encoder.encode_news, others),
        ("`encode`, extracted events", encoder.encode, events),
        ("`encode`, tuples, which it must first give types", encoder.encode, tuples),
        (f"`encode_news`, {ENCODED:,} headlines, extraction included", encoder.encode_news, titles),
    ):
        texts = [
            one if isinstance(one, str) else scores.sentence(one) for one in inputs[:: len(inputs) // PEER_ENCODED]
        ]
        rate = len(inputs) / best_seconds(partial(encode, inputs), 1)
        rates = {
            name: len(texts) / best_seconds(partial(peer.encode, texts, batch_size=128), 2)
            for name, peer in peers.items()
        }
        figures = "; ".join(f"{name}: {own:,.0f} /s ({rate / own:.1f}x)" for name, own in rates.items())
        yield Row(measure, f"{rate:,.0f} /s", figures, rate / max(rates.values()))


def _training_rate(run: Path) -> Row:
    """Whole steps at the paper's shape, optimiser included. The peer runs the same blocks through einsum."""
    words = pretrained_words().narrowed(PAPER_DIM)
    network = TensorNetwork(words.vocabulary.size, PAPER_DIM, PAPER_DIM, FULL_RANK, normalised=False)
    network.slots.words.data = torch.from_numpy(words.with_spelling_rows())
    rows = WordLookup(words.vocabulary).rows(Run(run).events(COLUMNS))
    objective = margin.Margin(network, rows, words, seed=0)
    trainer, random = Trainer(objective, len(rows), seed=0), np.random.default_rng(0)
    events = np.arange(objective.batch_size)
    actor, action, object = network.read(rows.batch(events)).unbind(1)

    def block(weights: TensorBlock, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        bilinear = torch.einsum("ny,yxi,nx->ni", y, weights.tensor, x)
        return torch.tanh(bilinear + x @ weights.left_weight + y @ weights.right_weight + weights.bias)

    def score(actors: torch.Tensor) -> torch.Tensor:
        halves = block(network.actor_block, actors, action), block(network.object_block, action, object)
        return block(network.event_block, *halves) @ objective.score

    def einsum_step() -> None:
        hinge = torch.relu(1 - score(actor) + score(actor.roll(1, 0))).mean()
        objective.zero_grad()
        (hinge + margin.PENALTY * sum(weights.square().sum() for weights in trainer.dense)).backward()
        trainer.optimiser.step()

    rate = len(events) / best_seconds(lambda: trainer.step(events, random), 10)
    peer_rate = len(events) / best_seconds(einsum_step, 10)
    measure = f"Margin training, d = k = 100, full rank, {'bfloat16' if has_bfloat16('cpu') else 'float32'}"
    return Row(measure, f"{rate:,.0f} events/s", f"einsum: {peer_rate:,.0f} events/s", rate / peer_rate)


def quality(bench: Bench) -> Iterator[Row]:
    run, sets = bench.reuters_run(), bench.data / "similarity"
    small = Run(_small_run(bench))
    kgevent.link(small.path, bench.data / "kg/finance" if bench.has("kg/finance") else "default")
    encoders = {method: kgevent.embed(small.path, method) for method in METHODS if "text" not in METHODS[method].READS}
    ntn, titles_and_leads = kgevent.embed(run), scores.title_and_lead_events(Run(run))

    def minilm(events: Sequence[scores.Triple]) -> np.ndarray:
        return encode_sentences([scores.sentence(event) for event in events])

    def minilm_by_slot(events: Sequence[scores.Triple]) -> np.ndarray:
        return np.hstack([encode_sentences(slot) for slot in zip(*map(scores.slots, events), strict=True)])

    def retrieval(encode: scores.Encode) -> float:
        return scores.retrieval(*map(encode, titles_and_leads))

    def beside_minilm(measure: str, score: Callable[[scores.Encode], str], ours: str = "") -> Row:
        peer = f"all-MiniLM-L6-v2: {score(minilm)}; on each slot, concatenated: {score(minilm_by_slot)}"
        return Row(f"Default `ntn`: {measure}", ours or score(ntn.encode), peer)

    yield beside_minilm(
        "transitive similarity, rho (95% interval), on the 54 pairs that chose our settings",
        lambda encode: "{:.2f} ({:.2f} to {:.2f})".format(*scores.transitive(encode, sets)),
    )
    yield beside_minilm(
        "hard similarity, extended, on the 500 cases that chose our settings",
        lambda encode: f"{scores.hard(encode, sets):.2f}",
    )
    blind = _without_verbs(ntn, scores.probe_verbs())
    for measure, probe in scores.NEARER_THAN.items():
        shares = f"{probe(blind):.0%} with the verbs held out; {probe(ntn.encode):.0%} as shipped"
        yield beside_minilm(
            f"a paraphrase is nearer than {measure}", lambda encode, probe=probe: f"{probe(encode):.0%}", shares
        )
    yield beside_minilm(
        f"the same, for {len(scores.PROBES['unlisted'])} antonyms that are in none of our lists",
        lambda encode: f"{scores.opposites(encode, 'unlisted'):.0%}",
    )
    of_verbs = [pair for pair in zip(*titles_and_leads, strict=True) if all(event.verb for event in pair)]
    for what, pairs in {"event": titles_and_leads, "event with a verb": tuple(zip(*of_verbs, strict=True))}.items():
        yield beside_minilm(
            f"a title's {what} finds its lead's among {len(pairs[0]):,}, MRR",
            lambda encode, pairs=pairs: f"{scores.retrieval(*map(encode, pairs)):.2f}",
        )
    titles, leads = scores.titles_and_leads(Run(run))
    ours, peer = (scores.retrieval(encode(titles), encode(leads)) for encode in (ntn.encode_news, encode_sentences))
    yield Row(
        f"`encode_news`: a whole title finds its lead among {len(titles):,}, MRR",
        f"{ours:.2f}",
        f"all-MiniLM-L6-v2: {peer:.2f}",
    )

    gaps = {method: scores.founder_gaps(encoders[method].encode) for method in ("kgeb", "ntn")}
    measure = '`kgeb`: "Steve Jobs quits Apple" is nearer "Bill Gates leaves Microsoft" than "John leaves Starbucks" by'
    yield Row(measure, f"{gaps['kgeb'][0]:+.2f}", f"`ntn`: {gaps['ntn'][0]:+.2f}")
    measure = f"`kgeb`: the same, mean of {len(gaps['ntn'])} cases with six founders"
    yield Row(measure, f"{gaps['kgeb'].mean():+.2f}", f"`ntn`: {gaps['ntn'].mean():+.2f}")

    variants = {f"`{method}` on {SMALL:,} headlines": encoder for method, encoder in encoders.items()}
    variants[f"`ntn --words spacy` on {SMALL:,} headlines"] = fit_encoder(small, EmbedSettings(words="spacy"))
    published = EmbedSettings(objective="margin", max_events=MARGIN_SAMPLE)
    variants[f"`ntn --objective margin` on {MARGIN_SAMPLE:,} events"] = fit_encoder(Run(run), published)
    for name, encoder in variants.items():
        figures = (scores.transitive(encoder.encode, sets)[0], scores.hard(encoder.encode, sets))
        probes = (scores.roles(encoder.encode), scores.opposites(encoder.encode, "directions"))
        result = " / ".join(f"{figure:.2f}" for figure in (*figures, *probes, retrieval(encoder.encode)))
        yield Row(f"{name}: rho / hard / roles / direction / retrieval MRR", result)


def _without_verbs(encoder: Encoder, verbs: set[str]) -> scores.Encode:
    """As if no list knew these verbs: they have no verb entry, through which WordNet reaches them, and no direction."""
    hidden, blind = {VERB + verb for verb in verbs}, copy.copy(encoder)
    keys = [f"hidden {key}" if key in hidden else key for key in encoder.lookup.vocabulary.keys]
    blind.lookup = replace(encoder.lookup, vocabulary=Vocabulary(keys))
    return lambda triples: blind.encode([replace(event_from_triple(*triple), direction=0) for triple in triples])
