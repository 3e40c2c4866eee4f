"""The embed stage: fit an encoder on a run, store it under a name, and encode the run's shards with it."""

from dataclasses import asdict
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from kgevent.console import progress
from kgevent.device import pick_device
from kgevent.embedding import fitting
from kgevent.embedding.encoder import Encoder, FitRecord, load_encoder
from kgevent.embedding.inputs import COLUMNS, SLOTS
from kgevent.embedding.sample import Sample, sample_events, sample_texts
from kgevent.embedding.settings import GRAPH_METHODS, PAPER_DIM, EmbedSettings
from kgevent.embedding.training.loop import Checkpoint
from kgevent.embedding.words.sources import file_words, pretrained_words, skipgram_words
from kgevent.embedding.words.table import WordTable
from kgevent.kb.graph import Graph, rows_of
from kgevent.kb.stage import linked_subgraph, run_graph, stored_graph
from kgevent.stamps import stamp
from kgevent.store import files
from kgevent.store.run import Run
from kgevent.store.shards import Shard, ShardFiles
from kgevent.store.workers import Workers
from kgevent.times import published_by

# Of a graph with more facts than this, and than there are events, only the part that the news touches is learnt.
WHOLE_GRAPH_FACTS = {"kgeb": 200_000, "transe": 5_000, "multichannel": 5_000}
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
    graph = run.manifest.get("link") if settings.method in (*GRAPH_METHODS, "discrete") else None
    news = []
    for shard in run.shards:
        documents = run.shard_documents(shard, ["key", "published"])
        if keys := documents["key"].filter(published_by(documents["published"], settings.cut_off)).to_pylist():
            news.append(stamp(keys))
    return stamp(_CODE, chosen, run.event_files.stamp, news, graph)


def fit_encoder(
    run: Run, settings: EmbedSettings, words: WordTable | None = None, checkpoint: Path | None = None
) -> Encoder:
    """Fit on the run's events up to `settings.until`. Graph methods need a linked run. Only `checkpoint` is written.

    `words` stands in for `starting_words(settings)`.
    """
    settings = settings.resolved()
    pick_device(settings.device)
    sample, depth = sample_events(run, settings), run.manifest["extract"]["hypernym_depth"]
    latest, source = sample.latest, None
    if settings.method == "discrete":
        graph = stored_graph(run).as_of(settings.cut_off) if "link" in run.manifest else None
        fitted = fitting.fit_discrete(settings, depth, graph)
    else:
        words = words or starting_words(settings) or _skipgram_words(run, sample, settings)
        source, resume = words.source, Checkpoint(checkpoint) if checkpoint else None
        if settings.method == "words":
            fitted = fitting.fit_words(settings, words)
        elif settings.method == "ntn":
            fitted = fitting.fit_tensor(settings, words, sample, resume)
        elif settings.method == "kgeb":
            fitted = fitting.fit_kgeb(settings, words, sample, _graphs(run, sample, settings), resume)
        else:
            fitted = fitting.fit_channels(settings, words, _graphs(run, sample, settings))
    if latest and fitted.lookup.links:
        latest = max(latest, _last_date(fitted.lookup.links.graph))
    resolved = asdict(settings) | {"dim": fitted.dim, "words": source}
    del resolved["device"]
    fit = FitRecord(resolved, fitted.arguments, len(sample.events), latest, depth, fitted.losses)
    return Encoder(fit, fitted.module, fitted.lookup, sample.word_hashes())


def _skipgram_words(run: Run, sample: Sample, settings: EmbedSettings) -> WordTable:
    # The events too, for their lemmas: headlines say "buys", and predicates "buy".
    facts = map(" ".join, rows_of(sample.events.select(SLOTS)))
    dim = settings.width if settings.method == "words" else None
    return skipgram_words([*sample_texts(run, settings), *facts], dim or PAPER_DIM, settings.seed)


def _graphs(run: Run, sample: Sample, settings: EmbedSettings) -> fitting.Graphs:
    names = stored_graph(run).as_of(settings.cut_off)
    whole = len(names.triples) <= max(WHOLE_GRAPH_FACTS[settings.method], len(sample.events))
    return fitting.Graphs(names, (run_graph if whole else linked_subgraph)(run, settings.cut_off))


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
    missing = shards.missing(run.shards)
    try:
        with progress("Encoding", len(missing)) as advance:
            for _ in workers.map(partial(_encode_shard, run.path, name, device), missing):
                advance(1)
    finally:
        _encoder.cache_clear()
    shards.drop_stale()


@lru_cache(maxsize=1)
def _encoder(folder: Path, version: int, device: str) -> Encoder:
    """`version` is in the key because a cluster's workers outlive a refit."""
    return load_encoder(folder).to(pick_device(device))


def _encode_shard(run_path: Path, name: str, device: str, shard: Shard) -> None:
    run = Run(run_path)
    encoder = _encoder(encoder_folder(run, name), saved_at(run, name), device)
    vectors = encoder.encode_table(run.shard_events(shard, COLUMNS, links=False))
    files.write_array(vector_files(run, name).path(shard), vectors)
