"""News and prices of fictional companies, where a known headline causes each large move."""

import json
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

from kgevent.calendars import DEFAULT_CALENDAR
from kgevent.errors import KgeventError, check_choice
from kgevent.predictors.market.sessions import trading_sessions
from kgevent.store.outputs import UnnamedOutput

SCENARIOS = {
    "role": "the next move follows from the event and the stock's role in it",
    "old": "the move comes weeks after its cause, when the only fresh news is routine",
    "noise": "the cause is one of many headlines about the stock that day",
    "neighbour": "the move follows from news about the other company of the stock's sector",
    "body": "the cause is one sentence in the body of an article with a routine title",
}
FIRST_DATE = np.datetime64("2021-01-04")
OLD_LAG = 12
REST_DAYS = 3  # between one company's causes, so that a three-day return holds only one of them


@dataclass(frozen=True)
class Planted:
    """The files written, and `causes`: the date, ticker, doc_id, sentence and direction of each planted move."""

    news: Path
    prices: Path
    companies: Path
    causes: pd.DataFrame


def write_planted(
    folder: str | Path,
    scenario: str = "role",
    *,
    companies: int = 20,
    days: int = 500,
    flipped: float = 0.1,
    seed: int = 0,
) -> Planted:
    """Write news.jsonl, prices.csv and companies.csv. A share `flipped` of the moves goes against its cause.

    News comes out during a session, and moves the price from that day's close to the next.
    """
    check_choice("scenario", scenario, SCENARIOS)
    world = _World(scenario, companies, days, seed)
    for day in range(days - 1):
        world.write_day(day)
    folder = Path(folder)
    causes = pd.DataFrame(world.causes, columns=["day", "company", "doc_id", "sentence", "direction"])
    causes = causes[causes.day < days].reset_index(drop=True)
    causes.insert(0, "ticker", np.array(world.tickers)[causes.company])
    causes.insert(0, "date", world.sessions.dates[causes.day])
    planted = Planted(
        folder / "news.jsonl", folder / "prices.csv", folder / "companies.csv", causes.drop(columns=["day", "company"])
    )
    records = sorted(world.records, key=lambda record: record["published"])
    texts = {
        planted.news: "".join(json.dumps(record) + "\n" for record in records),
        planted.prices: world.prices(causes, flipped).to_csv(index=False, float_format="%.4f"),
        planted.companies: world.company_table().to_csv(index=False),
    }
    for path, text in texts.items():
        UnnamedOutput(path).write(text.encode())
    return planted


class _World:
    def __init__(self, scenario: str, companies: int, days: int, seed: int) -> None:
        self.scenario, self.days, self.random = scenario, days, np.random.default_rng(seed)
        self.words = json.loads(files("kgevent.predictors").joinpath("data/planted.json").read_bytes())
        stems, endings = self.words["stems"], self.words["endings"]
        if not 4 <= companies <= len(stems) * len(endings) or companies % 2:
            raise KgeventError(f"companies must be an even number from 4 to {len(stems) * len(endings)}.")
        parts = [(stems[n % len(stems)], endings[(n + n // len(stems)) % len(endings)]) for n in range(companies)]
        self.names = [stem + ending for stem, ending in parts]
        self.tickers = [(stem[:2] + ending[0] + ending[2]).upper() for stem, ending in parts]
        self.sessions = trading_sessions(DEFAULT_CALENDAR, FIRST_DATE, FIRST_DATE + np.timedelta64(days * 3 // 2, "D"))
        self.free_from = np.zeros(companies, dtype=int)
        self.records: list[dict] = []
        self.causes: list[tuple] = []

    def write_day(self, day: int) -> None:
        chosen = (self.free_from <= day) & (self.random.random(len(self.names)) < 0.5)
        if self.scenario == "neighbour":
            chosen &= np.arange(len(chosen)) % 2 == 0
        waiting = self.random.permutation(np.flatnonzero(chosen)).tolist()
        while waiting:
            company = waiting.pop()
            if self.scenario in ("neighbour", "noise", "old") or self.random.random() < 0.15:
                direction = int(self.random.choice([1, -1]))
                text = self._phrase("good" if direction > 0 else "bad", company=company)
                self._plant(day, text, {company: direction})
            elif waiting:
                rival = waiting.pop()
                self._plant(day, self._phrase("rivalry", winner=company, loser=rival), {company: 1, rival: -1})
        if self.random.random() < 0.3:
            self._publish(day, self._phrase("general"), [])

    def _plant(self, day: int, text: str, moves: dict[int, int]) -> None:
        first, moved_on = int(self.random.choice(list(moves))), day + 1
        self.free_from[list(moves)] = day + REST_DAYS
        if self.scenario == "body":
            sentences = [text, *(self._phrase("routine", company=first) for _ in range(3))]
            body = ". ".join(self.random.permutation(sentences)) + "."
            doc_id = self._publish(day, self._phrase("routine", company=first), list(moves), body=body)
        else:
            doc_id = self._publish(day, text, list(moves))
        routine = {"noise": 6, "role": self.random.binomial(1, 0.3)}.get(self.scenario, 0)
        for _ in range(routine):
            self._publish(day, self._phrase("routine", company=first), [first])
        if self.scenario == "old":
            self.free_from[first], moved_on = day + 20, moved_on + OLD_LAG
            if moved_on < self.days:
                self._publish(moved_on - 1, self._phrase("routine", company=first), [first])
        if self.scenario == "neighbour":
            moves = {first + 1: moves[first]}
            self._publish(day, self._phrase("routine", company=first + 1), [first + 1])
        self.causes += [(moved_on, company, doc_id, text, direction) for company, direction in moves.items()]

    def _phrase(self, kind: str, **companies: int) -> str:
        slots = {slot: values[self.random.integers(len(values))] for slot, values in self.words["slots"].items()}
        template = self.words[kind][self.random.integers(len(self.words[kind]))]
        return template.format(**slots, **{role: self.names[company] for role, company in companies.items()})

    def _publish(self, day: int, title: str, companies: list[int], **text: str) -> str:
        time = self.sessions.close[day] - np.timedelta64(self.random.integers(5, 480), "m")
        tickers = sorted(self.tickers[company] for company in companies)
        doc_id = f"n{len(self.records):05d}"
        self.records.append({"id": doc_id, "published": f"{time}Z", "title": title, **text, "tickers": tickers})
        return doc_id

    def prices(self, causes: pd.DataFrame, flipped: float) -> pd.DataFrame:
        shape, random = (self.days, len(self.names)), self.random
        returns = random.normal(0, 0.003, shape) + random.normal(0.0003, 0.002, (self.days, 1))
        signs = causes.direction * np.where(random.random(len(causes)) < flipped, -1, 1)
        returns[causes.day, causes.company] += signs * (0.015 + random.exponential(0.008, len(causes)))
        close = random.uniform(20, 150, shape[1]) * np.cumprod(1 + returns, axis=0)
        opening = close / (1 + returns) * (1 + random.normal(0, 0.001, shape))
        columns = {
            "open": opening,
            "high": np.maximum(opening, close) * (1 + random.exponential(0.003, shape)),
            "low": np.minimum(opening, close) * (1 - random.exponential(0.003, shape)),
            "close": close,
            "volume": (random.lognormal(13, 0.3, shape) * (1 + 40 * np.abs(returns))).astype(int),
        }
        rows = {"date": np.repeat(self.sessions.dates[: self.days], shape[1]), "ticker": self.tickers * self.days}
        return pd.DataFrame(rows | {name: values.ravel() for name, values in columns.items()})

    def company_table(self) -> pd.DataFrame:
        sectors = self.words["sectors"]
        if self.scenario == "neighbour":
            groups = [f"Supply chain {number // 2 + 1}" for number in range(len(self.names))]
        else:
            groups = [sectors[number % len(sectors)] for number in range(len(self.names))]
        return pd.DataFrame(
            {"ticker": self.tickers, "name": [f"{name} Corp." for name in self.names], "sector": groups}
        )
