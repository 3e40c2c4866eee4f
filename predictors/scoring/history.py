"""The one part of a model that `predict` replaces: its scores, with the prices and the news that they came from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from kgevent.predictors.market.sessions import Sessions, Target
from kgevent.stamps import stamp
from kgevent.store import files
from kgevent.store.atomic import atomic
from kgevent.store.run import Run
from kgevent.store.shards import Shard


@dataclass(frozen=True)
class History:
    """`reading` is the stamp of the settings that the news was read with, and `shards` counts the shards read.

    Only other settings make the past be scored again. An upgrade of the rules leaves it as it was predicted.
    """

    scores: pd.DataFrame
    prices: pd.DataFrame
    index: pd.DataFrame | None
    reading: str | None  # the first release did not record it
    shards: int

    @classmethod
    def of(cls, run: Run, scores: pd.DataFrame, prices: pd.DataFrame, index: pd.DataFrame | None) -> "History":
        """For scores that were just made from all of the run's news."""
        return cls(scores, prices, index, _reading(run), len(run.shards))

    @classmethod
    def load(cls, model_folder: Path) -> "History":
        folder = model_folder / "latest"
        scores, prices = (files.read_parquet(folder / f"{name}.parquet").to_pandas() for name in ("scores", "prices"))
        index = (
            files.read_parquet(folder / "index.parquet").to_pandas() if (folder / "index.parquet").exists() else None
        )
        with files.reading(folder / "news.json"):
            read = files.read_json(folder / "news.json")
            return cls(scores, prices, index, read.get("reading"), read["shards"])

    def save(self, model_folder: Path) -> None:
        with atomic(model_folder / "latest") as partial:
            for name, frame in (("scores", self.scores), ("prices", self.prices), ("index", self.index)):
                if frame is not None:
                    files.write_parquet(partial / f"{name}.parquet", pa.Table.from_pandas(frame, preserve_index=False))
            files.write_json(partial / "news.json", {"reading": self.reading, "shards": self.shards})

    def last_news_day(self, run: Run, sessions: Sessions, target: Target) -> int:
        """The last day whose score had new news to read."""
        return int(_first_days(run, run.shards[: self.shards], sessions, target).max(initial=-1))

    def first_unread_day(self, run: Run, sessions: Sessions, target: Target) -> int:
        """The first day with news that the scores have not read."""
        if self.reading not in (None, _reading(run)) or self.shards > len(run.shards):
            return 0
        return int(_first_days(run, run.shards[self.shards :], sessions, target).min(initial=len(sessions)))


def _reading(run: Run) -> str:
    return stamp({name: value for name, value in run.manifest["extract"].items() if value and name != "rules"})


def _first_days(run: Run, shards: list[Shard], sessions: Sessions, target: Target) -> np.ndarray:
    dated = (run.shard_documents(shard, ["published"])["published"].drop_null().unique() for shard in shards)
    return sessions.first_usable(pa.chunked_array(list(dated), pa.string()), target)
