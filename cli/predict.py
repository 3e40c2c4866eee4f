from typing import Annotated

from typer import Option

from kgevent.cli.options import DEFAULT_RUN, IndexFile, ModelName, MorePrices, PriceFiles, PriceTicker, RunFolder


def command(
    model: ModelName,
    prices: PriceFiles = None,
    more_prices: MorePrices = None,
    run: RunFolder = DEFAULT_RUN,
    ticker: PriceTicker = None,
    index: IndexFile = None,
    forget: Annotated[list[str] | None, Option(help="Take back the prices of this date.", metavar="DATE")] = None,
    out: Annotated[str, Option(help="Where to write date,ticker,score; - is stdout.", metavar="FILE")] = "-",
) -> None:
    """Score the days after a model's cut-off, up to the next trading day."""
    from kgevent.pipeline.predict import predict

    files = [*(prices or ()), *(more_prices or ())] or None
    predict(run, model, files, index=index, ticker=ticker, forget=forget or (), out=out)
