"""Lists of tickers and company names: a plain table, Nasdaq's or the SEC's."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import orjson

from kgevent.errors import KgeventError
from kgevent.readers import tables
from kgevent.readers.dates import DateReader
from kgevent.readers.names import TICKER_COLUMNS, find_columns
from kgevent.readers.sources import open_bytes, open_text
from kgevent.tickers import clean_ticker, is_placeholder

_SPELLINGS = {
    "ticker": (*TICKER_COLUMNS, "actsymbol"),
    "name": ("name", "company", "companyname", "security", "securityname", "longname", "shortname", "issuer", "title"),
    "aliases": ("aliases", "alias", "othernames"),
    "sector": ("industry", "sector", "gicssector"),
    "start": ("start", "from", "validfrom", "startdate", "since", "listed"),
    "end": ("end", "to", "until", "validto", "validuntil", "enddate", "delisted"),
    "test": ("testissue",),
}


@dataclass(frozen=True)
class Company:
    ticker: str  # "" if the list says that it has none
    name: str
    aliases: tuple[str, ...] = ()
    sector: str = ""
    start: str | None = None  # YYYY-MM-DD
    end: str | None = None


def find_company_header(path: Path) -> tables.Header | None:
    return tables.find_header(path, lambda names: find_columns(names, _SPELLINGS).keys() >= {"ticker", "name"})


def read_companies(path: str | Path) -> list[Company]:
    path = Path(path)
    header = find_company_header(path)
    if header is None:
        raise KgeventError(f"{path}: no header with `ticker` and `name` columns. {tables.first_line(path)}.")
    columns = find_columns(header.names, _SPELLINGS)
    rows = {}
    for row in tables.read_rows(path, header):
        if isinstance(row, tables.BadRow):
            raise KgeventError(f"{path}, line {row.line}: {row.reason}.")
        cells = {role: _tidy(row[1].get(columns.get(role, "\0"), "")) for role in _SPELLINGS}
        # Nasdaq's lists end in a line with their date, and hold issues that exist only for testing.
        is_footer = any(cell.startswith("File Creation Time") for cell in row[1].values())
        if not is_footer and cells["test"] != "Y":
            rows[row[0]] = cells
    dates = DateReader(path, lambda: [row[role] for row in rows.values() for role in ("start", "end")])
    companies = []
    for line, cells in rows.items():
        try:
            companies.append(_company(cells, dates))
        except ValueError as fault:
            raise KgeventError(f"{path}, line {line}: {fault}.") from None
    if not companies:
        raise KgeventError(f"{path} has a header and no companies. Add one row for each.")
    return companies


def is_sec_list(path: Path) -> bool:
    with open_bytes(path) as stream:
        return bool(re.search(rb'"cik_str"\s*:|"fields"\s*:\s*\[\s*"cik"', stream.read(1 << 12)))


def read_sec_list(path: Path) -> list[Company]:
    """company_tickers.json or company_tickers_exchange.json."""
    with open_text(path) as stream:
        try:
            content = orjson.loads(stream.read())
            if "fields" in content:
                rows = [dict(zip(content["fields"], row, strict=True)) for row in content["data"]]
            else:
                rows = list(content.values() if isinstance(content, dict) else content)
            return [Company(clean_ticker(row["ticker"]), _tidy(row.get("title") or row["name"])) for row in rows]
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise KgeventError(f"{path} is not a whole list of the SEC's ({error!r}). Download it again.") from None


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).split())


def _company(cells: dict[str, str], dates: DateReader) -> Company:
    for role in ("ticker", "name"):
        if not cells[role]:
            raise ValueError(f"the {role} is empty; fill it in or delete the row")
    days = (re.sub(r"(?i)^(from|until|to) ", "", cells[role]) for role in ("start", "end"))
    start, end = (dates.read(day).date().isoformat() if day else None for day in days)
    aliases = tuple(filter(None, map(str.strip, re.split(r"[|;]", cells["aliases"]))))
    ticker = "" if is_placeholder(cells["ticker"]) else clean_ticker(cells["ticker"])
    return Company(ticker, cells["name"], aliases, cells["sector"], start, end)
