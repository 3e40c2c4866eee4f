"""News that is already in memory, as the records that a file would give."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from kgevent.arguments import plain
from kgevent.errors import KgeventError
from kgevent.frames import as_pandas
from kgevent.readers.names import fold
from kgevent.records import Document, in_reading_order

_TRIPLE = ("subject", "action", "object")
_TEXT_COLUMNS = ("title", "headline", "text", "action")


def as_records(news: Any) -> list[dict[str, Any]]:
    """One record for each headline, triple, record or row of a table. One of them alone needs no list around it."""
    if isinstance(news, Mapping) and any(
        _is_column(value) for name, value in news.items() if fold(name) in _TEXT_COLUMNS
    ):
        news = as_pandas(news)
    elif hasattr(news, "collect") and (table := as_pandas(news)) is not None:  # a lazy frame
        news = table
    if hasattr(news, "iloc") and news.ndim == 2:  # pandas
        index = news.index.name or ("date" if news.index.dtype.kind == "M" else None)
        news = (news.assign(**{index: news.index}) if index and index not in news else news).to_dict("records")
    elif hasattr(news, "iloc") and any(fold(name) in _TEXT_COLUMNS for name in news.index[:50]):  # one of its rows
        news = news.to_dict()
    elif rows := getattr(news, "to_pylist", None) or getattr(news, "to_dicts", None):  # Arrow or Polars
        news = rows()
    if isinstance(news, str | Mapping | Document):
        news = [news]
    if isinstance(news, bytes) or not isinstance(news, Iterable):
        raise KgeventError(f"Give headlines, records, triples or a table, not {news!r:.80}. For a file: extract_news.")
    return [_record(number, item) for number, item in enumerate(news, 1)]


def _record(number: int, item: Any) -> dict[str, Any]:
    if isinstance(item, Document):
        return asdict(item) | dict(zip(_TRIPLE, item.triple or (), strict=False))
    if hasattr(item, "_asdict"):  # a named tuple, as from `itertuples`
        item = item._asdict()
    if isinstance(item, Mapping):
        return {name: _plain(value) for name, value in item.items()}
    item = _plain(item)
    if not isinstance(item, tuple | list):
        return {"title": item}
    if len(item) == 1:  # a row of a table of one column
        return {"title": item[0]}
    if len(item) != len(_TRIPLE):
        raise KgeventError(f"The news, item {number}: {item!r:.80} is not an (actor, action, object).")
    return dict(zip(_TRIPLE, in_reading_order(*item), strict=True))


def _plain(value: Any) -> Any:
    """NumPy's arrays as lists."""
    if getattr(value, "ndim", 0):
        return value.tolist()
    return plain(value)


def _is_column(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)
