"""Raw records from each format of news file."""

import reprlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from kgevent.errors import KgeventError
from kgevent.readers import tables
from kgevent.readers.conllu import read_conllu
from kgevent.readers.sources import line_fault, open_bytes, open_text, read_lines, suffix
from kgevent.readers.tables import BadRow

Row = tuple[int, dict[str, Any]] | BadRow  # numbered by line, or by position where a format has no lines
HasText = Callable[[Iterable[str]], bool]

JSON_LINES, TABLES, PARQUET = (".jsonl", ".ndjson"), (".csv", ".tsv"), (".parquet", ".pq")
NEWS_SUFFIXES = (*JSON_LINES, ".json", *TABLES, *PARQUET, ".txt", ".conllu")
MAX_JSON_FILE = 200_000_000  # characters; JSON Lines has no such limit
MAX_WRAPPERS = 4  # objects and lists around the records of an API response


class NotNews(KgeventError):
    """A readable file with no text column."""


def read_records(path: Path, has_text: HasText) -> Iterator[Row]:
    """The format comes from the suffix or, where that doesn't say, from the content."""
    kind = suffix(path)
    with open_bytes(path) as stream:
        start = stream.read(200)
    if kind in PARQUET or start.startswith(b"PAR1"):
        return _parquet(path)
    head = [line for _, line in islice(read_lines(path), 20) if line.strip()]
    opening = "".join("".join(line[:50] for line in head[:2]).split())
    if kind == ".conllu" or any(line.startswith("1\t") and line.count("\t") == 9 for line in head[:1]):
        return read_conllu(path)
    if kind in (*JSON_LINES, ".json") or (kind not in TABLES and opening.startswith(("{", "[{", '["'))):
        objects = sum(isinstance(_loads(line), dict) for line in head)
        by_line = objects > 1 or not head or (kind in JSON_LINES and not opening.startswith("[") and head[0] != "{\n")
        return _json_lines(path, has_text) if by_line else _json_file(path, has_text)
    header = tables.find_header(path, has_text)
    if header and (kind in TABLES or header.line == 1 or len(header.names) > 1):
        return tables.read_rows(path, header)
    if kind in TABLES and head:
        raise NotNews(f"{path}: no text column. {tables.first_line(path)}. Name one with --column title=NAME.")
    return _plain_lines(path)


def _loads(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        return error


def _plain_lines(path: Path) -> Iterator[Row]:
    for number, line in read_lines(path):
        if fault := line_fault(line):
            yield BadRow(number, fault, line)
        elif line.strip():
            yield number, {"title": line.rstrip("\n")}


def _json_lines(path: Path, has_text: HasText) -> Iterator[Row]:
    for number, line in read_lines(path):
        if not line.strip():
            continue
        value = line_fault(line) or _loads(line.rstrip().removesuffix(","))
        if isinstance(value, dict | list):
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
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = [{"title": title} for title in value]
    items = _unwrap(value, has_text) or (value if isinstance(value, list) else [value])
    return (_row(number, item) for number, item in enumerate(items, 1))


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


def _parquet(path: Path) -> Iterator[Row]:
    try:
        with open_bytes(path) as stream:
            batches = pq.ParquetFile(stream).iter_batches(1000)
            yield from enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1)
    except pa.ArrowException as error:
        raise KgeventError(f"{path} is not a whole Parquet file ({error}). Get a whole copy of it.") from error
