"""A trained model: its scores, its prices and its explanations."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from datetime import date as Date
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from kgevent.console import listed, log
from kgevent.errors import KgeventError
from kgevent.predictors.backtest.strategies import Backtest, BacktestSettings, run_backtest
from kgevent.predictors.market.grid import Market
from kgevent.predictors.models import MODELS
from kgevent.predictors.samples.splits import Split
from kgevent.predictors.scoring.history import History
from kgevent.predictors.settings import TrainSettings
from kgevent.stamps import stamp
from kgevent.store import files
from kgevent.store.run import Run
from kgevent.tickers import spellings_by_key, ticker_key

if TYPE_CHECKING:
    from kgevent.kb.graph import Graph
    from kgevent.predictors.explain.explainer import Explainer
    from kgevent.predictors.explain.explanation import Explanation
    from kgevent.predictors.samples.news import Relink
    from kgevent.predictors.scoring.scorer import Scorer


def save_description(folder: Path, run: Run, settings: TrainSettings, splits: list[Split], link_graph: "Graph") -> None:
    stored = {
        "settings": asdict(settings),
        "reads_prices": settings.reads_prices,
        "splits": [*map(asdict, splits)],
        "link_graph": run.manifest["link"]["graph"],
    }
    files.write_json(folder / "predictor.json", stored | {"graph_sources": run.manifest["graph_sources"]})
    link_graph.save(folder / "link-graph")


_SAME_SCORE = 1e-4


class Predictor:
    """A model of a run, as `kgevent.train` and `kgevent.load_predictor` return it.

    `metrics` holds the contents of metrics.json. The other parts are read when they are first needed, and `warm`
    reads them all. If the model has been trained again under its name by then, that is an error.
    """

    def __init__(self, run: Run, name: str, relinker: Callable[[Path], "Relink"]) -> None:
        """`relinker` makes what links news with the graph in a folder."""
        self.run, self.name, self.folder, self._relinker = run, name, run.named_folder("models", name), relinker
        if not self.folder.exists():
            trained = f"It has: {', '.join(run.names('models'))}. " if run.names("models") else ""
            model = name if name in MODELS else "MODEL"
            raise KgeventError(
                f"{run.path} has no model {name!r}. {trained}Run `kgevent train --model {model} --prices FILE` first."
            )
        self._identity = self._stored_identity()
        self._stored = files.read_json(self.folder / "predictor.json")
        self.metrics: dict[str, Any] = files.read_json(self.folder / "metrics.json")
        with files.reading(self.folder / "predictor.json"):
            self.settings = TrainSettings(**self._stored["settings"])
            self.splits = [Split(**split) for split in self._stored["splits"]]
        self.target = self.settings.move

    @property
    def reads_prices(self) -> bool:
        """It is stored, so that a backtest needs neither torch nor the network's class. The first release's is not."""
        stored = self._stored.get("reads_prices")
        return self.settings.reads_prices if stored is None else stored

    def _stored_identity(self) -> str:
        with files.reading(self.folder):
            return stamp(self.folder / "predictor.json", self.folder / "metrics.json")

    def _check_identity(self) -> None:
        if self._stored_identity() != self._identity:
            raise KgeventError(
                f"The model {self.name} has been trained again since this object was made. Open the new one with "
                "`load_predictor`. To keep both, train them under different names."
            )

    @cached_property
    def history(self) -> History:
        self._check_identity()
        return History.load(self.folder)

    @property
    def scores(self) -> pd.DataFrame:
        """date, ticker, score and cutoff (the last date that the fit saw), for each listed ticker on each later day."""
        return self.history.scores

    @property
    def prices(self) -> pd.DataFrame:
        """The prices of `train`, extended by each `predict`, in the long layout."""
        return self.history.prices

    @cached_property
    def market(self) -> Market:
        return self.market_of(self.history.prices, self.history.index)

    def market_of(self, prices: pd.DataFrame, index: pd.DataFrame | None) -> Market:
        return Market.of(prices, self.settings.calendar, index, self.settings.keep_jumps)

    @cached_property
    def moves(self) -> np.ndarray:
        """(days, tickers) on the grid of `market`: the returns that the labels are made from."""
        return self.market.returns(self.target, self.settings.abnormal)

    def abrupt_moves(self, threshold: float | None = None) -> pd.DataFrame:
        """List the scored moves beyond `threshold` (default: the model's `abrupt`), largest first.

        The columns are date, ticker, score, move, and `correct`, which says whether the score had the move's sign,
        or for a model of size, whether it told a large move from a small one.
        """
        table = self.scores[["date", "ticker", "score"]]
        days = np.searchsorted(self.market.sessions.dates, table.date.to_numpy().astype("datetime64[D]"))
        table = table.assign(move=self.moves[days, pd.Index(self.market.tickers).get_indexer(table.ticker)])
        table = table[table.move.abs() > (self.settings.abrupt if threshold is None else threshold)]
        table = table.sort_values("move", key=np.abs, ascending=False, kind="stable", ignore_index=True)
        truth = table.move.abs() > self.settings.abrupt if self.settings.predict == "size" else table.move > 0
        return table.assign(correct=(table.score > 0) == truth)

    def tradable_scores(self) -> pd.DataFrame:
        if self.settings.predict == "size":
            raise KgeventError(
                f"The model {self.name} predicts the size of a move, not its direction, so its scores don't say "
                "whether to buy or sell. `kgevent predict` writes them. To trade, train without --predict size."
            )
        return self.scores

    def backtest(self, settings: BacktestSettings) -> Backtest:
        """Trade the scores. Unless `settings` says otherwise, that ends with the test period and with the news."""
        scores, sessions, until = self.tradable_scores(), self.market.sessions, settings.until
        if settings.since:
            scores = scores[scores.date >= settings.since]
        if until is None:
            last = min(self.history.last_news_day(self.run, sessions, self.target), len(sessions) - 1)
            scores = scores[scores.date <= sessions.dates[last]]
            if (settings.since or "") <= (self.settings.test_until or ""):
                until = self.settings.test_until
        return run_backtest(scores, self.market.until(until), self.target, self.reads_prices, settings)

    def undated(self) -> list[str]:
        """What the model uses that could not be held to its cut-off."""
        sources = ", ".join(self._stored["graph_sources"])
        notes = [
            f"The names, aliases and undated facts of the graph ({sources}), such as a company's industry.",
            "The choice of tickers in the price file, which may leave out companies that failed.",
            "The pretrained parser, WordNet and VerbNet, which find and generalise the events.",
        ]
        if self.settings.method != "discrete":
            notes.append("The pretrained word or sentence vectors that the encoder starts from or learns from.")
        return notes

    def known_ticker(self, ticker: str | None) -> str:
        """The model's spelling of a ticker."""
        tickers = self.market.tickers
        known = spellings_by_key(tickers).get(ticker_key(ticker)) if ticker else None
        if known is None and (ticker or len(tickers) > 1):
            problem = f"has no prices for {ticker!r}" if ticker else "needs --ticker"
            raise KgeventError(f"The model {self.name} {problem}. It has {listed(tickers, 12)}.")
        return known or tickers[0]

    def scorer(self, market: Market) -> "Scorer":
        """What runs the stored networks on the run's news and on these prices."""
        from kgevent.predictors.samples.news import Corpus
        from kgevent.predictors.scoring.fit import Fit  # these import torch, which a backtest doesn't need
        from kgevent.predictors.scoring.scorer import Scorer

        self._check_identity()
        # Once the run has been linked with another graph, the model links the news with its own.
        is_relinked = self.run.manifest.get("link", {}).get("graph") != self._stored["link_graph"]
        relink = self._relinker(self.folder / "link-graph") if is_relinked else None
        fits = [Fit(self.folder / f"fit-{number}", self.settings) for number in range(len(self.splits))]
        return Scorer(fits, market, partial(Corpus.read, self.run, market.sessions, self.target, relink=relink))

    @cached_property
    def explainer(self) -> "Explainer":
        from kgevent.predictors.explain.explainer import Explainer

        return Explainer(self.scorer(self.market), self.moves)

    def warm(self) -> "Predictor":
        """Read the networks and the scored days' news now, so that each explanation is quick."""
        self._check_identity()
        self.explainer.warm()
        if len(self.scores):
            self.explain(self.scores.ticker.iloc[-1], self.scores.date.iloc[-1])
        return self

    def explain(self, ticker: str | None, date: str | Date) -> "Explanation":
        """Say why the model gave a stock its score.

        Args:
            ticker: The stock. It may be None if the model has only one.
            date: The trading day whose move was predicted.

        Returns:
            The score as the sum of a baseline, the prices' part and each event's part.

        >>> predictor.explain("NRV", "2022-12-01").events[0].headline
        """
        return self.explain_days(ticker, [date])[0]

    def explain_days(self, ticker: str | None, dates: Iterable[str | Date]) -> list["Explanation"]:
        """Explain several of a stock's scores. It is quicker than `explain` for each, which gives the same.

        Args:
            ticker: The stock. It may be None if the model has only one.
            dates: The trading days whose moves were predicted.

        Returns:
            An explanation for each date, in their order.

        >>> predictor.explain_days("NRV", ["2022-12-01", "2022-12-02"])
        """
        self._check_identity()
        ticker = self.known_ticker(ticker)
        found = list(self.explainer.explain(ticker, [dates] if isinstance(dates, str | Date) else dates))
        own = self.scores[self.scores.ticker == ticker]
        for one in found:
            stored = own.score[own.date == one.date]
            if len(stored) and abs(stored.iloc[0] - one.score) > _SAME_SCORE:
                log.warning(
                    f"The stored score is {stored.iloc[0]:+.4f}. The run's events have changed since, and this "
                    "explains what the model makes of them now."
                )
        return found
