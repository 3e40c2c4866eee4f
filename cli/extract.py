from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from kgevent.cli.options import DEFAULT_RUN, Cluster, Jsonl, RunFolder, WorkerCount


def command(
    news: Annotated[list[Path] | None, Argument(help="News files or folders; - is stdin. None: renew the run.")] = None,
    run: RunFolder = DEFAULT_RUN,
    fields: Annotated[str | None, Option(help="Any of title,abstract,body. Default: the title, else the text.")] = None,
    parser: Annotated[str | None, Option(help="spacy (the default) or stanza.")] = None,
    hypernym_depth: Annotated[int | None, Option(help="WordNet steps by which to generalise nouns.")] = None,
    types: Annotated[Path | None, Option(help="Event types of your own, in TOML.", metavar="FILE")] = None,
    timezone: Annotated[str | None, Option(help="Of times that state none.", metavar="ZONE")] = None,
    date_order: Annotated[str | None, Option(help="dmy, mdy or ymd, where the file doesn't show it.")] = None,
    column: Annotated[list[str] | None, Option(help="Name a column, as in title=Teaser.", metavar="ROLE=NAME")] = None,
    ticker: Annotated[str | None, Option(help="For records that list no ticker.")] = None,
    format: Annotated[str | None, Option(help="Of the files. Default: their suffix and content decide.")] = None,
    encoding: Annotated[str | None, Option(help="Of text files, such as cp1252 or utf-16. Default: UTF-8.")] = None,
    trace: Annotated[str | None, Option(help="Only show how this text is read and linked.", metavar="TEXT")] = None,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    jsonl: Jsonl = None,
) -> None:
    """Add news to a run and extract its events."""
    if news and trace is not None:
        raise BadParameter("give either NEWS or --trace.")
    if trace is not None:
        from kgevent.pipeline.trace import trace as explain_reading

        print(explain_reading(trace, run, ticker=ticker, types=types))
        return
    from kgevent.pipeline.extract import extract_news

    if not all("=" in entry for entry in column or ()):
        raise BadParameter("write it as ROLE=NAME, such as title=Teaser.", param_hint="--column")
    extract_news(
        news or (),
        run,
        fields=fields,
        parser=parser,
        hypernym_depth=hypernym_depth,
        types=types,
        timezone=timezone,
        date_order=date_order,
        columns=dict(entry.split("=", 1) for entry in column or ()),
        ticker=ticker,
        format=format,
        encoding=encoding,
        workers=workers,
        cluster=cluster,
        jsonl=jsonl,
    )
