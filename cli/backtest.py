import json
from typing import Annotated

from typer import Option

from kgevent.cli.options import DEFAULT_RUN, AsJson, ModelName, RunFolder, Seed


def command(
    model: ModelName,
    run: RunFolder = DEFAULT_RUN,
    since: Annotated[str | None, Option(help="Default: the first scored day.", metavar="DATE")] = None,
    until: Annotated[str | None, Option(help="Default: --test-until, or the last news.", metavar="DATE")] = None,
    top_k: Annotated[int | None, Option(help="Stocks to hold. Default: 20, or a fifth of them if fewer.")] = None,
    cost: Annotated[float, Option(help="Share of the traded value, on each side of a trade.")] = 0.003,
    threshold: Annotated[float, Option(help="Probability above which take-profit trades.")] = 0.5,
    random_runs: Annotated[int, Option(help="Random signals to compare with.")] = 1000,
    seed: Seed = 0,
    equity: Annotated[str | None, Option(help="Also write the equity curves as CSV.", metavar="FILE")] = None,
    as_json: AsJson = False,
) -> None:
    """Trade a model's scores, with costs, beside the market."""
    from kgevent.pipeline.backtest import backtest
    from kgevent.store.export import write_csv
    from kgevent.store.outputs import Output
    from kgevent.store.run import Run

    output = Output(equity, Run(run)) if equity else None
    result = backtest(
        run,
        model,
        top_k=top_k,
        cost=cost,
        threshold=threshold,
        random_runs=random_runs,
        seed=seed,
        since=since,
        until=until,
    )
    print(json.dumps(result.to_dict(), indent=1) if as_json else result)
    if output:
        write_csv(result.equity.reset_index(), output)
