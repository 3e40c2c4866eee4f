"""Which (day, ticker) pairs are learned from and evaluated, and their labels."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from kgevent.errors import KgeventError
from kgevent.predictors.market.grid import Market
from kgevent.predictors.samples.news import StockNews
from kgevent.predictors.samples.splits import Split
from kgevent.predictors.settings import TrainSettings
from kgevent.times import DATE_LENGTH

STOCKNET_LAG = 5  # calendar days
MAX_FLAT = 0.6  # mean absolute deviations; the terciles of a normal distribution lie at 0.54
MAX_WEIGHT = 2.5


@dataclass(frozen=True)
class Samples:
    """Sorted by day, then ticker. The `evaluated` are the sample set; the others are quiet days, which only train."""

    days: np.ndarray
    tickers: np.ndarray
    returns: np.ndarray
    labels: np.ndarray  # 0 is down or small, the last up or large; -1 is a stock that is only a node of the day's graph
    evaluated: np.ndarray

    def __len__(self) -> int:
        return len(self.days)

    def __getitem__(self, rows: np.ndarray) -> "Samples":
        return Samples(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def join(cls, parts: list["Samples"]) -> "Samples":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


@dataclass(frozen=True)
class Parts:
    train: Samples
    valid: Samples
    test: Samples
    cuts: list[float]  # the returns, or their sizes, that part the classes


def build_samples(market: Market, news: StockNews, settings: TrainSettings, split: Split, whole_days: bool) -> Parts:
    """No label crosses a cut-off, so the gap between two parts is as long as the label.

    With `whole_days`, every listed stock is a sample of training and validation, labelled or not.
    """
    target, sessions = settings.move, market.sessions
    returns, listed = market.returns(target, settings.abnormal), market.listed(target)
    days = np.arange(len(sessions))[:, None]
    labelled = listed & np.isfinite(returns) & (days >= news.corpus.days.min())
    if settings.small_moves:
        labelled &= (returns < settings.small_moves[0]) | (returns >= settings.small_moves[1])
    evaluated = labelled & _sample_set(market, news, settings.samples)
    if target.is_event_study or settings.samples == "stocknet":
        labelled = evaluated
    train_day, valid_day = sessions.day_by(split.train_until), sessions.day_by(split.valid_until)
    last = min(news.corpus.days.max(), sessions.day_by(split.scored_until or sessions.date(-1)))
    test_day = sessions.day_by(settings.test_until or sessions.date(-1))
    start, end = days + target.start.offset, days + target.end.offset
    periods = {
        "training": end <= train_day,
        "validation": (days > train_day) & (start >= train_day) & (end <= valid_day) & market.priced_by(train_day),
        "test": (days > valid_day) & (start >= valid_day) & (days <= last) & (end <= test_day),
    }
    for name in ("training", "validation"):
        if not (evaluated & periods[name]).any():
            raise KgeventError(
                f"There are no {name} samples when training ends on {split.train_until} and validation on "
                f"{split.valid_until}. A sample needs news about the stock, and both prices of its {target.name} move "
                f"over {target.days} trading day(s). Give more data, or move the dates."
            )
    cuts = [0.0] if settings.classes == 2 else class_cuts(returns[labelled & periods["training"]])
    is_size, parts = settings.predict == "size", []
    cuts = [settings.abrupt] if is_size else cuts
    for number, (name, period) in enumerate(periods.items()):
        nodes = listed & (evaluated & period).any(axis=1, keepdims=True) if whole_days and name != "test" else labelled
        rows, columns = np.nonzero(nodes & period)
        moves, known, chosen = (grid[rows, columns] for grid in (returns, labelled, evaluated))
        if settings.shuffle_labels:
            for group in (known & chosen, known & ~chosen):
                moves[group] = np.random.default_rng([settings.seed, number]).permutation(moves[group])
        labels = np.searchsorted(cuts, np.abs(moves) if is_size else moves)
        parts.append(Samples(rows, columns, moves, np.where(known, labels, -1), chosen))
    if len(np.unique(parts[0].labels[parts[0].evaluated])) < 2:
        alike = f"is on one side of --abrupt {settings.abrupt}. Change that" if is_size else "moves the same way"
        remedy = ", or give more data." if is_size else ". Give more data."
        raise KgeventError(f"Every training sample up to {split.train_until} {alike}{remedy}")
    return Parts(parts[0], parts[1], parts[2], cuts)


def sample_weights(samples: Samples, parts: Parts, settings: TrainSettings) -> np.ndarray:
    """The sign of a small move is mostly noise, so between up and down a sample weighs as much as its move."""
    typical = np.abs(parts.train.returns[parts.train.evaluated]).mean()
    if settings.classes != 2 or settings.predict == "size" or "equal-weights" in settings.ablations or not typical:
        return np.ones(len(samples))
    return np.nan_to_num(np.abs(samples.returns) / typical).clip(0.01, MAX_WEIGHT)


def class_cuts(returns: np.ndarray) -> list[float]:
    """Terciles, unless small moves are so rare that they would call a move of ordinary size flat."""
    reach = MAX_FLAT * np.abs(returns - returns.mean()).mean()
    return np.quantile(returns, [1 / 3, 2 / 3]).clip(returns.mean() - reach, returns.mean() + reach).tolist()


def _sample_set(market: Market, news: StockNews, samples: str) -> np.ndarray:
    chosen = np.full((len(market.sessions), len(market.tickers)), samples == "all")
    if samples == "news":
        fresh = news.documents[news.documents.fresh]
        chosen[fresh.day, fresh.ticker] = True
    return _stocknet_set(market, news) if samples == "stocknet" else chosen


def _stocknet_set(market: Market, news: StockNews) -> np.ndarray:
    """The rule of StockNet's loader: each trading day of the last five calendar days has news since the one before.

    The loader knows a stock's news by its tags alone, so a link doesn't count in a document that lists other stocks.
    """
    seen, is_index = news.documents, np.char.startswith(news.tickers, "^")
    has_no_tags = pc.list_value_length(news.corpus.documents["tickers"]).to_numpy() == 0
    tagged = pd.concat([news.corpus.tagged(news.tickers), seen[is_index[seen.ticker] | has_no_tags[seen.document]]])
    dates = market.sessions.dates.astype(int)
    published = pc.utf8_slice_codeunits(news.corpus.documents["published"], 0, DATE_LENGTH).cast("date32")
    origin = dates[0] - 2 * STOCKNET_LAG
    written = published.to_numpy().astype(int)[tagged.document] - origin
    before = np.zeros((dates[-1] - origin + 3, len(market.tickers)))  # [d]: the news dated before d
    np.add.at(before, (written + 1, tagged.ticker), 1)
    before, dates = before.cumsum(axis=0), dates - origin
    chosen = np.ones((len(dates), len(market.tickers)), dtype=bool)
    for back in range(STOCKNET_LAG):
        step, previous = (np.concatenate([np.zeros(lag, int), dates])[: len(dates)] for lag in (back, back + 1))
        since = np.where(previous > dates - STOCKNET_LAG, previous, dates - STOCKNET_LAG)
        chosen &= (step <= dates - STOCKNET_LAG)[:, None] | (before[step] > before[since])
    return chosen
