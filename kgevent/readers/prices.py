"""Price files -> one long table. docs/your-data.md lists the layouts."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, tzinfo
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from kgevent.calendars import calendar_names, exchange_calendar
from kgevent.console import log
from kgevent.errors import KgeventError
from kgevent.frames import as_pandas, each_source
from kgevent.readers.dates import DateReader
from kgevent.readers.names import fold
from kgevent.readers.numbers import BadNumber, read_numbers
from kgevent.readers.price_layouts import FIELDS, SPLIT_FACTOR, has_header, read_cells, split_by_layout
from kgevent.readers.sources import files_in, plain_name, read_lines, rereadable, suffix
from kgevent.readers.workbooks import WORKBOOKS, sheets
from kgevent.tickers import clean_ticker, exchange_of, spellings_by_key, ticker_key
from kgevent.times import midnight_date

type PriceSource = str | Path | pd.DataFrame | pd.Series  # or a table of another library, or records
_SUFFIXES = (".csv", ".tsv", ".txt", ".parquet", *WORKBOOKS)


def read_prices(
    sources: PriceSource | Sequence[PriceSource], ticker: str | None = None, calendar: str | None = None
) -> pd.DataFrame:
    """Columns date, ticker, open, high, low, close, adj_close, volume; one row per ticker and date, in that order.

    `ticker` names a table that names none itself; without it, the file's name does. A bar that is stamped with a
    time is dated by the clock of its ticker's exchange, which for a ticker with no suffix is `calendar`.
    """
    tables = price_tables(sources)
    if not tables:
        raise KgeventError("No prices were given. Name a file with --prices.")
    prices = pd.concat([_read_table(table, ticker, calendar) for table in tables], ignore_index=True)
    return _one_row_a_day(respelt(prices).sort_values(["ticker", "date"], kind="stable", ignore_index=True))


def price_tables(sources: PriceSource | Sequence[PriceSource | None] | None) -> list[Path | pd.DataFrame]:
    """Each file and table among the sources, with folders opened."""
    tables: list[Path | pd.DataFrame] = []
    for source in each_source(sources):
        if isinstance(source, pd.Series):  # of closes, by date
            tables.append(source.to_frame("close").assign(**{"ticker": source.name} if _is_ticker(source.name) else {}))
        elif isinstance(source, str | PathLike):
            tables += files_in(Path(source), _SUFFIXES) if Path(source).is_dir() else [Path(source)]
        elif (table := source if isinstance(source, pd.DataFrame) else as_pandas(source)) is not None:
            tables.append(table)
        elif source is not None:
            raise KgeventError(f"Give prices as files, tables or a list of records, not {source!r:.60}.")
    return tables


def _is_ticker(name: object) -> bool:
    return isinstance(name, str) and name.isupper() and fold(name) not in ("close", "adjclose", "price")


def respelt(prices: pd.DataFrame, known: Sequence[str] = ()) -> pd.DataFrame:
    """The prices with one spelling for each ticker: the `known` one, or else the first."""
    codes, given = pd.factorize(prices["ticker"])
    spellings = spellings_by_key([*known, *given])
    return prices.assign(ticker=pd.array([spellings[ticker_key(ticker)] for ticker in given], dtype=str).take(codes))


def _read_table(source: Path | pd.DataFrame, ticker: str | None, calendar: str | None) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return _to_prices(_without_index(source), "The price table", ticker or "PRICES", calendar)
    with rereadable(source) as path:
        ticker = ticker or _ticker_in_name(source)
        if suffix(path) in WORKBOOKS:
            return _read_workbook(path, ticker, calendar)
        return _read_file(path, str(source), ticker, calendar)


def _read_workbook(path: Path, ticker: str | None, calendar: str | None) -> pd.DataFrame:
    """A sheet whose name is in capitals is that ticker's. One with no header, such as notes, is passed over."""
    tables = [
        _read_file(sheet, f"{path}, sheet {name}", name if _is_ticker(name) else ticker, calendar)
        for name, sheet in sheets(path)
        if has_header(sheet)
    ]
    if not tables:
        raise KgeventError(f"{path}: no sheet has a header with `date` and `close` columns.")
    return pd.concat(tables, ignore_index=True)


def _read_file(path: Path, name: str, ticker: str | None, calendar: str | None) -> pd.DataFrame:
    is_parquet = suffix(path) == ".parquet"
    try:
        return _to_prices(
            _without_index(pd.read_parquet(path)) if is_parquet else read_cells(path), name, ticker, calendar
        )
    except pa.ArrowException as error:
        raise KgeventError(f"{name} is not a whole Parquet file ({error}). Get a whole copy of it.") from error
    except _BadCell as fault:
        line = next((number for number, text in (() if is_parquet else read_lines(path)) if fault.value in text), None)
        raise KgeventError(f"{name}{f', line {line}' if line else ''}: {fault.reason}.") from None


class _BadCell(KgeventError):
    def __init__(self, value: object, reason: object) -> None:
        super().__init__(f"The price table: {reason}.")
        self.value, self.reason = str(value), reason


def _without_index(frame: pd.DataFrame) -> pd.DataFrame:
    return frame if frame.index.name is None and frame.index.dtype.kind == "i" else frame.reset_index()


def _ticker_in_name(path: Path) -> str | None:
    """`AAPL.csv`, `yahoo_AAPL.csv` and Stooq's `aapl_us_d.csv` -> `AAPL`. Nasdaq's names have none."""
    stem = plain_name(path).stem
    if re.match(r"Historical(Data|Quotes)", stem):
        return None
    if stooq := re.fullmatch(r"(\^?[a-z0-9-]+)(?:_([a-z]{2}))?_d(?: ?\(\d+\))?", stem):
        return stooq[1] if stooq[2] in (None, "us") else f"{stooq[1]}.{stooq[2]}"
    capitals = [word for word in re.split(r"[_ ]", stem) if word.isupper()]
    return capitals[0] if len(capitals) == 1 else stem


def _to_prices(cells: pd.DataFrame, name: object, ticker: str | None, calendar: str | None) -> pd.DataFrame:
    parts = list(split_by_layout(cells))
    if not parts or any(part.columns.intersection(["close", "adj_close"]).empty for part in parts):
        raise KgeventError(f"{name}: no `close` column among {', '.join(map(str, cells.columns[:20]))}. Add one.")
    table = pd.concat(parts, ignore_index=True)
    try:
        prices = read_numbers(table[[field for field in FIELDS if field in table]]).reindex(columns=list(FIELDS))
    except BadNumber as fault:
        raise _BadCell(fault.value, fault) from None
    impossible = (prices < 0) | np.isinf(prices)
    if impossible.any(axis=None):
        row, field = impossible.stack().idxmax()
        raise _BadCell(table.at[row, field], f"the {field} {table.at[row, field]} is impossible; repair or empty it")
    volume = prices.pop("volume")
    prices = prices.mask(prices == 0).assign(volume=volume)  # vendors write 0 for a price that they lack
    priced = prices["close"].notna() | prices["adj_close"].notna()
    prices, table = prices[priced], table[priced]
    if prices.empty:
        raise KgeventError(f"{name} holds no closing prices. Check the export.")
    if "ticker" not in table and ticker is None:
        raise KgeventError(f"{name} doesn't say whose prices it holds. Give --ticker, or name the file like AAPL.csv.")
    if SPLIT_FACTOR in table:
        factors = pd.to_numeric(table[SPLIT_FACTOR], errors="coerce").astype(float)
        prices["adj_close"] = prices["adj_close"].fillna(prices["close"] / factors.where(factors > 0))
    prices.insert(0, "ticker", _read_tickers(table, name) if "ticker" in table else clean_ticker(str(ticker)))
    prices.insert(0, "date", _read_dates(table["date"], prices["ticker"], name, calendar))
    return _with_both_closes(prices, name)


def _read_dates(column: pd.Series, tickers: pd.Series, name: object, calendar: str | None) -> np.ndarray:
    codes, values = pd.factorize(column, use_na_sentinel=False)
    reader = DateReader(name, lambda: values)
    moments = []
    for value in values:
        try:
            moments.append(reader.read("" if pd.isna(value) else value))
        except ValueError as fault:
            raise _BadCell(value if fold(value) else "\0", fault) from None
    dates = np.array([moment.date() for moment in moments], dtype="datetime64[D]")[codes]
    if any(moment.time() != time() for moment in moments):
        bare = calendar_names(calendar)[0]
        exchanges = tickers.map({ticker: exchange_of(ticker) or bare for ticker in tickers.unique()}).to_numpy()
        for exchange in set(exchanges):
            used, places = np.unique(codes[exchanges == exchange], return_inverse=True)
            days = _trading_dates([moments[code] for code in used], exchange_calendar(exchange).tz)
            dates[exchanges == exchange] = np.array(days, dtype="datetime64[D]")[places]
    return dates.astype("datetime64[ns]")


def _trading_dates(moments: list[datetime], zone: tzinfo) -> list[date]:
    """The dates of one exchange's bars. Many files are saved in UTC, where Paris's midnight is a day earlier."""
    written = [moment.date() for moment in moments]
    midnights = [midnight_date(moment.replace(tzinfo=moment.tzinfo or UTC), [zone]) for moment in moments]
    # With no zone, 15:00 is both Tokyo's close and its midnight in UTC. Only the second gives Sundays.
    may_be_closes = all(not moment.tzinfo and moment.hour in (15, 16) and moment.weekday() < 5 for moment in moments)
    if all(midnights) and not may_be_closes:
        return list(filter(None, midnights))
    return [
        moment.astimezone(zone).date() if moment.tzinfo and moment.time() != time() else day
        for moment, day in zip(moments, written, strict=True)
    ]


def _read_tickers(table: pd.DataFrame, name: object) -> pd.Series:
    codes, values = pd.factorize(table["ticker"].astype("string").fillna(""))
    tickers = [clean_ticker(value) for value in values]
    for code, ticker in enumerate(tickers):
        if not (ticker and ticker.isprintable()):
            day = table["date"][codes == code].iloc[0]
            raise KgeventError(f"{name}: the row dated {day} has {ticker!r} for a ticker. Write the symbol alone.")
    return pd.Series(tickers).take(codes).set_axis(table.index)


def _with_both_closes(prices: pd.DataFrame, name: object) -> pd.DataFrame:
    """One close stands in for the other only for a whole ticker: a mix would put dividends into returns."""
    for field, other in (("adj_close", "close"), ("close", "adj_close")):
        never_given = ~prices[field].notna().groupby(prices["ticker"]).transform("any")
        prices[field] = prices[field].mask(never_given, prices[other])
    whole = prices.dropna(subset=["close", "adj_close"])
    if len(whole) < len(prices):
        log.warning(
            f"{name}: {len(prices) - len(whole):,} rows lack the close or the adjusted close; they count as gaps."
        )
    return whole


def _one_row_a_day(prices: pd.DataFrame) -> pd.DataFrame:
    again = (prices["date"] == prices["date"].shift()) & (prices["ticker"] == prices["ticker"].shift()).fillna(False)
    differs = again & ~np.isclose(prices["adj_close"], prices["adj_close"].shift(), rtol=1e-4)
    if differs.any():
        row = prices[differs].iloc[0]
        raise KgeventError(
            f"The prices give {row['ticker']} two different closes on {row['date']:%Y-%m-%d}. "
            "Give daily prices, from one download for each ticker."
        )
    return prices[~again].reset_index(drop=True)
