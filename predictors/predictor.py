"""A trained model: its scores, its prices and its explanations."""

from dataclasses import asdict
from datetime import date as Date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from kgevent.errors import KgeventError
from kgevent.kb.names import ticker_key
from kgevent.predictors.market import Market
from kgevent.predictors.models import MODELS, PRICE_MODELS
from kgevent.predictors.settings import TrainSettings
from kgevent.predictors.splits import Split
from kgevent.readers.names import clean_ticker
from kgevent.store import files
from kgevent.store.run import Run

if TYPE_CHECKING:
    from kgevent.kb.graph import Graph
    from kgevent.predictors.explanation import Explanation
    from kgevent.predictors.scorer import Scorer


def save_description(folder: Path, run: Run, settings: TrainSettings, splits: list[Split], link_graph: "Graph") -> None:
    stored = {
        "settings": asdict(settings),
        "splits": [*map(asdict, splits)],
        "link_graph": run.manifest["link"]["graph"],
    }
    files.write_json(folder / "predictor.json", stored | {"graph_sources": run.manifest["graph_sources"]})
    link_graph.save(folder / "link-graph")


def save_scores(folder: Path, run: Run, scores: pd.DataFrame, prices: pd.DataFrame, index: pd.DataFrame | None) -> None:
    """The one part of a model that `predict` replaces: the scores, with the prices and the news that they came from."""
    with files.atomic(folder / "latest") as partial:
        for name, frame in (("scores", scores), ("prices", prices), ("index", index)):
            if frame is not None:
                files.write_parquet(partial / f"{name}.parquet", pa.Table.from_pandas(frame, preserve_index=False))
        files.write_json(partial / "news.json", {"events": run.event_files.stamp, "shards": len(run.shards)})


class Predictor:
    """A model of a run, by name. Its parts are read when they are first needed; `warm` reads them all."""

    def __init__(self, run: Run, name: str) -> None:
        self.run, self.name, self.folder = run, name, run.named_folder("models", name)
        if not self.folder.exists():
            trained = f"It has: {', '.join(run.names('models'))}. " if run.names("models") else ""
            model = name if name in MODELS else "MODEL"
            raise KgeventError(
                f"{run.path} has no model {name!r}. {trained}Run `kgevent train --model {model} --prices FILE` first."
            )
        self._stored = files.read_json(self.folder / "predictor.json")
        with files.reading(self.folder / "predictor.json"):
            self.settings = TrainSettings(**self._stored["settings"])
            self.splits = [Split(**split) for split in self._stored["splits"]]
        self.target = self.settings.move
        self.reads_prices = self.settings.model in PRICE_MODELS and "no-prices" not in self.settings.ablations

    @cached_property
    def metrics(self) -> dict[str, Any]:
        """The contents of metrics.json."""
        return files.read_json(self.folder / "metrics.json")

    def _table(self, name: str) -> pd.DataFrame:
        return files.read_parquet(self.folder / "latest" / f"{name}.parquet").to_pandas()

    @cached_property
    def scores(self) -> pd.DataFrame:
        """date, ticker, score and cutoff (the last date that the fit saw), for each listed ticker on each later day."""
        return self._table("scores")

    @cached_property
    def prices(self) -> pd.DataFrame:
        """As `read_prices` gives them: those of `train`, extended by each `predict`."""
        return self._table("prices")

    @cached_property
    def index(self) -> pd.DataFrame | None:
        return self._table("index") if (self.folder / "latest" / "index.parquet").exists() else None

    @cached_property
    def market(self) -> Market:
        return Market.of(self.prices, self.settings.calendar, self.index)

    @cached_property
    def moves(self) -> np.ndarray:
        """(days, tickers) on the grid of `market`: the returns that the labels are made from."""
        return self.market.returns(self.target, self.settings.abnormal)

    def abrupt_moves(self, threshold: float | None = None) -> pd.DataFrame:
        """date, ticker, score, move and whether the sign was right, for the scored moves beyond it, largest first."""
        table = self.scores[["date", "ticker", "score"]]
        days = np.searchsorted(self.market.sessions.dates, table.date.to_numpy().astype("datetime64[D]"))
        table = table.assign(move=self.moves[days, pd.Index(self.market.tickers).get_indexer(table.ticker)])
        table = table[table.move.abs() > (self.settings.abrupt if threshold is None else threshold)]
        table = table.sort_values("move", key=np.abs, ascending=False, kind="stable", ignore_index=True)
        return table.assign(correct=(table.score > 0) == (table.move > 0))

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
        name = clean_ticker(ticker) if ticker else tickers[0] if len(tickers) == 1 else ""
        matches = [name] if name in tickers else [known for known in tickers if ticker_key(known) == ticker_key(name)]
        if not matches:
            problem = f"has no prices for {ticker!r}" if ticker else "needs --ticker"
            listed = ", ".join(tickers[:12]) + ", ..." * (len(tickers) > 12)
            raise KgeventError(f"The model {self.name} {problem}. It has {listed}.")
        return matches[0]

    @property
    def relinked(self) -> bool:
        """Whether the run has since been linked with another graph. The model then links the news with its own."""
        return self.run.manifest.get("link", {}).get("graph") != self._stored["link_graph"]

    @cached_property
    def scorer(self) -> "Scorer":
        from kgevent.predictors.scorer import Scorer  # it imports torch, which a backtest doesn't need

        return Scorer(self)

    def warm(self) -> "Predictor":
        """Read the networks and the scored days' news now, so that each explanation is quick."""
        self.scorer.warm()
        return self

    def explain(self, ticker: str | None, date: str | Date) -> "Explanation":
        """Why the model gave this ticker its score for this trading day. A model of one series needs no ticker."""
        return self.scorer.explain(ticker, date)
