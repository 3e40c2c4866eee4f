"""Reads Wikidata's JSON: dumps, which are streamed, and answers of its API."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from kgevent.errors import KgeventError
from kgevent.kb.graph import Entity
from kgevent.kb.load.builder import GraphBuilder
from kgevent.kb.load.tables import NotAGraph, iso_day
from kgevent.kb.names import data_rows
from kgevent.readers.sources import open_text
from kgevent.tickers import clean_ticker, exchange_of

TICKER, EXCHANGE = "P249", "P414"
_YEAR, _MONTH = 9, 10  # Wikidata's codes for a date's precision


def read_wikidata(path: Path, builder: GraphBuilder) -> None:
    for count, (line, item) in enumerate(_items(path)):
        if not isinstance(item, dict) or "id" not in item or not item.keys() & {"labels", "claims", "missing"}:
            fault = KgeventError if count else NotAGraph
            raise fault(f"{path}, line {line}: this is neither a Wikidata item nor JSON-LD. Give --kb one of those.")
        try:
            _add_item(item, builder)
        except (KeyError, TypeError, AttributeError, IndexError) as error:
            raise KgeventError(
                f"{path}, line {line}: item {item['id']} is malformed ({error!r}). Remove it."
            ) from error


def _items(path: Path) -> Iterator[tuple[int, Any]]:
    """One item a line, as in dumps; failing that on the first line, one JSON document."""
    with open_text(path) as stream:
        lines = ((number, text) for number, line in enumerate(stream, 1) if (text := line.strip()) not in "[]")
        for count, (number, text) in enumerate(lines):
            try:
                content = orjson.loads(text.rstrip(","))
            except orjson.JSONDecodeError as error:
                if count:
                    raise KgeventError(f"{path}, line {number}: broken JSON ({error.msg}). Remove that line.") from None
                yield from ((1, item) for item in _unwrapped(_whole_document(path)))
                return
            yield from ((number, item) for item in _unwrapped(content))


def _whole_document(path: Path) -> Any:
    with open_text(path) as stream:
        try:
            return orjson.loads(stream.read())
        except orjson.JSONDecodeError as error:
            raise KgeventError(f"{path}, line {error.lineno}: broken JSON ({error.msg}). Correct it.") from None


def _unwrapped(content: Any) -> list[Any]:
    if isinstance(content, dict) and isinstance(content.get("entities"), dict):
        return list(content["entities"].values())
    return content if isinstance(content, list) else [content]


def _add_item(item: dict[str, Any], builder: GraphBuilder) -> None:
    # An empty mapping is written as [] in dumps. "mul" holds names that are the same in every language.
    labels, aliases, descriptions, claims = (
        item.get(key) or {} for key in ("labels", "aliases", "descriptions", "claims")
    )
    terms = [labels[code] for code in ("en", "mul") if code in labels] + aliases.get("en", []) + aliases.get("mul", [])
    label, *others = dict.fromkeys(term["value"] for term in terms) or [""]
    if item.get("type") == "property":
        builder.relation(item["id"], label)
        return
    tickers: dict[str, bool] = {}  # -> whether the listing has ended
    for claim in chain.from_iterable(claims.values()):
        if claim.get("rank") == "deprecated":
            continue
        relation, value, qualifiers = (
            claim["mainsnak"]["property"],
            _value(claim["mainsnak"]),
            claim.get("qualifiers") or {},
        )
        start = _day(qualifiers.get("P580") or qualifiers.get("P585"))
        end = _day(qualifiers.get("P582"))
        symbols = (
            [value] if relation == TICKER else map(_value, qualifiers.get(TICKER, ()) if relation == EXCHANGE else ())
        )
        listing = value if relation == EXCHANGE else _value((qualifiers.get(EXCHANGE) or [{}])[0])
        exchange = _item_id(listing)
        tickers.update({listed_ticker(symbol, exchange): bool(end) for symbol in symbols if symbol})
        if tail := _item_id(value):
            builder.fact(item["id"], relation, tail, start, end)
    description = descriptions.get("en", {}).get("value", "")
    ranked = sorted(tickers, key=lambda ticker: (tickers[ticker], "." in ticker, ticker[:1].isdigit()))
    builder.entity(Entity(item["id"], label, others, "", ranked, description))


def listed_ticker(symbol: str, exchange: str) -> str:
    """A ticker with its exchange's suffix, or else that exchange's id: BA in London is not Boeing."""
    ticker, suffixes = clean_ticker(symbol), dict(data_rows("exchanges.tsv"))
    if not exchange or exchange_of(ticker) not in (None, "XNYS"):
        return ticker
    return ticker + suffixes.get(exchange, f".{exchange}")


def _item_id(value: Any) -> str:
    is_item = isinstance(value, dict) and value.get("entity-type") == "item"
    return (value.get("id") or f"Q{value['numeric-id']}") if is_item else ""


def _value(snak: dict[str, Any]) -> Any:
    return snak.get("datavalue", {}).get("value")


def _day(snaks: list[dict[str, Any]] | None) -> str | None:
    value = snaks and _value(snaks[0])
    return day_of(value["time"], value.get("precision", _MONTH + 1)) if value else None


def day_of(time: str, precision: int) -> str | None:
    """The last day of the period that a Wikidata time covers. None for "unknown", and for years before 1."""
    length = {_YEAR: len("2020"), _MONTH: len("2020-12")}.get(max(_YEAR, precision))
    with suppress(ValueError):
        return iso_day(time.removeprefix("+")[:length])
    return None
