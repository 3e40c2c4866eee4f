import json
from typing import Annotated, Any

from typer import Option

from kgevent.cli.filters import with_filters
from kgevent.cli.options import (
    DEFAULT_RUN,
    AsJson,
    Calendar,
    IndexFile,
    Method,
    MorePrices,
    PriceFiles,
    RunFolder,
    all_prices,
)
from kgevent.errors import check_choice


@with_filters
def command(
    more: MorePrices = None,
    prices: PriceFiles = None,
    index: IndexFile = None,
    run: RunFolder = DEFAULT_RUN,
    by: Annotated[
        str | None, Option(help="Of type, direction, role, status, effect, ticker, year; with commas.")
    ] = None,
    window: Annotated[tuple[int, int], Option(help="The reaction's first and last trading day.")] = (-1, 1),
    model: Annotated[str, Option(help="market-adjusted or market-model.")] = "market-adjusted",
    drift_days: Annotated[int, Option(help="The length of the drift after the news.")] = 20,
    all_links: Annotated[bool, Option("--all-links", help="Count news of units, products and people too.")] = False,
    plot: Annotated[str | None, Option(help="Draw the mean paths to a .png, .svg or .pdf.", metavar="FILE")] = None,
    as_json: AsJson = False,
    calendar: Calendar = None,
    method: Method = None,
    **filters: Any,
) -> None:
    """Measure how stocks moved around each kind of news, and afterwards."""
    from kgevent.pipeline.ask import Run, study
    from kgevent.store.outputs import Output

    files = all_prices(prices, more) or []
    picture = Output(plot, Run(run), [*files, *filter(None, [index])]) if plot else None
    if picture:
        check_choice("ending of --plot", picture.path.suffix.lower(), (".png", ".svg", ".pdf"))
    options: dict[str, Any] = {"model": model, "drift_days": drift_days, "all_links": all_links, "calendar": calendar}
    result = study(run, files, index=index, by=by, window=window, method=method, **options, **filters)
    print(json.dumps(result.to_dict(), indent=1) if as_json else result)
    if picture:
        with picture.open() as stream:
            result.plot().savefig(stream, format=picture.path.suffix[1:].lower(), dpi=130)
