import sys
from typing import Annotated, Any

from typer import Option

from kgevent.cli.filters import with_filters
from kgevent.cli.options import DEFAULT_RUN, Calendar, IndexFile, Method, MorePrices, PriceFiles, RunFolder, all_prices


@with_filters
def command(
    more: MorePrices = None,
    run: RunFolder = DEFAULT_RUN,
    out: Annotated[str | None, Option(help="A .csv, .parquet or .jsonl file; - is stdout.", metavar="FILE")] = None,
    as_json: Annotated[bool, Option("--json", help="Write JSON Lines.")] = False,
    repeats: Annotated[bool, Option("--repeats", help="Keep the reports that tell a story again.")] = False,
    prices: PriceFiles = None,
    index: IndexFile = None,
    calendar: Calendar = None,
    method: Method = None,
    **filters: Any,
) -> None:
    """List events, with a row for each party: a table of deals, or a company's timeline."""
    from kgevent.console import log
    from kgevent.pipeline.ask import Filters, Run, event_table
    from kgevent.questions.terminal import print_events
    from kgevent.store.export import write_arrow
    from kgevent.store.outputs import Output

    opened, files = Run(run), all_prices(prices, more)
    output = Output(out or "-", opened, [*(files or ()), *filter(None, [index])])
    table = event_table(opened, Filters.of(filters), repeats, method, files, index, calendar)
    if out is None and not as_json and sys.stdout.isatty() and len(table):
        print_events(table)
    else:
        write_arrow(table, output, as_json)
        log.info(f"{len(table):,} rows" + (f", written to {out}." if out and out != "-" else "."))
