"""Write a run's vectors, graph or signals for other programs."""

from pathlib import Path
from typing import TYPE_CHECKING

from kgevent.console import log
from kgevent.errors import KgeventError, check_choice
from kgevent.store import files
from kgevent.store.export import write_csv
from kgevent.store.run import DEFAULT_RUN, Run

if TYPE_CHECKING:
    import pandas as pd

VECTOR_FORMATS = ("npy", "parquet", "jsonl", "encoder")
FORMATS = (*VECTOR_FORMATS, "features", "ttl", "pyg", "qlib", "alphalens")


def export(
    run: str | Path = DEFAULT_RUN,
    format: str = "parquet",
    out: str | Path = "-",
    *,
    method: str | None = None,
    model: str | None = None,
    target: str = "next-close",
    calendar: str = "XNYS",
) -> None:
    """Write one of `FORMATS` to `out`, where `-` is standard output. docs/commands.md describes each format.

    `method` and `model` name the vectors or the predictor, and default to the run's only one.
    `target` and `calendar` say how `features` are aligned with trading days.
    """
    check_choice("--format", format, FORMATS)
    opened = Run(run)
    if str(out) == "-" and format == "encoder":
        raise KgeventError("An encoder is a folder, so it can't go to standard output. Give --out a new folder.")
    if format in VECTOR_FORMATS:
        _vectors(opened, format, out, method)
    elif format == "features":
        from kgevent.pipeline.features import features

        _write_table(features(run, method, target=target, calendar=calendar), out)
    elif format in ("ttl", "pyg"):
        _graph(opened, format, out, method)
    else:
        _signal(opened, format, out, model)
    if str(out) != "-":
        log.info(f"Wrote {out}.")


def _vectors(run: Run, format: str, out: str | Path, method: str | None) -> None:
    from kgevent.embedding.export import write_encoder, write_jsonl, write_npy, write_parquet
    from kgevent.pipeline.embed import update_vectors

    writers = {"npy": write_npy, "parquet": write_parquet, "jsonl": write_jsonl, "encoder": write_encoder}
    writers[format](run, update_vectors(run, method), out)


def _graph(run: Run, format: str, out: str | Path, method: str | None) -> None:
    from kgevent.kb.export import write_pyg, write_turtle
    from kgevent.pipeline.link import update_links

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


def _signal(run: Run, format: str, out: str | Path, model: str | None) -> None:
    from kgevent.pipeline.backtest import alphalens_factor, qlib_signal

    models = run.names("models")
    if not model and len(models) != 1:
        remedy = f"Give --model one of: {', '.join(models)}" if models else "Run `kgevent train` first"
        raise KgeventError(f"--format {format} exports one model's scores. {remedy}.")
    if format == "qlib":
        _write_table(qlib_signal(run.path, model or models[0]).reset_index(), out)
        return
    factor, prices = alphalens_factor(run.path, model or models[0])
    _write_table(factor.reset_index(), out)
    if Path(out).is_file():
        beside = Path(out).with_stem(f"{Path(out).stem}-prices")
        _write_table(prices.reset_index(), beside)
        log.info(f"{beside} has the prices that go with it.")


def _write_table(frame: "pd.DataFrame", out: str | Path) -> None:
    if Path(out).suffix.lower() in (".parquet", ".pq"):
        with files.output(out) as stream:
            frame.to_parquet(stream, index=False)
    else:
        write_csv(frame, out)
