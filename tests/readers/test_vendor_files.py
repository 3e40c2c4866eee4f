"""Files as vendors and spreadsheets save them."""

import json
import subprocess
import sys
from datetime import datetime

import pandas as pd
import pytest

import kgevent
from kgevent import resources
from kgevent.errors import KgeventError
from kgevent.readers.news import NewsOptions, read_news
from kgevent.readers.prices import read_prices
from kgevent.store.outputs import Output

RSS = """<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0"><channel><title>Wire</title><item>
<title>Norvale buys Brightwell &amp; Söhne</title><pubDate>Tue, 04 Mar 2025 09:30:00 -0500</pubDate>
<description>&lt;p&gt;It paid &lt;b&gt;well&lt;/b&gt;.&lt;/p&gt;</description></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Wire</title><entry><updated>2025-03-04T14:30:00Z</updated>
<title>Norvale buys Brightwell &amp; Söhne</title><summary>It paid well.</summary></entry></feed>"""
DAYS = pd.to_datetime(["2021-03-01", "2021-03-02"])


def read(path, content=None, **options):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_news(path, NewsOptions(**options), path.name))


@pytest.mark.parametrize(("name", "content"), [("feed.xml", RSS.encode("latin-1")), ("latest", ATOM.encode())])
def test_a_feed_gives_dated_documents(tmp_path, name, content):
    (document,) = read(tmp_path / name, content)
    assert (document.title, document.abstract) == ("Norvale buys Brightwell & Söhne", "It paid well.")
    assert document.published == "2025-03-04T14:30:00+00:00"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.xml", RSS[:-30], "damaged feed"),
        ("other.xml", "<rows><row>Norvale</row></rows>", "no RSS or Atom"),
        ("cut.xlsx", "PK\3\4", "not a whole workbook"),
        (
            "reply.json",
            '{"status": "error", "code": "apiKeyInvalid", "message": "Your key is bad."}',
            "service's error",
        ),
    ],
)
def test_what_is_no_news_is_refused(tmp_path, name, content, message):
    with pytest.raises(KgeventError, match=message):
        read(tmp_path / name, content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_whole_until_it_is_named(tmp_path, encoding):
    titles = [*(f"Norvale opens plant {number}" for number in range(3000)), "Corvane’s chief wins £5m"]
    (tmp_path / "news.csv").write_bytes("\n".join(["title", *titles]).encode(encoding))
    with pytest.raises(KgeventError, match="--encoding"):
        next(read_news(tmp_path / "news.csv", NewsOptions(), "news.csv"))
    assert [document.title for document in read(tmp_path / "news.csv", encoding=encoding)] == titles
    with pytest.raises(KgeventError, match="Unknown encoding"):
        NewsOptions(encoding="ansii")


def test_every_sheet_of_a_workbook_is_read(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Notes": ["Saved on Monday"]}).to_excel(book, sheet_name="About", index=False)
        for name, when in (("A", DAYS[0]), ("B", datetime(2021, 3, 2, 9, 30))):
            row = {"ID": ord(name), "Date": when, "Headline": f'Norvale; "{name}",\nbuys', "Ticker": 7203}
            pd.DataFrame([row]).to_excel(book, sheet_name=name, index=False, startrow=2, startcol=1)
    first, second = read(tmp_path / "book.xlsx", timezone="UTC")
    assert (first.id, first.published, first.title, first.tickers) == (
        "65",
        "2021-03-01",
        'Norvale; "A",\nbuys',
        ["7203"],
    )
    assert second.published == "2021-03-02T09:30:00+00:00"
    with pd.ExcelWriter(tmp_path / "prices.xlsx") as book:
        pd.DataFrame({"Notes": ["From a vendor"]}).to_excel(book, sheet_name="About", index=False)
        for name in ("NRV", "CVN"):
            pd.DataFrame({"Date": DAYS, "Close": [10.125, 11]}).to_excel(book, sheet_name=name, index=False)
    prices = read_prices(tmp_path / "prices.xlsx")
    assert prices.ticker.tolist() == ["CVN", "CVN", "NRV", "NRV"] and prices.close.tolist() == [10.125, 11] * 2


def test_published_data_sets(tmp_path):
    (document,) = read(
        tmp_path / "a.csv", 'Date,Text,Stock\n"March 04, 2024 — 03:33 am EST",Norvale rose.,"BRK B, F GM"'
    )
    assert document.published == "2024-03-04T08:33:00+00:00" and document.tickers == ["BRK B", "F", "GM"]
    tweet = {"created_at": "Mon Apr 20 21:00:28 +0000 2015", "text": "Up!", "entities": {"symbols": [{"text": "NRV"}]}}
    (tmp_path / "tweets/NRV").mkdir(parents=True)
    (tmp_path / "tweets/NRV/2015-04-20").write_text(json.dumps(tweet))
    kgevent.extract_news(tmp_path / "tweets", tmp_path / "run")
    assert kgevent.Run(tmp_path / "run").documents(["tickers"])["tickers"].to_pylist() == [["NRV"]]
    rows = "1,20210301,NRV,100,2", "1,20210302,NRV,-101,2", "1,20210303,NRV,51,1"
    (tmp_path / "crsp.csv").write_text("\n".join(["PERMNO,date,TICKER,PRC,CFACPR", *rows]))
    assert read_prices(tmp_path / "crsp.csv").adj_close.tolist() == [50, 50.5, 51]


@pytest.mark.parametrize("ticker", ["LOW", "OPEN", "LAST", "NAME"])
def test_a_ticker_may_be_a_fields_name(tmp_path, ticker):
    closes = pd.DataFrame({"NRV": [10.5, 11], ticker: [20.5, 21]}, DAYS.rename("Date"))
    both = pd.concat({"Close": closes, "Low": closes - 1, "Open": closes - 0.5}, axis=1, names=["Price", "Ticker"])
    for table in (closes, both):
        table.to_csv(tmp_path / "prices.csv")
        for prices in map(read_prices, (table, tmp_path / "prices.csv")):
            assert prices.groupby("ticker").close.last().to_dict() == {"NRV": 11, ticker: 21}
            assert table is closes or (prices.close - prices.low == 1).all()


def test_the_ticker_in_a_files_name(tmp_path):
    def ticker(name, **options):
        (tmp_path / name).write_text("DATE,HIGH,LAST,CHG\n2021-03-01,11,10,1\n")
        return read_prices(tmp_path / name, **options).ticker[0]

    assert [*map(ticker, ("nrv_us_d.csv", "7203_jp_d.csv", "^spx_d.csv"))] == ["NRV", "7203.JP", "^SPX"]
    assert ticker("HistoricalData_17.csv", ticker="NRV") == "NRV"
    with pytest.raises(KgeventError, match="--ticker"):
        ticker("HistoricalData_17.csv")


def test_a_copy_of_the_cache_is_all_that_is_needed(tmp_path, monkeypatch):
    (tmp_path / "words-of-a-test").mkdir()
    monkeypatch.setenv("KGEVENT_DATA", str(tmp_path))
    assert resources.cached("words-of-a-test", pytest.fail) == tmp_path / "words-of-a-test"


def test_output_is_text(capsys, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    program = [sys.executable, "-c", "from kgevent.cli.main import main; main()"]
    traced = subprocess.run([*program, "extract", "--trace", "Norvale opens a plant in Łódź"], capture_output=True)
    assert "Łódź" in traced.stdout.decode()
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    Output("-").write(b"a,\x1b[2Jb\n")
    assert capsys.readouterr().out == "a, [2Jb\n"
