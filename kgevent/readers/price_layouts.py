"""Which cells of a price file hold which ticker's which field: long, wide, or yfinance's two header rows."""

import re
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from kgevent.errors import KgeventError
from kgevent.readers import tables
from kgevent.readers.names import TICKER_COLUMNS, find_columns, fold
from kgevent.readers.sources import open_bytes, read_lines

_CLOSES = ("close", "closelast", "closeprice", "closingprice", "last", "lastprice", "pxlast", "price", "prc")
# The fullest adjustment first, for files that have several.
_ADJUSTMENTS = ("adj", "adjusted", "adjustment", "fullyadjusted", "divadj", "dividendadjusted", "splitadj",
                "splitadjusted")  # fmt: skip
_ADJUSTED_CLOSES = [
    spelling
    for adjusted, close in product(_ADJUSTMENTS, (*_CLOSES, "closing", "px", "c", ""))
    for spelling in (adjusted + close, close + adjusted, close.replace("price", f"{adjusted}price"))
    if adjusted in spelling and spelling != "adjustment"
]
FIELDS = {
    "open": ("open", "openprice", "openingprice", "openprc"),
    "high": ("high", "highprice", "askhi"),
    "low": ("low", "lowprice", "bidlo"),
    "close": _CLOSES,
    "adj_close": tuple(dict.fromkeys(_ADJUSTED_CLOSES)),
    "volume": ("volume", "vol"),
}
SPLIT_FACTOR = "cfacpr"  # CRSP's, by which a price is divided
_DATES = ("date", "tradedate", "tradingdate", "datadate", "observationdate", "datetime", "timestamp", "day", "time")
_SPELLINGS = {"date": _DATES, "ticker": (*TICKER_COLUMNS, "name"), **FIELDS, SPLIT_FACTOR: (SPLIT_FACTOR,)}


def _is_header(names: list[str]) -> bool:
    if len(names) < 2:
        return False
    columns = find_columns(names, _SPELLINGS)
    if "date" in columns:
        return not any(re.search(r"\d+[./ -]\w+[./ -]\d+", name) for name in names)  # "Date, 2024-01-31" is a remark
    return fold(names[0]) in ("", "price", "ticker") and (fold(names[0]) == "ticker" or len(columns) > 1)


def has_header(path: Path) -> bool:
    return tables.find_header(path, _is_header) is not None


def read_cells(path: Path) -> pd.DataFrame:
    """A delimited file's cells as text. Two header rows give two levels of column names."""
    header = tables.find_header(path, _is_header)
    if header is None:
        raise KgeventError(f"{path}: no header with `date` and `close` columns. {tables.first_line(path)}.")
    below = [tables.split(line, header.separator) for _, line in islice(read_lines(path), header.line, header.line + 2)]
    levels = [header.names]
    if below and {fold(header.names[0]), fold("".join(below[0][:1]))} == {"price", "ticker"}:
        levels.append(below[0])

    def ragged(row: pyarrow.csv.InvalidRow) -> str:
        return "error" if re.search(r"\w", row.text) and not row.text.startswith("```") else "skip"

    positions = [str(position) for position in range(len(header.names))]
    try:
        with open_bytes(path) as stream:
            table = pyarrow.csv.read_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    column_names=positions, skip_rows=header.line + len(levels) - 1, use_threads=False
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=header.separator, newlines_in_values=True, invalid_row_handler=ragged
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(positions, pa.string())),
            )
    except pa.ArrowInvalid as error:
        raise KgeventError(
            f"{path}: {str(error)[:200]}. Save it as UTF-8, with one cell under each column name."
        ) from error
    cells = table.to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"))
    cells.columns = pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else header.names
    return cells


def split_by_layout(cells: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Frames whose columns are `date`, some of `FIELDS` and, if the table says it, `ticker`."""
    names = ["_".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in cells.columns]
    columns = {role: names.index(name) for role, name in find_columns(names, _SPELLINGS).items()}
    date = columns.setdefault("date", 0)
    if columns.get("close") == date:  # yfinance heads its dates "Price"
        del columns["close"]
    if not _is_wide(names, columns):
        _refuse_unknown_adjustment(names, columns)
        frame = pd.DataFrame({role: cells.iloc[:, position] for role, position in columns.items()})
        if "close" in columns and fold(names[columns["close"]]) == "prc":
            # CRSP's minus sign marks the middle of the bid and the ask, on a day with no trade.
            signed = frame.columns.intersection(["open", "high", "low", "close"])
            frame[signed] = frame[signed].astype("string").apply(lambda column: column.str.lstrip(" -"))
        yield frame
        return
    by_ticker: dict[str, dict[str, pd.Series]] = {}
    for position, name in enumerate(names):
        if position != date and name and not name.startswith("Unnamed") and _has_digits(cells.iloc[:, position]):
            ticker, field = _ticker_and_field(name)
            by_ticker.setdefault(ticker, {})[field] = cells.iloc[:, position]
    for ticker, fields in by_ticker.items():
        yield pd.DataFrame({"date": cells.iloc[:, date], "ticker": ticker, **fields})


def _is_wide(names: list[str], columns: dict[str, int]) -> bool:
    """Whether the columns are tickers'. Some tickers are fields' names too: LOW, OPEN and LAST."""
    fields = {role: names[position] for role, position in columns.items() if role != "date"}
    others = [name for position, name in enumerate(names) if position not in columns.values()]
    if not fields or not any(re.search(r"(?<![A-Za-z])[A-Z]{1,5}(?![A-Za-z])", name) for name in others):
        return not fields
    may_be_ticker = re.compile(r"[A-Z]{1,4}|(Adj )?Close_LAST")
    return all(map(may_be_ticker.fullmatch, fields.values())) and fields.keys().isdisjoint(
        {"high", "ticker"} if "close" in fields else ()
    )


def _refuse_unknown_adjustment(names: list[str], columns: dict[str, int]) -> None:
    """Passing over a column of adjusted closes would put every split and dividend into the returns."""
    for name in () if "adj_close" in columns else names:
        if re.search(r"(?<!un)(?<!non)(?<!not)adj", fold(name)) and re.search("clos|price|last", fold(name)):
            raise KgeventError(
                f"The prices' column {name!r} may hold adjusted closes. Name it adj_close, or delete it."
            )


def _has_digits(column: pd.Series) -> bool:
    return column.dtype.kind in "fi" or bool(column.astype("string").str.contains(r"\d").any())


def _ticker_and_field(name: str) -> tuple[str, str]:
    """`AAPL_Close`, `Adj Close_AAPL` or `AAPL.Open`; a bare `AAPL` holds closes."""
    splits = [(name[: gap.start()], name[gap.end() :]) for gap in re.finditer(r"[_. ]", name)]
    found = [
        (ticker, field)
        for left, right in splits
        for ticker, word in ((left, right), (right, left))
        for field in find_columns([word], FIELDS)
    ]
    return min(found, key=lambda pair: (not pair[0].isupper(), len(pair[0])), default=(name, "close"))
