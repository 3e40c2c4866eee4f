"""Train a predictor on a run's news and some prices."""

from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kgevent.console import listed, log
from kgevent.device import pick_device
from kgevent.embedding.encoder import Encoder
from kgevent.embedding.settings import METHODS
from kgevent.errors import KgeventError, check_choice
from kgevent.kb.stage.graph import run_graph
from kgevent.kb.stage.linking import stored_graph
from kgevent.kb.stage.survivors import check_no_survivors_are_favoured
from kgevent.pipeline.embed import encoder_until
from kgevent.pipeline.link import update_links
from kgevent.pipeline.predictors import open_predictor
from kgevent.predictors.evaluation.summary import build_metrics, summary
from kgevent.predictors.market.exchanges import choose_calendar
from kgevent.predictors.market.grid import Market, describe_jumps
from kgevent.predictors.models import MODELS
from kgevent.predictors.models.base import Network
from kgevent.predictors.predictor import Predictor, save_description
from kgevent.predictors.samples.news import Corpus
from kgevent.predictors.samples.splits import plan_splits
from kgevent.predictors.scoring.history import History
from kgevent.predictors.settings import TrainSettings
from kgevent.predictors.training.experiment import Experiment
from kgevent.readers.prices import PriceSource, price_tables, read_prices
from kgevent.store import files
from kgevent.store.atomic import atomic
from kgevent.store.run import DEFAULT_RUN, Run
from kgevent.times import check_times_are_not_dates


def train(
    run: str | Path = DEFAULT_RUN,
    model: str | type[Network] = "cnn",
    prices: PriceSource | Sequence[PriceSource] = (),
    *,
    index: PriceSource | None = None,
    ticker: str | None = None,
    name: str | None = None,
    **options: Any,
) -> Predictor:
    """Train a stock predictor, test it beside the baselines, and store it in the run.

    Args:
        run: The run folder.
        model: The name of a predictor, or a subclass of `kgevent.Network`.
        prices: Files, folders or DataFrames.
        index: Prices of a market index, for abnormal returns.
        ticker: The ticker of a price table that names none.
        name: The name to store it under. The default is the model's.
        options: The fields of `TrainSettings`, which docs/predictors.md lists.

    Returns:
        The trained model, with its `metrics` and `scores`.

    >>> kgevent.train("kgevent-run", "cnn", "prices.csv", train_until="2021-12-31").metrics["verdict"]
    """
    for option in options:
        check_choice("option", option, [field.name for field in fields(TrainSettings)][1:])
    model = MODELS.name_of(model)
    if options.get("method"):
        options["method"] = METHODS.name_of(options["method"])
    settings = TrainSettings(model, **options).resolved()
    pick_device(settings.device)
    opened, name = Run(run), name or model
    folder = opened.named_folder("models", name)
    _check_method(opened, settings)
    tables, index_tables = price_tables(prices), price_tables(index)
    price_table = read_prices(tables, ticker, settings.calendar)
    settings = replace(settings, calendar=choose_calendar(price_table, settings.calendar, settings.move))
    index_table = read_prices(index_tables, calendar=settings.calendar) if index_tables else None
    market = Market.of(price_table, settings.calendar, index_table, settings.keep_jumps)
    _check_market(market, settings)
    with opened.lock():
        update_links(opened)
        check_no_survivors_are_favoured(opened, market.tickers)
        corpus = Corpus.read(opened, market.sessions, settings.move, 0, market.last_day + 1)
        check_times_are_not_dates(corpus.documents["published"], market.sessions.zone)
        splits = plan_splits(settings, market.sessions, *_overlap(opened, corpus, market))
        with atomic(folder) as partial:
            outcomes = []
            for number, split in enumerate(splits):
                experiment = Experiment(corpus, market, run_graph(opened, split.train_until), settings, split)
                log.info(
                    f"Training {model} on {experiment.parts.train.evaluated.sum():,} samples "
                    f"up to {split.train_until}, with {settings.method} vectors."
                )
                encoder = _encoder(opened, settings, split.train_until)
                read = opened.manifest["extract"].get("fields")
                outcomes.append(experiment.run(partial / f"fit-{number}", encoder, read))
            metrics = build_metrics(outcomes, settings, market)
            files.write_json(partial / "metrics.json", metrics)
            save_description(partial, opened, settings, splits, stored_graph(opened))
            scores = pd.concat([outcome.scores for outcome in outcomes], ignore_index=True)
            History.of(opened, scores, price_table, index_table).save(partial)
        opened.remember_inputs(table for table in (*tables, *index_tables) if isinstance(table, Path))
        predictor = open_predictor(opened, name)
        predictor.history  # noqa: B018  # read now, so that a later model of this name leaves this one its scores
    if lacking := metrics["stocks_without_news"]:
        log.warning(
            f"{len(lacking):,} of {len(market.tickers):,} stocks have no news: {listed(lacking)}. "
            "Check that the news spells their tickers alike, or name them with `kgevent link --kb`."
        )
    log.info(summary(metrics))
    return predictor


def _check_method(run: Run, settings: TrainSettings) -> None:
    name = str(settings.method)
    check_choice("--method", name, list(dict.fromkeys([*METHODS, *run.names("vectors")])))
    if name == "sentences" and settings.reads("sentences"):
        raise KgeventError(f"{settings.model} reads single words, which `sentences` can't give. Use --method words.")


def _encoder(run: Run, settings: TrainSettings, until: str) -> Encoder | None:
    """None for `sentences`, which is pretrained."""
    if settings.method == "sentences":
        return None
    name = "words" if settings.method == "text" else str(settings.method)
    return encoder_until(run, name, until, settings.seed, settings.device)


def _check_market(market: Market, settings: TrainSettings) -> None:
    target, abnormal = settings.move, settings.abnormal or settings.move.is_event_study
    if jumps := market.named_jumps():
        log.warning(describe_jumps(jumps))
    if target.start.price == "open" and np.isnan(market.adjusted["open"]).all():
        raise KgeventError(f"--target {target.name} needs an `open` column in the prices. Add one, or use next-close.")
    if abnormal and market.index is None and len(market.tickers) == 1:
        log.info("With one series and no --index, there is no market to subtract: its own returns are used.")
    if market.index is not None and not abnormal:
        log.warning(f"--index is not used: --target {target.name} predicts plain returns unless --abnormal is given.")
    if abnormal and market.index is not None and np.isnan(market.returns(target, abnormal)).all():
        raise KgeventError(
            f"--index has no {target.start.price} prices on the dates of --prices. Give one that covers them."
        )


def _overlap(run: Run, corpus: Corpus, market: Market) -> tuple[int, int]:
    """The first and last day with both news and prices."""
    if len(corpus.days):
        return int(corpus.days.min()), min(int(corpus.days.max()), market.last_day)
    dates = sorted(date[:10] for date in run.documents(["published"])["published"].drop_null().unique().to_pylist())
    if not dates:
        raise KgeventError(
            f"No news in {run.path} has a date, and prediction needs them. Give each record `published`."
        )
    raise KgeventError(
        f"The news ({dates[0]} to {dates[-1]}) and the prices ({market.sessions.date(0)} to "
        f"{market.sessions.date(market.last_day)}) don't overlap. Give prices for the dates of the news."
    )
