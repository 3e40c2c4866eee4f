from typing import Annotated

from typer import Option

from kgevent.cli.options import DEFAULT_RUN, RunFolder


def command(
    format: Annotated[str, Option(help="npy, parquet, jsonl, features, encoder, ttl, pyg, qlib or alphalens.")],
    out: Annotated[str, Option(help="Where to write; - is stdout.", metavar="PATH")],
    run: RunFolder = DEFAULT_RUN,
    method: Annotated[str | None, Option(help="The vectors' name. Default: the run's only ones, else ntn.")] = None,
    model: Annotated[str | None, Option(help="For qlib and alphalens. Default: the run's only model.")] = None,
    target: Annotated[str, Option(help="For features: the move that each row must precede.")] = "next-close",
    calendar: Annotated[str | None, Option(help="For features: the exchange of tickers with no suffix.")] = None,
    in_sample: Annotated[bool, Option("--in-sample", help="For features: allow facts from later news.")] = False,
) -> None:
    """Write vectors, the graph or signals for other programs."""
    from kgevent.pipeline.export import export

    export(run, format, out, method=method, model=model, target=target, calendar=calendar, in_sample=in_sample)
