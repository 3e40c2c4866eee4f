"""The embed stage: fit an encoder on a run, store it under a name, and encode the run's shards with it."""

import sys
import uuid
from dataclasses import asdict, replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from kgevent.console import progress
from kgevent.device import pick_device
from kgevent.embedding.details import Details
from kgevent.embedding.encoder import Encoder, FitRecord, load_encoder, stored_method, word_vectors
from kgevent.embedding.inputs import READ_COLUMNS, SLOTS
from kgevent.embedding.methods.base import FitInputs, Graphs, VectorMethod
from kgevent.embedding.sample import Sample, sample_events, sample_texts
from kgevent.embedding.settings import METHODS, PAPER_DIM, EmbedSettings
from kgevent.embedding.training.loop import Checkpoint
from kgevent.embedding.words.sources import file_words, pretrained_words, skipgram_words
from kgevent.embedding.words.table import WordTable
from kgevent.kb.graph import Graph, rows_of
from kgevent.kb.stage.graph import linked_subgraph, run_graph
from kgevent.kb.stage.linking import stored_graph
from kgevent.records import TEXT_FIELDS
from kgevent.stamps import stamp
from kgevent.store import files
from kgevent.store.run import Run
from kgevent.store.shards import Shard, ShardFiles
from kgevent.store.workers import Workers
from kgevent.text.semantics.definitions import definitions
from kgevent.times import published_by

_CODE = stamp(Path(__file__).parent)


def starting_words(settings: EmbedSettings) -> WordTable | None:
    """The pretrained table or the user's file. None if the method has no words, or learns them from the run."""
    words = settings.resolved().words
    if words is None or words == "skipgram":
        return None
    file = settings.word_file()
    return file_words(file) if file else pretrained_words(str(words))


def fit_stamp(run: Run, settings: EmbedSettings, words: WordTable | None) -> str:
    """Equal only if fitting again would give the same encoder. `words` is the table that it starts from."""
    settings = settings.resolved()
    chosen = asdict(settings) | {"words": words.stamp if words else settings.words, "device": None}
    graph = run.manifest.get("link") if settings.reads("names") or settings.reads("facts") else None
    news = []
    for shard in run.shards:
        documents = run.shard_documents(shard, ["key", "published"])
        if keys := documents["key"].filter(published_by(documents["published"], settings.cut_off)).to_pylist():
            news.append(stamp(keys))
    return stamp(_CODE, _source_of(METHODS[settings.method]), chosen, run.event_files.stamp, news, graph)


def _source_of(method: type) -> Path | str:
    """A user's method may be edited between two fits. One that has no file, as in a notebook, is always new."""
    file = getattr(sys.modules.get(method.__module__), "__file__", None)
    return Path(file) if file and Path(file).is_file() else uuid.uuid4().hex


def fit_encoder(
    run: Run, settings: EmbedSettings, words: WordTable | None = None, checkpoint: Path | None = None
) -> Encoder:
    """Fit on the run's events up to `settings.until`. Graph methods need a linked run. Only `checkpoint` is written.

    `words` stands in for `starting_words(settings)`.
    """
    settings = settings.resolved()
    pick_device(settings.device)
    sample, depth = sample_events(run, settings), run.manifest["extract"]["hypernym_depth"]
    inputs = FitInputs(
        replace(settings, dim=settings.network_width or None),
        sample,
        depth,
        Checkpoint(checkpoint) if checkpoint else None,
        get_words=lambda: words or starting_words(settings) or _skipgram_words(run, sample, settings),
        get_names=lambda: stored_graph(run).as_of(settings.cut_off) if "link" in run.manifest else None,
        get_graphs=lambda: _graphs(run, sample, settings),
    )
    fitted, latest = METHODS[settings.method]().fit(inputs), sample.latest
    if latest and fitted.lookup.links:
        latest = max(latest, _last_date(fitted.lookup.links.graph))
    extraction = {name: run.manifest["extract"].get(name, "") for name in ("parser", "types")}
    details, width = None, settings.width - settings.network_width
    if width:
        texts = sample_texts(run, settings, run.manifest["extract"].get("fields"))
        types = list(dict.fromkeys(rule.type for rule in definitions(extraction["types"]).rules))
        vectors = partial(word_vectors, fitted.module, fitted.lookup)
        details = Details.fit(texts, vectors, types, width, teach=inputs.words.source == "minilm")
    resolved = asdict(settings) | {"dim": fitted.dim + width}
    resolved["words"] = inputs.words.source if settings.reads("words") else None
    del resolved["device"]
    fit = FitRecord(resolved, fitted.arguments, len(sample.events), latest, depth, fitted.losses, extraction)
    return Encoder(fit, fitted.module, fitted.lookup, sample.word_hashes(), details)


def _skipgram_words(run: Run, sample: Sample, settings: EmbedSettings) -> WordTable:
    # The events too, for their lemmas: headlines say "buys", and predicates "buy".
    facts = map(" ".join, rows_of(sample.events.select(SLOTS)))
    dim = settings.width if METHODS[settings.method].DIM is None else None
    return skipgram_words([*sample_texts(run, settings, TEXT_FIELDS), *facts], dim or PAPER_DIM, settings.seed)


def _graphs(run: Run, sample: Sample, settings: EmbedSettings) -> Graphs:
    names = stored_graph(run).as_of(settings.cut_off)
    whole = len(names.triples) <= max(METHODS[settings.method].WHOLE_GRAPH_FACTS, len(sample.events))
    return Graphs(names, (run_graph if whole else linked_subgraph)(run, settings.cut_off))


def _last_date(graph: Graph) -> str:
    return max([pc.max(graph.table["start"]).as_py() or "", *(entity.start or "" for entity in graph.entities)])


def encoder_folder(run: Run, name: str) -> Path:
    return run.named_folder("vectors", name) / "encoder"


def stored_encoder(run: Run, name: str) -> Encoder:
    return load_encoder(encoder_folder(run, name))


def saved_at(run: Run, name: str) -> int:
    """Changes when the encoder is fitted again."""
    with files.reading(encoder_folder(run, name)):
        return encoder_folder(run, name).stat().st_mtime_ns


def vector_files(run: Run, name: str) -> ShardFiles:
    return ShardFiles(run.named_folder("vectors", name) / "shards", run.event_files.stamp, ".npy")


def stored_vectors(run: Run, name: str) -> list[np.ndarray]:
    """One memory-mapped array for each shard, row for row with its events."""
    return [files.read_array(vector_files(run, name).path(shard)) for shard in run.shards]


def encode_shards(run: Run, name: str, workers: Workers, device: str) -> None:
    """Encode the shards that have no vectors yet. The caller holds the lock."""
    shards = vector_files(run, name)
    missing, method = shards.missing(run.shards), METHODS[stored_method(encoder_folder(run, name))]
    try:
        with progress("Encoding", len(missing)) as advance:
            for _ in workers.map(partial(_encode_shard, run.path, name, device, method), missing):
                advance(1)
    finally:
        _encoder.cache_clear()
    shards.drop_stale()


@lru_cache(maxsize=1)
def _encoder(folder: Path, version: int, device: str) -> Encoder:
    """`version` is in the key because a cluster's workers outlive a refit."""
    return load_encoder(folder).to(pick_device(device))


def _encode_shard(run_path: Path, name: str, device: str, method: type[VectorMethod], shard: Shard) -> None:
    METHODS.name_of(method)  # a worker has not seen the user's script register it
    run = Run(run_path)
    encoder = _encoder(encoder_folder(run, name), saved_at(run, name), device)
    vectors = encoder.encode(run.shard_events(shard, READ_COLUMNS, links=False))
    files.write_array(vector_files(run, name).path(shard), vectors)
