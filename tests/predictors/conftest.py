import json
import shutil
from functools import cache
from types import SimpleNamespace

import pandas as pd
import pytest

import kgevent
from kgevent.predictors.planted import write_planted


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """scenario -> its files and causes, and a run with its news extracted. Each is made once."""

    @cache
    def make(scenario="role", **size):
        folder = tmp_path_factory.mktemp(scenario)
        written = write_planted(folder, scenario, **size)
        kgevent.extract_news(written.news, folder / "run", workers=1)
        return SimpleNamespace(run=folder / "run", **vars(written))

    return make


@pytest.fixture(scope="session")
def small(planted):
    """Enough to train on in a moment, with the model `dnn`. Tests that change the run use `small_copy`."""
    world = planted(companies=8, days=160)
    kgevent.link(world.run, world.companies)
    kgevent.train(world.run, "dnn", world.prices, seeds=1, epochs=8)
    return world


@pytest.fixture
def small_copy(small, tmp_path):
    shutil.copytree(small.run, tmp_path / "copy")
    return SimpleNamespace(**vars(small) | {"run": tmp_path / "copy"})


@pytest.fixture
def records():
    return lambda path: [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture
def closes():
    """{ticker: {date: close}} -> a table as read_prices gives it."""
    from kgevent.readers.prices import read_prices

    def table(by_ticker, **columns):
        rows = [(date, ticker, close) for ticker, series in by_ticker.items() for date, close in series.items()]
        return read_prices(pd.DataFrame(rows, columns=["date", "ticker", "close"]).assign(**columns))

    return table
