import numpy as np
import pandas as pd
import pytest

import kgevent
from kgevent.errors import KgeventError
from kgevent.kb.graph import Entity, Graph
from kgevent.predictors.market.grid import Market
from kgevent.predictors.market.sessions import Target
from kgevent.predictors.models.batch import ROLES
from kgevent.predictors.samples.articles import sentence_spans
from kgevent.predictors.samples.labels import _stocknet_set, class_cuts
from kgevent.predictors.samples.news import Corpus, StockNews
from kgevent.predictors.samples.stock_words import stock_names

NEWS = [
    {"published": "2023-06-09T15:00:00-04:00", "title": "Norvale sues Brightwell", "tickers": ["NRV"]},
    {"published": "2023-06-09T16:05:00-04:00", "title": "Corvane is bought by Norvale"},
    {"published": "2023-06-12T10:00:00-04:00", "title": "Norvale sues Brightwell", "tickers": ["NRV", "BRK.B"]},
    {"published": "2023-06-13", "title": "Oil prices rise"},
    {"title": "Norvale cuts jobs", "tickers": ["NRV"]},
]


@pytest.fixture
def run(tmp_path, write_news):
    (tmp_path / "companies.csv").write_text("ticker,name\nNRV,Norvale Corp.\nCVN,Corvane Inc.\n")
    kgevent.extract_news(write_news(NEWS), tmp_path / "run", workers=1)
    kgevent.link(tmp_path / "run", tmp_path / "companies.csv")
    return kgevent.Run(tmp_path / "run")


@pytest.fixture
def market(closes):
    series = {str(date.date()): 10 + date.day for date in pd.bdate_range("2023-06-01", "2023-06-16")}
    return Market.of(closes(dict.fromkeys(["BRK-B", "CVN", "NRV", "^IDX"], series)))


@pytest.fixture
def news(run, market):
    corpus = Corpus.read(run, market.sessions, Target(), 0, 99)
    return StockNews.of(corpus, market.tickers, ["^IDX"])


def test_a_stock_sees_its_listed_and_linked_news_once_and_in_its_own_role(news, market):
    new = news.events[~news.events.repeat]
    seen = [(market.tickers[e.ticker], market.sessions.date(e.day)[5:], ROLES[e.role]) for e in new.itertuples()]
    assert seen == [
        ("BRK-B", "06-13", "object"),  # new to this stock, and found by its name
        ("CVN", "06-13", "object"),
        ("NRV", "06-12", "actor"),
        ("NRV", "06-13", "actor"),
        ("^IDX", "06-12", "other"),
        ("^IDX", "06-13", "other"),
        ("^IDX", "06-15", "other"),
    ]


def test_the_stocknet_set_needs_news_before_every_step(news, market):
    # Tuesday's steps are Friday, Monday and Tuesday, and no stock has news on the Thursday.
    assert not _stocknet_set(market, news)[market.sessions.day_by("2023-06-13")].any()
    assert _stocknet_set(market, news)[market.sessions.day_by("2023-06-14")].tolist() == [False, False, False, True]


def test_features_pool_each_ticker_and_day_without_prices(run):
    encoder = kgevent.embed(run.path, "words", until="2023-06-09")
    table = kgevent.features(run.path, "words", target="open-close")
    assert table.iloc[:, 1:6].to_numpy().tolist() == [
        ["CVN", 1, 0, 1, True],
        ["NRV", 2, 2, 0, True],
        ["BRK.B", 1, 0, 1, False],
    ]
    assert table.date.dt.strftime("%a %d").tolist() == ["Mon 12", "Mon 12", "Tue 13"]
    expected = encoder.encode(kgevent.extract([record["title"] for record in NEWS[:2]])).mean(axis=0)
    np.testing.assert_allclose(table.iloc[1, 6:].to_numpy(float), expected, atol=1e-6)
    assert kgevent.features(run.path, "words", all_news=True).query("ticker == '^ALL'").events.sum() == 3


def test_times_without_a_zone_need_a_declared_one(tmp_path, write_news):
    news = write_news([{"published": "2023-06-09 16:05", "title": "Norvale cuts jobs", "tickers": ["NRV"]}])
    with pytest.raises(KgeventError, match="--timezone"):
        kgevent.extract_news(news, tmp_path / "refused")
    kgevent.extract_news(news, tmp_path / "run", timezone="America/New_York")
    assert kgevent.features(tmp_path / "run", "discrete", target="open-close").date.tolist() == [
        pd.Timestamp("2023-06-12")
    ]


def test_a_name_gives_its_first_word_unless_companies_share_it():
    labels = {"A": ["The Norvale Corp.", "Heatco"], "B": ["General Tools"], "C": ["General Paper"]}
    graph = Graph.of(Entity(key, label, aliases, tickers=[key]) for key, (label, *aliases) in labels.items())
    assert stock_names(graph, list("ABC")) == {
        "A": ["heatco", "norvale"],
        "B": ["general tools"],
        "C": ["general paper"],
    }


def test_sentences_do_not_end_at_abbreviations():
    text = "Norvale Inc. Chairman Mr. Ruiz left the U.S. Army. Shares rose 2.5 percent.\n\nmore follows"
    assert [text[start:end] for start, end in sentence_spans(text)] == [
        text[:50],
        "Shares rose 2.5 percent.",
        "more follows",
    ]


def test_three_classes_are_terciles_unless_no_move_is_small():
    returns = np.random.default_rng(0).normal(0, 0.01, 3000)
    assert np.bincount(np.searchsorted(class_cuts(returns), returns)).tolist() == [1000] * 3
    jumps = returns / 10 + np.where(np.arange(3000) % 2, 0.02, -0.02)
    assert np.bincount(np.searchsorted(class_cuts(jumps), jumps)).tolist() == [1500, 0, 1500]
