"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kgevent.errors import KgeventError

DEFAULT_RUN = Path("kgevent-run")

RunFolder = Annotated[Path, Option("--run", help="The run folder.", metavar="DIR")]
Seed = Annotated[int, Option("--seed", help="The same seed gives the same result.")]
Device = Annotated[str, Option("--device", help="auto, cpu or cuda.")]
WorkerCount = Annotated[int | None, Option("--workers", help="Processes to use. Default: one per core.")]
Cluster = Annotated[str | None, Option("--cluster", help="A Dask scheduler to run shards on.", metavar="ADDRESS")]
Jsonl = Annotated[str | None, Option("--jsonl", help="Also write the events here; - is stdout.", metavar="FILE")]
ModelName = Annotated[str, Option("--model", help="A trained model's name.")]
PriceFiles = Annotated[list[Path] | None, Option("--prices", help="Price files or folders.", metavar="FILE...")]
MorePrices = Annotated[list[Path] | None, Argument(hidden=True, metavar="")]  # an option takes only one value at a time
PriceTicker = Annotated[str | None, Option("--ticker", help="Names a price file that has no ticker column.")]
IndexFile = Annotated[Path | None, Option("--index", help="The market, for abnormal returns.", metavar="FILE")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Calendar = Annotated[str | None, Option("--calendar", help="The exchange of tickers that have no suffix.")]
Method = Annotated[str | None, Option("--method", help="The vectors' name. Default: the run's only one, else ntn.")]


def all_prices(prices: list[Path] | None, more: list[Path] | None) -> list[Path] | None:
    if more and not prices:
        raise KgeventError(
            f"Unexpected argument {str(more[0])!r}. Put a text in quotes, and --prices before price files."
        )
    return [*prices, *(more or ())] if prices else None
