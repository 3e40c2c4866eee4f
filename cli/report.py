from pathlib import Path
from typing import Annotated

from typer import Option

from kgevent.cli.options import DEFAULT_RUN, RunFolder


def command(
    run: RunFolder = DEFAULT_RUN,
    out: Annotated[Path | None, Option(help="Default: report.html in the run folder.", metavar="FILE.html")] = None,
    ticker: Annotated[list[str] | None, Option(help="A stock to explain. Default: the 3 most in the news.")] = None,
    days: Annotated[int, Option(help="Days to explain for each stock and model.")] = 30,
) -> None:
    """Write one HTML page about the run, which works offline."""
    from kgevent.pipeline.report import report

    report(run, out, tickers=ticker or (), days=days)
