"""Which exchange's hours a table of prices keeps. With later ones, news from after a close would predict it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from kgevent.calendars import DEFAULT_CALENDAR, calendar_names, exchange_calendar, same_hours
from kgevent.console import listed, log
from kgevent.errors import KgeventError
from kgevent.predictors.market.grid import Market, closes_that_moved, extra_days
from kgevent.predictors.market.sessions import Target, trading_sessions
from kgevent.readers.prices import price_tables, read_prices
from kgevent.tickers import exchange_of

_FEWEST_FOR_A_MARKET = 20
_TELLING_DAYS = 3  # fewer could be slips in the file
_KNOWN_BY_HOLIDAYS = ("XNYS", "XLON", "XPAR", "XETR", "XSWX", "XSTO", "XTKS", "XHKG", "XSHG", "XBOM", "XASX", "XTAI",
                      "XKRX", "BVMF")  # fmt: skip
_FRIDAY, _SUNDAY = 4, 6


def read_market(prices: Any, index: Any, calendar: str | None) -> Market:
    """For an event study, from price files or tables."""
    table = read_prices(price_tables(prices), None, calendar)
    calendar, index_tables = choose_calendar(table, calendar, Target("car3")), price_tables(index)
    market = Market.of(table, calendar, read_prices(index_tables, calendar=calendar) if index_tables else None)
    if jumps := market.named_jumps():
        days = listed([f"{jump['ticker']} on {jump['date']}" for jump in jumps])
        log.warning(f"These jumps look like splits or slipped decimal points, so no return spans them: {days}.")
    if market.index is None and len(market.tickers) < _FEWEST_FOR_A_MARKET:
        what = "its own returns are used" if len(market.tickers) == 1 else "the mean of these few stocks stands for it"
        log.warning(f"There is no --index of the market, so {what}.")
    return market


def choose_calendar(prices: pd.DataFrame, calendar: str | None, target: Target) -> str:
    """The calendar of these prices: the exchanges that their tickers name, and `calendar` for the bare tickers.

    A model compares its stocks at one moment, so exchanges with different hours are refused.
    """
    own = {ticker: exchange_of(ticker) for ticker in prices.ticker.unique()}
    names = calendar_names(calendar) if calendar or None in own.values() else []
    names = list(dict.fromkeys([*names, *filter(None, own.values())]))
    _check_suffixes(own, names)
    closes = prices.pivot(index="date", columns="ticker", values="close").sort_index()
    _check_whole_file(closes, names, target, assumed=calendar is None and None in own.values())
    _check_holidays(closes, names)
    return ",".join(names)


def check_new_tickers(prices: pd.DataFrame, known: Sequence[str], calendar: str | None) -> None:
    """Refuse stocks that join a trained model, and keep other hours than its `calendar`."""
    names, own = calendar_names(calendar), {ticker: exchange_of(ticker) for ticker in prices.ticker.unique()}
    _check_suffixes(own, list(dict.fromkeys([*names, *filter(None, own.values())])))
    if len(new := prices[~prices.ticker.isin(known)]):
        _check_holidays(new.pivot(index="date", columns="ticker", values="close").sort_index(), names)


def _check_suffixes(own: dict[str, str | None], names: list[str]) -> None:
    for other in (name for name in names if not same_hours(names[0], name)):
        strangers = [ticker for ticker in own if own[ticker] == other] or [f"--calendar {other}"]
        raise KgeventError(
            f"{listed(strangers)} keep(s) the hours of {other}, and this model those of {names[0]}. "
            "Train one model for each exchange, on a file of its own."
        )


def _check_whole_file(closes: pd.DataFrame, names: list[str], target: Target, assumed: bool) -> None:
    dates = closes.index.to_numpy().astype("datetime64[D]")
    sessions = trading_sessions(",".join(names), dates[0], dates[-1]).dates
    extra, unpriced = extra_days(closes, sessions), np.setdiff1d(sessions[sessions <= dates[-1]], dates)
    weekdays = pd.DatetimeIndex(extra).day_of_week
    if min((weekdays == _SUNDAY).sum(), len(unpriced)) >= _TELLING_DAYS and _FRIDAY not in closes.index.day_of_week:
        raise KgeventError(
            f"These prices trade on Sundays and never on Fridays, unlike {names[0]}. If they are a day early, "
            "date each bar by the exchange's own clock. If not, name their exchange with --calendar."
        )
    if not assumed:
        return
    if min(len(extra), len(unpriced)) >= _TELLING_DAYS:
        raise KgeventError(
            f"These prices don't follow New York's calendar: they trade on {extra[0]} and not on "
            f"{unpriced[0]}, among other days. Name the exchange, as in --calendar XLON."
        )
    if target.start.price == "open" and (weekdays > _FRIDAY).sum() > max(_TELLING_DAYS, len(dates) // 5):
        raise KgeventError(
            "These prices trade at weekends, so their open is not New York's. "
            f"Give --calendar 24/7 if they trade round the clock, or else {DEFAULT_CALENDAR}."
        )


def _check_holidays(closes: pd.DataFrame, names: list[str]) -> None:
    """Refuse bare tickers that trade on our holidays, and stand still on those of an exchange with other hours."""
    closes = closes[[ticker for ticker in closes if not exchange_of(ticker)]]
    first, last = (f"{date:%Y-%m-%d}" for date in closes.index[[0, -1]])
    sessions = trading_sessions(",".join(names), np.datetime64(first), np.datetime64(last)).dates
    days = pd.DatetimeIndex(sessions[sessions <= np.datetime64(last)]).as_unit(closes.index.unit)
    closes = closes.reindex(closes.index.union(days))
    moved, is_session = closes_that_moved(closes), closes.index.isin(days)
    trading = (closes.ffill().shift().notna() & closes.bfill().notna())[is_session]
    still = trading & ~moved[is_session]
    suspects = (moved[~is_session].sum() >= 2) & (still.sum() >= _TELLING_DAYS) & (2 * still.sum() < trading.sum())
    for other in _KNOWN_BY_HOLIDAYS if suspects.any() else ():
        try:
            holidays = ~days.isin(exchange_calendar(other, first, last).sessions)
        except KgeventError:  # it doesn't reach so far
            continue
        rested, could = still[holidays].sum(), trading[holidays].sum()
        strangers = closes.columns[suspects & (rested >= _TELLING_DAYS) & (rested >= 0.9 * could)].tolist()
        if strangers and not same_hours(names[0], other):
            raise KgeventError(
                f"{listed(strangers)} stand(s) still on the holidays of {other}, and trade(s) on those of {names[0]}. "
                f"Train one model for each exchange, on a file of its own, as in --calendar {other}."
            )
