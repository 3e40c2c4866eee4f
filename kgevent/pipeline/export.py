"""Write a run's vectors, graph or signals for other programs."""

from pathlib import Path

from kgevent.console import log
from kgevent.errors import KgeventError, check_choice
from kgevent.store.export import write_table
from kgevent.store.outputs import Output
from kgevent.store.run import DEFAULT_RUN, Run

VECTOR_FORMATS = ("npy", "parquet", "jsonl")
FORMATS = (*VECTOR_FORMATS, "encoder", "features", "ttl", "pyg", "qlib", "alphalens")


def export(
    run: str | Path = DEFAULT_RUN,
    format: str = "parquet",
    out: str | Path = "-",
    *,
    method: str | None = None,
    model: str | None = None,
    target: str = "next-close",
    calendar: str | None = None,
    in_sample: bool = False,
) -> None:
    """Write part of a run for another program. docs/commands.md describes each format.

    Args:
        run: The run folder.
        format: One of `FORMATS`.
        out: The file or folder to write, where "-" is standard output.
        method: The name of the vectors. The default is the run's only encoder, or else ntn.
        model: The name of a trained model. The default is the run's only one.
        target: As in `features`.
        calendar: As in `features`.
        in_sample: As in `features`.

    >>> kgevent.export("kgevent-run", "parquet", "vectors.parquet", method="ntn")
    """
    check_choice("--format", format, FORMATS)
    opened = Run(run)
    if format == "encoder":
        _encoder(opened, out, method)
    elif format in VECTOR_FORMATS:
        _vectors(opened, format, Output(out, opened), method)
    elif format == "features":
        from kgevent.pipeline.features import features

        output = Output(out, opened)
        write_table(features(run, method, target=target, calendar=calendar, in_sample=in_sample), output)
    elif format in ("ttl", "pyg"):
        _graph(opened, format, Output(out, opened), method)
    else:
        _signal(opened, format, Output(out, opened), model)
    if str(out) != "-":
        log.info(f"Wrote {out}.")


def _encoder(run: Run, out: str | Path, method: str | None) -> None:
    from kgevent.embedding.encoder import CONFIG
    from kgevent.embedding.stage import stored_encoder
    from kgevent.pipeline.embed import update_vectors

    if str(out) == "-":
        raise KgeventError("An encoder is a folder, so it can't go to standard output. Give --out a new folder.")
    if Path(out, CONFIG).exists() and run.depends_on(Path(out, CONFIG)):
        raise KgeventError(f"{out} is one of the run's own encoders. Give --out a new folder.")
    stored_encoder(run, update_vectors(run, method)).save(out)


def _vectors(run: Run, format: str, out: Output, method: str | None) -> None:
    from kgevent.embedding.export import write_jsonl, write_npy, write_parquet
    from kgevent.pipeline.embed import update_vectors

    writers = {"npy": write_npy, "parquet": write_parquet, "jsonl": write_jsonl}
    writers[format](run, update_vectors(run, method), out)


def _graph(run: Run, format: str, out: Output, method: str | None) -> None:
    from kgevent.kb.export import write_pyg, write_turtle
    from kgevent.pipeline.extract import update_events
    from kgevent.pipeline.link import update_links

    update_events(run, typed=format == "ttl")
    update_links(run)
    if format == "ttl":
        write_turtle(run, out)
    elif method or run.names("vectors"):
        import numpy as np

        from kgevent.embedding.stage import stored_vectors
        from kgevent.pipeline.embed import update_vectors

        write_pyg(run, out, np.concatenate(stored_vectors(run, update_vectors(run, method))))
    else:
        write_pyg(run, out)


def _signal(run: Run, format: str, out: Output, model: str | None) -> None:
    from kgevent.pipeline.backtest import alphalens_factor, qlib_signal

    models = run.names("models")
    if not model and len(models) != 1:
        remedy = f"Give --model one of: {', '.join(models)}" if models else "Run `kgevent train` first"
        raise KgeventError(f"--format {format} exports one model's scores. {remedy}.")
    if format == "qlib":
        write_table(qlib_signal(run.path, model or models[0]).reset_index(), out)
        return
    factor, prices = alphalens_factor(run.path, model or models[0])
    if not out.is_stream:  # first, so that neither file is replaced if this one is refused
        beside = out.beside(f"{out.path.stem}-prices{out.path.suffix}")
        write_table(prices.reset_index(), beside)
        log.info(f"{beside} has the prices that go with the factor.")
    write_table(factor.reset_index(), out)
