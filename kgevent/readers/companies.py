"""A plain table of tickers and company names."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from kgevent.errors import KgeventError
from kgevent.readers import tables
from kgevent.readers.dates import DateReader
from kgevent.readers.names import TICKER_COLUMNS, find_columns
from kgevent.tickers import clean_ticker

_SPELLINGS = {
    "ticker": TICKER_COLUMNS,
    "name": ("name", "company", "companyname", "security", "securityname", "longname", "shortname", "issuer", "title"),
    "aliases": ("aliases", "alias", "othernames"),
    "sector": ("industry", "sector", "gicssector"),
    "start": ("start", "from", "validfrom", "startdate", "since", "listed"),
    "end": ("end", "to", "until", "validto", "validuntil", "enddate", "delisted"),
}


@dataclass(frozen=True)
class Company:
    ticker: str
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
        rows[row[0]] = {role: _tidy(row[1].get(columns.get(role, "\0"), "")) for role in _SPELLINGS}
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


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).split())


def _company(cells: dict[str, str], dates: DateReader) -> Company:
    for role in ("ticker", "name"):
        if not cells[role]:
            raise ValueError(f"the {role} is empty; fill it in or delete the row")
    days = (re.sub(r"(?i)^(from|until|to) ", "", cells[role]) for role in ("start", "end"))
    start, end = (dates.read(day).date().isoformat() if day else None for day in days)
    aliases = tuple(filter(None, map(str.strip, re.split(r"[|;]", cells["aliases"]))))
    return Company(clean_ticker(cells["ticker"]), cells["name"], aliases, cells["sector"], start, end)
