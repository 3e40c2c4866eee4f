from typing import Annotated

from typer import Option

from kgevent.cli.options import (
    DEFAULT_RUN,
    Device,
    IndexFile,
    MorePrices,
    PriceFiles,
    PriceTicker,
    RunFolder,
    Seed,
    all_prices,
)


def command(
    model: Annotated[str, Option(help="dnn, cnn, kdtcn, han, gat or tsdoc.")],
    prices: PriceFiles,
    more_prices: MorePrices = None,
    run: RunFolder = DEFAULT_RUN,
    name: Annotated[str | None, Option(help="Store the model under this name. Default: the model's.")] = None,
    ticker: PriceTicker = None,
    index: IndexFile = None,
    method: Annotated[str | None, Option(help="A vector method or stored name; or text or sentences.")] = None,
    target: Annotated[str | None, Option(help="next-close, open-close, open-open or car3.")] = None,
    predict: Annotated[str, Option(help="direction, or size: whether the move is beyond --abrupt.")] = "direction",
    horizon: Annotated[int, Option(help="Trading days in the move: 5 is a week, 21 a month.", metavar="DAYS")] = 1,
    calendar: Annotated[str | None, Option(help="The exchange of tickers with no suffix. Default: XNYS.")] = None,
    keep_jumps: Annotated[bool, Option("--keep-jumps", help="Take jumps that look like splits as real.")] = False,
    abnormal: Annotated[bool, Option("--abnormal", help="Predict the return over the market's.")] = False,
    all_news: Annotated[bool, Option("--all-news", help="The tickers are indexes, which read all news.")] = False,
    train_until: Annotated[str | None, Option(help="Default: 70% of the days.", metavar="DATE")] = None,
    valid_until: Annotated[str | None, Option(help="Default: half of the rest.", metavar="DATE")] = None,
    test_until: Annotated[str | None, Option(help="Default: the end of the news.", metavar="DATE")] = None,
    retrain_every: Annotated[str | None, Option(help="Walk forward by month, quarter or year.")] = None,
    samples: Annotated[str, Option(help="The days to evaluate: news (with new news), all or stocknet.")] = "news",
    small_moves: Annotated[tuple[float, float] | None, Option(help="Drop these returns.", metavar="LOW HIGH")] = None,
    abrupt: Annotated[float, Option(help="The return beyond which a move is abrupt.")] = 0.03,
    classes: Annotated[int | None, Option(help="2 or 3. Default: 3 for han, else 2.")] = None,
    window: Annotated[int | None, Option(help="Trading days that a sample reads.", metavar="DAYS")] = None,
    width: Annotated[int | None, Option(help="Hidden units.")] = None,
    max_news: Annotated[int | None, Option(help="Read only the latest so many items of a stock's day.")] = None,
    ablation: Annotated[list[str] | None, Option(help="Such as no-roles. May be repeated.")] = None,
    baseline: Annotated[list[str] | None, Option(help="Add forest or mlp. May be repeated.")] = None,
    shuffle_labels: Annotated[bool, Option("--shuffle-labels", help="A control, which must score at chance.")] = False,
    epochs: Annotated[int, Option(help="At most; validation stops training earlier.")] = 40,
    learning_rate: Annotated[float | None, Option(help="Of AdamW.")] = None,
    seeds: Annotated[int, Option(help="Networks to train and average.")] = 3,
    seed: Seed = 0,
    device: Device = "auto",
) -> None:
    """Train a stock predictor and test it beside baselines."""
    options = dict(locals())
    from kgevent.pipeline.train import train

    files = all_prices(options.pop("prices"), options.pop("more_prices"))
    train(prices=files, ablations=options.pop("ablation"), baselines=options.pop("baseline"), **options)
