from pathlib import Path
from typing import Annotated

from typer import Option

from kgevent.cli.options import DEFAULT_RUN, Calendar, IndexFile, MorePrices, PriceFiles, RunFolder, all_prices


def command(
    more: MorePrices = None,
    prices: PriceFiles = None,
    index: IndexFile = None,
    run: RunFolder = DEFAULT_RUN,
    out: Annotated[Path | None, Option(help="Default: report.html in the run folder.", metavar="FILE.html")] = None,
    ticker: Annotated[list[str] | None, Option(help="A company to show. Default: those most in the news.")] = None,
    days: Annotated[int, Option(help="Days to explain for each stock and model.")] = 30,
    calendar: Calendar = None,
) -> None:
    """Write one HTML page about the run, which works offline."""
    from kgevent.pipeline.report import report

    report(run, out, tickers=ticker or (), days=days, prices=all_prices(prices, more), index=index, calendar=calendar)
