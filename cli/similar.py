from typing import Annotated, Any

from typer import Argument, Option

from kgevent.cli.filters import with_filters
from kgevent.cli.options import DEFAULT_RUN, Calendar, IndexFile, Method, MorePrices, PriceFiles, RunFolder, all_prices


@with_filters
def command(
    text: Annotated[str, Argument(help='A headline, a name, a topic, or "actor | action | object".')],
    more: MorePrices = None,
    run: RunFolder = DEFAULT_RUN,
    method: Method = None,
    top: Annotated[int, Option(help="How many events to list.")] = 10,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines, with ids.")] = False,
    prices: PriceFiles = None,
    index: IndexFile = None,
    calendar: Calendar = None,
    **filters: Any,
) -> None:
    """List the stored events that are nearest a text, and with prices what followed."""
    import json
    from dataclasses import asdict

    from kgevent.pipeline.similar import similar

    files = all_prices(prices, more)
    for match in similar(text, run, method, top=top, prices=files, index=index, calendar=calendar, **filters):
        print(json.dumps(asdict(match)) if as_json else match)
