import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from kgevent.cli.link import Graphs
from kgevent.cli.options import DEFAULT_RUN, Device, RunFolder, Seed

command = Typer(help="Fetch, describe, query and score knowledge graphs.", no_args_is_help=True, rich_markup_mode=None)

# Every command takes --run, so that a script can pass it to all of them.
UnusedRun = Annotated[Path, Option("--run", hidden=True)]


@command.command()
def fetch(
    tickers: Annotated[list[str], Option("--tickers", help="As in AAPL,MSFT or AAPL MSFT.")],
    more: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    out: Annotated[str | None, Option(help="A Turtle file, or - for stdout. Default: wikidata.ttl.")] = None,
    endpoint: Annotated[str | None, Option(help="A SPARQL service. Default: Wikidata's.", metavar="URL")] = None,
    contact: Annotated[str | None, Option(help="Your email address or URL, which Wikimedia asks for.")] = None,
    run: UnusedRun = DEFAULT_RUN,
) -> None:
    """Build a graph of these companies from Wikidata."""
    from kgevent.pipeline import kb

    kb.fetch([*tickers, *(more or ())], out, endpoint=kb.WIKIDATA if endpoint is None else endpoint, contact=contact)


@command.command()
def stats(run: RunFolder = DEFAULT_RUN, graphs: Graphs = None) -> None:
    """Print a graph's counts as JSON."""
    from kgevent.pipeline import kb

    print(json.dumps(kb.stats(run, graphs), indent=1))


@command.command()
def query(
    sparql: Annotated[str, Argument(help="A SPARQL query, a .rq file that holds one, or - for stdin.")],
    run: RunFolder = DEFAULT_RUN,
    graphs: Graphs = None,
    as_json: Annotated[bool, Option("--json", help="Print SPARQL's JSON results instead of CSV.")] = False,
) -> None:
    """Run SPARQL over a run's graph and events, or over --kb."""
    from kgevent.kb.rdf.sparql import query_text, write_answer
    from kgevent.pipeline import kb

    write_answer(kb.answer(query_text(sparql), run, graphs), as_json)


@command.command()
def evaluate(
    folder: Annotated[Path, Argument(help="Holds train, valid and test files of tab-separated triples.")],
    split: Annotated[str, Option(help="test, or valid for choosing settings.")] = "test",
    forecast: Annotated[bool, Option("--forecast", help="Score `kb predict` on a dated, id-coded set.")] = False,
    dim: int | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    negatives: Annotated[int | None, Option(help="Random entities that a batch shares.")] = None,
    learning_rate: float | None = None,
    seed: Seed = 0,
    device: Device = "auto",
    run: UnusedRun = DEFAULT_RUN,
) -> None:
    """Train TransE on a link prediction set, and print its filtered MRR and hits as JSON."""
    from kgevent.pipeline import kb

    given = {
        "dim": dim,
        "epochs": epochs,
        "batch_size": batch_size,
        "negatives": negatives,
        "learning_rate": learning_rate,
    }
    chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    settings = kb.TransESettings(**chosen, seed=seed, device=device)
    print(json.dumps(kb.evaluate(folder, settings, split=split, forecast=forecast), indent=1))


@command.command()
def predict(
    head: Annotated[str, Argument(help="A name, a ticker or an id.")],
    relation: Annotated[str, Argument(help='Such as sues, supplies, "customer of" or "agreed to buy".')],
    on: Annotated[str | None, Option(help="Use only news from before this day.", metavar="DATE")] = None,
    top: Annotated[int, Option(help="The number of answers.")] = 10,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    seed: Seed = 0,
    device: Device = "auto",
    run: RunFolder = DEFAULT_RUN,
) -> None:
    """Rank the likely answers to a question, with the facts behind each."""
    from kgevent.console import printable
    from kgevent.pipeline import forecast

    settings = forecast.TransESettings(seed=seed, device=device)
    answers = forecast.forecast(head, relation, run, on=on, top=top, settings=settings)
    print(json.dumps(answers, indent=1) if as_json else "\n".join(map(printable, forecast.lines(answers))))
