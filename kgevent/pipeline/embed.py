"""Fit event vectors, keep them up to date, and load their encoder."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from kgevent.console import log
from kgevent.device import pick_device
from kgevent.embedding.encoder import CONFIG, Encoder, load_encoder
from kgevent.embedding.methods.base import VectorMethod
from kgevent.embedding.settings import METHODS, EmbedSettings
from kgevent.embedding.stage import (
    encode_shards,
    encoder_folder,
    fit_encoder,
    fit_stamp,
    starting_words,
    stored_encoder,
    vector_files,
)
from kgevent.embedding.words.table import WordTable
from kgevent.errors import KgeventError
from kgevent.memory import release_freed_memory
from kgevent.store.atomic import atomic, discard
from kgevent.store.run import DEFAULT_RUN, Run
from kgevent.store.workers import Workers

DEFAULT_METHOD = "ntn"
WORD_TABLE = "word-table"  # beside an encoder: the table that it started from, if that was the user's file
_SHARDS_WORTH_WORKERS = 60  # for fewer, starting the processes takes longer than it saves


def embed(
    run: str | Path = DEFAULT_RUN,
    method: str | type[VectorMethod] = DEFAULT_METHOD,
    *,
    name: str | None = None,
    objective: str | None = None,
    dim: int | None = None,
    rank: int | None = None,
    words: str | Path | None = None,
    until: str | date | None = None,
    epochs: int | None = None,
    max_events: int = EmbedSettings.max_events,
    seed: int = 0,
    device: str = "auto",
    workers: int | None = None,
    cluster: str | None = None,
) -> Encoder:
    """Fit event vectors on a run, encode all of its events, and store both.

    docs/vectors.md describes each method, and its defaults.

    Args:
        run: The run folder.
        method: The name of a vector method, or a subclass of `kgevent.VectorMethod`.
        name: The name to store it under. The default is the method's.
        objective: The loss of a tensor network.
        dim: The length of a vector.
        rank: The rank of a tensor network's slices.
        words: The name of a word table, or a file of word vectors.
        until: The last date of the news and facts that it may learn from.
        epochs: The number of passes over the events.
        max_events: The most events to fit on. A larger run is sampled.
        seed: The same seed gives the same result on one machine.
        device: "auto", "cpu" or "cuda".
        workers: The number of processes. The default is all cores.
        cluster: The address of a Dask scheduler to work on.

    Returns:
        The fitted encoder.

    >>> encoder = kgevent.embed("kgevent-run", "ntn", until="2022-06-30")
    """
    method = METHODS.name_of(method)
    settings = EmbedSettings(method, objective, dim, rank, words, until, epochs, max_events, seed, device).resolved()
    name, pool = name or method, Workers(workers, cluster)
    if name in METHODS and name != method:
        raise KgeventError(f"--name {name} is another method's name. Choose one such as {method}-2.")
    pick_device(device)
    with Run(run).lock() as opened:
        folder = opened.named_folder("vectors", name)
        _update_inputs(opened, links=settings.reads("facts"), typed=settings.network_width < settings.width)
        table, word_file = starting_words(settings), settings.word_file()
        fit = fit_stamp(opened, settings, table)
        checkpoints = opened.path / "checkpoints" / name
        encoder = None
        if (folder / f"fit-{fit}").exists():
            with suppress(KgeventError):  # a damaged encoder is fitted again
                encoder = stored_encoder(opened, name)
        if encoder is None:
            encoder = fit_encoder(opened, settings, table, checkpoints / f"{fit}.safetensors")
            with atomic(folder) as partial:
                encoder.save(partial / encoder_folder(opened, name).name)
                (partial / f"fit-{fit}").touch()
                if table and word_file:
                    table.save(partial / WORD_TABLE)
        discard(checkpoints)
        opened.remember_inputs([word_file] if word_file else [])
        _encode(opened, name, pool, device)
    _summarise(encoder, folder if Path(run).is_absolute() else Path(run) / "vectors" / name)
    return encoder


def update_vectors(run: Run, name: str | None = None) -> str:
    """Give every event a vector under `name`, fitting it with the defaults if it is a method. Returns the name."""
    name = name or _default_name(run)
    if name not in run.names("vectors"):
        if name not in METHODS:
            raise _unknown(run, name)
        embed(run.path, name)
    _update_inputs(run, links=False)
    if vector_files(run, name).missing(run.shards):
        with run.lock():
            _encode(run, name, Workers(), "auto")
    return name


def encoder_until(run: Run, name: str, until: str, seed: int = 0, device: str = "auto") -> Encoder:
    """The run's encoder called `name` if it knows nothing after `until`, else the like of it, fitted up to then.

    `name` may also be a method that the run has not fitted. The caller holds the run's lock.
    """
    settings, words = EmbedSettings(name if name in METHODS else DEFAULT_METHOD, until=until, seed=seed), None
    if name in run.names("vectors"):
        stored = stored_encoder(run, name)
        if stored.knows_only(until):
            return stored
        log.info(f"The vectors {name} were not held to {until}, so others like them are fitted up to that date.")
        settings = replace(stored.settings, until=until)
        if (copy := run.named_folder("vectors", name) / WORD_TABLE).exists():
            words = WordTable.load(copy, str(settings.words))
    words = words or starting_words(settings)
    folder = run.path / "cache" / "encoders" / fit_stamp(run, settings, words)
    if not folder.exists():
        log.info(f"Fitting {settings.method} on the news up to {until}.")
        fit_encoder(run, replace(settings, device=device), words).save(folder)
    return load_encoder(folder)


def load(run: str | Path = DEFAULT_RUN, method: str | None = None) -> Encoder:
    """Open a stored encoder. Nothing is written.

    Args:
        run: A run folder, or the folder of an exported encoder.
        method: The name of the vectors. The default is the run's only encoder, or else ntn.

    Returns:
        The encoder, on the CPU.

    >>> kgevent.load("kgevent-run", "ntn").encode([("Norvale", "buy", "Brightwell")])
    """
    if (Path(run) / CONFIG).exists():
        encoder = load_encoder(run)
        if method in METHODS and method != encoder.method:
            raise KgeventError(f"{run} holds an encoder of the method {encoder.method}, not {method}.")
        return encoder
    opened = Run(run)
    name = method or _default_name(opened)
    if name not in opened.names("vectors"):
        raise _unknown(opened, name)
    return stored_encoder(opened, name)


def _default_name(run: Run) -> str:
    names = run.names("vectors")
    if len(names) > 1 and DEFAULT_METHOD not in names:
        raise KgeventError(f"{run.path} holds several encoders. Give --method one of: {', '.join(names)}.")
    return names[0] if len(names) == 1 else DEFAULT_METHOD


def _unknown(run: Run, name: str) -> KgeventError:
    stored = ", ".join(run.names("vectors")) or "none"
    remedy = f"Run `kgevent embed --method {name}`" if name in METHODS else f"The methods are {', '.join(METHODS)}"
    return KgeventError(f"{run.path} has no vectors named {name!r} (it has: {stored}). {remedy}.")


def _update_inputs(run: Run, *, links: bool, typed: bool = False) -> None:
    # Imported here, so that `load` doesn't wait for the readers and the parser.
    from kgevent.pipeline.extract import update_events

    update_events(run, typed=typed)
    if links:
        from kgevent.pipeline.link import update_links

        update_links(run)


def _encode(run: Run, name: str, workers: Workers, device: str) -> None:
    few = len(vector_files(run, name).missing(run.shards)) < _SHARDS_WORTH_WORKERS
    if workers == Workers() and (few or pick_device(device).type != "cpu"):
        workers = Workers(1)
    release_freed_memory()
    encode_shards(run, name, workers, device)


def _summarise(encoder: Encoder, folder: Path) -> None:
    fit = encoder.fit
    words = f", with word vectors from {fit.settings['words']}" if fit.settings["words"] else ""
    latest = f" It saw nothing dated after {fit.until}." if fit.until else ""
    log.info(f"Fitted {encoder.method} on {fit.events:,} events{words}.{latest}")
    if fit.losses:
        log.info("Validation loss by epoch: " + " ".join(f"{epoch['validation']:.3f}" for epoch in fit.losses))
    log.info(f"{folder} holds the encoder, and a vector of {encoder.dim} numbers for every event.")
