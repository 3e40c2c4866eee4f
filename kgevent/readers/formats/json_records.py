"""JSON as news: JSON Lines, a list of records, an API's response, or a table that pandas saved."""

import reprlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from kgevent.errors import KgeventError
from kgevent.readers.formats.base import HasText, NewsFile, NewsFormat, NotNews, Row
from kgevent.readers.formats.table import Table
from kgevent.readers.sources import line_fault, open_text, read_lines
from kgevent.readers.tables import BadRow

JSON_LINES = (".jsonl", ".ndjson")
MAX_JSON_FILE = 200_000_000  # characters; JSON Lines has no such limit
MAX_WRAPPERS = 4  # objects and lists around the records of an API response


class Json(NewsFormat):
    SUFFIXES = (*JSON_LINES, ".json")
    IS_UTF8 = True

    def recognises(self, file: NewsFile) -> bool:
        looks_so = file.suffix not in Table.SUFFIXES and _opening(file).startswith(("{", "[{", '["'))
        return super().recognises(file) or looks_so

    def records(self, file: NewsFile) -> Iterator[Row]:
        objects = sum(isinstance(_loads(line), dict) for line in file.head)
        is_named_so = file.suffix in JSON_LINES and not _opening(file).startswith("[") and file.head[:1] != ["{\n"]
        by_line = objects > 1 or not file.head or is_named_so
        return (_json_lines if by_line else _json_file)(file.path, file.has_text)


def _opening(file: NewsFile) -> str:
    return "".join("".join(line[:50] for line in file.head[:2]).split())


def _loads(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        return error


def _json_lines(path: Path, has_text: HasText) -> Iterator[Row]:
    for number, line in read_lines(path):
        if not line.strip():
            continue
        value = line_fault(line) or _loads(line.rstrip().removesuffix(","))
        if _is_error_reply(value):
            yield BadRow(number, "a service's error, and no news", line)
        elif isinstance(value, dict | list):
            yield from (_row(number, item) for item in _unwrap(value, has_text) or [value])
        elif isinstance(value, orjson.JSONDecodeError):
            yield BadRow(number, f"not valid JSON ({value.msg})", line)
        else:
            yield BadRow(number, line_fault(line) or "not a JSON object", line)


def _json_file(path: Path, has_text: HasText) -> Iterator[Row]:
    with open_text(path) as stream:
        text = stream.read(MAX_JSON_FILE + 1)
    if len(text) > MAX_JSON_FILE:
        raise KgeventError(f"{path} is over the limit of {MAX_JSON_FILE:,} characters for JSON. Use JSON Lines.")
    value = _loads(text)
    if isinstance(value, orjson.JSONDecodeError):
        raise KgeventError(f"{path}, line {value.lineno}: not valid JSON ({value.msg}). Repair the file.")
    if _is_error_reply(value):
        raise NotNews(f"{path} holds a service's error, and no news: {reprlib.repr(value)}. Download it again.")
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = [{"title": title} for title in value]
    items = _unwrap(value, has_text) or (value if isinstance(value, list) else [value])
    return (_row(number, item) for number, item in enumerate(items, 1))


def _is_error_reply(value: Any) -> bool:
    """Its `message` and `code` would pass for a text and a ticker."""
    return (
        isinstance(value, dict) and "title" not in value and bool(value.get("status") == "error" or value.get("error"))
    )


def _row(number: int, item: Any) -> Row:
    return (number, item) if isinstance(item, dict) else BadRow(number, "not a JSON object", reprlib.repr(item))


def _unwrap(value: Any, has_text: HasText, depth: int = 0) -> list[Any]:
    """The records inside an API response, or in a table that pandas saved column by column."""
    if depth > MAX_WRAPPERS or not isinstance(value, dict | list):
        return []
    if isinstance(value, list):
        inner = [_unwrap(item, has_text, depth + 1) for item in value]
        return [found for item, records in zip(value, inner, strict=True) for found in records or [item]] * any(inner)
    if has_text(key for key, item in value.items() if not isinstance(item, dict | list)):
        # A feed has a title of its own, beside its items.
        return _unwrap(value.get("items") or value.get("articles") or value.get("entries"), has_text, depth + 1) or [
            value
        ]
    if has_text(value) and all(isinstance(column, dict) for column in value.values()):
        return [{name: column.get(row) for name, column in value.items()} for row in next(iter(value.values()))]
    return list(chain.from_iterable(_unwrap(item, has_text, depth + 1) for item in value.values()))
