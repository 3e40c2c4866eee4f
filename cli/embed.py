from typing import Annotated

from typer import Option

from kgevent.cli.options import DEFAULT_RUN, Cluster, Device, RunFolder, Seed, WorkerCount


def command(
    run: RunFolder = DEFAULT_RUN,
    method: Annotated[str, Option(help="ntn, kgeb, transe, multichannel, words or discrete.")] = "ntn",
    name: Annotated[str | None, Option(help="Store it under this name. Default: the method.")] = None,
    objective: Annotated[str | None, Option(help="contrastive (the default), or margin as published.")] = None,
    dim: Annotated[int | None, Option(help="Numbers in an event's vector.")] = None,
    rank: Annotated[int | None, Option(help="Of the tensors; 0 is full rank.")] = None,
    words: Annotated[str | None, Option(help="auto, minilm, spacy, skipgram, or a word2vec or GloVe file.")] = None,
    until: Annotated[str | None, Option(help="Fit on news up to this date; encode all.", metavar="DATE")] = None,
    epochs: Annotated[int | None, Option(help="At most this many passes.")] = None,
    max_events: Annotated[int, Option(help="Fit on at most this many events; encode all.")] = 250_000,
    seed: Seed = 0,
    device: Device = "auto",
    workers: WorkerCount = None,
    cluster: Cluster = None,
) -> None:
    """Fit event vectors, and encode every event of the run."""
    from kgevent.pipeline.embed import embed

    embed(
        run,
        method,
        name=name,
        objective=objective,
        dim=dim,
        rank=rank,
        words=words,
        until=until,
        epochs=epochs,
        max_events=max_events,
        seed=seed,
        device=device,
        workers=workers,
        cluster=cluster,
    )
