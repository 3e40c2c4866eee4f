"""The one part of a model that `predict` replaces: its scores, with the prices and the news that they came from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from kgevent.predictors.market.sessions import Sessions, Target
from kgevent.store import files
from kgevent.store.atomic import atomic
from kgevent.store.run import Run
from kgevent.store.shards import Shard


@dataclass(frozen=True)
class History:
    """`events` is the stamp of the run's events, and `shards` says how many of its shards had been read."""

    scores: pd.DataFrame
    prices: pd.DataFrame
    index: pd.DataFrame | None
    events: str
    shards: int

    @classmethod
    def of(cls, run: Run, scores: pd.DataFrame, prices: pd.DataFrame, index: pd.DataFrame | None) -> "History":
        """For scores that were just made from all of the run's news."""
        return cls(scores, prices, index, run.event_files.stamp, len(run.shards))

    @classmethod
    def load(cls, model_folder: Path) -> "History":
        folder = model_folder / "latest"
        scores, prices = (files.read_parquet(folder / f"{name}.parquet").to_pandas() for name in ("scores", "prices"))
        index = (
            files.read_parquet(folder / "index.parquet").to_pandas() if (folder / "index.parquet").exists() else None
        )
        with files.reading(folder / "news.json"):
            return cls(scores, prices, index, **files.read_json(folder / "news.json"))

    def save(self, model_folder: Path) -> None:
        with atomic(model_folder / "latest") as partial:
            for name, frame in (("scores", self.scores), ("prices", self.prices), ("index", self.index)):
                if frame is not None:
                    files.write_parquet(partial / f"{name}.parquet", pa.Table.from_pandas(frame, preserve_index=False))
            files.write_json(partial / "news.json", {"events": self.events, "shards": self.shards})

    def last_news_day(self, run: Run, sessions: Sessions, target: Target) -> int:
        """The last day whose score had new news to read."""
        return int(_first_days(run, run.shards[: self.shards], sessions, target).max(initial=-1))

    def first_unread_day(self, run: Run, sessions: Sessions, target: Target) -> int:
        """The first day with news that the scores have not read."""
        if self.events != run.event_files.stamp or self.shards > len(run.shards):
            return 0
        return int(_first_days(run, run.shards[self.shards :], sessions, target).min(initial=len(sessions)))


def _first_days(run: Run, shards: list[Shard], sessions: Sessions, target: Target) -> np.ndarray:
    dated = (run.shard_documents(shard, ["published"])["published"].drop_null().unique() for shard in shards)
    return sessions.first_usable(pa.chunked_array(list(dated), pa.string()), target)
