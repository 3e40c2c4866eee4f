import json

import numpy as np
import openpyxl
import pytest

import kgevent
from kgevent.errors import KgeventError
from kgevent.kb.linker import Linker
from kgevent.kb.load import load_graph
from kgevent.kb.transe import TransESettings, fit_transe
from kgevent.kb.vectors import EntityVectors

SEC = json.dumps({"0": {"cik_str": 1, "ticker": "NRV", "title": "NORVALE CORP /DE/"}})
NASDAQ = "{}|Security Name|Test Issue\nNRV|Norvale Corporation - Common Stock|N\nZZT|Test|Y\nFile Creation Time: 01||\n"


def tickers(graph, title):
    events = kgevent.extract([title])
    Linker(graph).link(events)
    named = [
        [event.actor_ticker, event.object_ticker, *(party["ticker"] for party in event.parties)] for event in events
    ]
    return {ticker for own in named for ticker in own if ticker}


@pytest.mark.parametrize(
    "name, content",
    [
        ("company_tickers.json", SEC),
        ("listed.txt", NASDAQ.format("Symbol")),
        ("otherlisted.txt", NASDAQ.format("ACT Symbol")),
        ("two.csv", "ticker,name\nNVZ,NORVALE CORP\nNRV,NORVALE CORP\nN/A,Zentara\nN/A,Corvane\n"),
    ],
)
def test_public_lists_give_the_common_stock(write, name, content):
    assert tickers(load_graph(write(name, content)), "Norvale sues Zentara") == {"NRV"}


@pytest.mark.parametrize(
    "company, title, is_linked",
    [
        ("The Quorcorp, Inc.", "US Quorcorp cuts 500 jobs", False),
        ("Southern Company", "Kansas City Southern profit rises", False),
        ("US Auto Widgets Network Inc", "U.S. auto sales fall in May", False),
        ("Latam Airlines Group", "Latam currencies weaken", False),
        ("S&P Global Inc", "S&P 500 hits record high", False),
        ("RUIZ ANA CORP", "Ana Ruiz Corp profit rises", True),
    ],
)
def test_a_name_inside_another_is_not_the_company(write, company, title, is_linked):
    assert bool(tickers(load_graph(write("companies.csv", f'ticker,name\nXQ,"{company}"\n')), title)) == is_linked


@pytest.mark.parametrize("table", ["source\trelation\ttarget\nA\towns\tB\n", "source\ttarget\tedge\nA\tB\towns\n"])
def test_an_edge_list_is_read_by_its_header(write, table):
    assert [fact[:3] for fact in load_graph(write("edges.tsv", table)).facts()] == [("A", "owns", "B")]


def test_an_id_coded_fact_is_known_from_the_end_of_its_period(write, tmp_path):
    write("entity2id.txt", "2\nNorvale\t0\nBrightwell\t1\n")
    write("relation2id.txt", "Control\t0\n")
    write("time2id.txt", "TimeID,DATE_WK\n0,2018-01-07\n1,2018-01-14\n")
    write("train.txt", "0\t0\t1\t0\t0\n")
    assert [fact[:4] for fact in load_graph(tmp_path).facts()] == [("Norvale", "Control", "Brightwell", "2018-01-13")]


def test_a_wikidata_ticker_keeps_its_exchange(write):
    def listing(id, exchange, ticker):
        value = {"value": {"entity-type": "item", "id": exchange}}
        claim = {
            "mainsnak": {"property": "P414", "datavalue": value},
            "qualifiers": {"P249": [{"datavalue": {"value": ticker}}]},
        }
        return {"id": id, "claims": {"P414": [claim]}}

    items = [listing("Q1", "Q171240", "NA."), listing("Q2", "Q818723", "NA"), listing("Q3", "Q13677", "NA")]
    graph = load_graph(write("dump.json", json.dumps(items)))
    assert [graph.entity(id).tickers for id in ("Q1", "Q2", "Q3")] == [["NA.L"], ["NA.TO"], ["NA"]]


def test_saved_vectors_rank_heads_too(tmp_path):
    facts = [(f"owner {number}", "owns", f"unit {number}") for number in range(30)]
    fit_transe(facts, TransESettings(dim=32, epochs=200)).save(tmp_path / "vectors")
    vectors = EntityVectors.load(tmp_path / "vectors")
    heads, tails = (np.array([vectors.row(fact[side]) for fact in facts]) for side in (0, 2))
    assert (vectors.scores(tails, np.zeros(30, int), heads=True).argmax(1) == heads).mean() > 0.9


def test_a_workbook_is_a_list_too(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "on", "the list"])
    sheet = book.create_sheet("Members")
    for row in (["Our universe"], [], ["Symbol", "Company Name"], ["NRV", "Norvale Corp"], [7203, "Corvane"]):
        sheet.append(row)
    book.save(tmp_path / "list.xlsx")
    assert [tuple(entity.tickers) for entity in load_graph(tmp_path / "list.xlsx").entities] == [("NRV",), ("7203",)]
    sheet.append(["BWL"])
    book.save(tmp_path / "list.xlsx")
    with pytest.raises(KgeventError, match=r"list.xlsx, sheet Members, line 6: the name is empty"):
        load_graph(tmp_path / "list.xlsx")
