"""One ticker whatever its spelling, and the exchange that its spelling names."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Exchanges as `exchange-calendars` names them: the suffixes of Yahoo, Reuters, Stooq and Bloomberg, then indexes.
_EXCHANGES = {
    "XNYS": "US N O OQ K",
    "XTSE": "TO V NE CN ^GSPTSE",
    "XMEX": "MX ^MXX",
    "BVMF": "SA ^BVSP",
    "XBUE": "BA ^MERV",
    "XSGO": "SN",
    "XLON": "L IL UK LN ^FTSE ^FTMC",
    "XDUB": "IR",
    "XPAR": "PA FP ^FCHI ^N100",
    "XAMS": "AS ^AEX",
    "XBRU": "BR ^BFX",
    "XLIS": "LS",
    "XETR": "DE GY GR ^GDAXI ^DAX ^MDAXI ^STOXX50E ^STOXX",
    "XFRA": "F",
    "XSWX": "SW S VX ^SSMI",
    "XMIL": "MI IM",
    "XMAD": "MC SM ^IBEX",
    "XWBO": "VI ^ATX",
    "XSTO": "ST ^OMX",
    "XHEL": "HE",
    "XCSE": "CO",
    "XOSL": "OL",
    "XWAR": "WA",
    "XBUD": "BD",
    "ASEX": "AT",
    "XIST": "IS",
    "XMOS": "ME MM",
    "XTAE": "TA",
    "XSAU": "SR",
    "XJSE": "JO J",
    "XBOM": "NS BO ^BSESN ^NSEI",
    "XTKS": "T JP JT ^N225 ^NKX",
    "XKRX": "KS KQ ^KS11",
    "XSHG": "SS SZ SH ^SSEC",
    "XHKG": "HK ^HSI",
    "XTAI": "TW TWO ^TWII",
    "XSES": "SI ^STI",
    "XKLS": "KL ^KLSE",
    "XBKK": "BK",
    "XIDX": "JK ^JKSE",
    "XASX": "AX AU ^AXJO ^AORD",
    "XNZE": "NZ ^NZ50",
    "24/7": "USD USDT EUR",  # BTC-USD
}
_BY_MARK = {mark: exchange for exchange, marks in _EXCHANGES.items() for mark in marks.split()}
_PREFIXES = {"TYO": "T", "LON": "L", "LSE": "L", "EPA": "PA", "AMS": "AS", "ETR": "DE", "XETR": "DE", "SWX": "SW",
             "TSX": "TO", "HKG": "HK", "HKEX": "HK", "ASX": "AX", "NSE": "NS", "BSE": "BO", "KRX": "KS"}  # fmt: skip
_PREFIXED = re.compile(r"([A-Z]+) ?: ?(.+)")
_SEPARATORS = re.compile(r"[./_ -]+")
_AMERICAN = re.compile(rf"(?<=.)[. ](?:{_EXCHANGES['XNYS'].replace(' ', '|')})$")


def clean_ticker(ticker: str) -> str:
    """The spelling that is stored and shown: ` $aapl` and `NASDAQ:AAPL` -> `AAPL`."""
    return re.sub(r"^(\$|(NASDAQ|NYSE|AMEX) ?: ?)|\.$", "", unicodedata.normalize("NFKC", ticker).strip().upper())


def is_placeholder(ticker: str) -> bool:
    """What a list of companies writes for one that has no ticker. NA and NAN are real ones."""
    return ticker.strip().strip("#").upper() in ("N/A", "N.A.", "NONE", "NULL", "-", "--", "?", "PRIVATE", "UNLISTED")


def _suffixed(ticker: str) -> str:
    """`TYO:7203` -> `7203.T`, and `NRV US Equity` -> `NRV US`."""
    ticker = clean_ticker(ticker).removesuffix(" EQUITY")
    prefixed = _PREFIXED.fullmatch(ticker)
    return f"{prefixed[2]}.{_PREFIXES[prefixed[1]]}" if prefixed and prefixed[1] in _PREFIXES else ticker


@lru_cache(maxsize=100_000)
def ticker_key(ticker: str) -> str:
    """What tickers are compared by. It is equal for BRK.B, brk-b, $BRK/B and BRK-B.US, and for 7203.T and 7203 JP."""
    stem, exchange = _AMERICAN.sub("", _suffixed(ticker)), exchange_of(ticker)
    parts = _SEPARATORS.split(stem)
    if exchange == "XTKS" or exchange == "XLON":  # here each vendor's suffix means the same listing
        parts[-1] = parts[-1] if parts[-1][0] == "^" else _EXCHANGES[exchange].split()[0]
    return "-".join(parts)


def exchange_of(ticker: str) -> str | None:
    """The calendar that a ticker's suffix or prefix names, or that of a well-known index. None for a bare ticker."""
    ticker = _suffixed(ticker)  # in NRV.PR.L, the L is a series of preferred shares
    mark = re.search(r"^\^\w+$|(?<=\w[. ])(?<![. ]PR[. ])[A-Z]+$|(?<=\w-)(?:USDT?|EUR)$", ticker)
    return _BY_MARK.get(mark[0]) if mark else None


def spellings_by_key(tickers: Iterable[str]) -> dict[str, str]:
    """`ticker_key` -> the first spelling of it among `tickers`."""
    spellings: dict[str, str] = {}
    for ticker in tickers:
        spellings.setdefault(ticker_key(ticker), ticker)
    return spellings
