import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgevent.errors import KgeventError
from kgevent.readers.companies import Company, read_companies
from kgevent.readers.numbers import read_numbers
from kgevent.readers.prices import read_prices

CLOSES = [
    ("NA", "2024-01-31", 1234.5),
    ("NA", "2024-02-01", 1240.0),
    ("NRV", "2024-01-31", 9.25),
    ("NRV", "2024-02-01", 9.5),
]
LONG = "date,ticker,close\n" + "".join(f"{day},{ticker},{close}\n" for ticker, day, close in CLOSES)


@pytest.fixture
def save(tmp_path):
    def save(content, name="prices.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return save


def closes(prices):
    return [(row.ticker, f"{row.date:%Y-%m-%d}", row.adj_close) for row in prices.itertuples()]


LAYOUTS = {
    "long": LONG,
    "title above": "Prices\nDate,2024-02-02\n\n" + LONG + ",,\n \n",
    "overlap": LONG + "2024-01-31,NRV,9.25\n",
    "european": "Symbol;Date;Close\nnrv;01.02.2024;9,5\n"
    "NRV;31.01.2024;9,25\nNA;31.01.2024;1.234,5\nNA;01.02.2024;1.240\n",
    "wide": 'Date,NRV,NA,Note\n01/31/2024, $9.25,"1,234.50",ok\n02/01/2024, $9.50,"1,240.00",ok\n',
    "wide by field": "Date,NRV_Close,NRV_Adj_Close,Close_NA\n2024-01-31,10,9.25,1234.5\n2024-02-01,11,9.5,1240\n",
    "yfinance": "Price,Close,Close,Open,Open\nTicker,NA,NRV,NA,NRV\nDate,,,,\n"
    "2024-01-31 00:00:00-05:00,1234.5,9.25,1,1\n2024-02-01 00:00:00-05:00,1240,9.5,1,1\n",
    "yfinance by ticker": "Ticker,NA,NRV\nPrice,Close,Close\nDate,,\n2024-01-31,1234.5,9.25\n2024-02-01,1240,9.5\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_closes(save, layout):
    assert closes(read_prices(save(LAYOUTS[layout]))) == CLOSES


def test_one_file_per_ticker_parquet_and_frames(save, tmp_path):
    save("Date,Close\n2024-01-31,1234.5\n2024-02-01,1240\n", "NA.csv")
    named = save('"Date","Price","Vol."\n"02/01/2024","9.5","1.5M"\n"01/31/2024","9.25",""\n', "investing_NRV.csv")
    prices = read_prices(tmp_path)
    assert closes(prices) == CLOSES and prices["volume"].iloc[-1] == 1_500_000
    assert set(read_prices(named, "xyz")["ticker"]) == {"XYZ"}
    prices.to_parquet(tmp_path / "all.parquet")
    wide = prices.pivot(index="date", columns="ticker", values="close")
    for source in (tmp_path / "all.parquet", prices, prices.set_index(["date", "ticker"]), wide):
        assert closes(read_prices(source)) == CLOSES


def test_raw_and_adjusted_closes_are_never_mixed(save):
    prices = read_prices(save("date,close,adj close\n2024-01-29,10,5\n2024-01-30,10,\n2024-01-31,null,null\n"), "X")
    assert closes(prices) == [("X", "2024-01-29", 5)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("date,close\n01/02/2024,5\n02/02/2024,6\n", "day and month order is ambiguous"),
        ('date,close\n2024-01-31,"1,234"\n', "line 2: '1,234' .* is ambiguous"),
        ("date,close\n2024-01-30,5\n2024-01-31,#DIV/0!\n", "line 3: '#DIV/0!'"),
        ("date,close\n2024-01-31,-5\n", "impossible"),
        ("date,close\n2024-01-31,5\nTotal,5\n", "line 3: 'Total' is not a date"),
        ("date,close\n2024-01-31 10:00,5\n2024-01-31 11:00,6\n", "two different closes on 2024-01-31"),
        ("date,close\n2024-01-31,1,234.5\n", "one cell under each column name"),
        ("date,open\n2024-01-31,5\n", "no `close` column"),
        ("date,close\n", "no closing prices"),
        ("", "The file is empty"),
    ],
)
def test_doubtful_prices_are_refused(save, content, message):
    with pytest.raises(KgeventError, match=message):
        read_prices(save(content))


@given(st.lists(st.integers(1, 10**10), min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,", "'."]))
def test_numbers_survive_any_separators(cents, marks):
    written = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    read = read_numbers(pd.DataFrame({"close": written}, dtype="string"))
    assert read["close"].tolist() == pytest.approx([amount / 100 for amount in cents])


def test_company_table(save):
    table = "My list\n\nCompany Name;Symbol;From\nNational Anchor, Inc.;NA;\nCorvane;$cvn;from 1 March 2024\n"
    assert read_companies(save(table)) == [
        Company("NA", "National Anchor, Inc."),
        Company("CVN", "Corvane", start="2024-03-01"),
    ]
    with pytest.raises(KgeventError, match="line 2: the name is empty"):
        read_companies(save("ticker,name\nNRV,\n"))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32"])
def test_prices_in_another_encoding_give_one_message(tmp_path, encoding):
    (tmp_path / "prices.csv").write_text("date,close\r\n2024-01-02,10\r\n", encoding=encoding)
    with pytest.raises(KgeventError, match="prices.csv is not UTF-8"):
        read_prices(tmp_path / "prices.csv")
