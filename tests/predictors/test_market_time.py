import numpy as np
import pyarrow as pa
import pytest

from kgevent.errors import KgeventError
from kgevent.predictors.market.grid import Market
from kgevent.predictors.market.sessions import Target, trading_sessions


def first_usable(published, target, calendar="XNYS"):
    sessions = trading_sessions(calendar, np.datetime64("2023-01-03"), np.datetime64("2023-12-31"))
    return sessions.date(sessions.first_usable(pa.chunked_array([[published]]), Target(target))[0])


@pytest.mark.parametrize(
    ("published", "target", "expected"),
    [
        ("2023-06-09T20:05:00+00:00", "open-close", "2023-06-12"),  # Friday 16:05 in New York
        ("2023-06-09T20:05:00+00:00", "next-close", "2023-06-13"),  # Friday's close was before it
        ("2023-06-09T19:59:00+00:00", "next-close", "2023-06-12"),
        ("2023-06-09T20:00:00+00:00", "next-close", "2023-06-13"),
        ("2023-01-06T20:30:00+00:00", "next-close", "2023-01-09"),  # 15:30 in winter
        ("2023-11-24T18:30:00+00:00", "next-close", "2023-11-28"),  # after an early close
        ("2023-06-12T13:29:00+00:00", "open-open", "2023-06-12"),
        ("2023-06-12T13:31:00+00:00", "open-open", "2023-06-13"),
        ("2023-06-12", "open-close", "2023-06-13"),
        ("2023-06-12", "next-close", "2023-06-14"),
        ("2023-06-17", "open-close", "2023-06-20"),  # a Saturday before a holiday
        ("2023-06-12", "car3", "2023-06-12"),
        ("2023-06-10", "car3", "2023-06-12"),
        ("2023-06-12T20:05:00+00:00", "car3", "2023-06-13"),
    ],
)
def test_news_is_first_read_by_the_move_that_starts_after_it(published, target, expected):
    assert first_usable(published, target) == expected


def test_another_exchange_has_its_own_hours():
    assert first_usable("2023-06-12T07:00:00+00:00", "next-close", "XTKS") == "2023-06-14"
    assert first_usable("2023-06-12T07:00:00+00:00", "next-close", "XNYS") == "2023-06-13"
    with pytest.raises(KgeventError, match="XLON"):
        first_usable("2023-06-12", "next-close", "London")


WEEK = ["2023-06-05", "2023-06-06", "2023-06-07", "2023-06-08", "2023-06-09"]


def week(*values):
    return {date: value for date, value in zip(WEEK, values, strict=True) if value}


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (Target("next-close"), 110 / 100),
        (Target("next-close", 3), 130 / 100),
        (Target("open-close"), 110 / 105),
        (Target("open-open"), 115 / 105),
    ],
)
def test_each_target_spans_its_own_prices(closes, target, expected):
    market = Market.of(closes({"NRV": week(100, 110, 120, 130, 140)}, open=[95, 105, 115, 125, 135]))
    assert market.returns(target)[1, 0] == pytest.approx(expected - 1)


def test_a_split_is_no_move(closes):
    prices = closes({"NRV": week(100, 100, 50, 50, 50)}, adj_close=50.0, open=[100, 100, 50, 50, 50])
    market = Market.of(prices)
    assert market.returns(Target("open-open"))[:4, 0].tolist() == [0, 0, 0, 0]
    assert market.features(Target())[2:5, 0, 0].tolist() == [0, 0, 0]


def test_gaps_and_delistings_have_no_label(closes):
    market = Market.of(closes({"GAP": week(10, 11, None, 12, 13), "OUT": week(10, 11, 12, None, None)}))
    assert np.isfinite(market.returns(Target())[:5].T).tolist() == [[0, 1, 0, 0, 1], [0, 1, 1, 0, 0]]
    assert market.listed(Target())[:6].T.tolist() == [[0, 1, 1, 0, 1, 1], [0, 1, 1, 1, 0, 0]]


def test_car3_sums_three_abnormal_returns_and_its_features_end_before_them(closes):
    prices = closes({"A": week(100, 200, 220, 220, 110), "B": week(100, 100, 100, 110, 110)})
    index = closes({"^M": week(100, 100, 101, 101, 101)})
    assert Market.of(prices, index=index, keep_jumps=True).returns(Target("car3"))[3, 0] == pytest.approx(
        0.1 - 0.01 + 0 - 0.5
    )
    assert Market.of(prices, keep_jumps=True).returns(Target("car3"))[3, 0] == pytest.approx(0.05 - 0.05 - 0.25)
    assert Market.of(prices, keep_jumps=True).features(Target("car3"))[3, 0, 0] == pytest.approx(1.0)


def test_a_holiday_counts_only_if_prices_moved_on_it(closes):
    days = ["2023-06-30", "2023-07-03", "2023-07-04", "2023-07-05"]
    copied, traded = (
        Market.of(closes({"A": dict(zip(days, row, strict=True))})) for row in ([1, 2, 2, 3], [1, 2, 4, 3])
    )
    assert copied.sessions.date(2) == "2023-07-05"
    assert traded.sessions.date(2) == "2023-07-04"
    assert traded.sessions.close[2] == np.datetime64("2023-07-04T20:00:00")
