import numpy as np
import pandas as pd
import pytest

import kgevent
from kgevent.kb.linker.abbreviations import LIKELY, common_stock_first, fit
from kgevent.store.run import Run


@pytest.fixture
def linked_news(write_news, tmp_path):
    """Add (date, title, *tickers) records to one run -> for each title, the ticker and link of each linked party."""

    def add(*records, kb=None):
        rows = [{"published": day, "title": title, "tickers": tickers} for day, title, *tickers in records]
        kgevent.extract_news(write_news(rows), tmp_path / "run", workers=1)
        kgevent.link(tmp_path / "run", kb, workers=1)
        run = Run(tmp_path / "run")
        titles = run.documents(["title"])["title"].to_pylist()
        found = {title: {} for title in titles}
        for event in run.events().to_pylist():
            links = {party["text"]: (party["ticker"], party["link"]) for party in event["parties"] if party["ticker"]}
            found[titles[event["doc_row"]]] |= links
        return found

    return add


def test_a_ticker_fits_the_name_that_it_abbreviates():
    assert fit(("norvale",), "NRV") > fit(("nevada",), "NRV") < LIKELY < fit(("brightwell",), "BWL")
    assert common_stock_first(("norvale",), ["NVZ", "NRVL", "NRV"]) == ["NRV", "NVZ", "NRVL"]


def test_a_record_that_lists_a_ticker_needs_no_graph(linked_news, tmp_path):
    found = linked_news(
        ("2015-03-02", "Norvale sues Brightwell", "NRV"),
        ("2015-03-02", "Corvane buys Zentara's chip unit", "ZNT", "CVN"),
        ("2015-03-02", "Halden cuts jobs", "NRV"),
        ("2015-03-02", "Ostrel will close its plant, Quorvex says", "QVX"),
    )
    assert list(found.values()) == [
        {"Norvale": ("NRV", "self")},
        {"Corvane": ("CVN", "self"), "Zentara's chip unit": ("ZNT", "part"), "Zentara": ("ZNT", "self")},
        {},
        {"Quorvex": ("QVX", "self")},
    ]
    assert Run(tmp_path / "run").events()["actor_ticker"][0].as_py() == "NRV"


def test_the_feeds_tickers_beat_todays(linked_news):
    found = linked_news(
        ("2015-03-02", "Facebook raises its forecast", "FB"),
        ("2015-03-02", "Raytheon wins missile contract", "RTN"),
        ("2015-03-02", "Monsanto sues Microsoft", "MON"),
    )
    assert [list(links.values()) for links in found.values()] == [[(ticker, "self")] for ticker in ("FB", "RTN", "MON")]


def test_a_name_is_learnt_from_earlier_days_only(linked_news):
    teaching = [(f"2015-03-0{day}", f"Zentara cuts {day}00 jobs", "HEAT") for day in (4, 5, 6)]
    found = linked_news(("2015-03-02", "Zentara opens a plant", "HEAT"), ("2015-03-06", "Zentara hires staff"))
    assert found == {"Zentara opens a plant": {}, "Zentara hires staff": {}}
    found = linked_news(("2015-04-01", "Zentara raises its dividend"), *teaching)
    assert found["Zentara opens a plant"] == {}
    assert found["Zentara hires staff"] == found["Zentara raises its dividend"] == {"Zentara": ("HEAT", "self")}


def test_a_suitor_does_not_take_the_ticker_of_its_target(linked_news):
    own = [(f"2015-03-0{day}", f"Norvale cuts {day}00 jobs", "NRV") for day in (2, 3)]
    found = linked_news(*own, *((f"2015-04-{day}", f"Halden raises bid to ${day}", "NRV") for day in range(10, 29)))
    assert not any(links for title, links in found.items() if title.startswith("Halden"))


def test_a_feed_with_tags_vouches_for_todays_members_in_its_untagged_records_too(linked_news):
    found = linked_news(("2015-03-02", "Oracle cuts jobs", "ORCL"), ("2015-03-09", "Microsoft sues Oracle"))
    assert found["Microsoft sues Oracle"] == {"Oracle": ("ORCL", "self")}


def test_todays_members_never_choose_the_stocks_of_a_study_or_a_model(linked_news, tmp_path):
    news = [(f"2015-03-{day}", f"{name} cuts {day}0 jobs") for day, name in ((10, "Oracle"), (17, "Norvale"))]
    linked_news(*news)
    days = pd.bdate_range("2015-01-02", "2015-05-01")
    prices = pd.concat(
        pd.DataFrame({"date": days, "ticker": ticker, "close": 50 + np.sin(np.arange(len(days)) + shift)})
        for shift, ticker in enumerate(("ORCL", "NRV"))
    )
    for call in (kgevent.study, kgevent.train):
        with pytest.raises(kgevent.KgeventError, match="would leave out NRV"):
            call(tmp_path / "run", prices=prices)
    kgevent.link(tmp_path / "run", ["default", pd.DataFrame({"ticker": ["NRV"], "name": ["Norvale"]})])
    assert set(kgevent.study(tmp_path / "run", prices).events.ticker) == {"ORCL", "NRV"}
