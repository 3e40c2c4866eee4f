"""A saved RSS or Atom feed as news."""

import html
import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from kgevent.errors import KgeventError
from kgevent.readers.formats.base import NewsFile, NewsFormat, NotNews
from kgevent.readers.sources import open_bytes

MAX_FEED = 50_000_000  # bytes
_OPENING = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|rss\b|feed\b)")
_BREAKS = re.compile(r"</(?:p|div|li|h\d)>|<br ?/?>")


class Feed(NewsFormat):
    SUFFIXES = (".xml", ".rss", ".atom")

    def recognises(self, file: NewsFile) -> bool:
        with open_bytes(file.path) as stream:
            return super().recognises(file) or bool(_OPENING.match(stream.read(100)))

    def records(self, file: NewsFile) -> Iterator[dict[str, Any]]:
        import feedparser

        with open_bytes(file.path) as stream:
            content = stream.read(MAX_FEED + 1)
        if len(content) > MAX_FEED:
            raise KgeventError(f"{file.path} is over the limit of {MAX_FEED:,} bytes for a feed. Use JSON Lines.")
        feed = feedparser.parse(BytesIO(content))  # given text, it would take that for an address to fetch
        if not feed.get("version"):
            raise NotNews(f"{file.path} is XML, but no RSS or Atom feed. Save its news as CSV or JSON Lines.")
        if feed.bozo:
            raise KgeventError(f"{file.path} is a damaged feed ({feed.bozo_exception}). Get a whole copy of it.")
        for entry in feed.entries:
            yield {
                "id": entry.get("id"),
                "published": dict.get(entry, "published") or dict.get(entry, "updated"),
                "title": _text(entry.get("title_detail")),
                "abstract": _text(entry.get("summary_detail")),
                "body": "\n".join(map(_text, entry.get("content", ()))),
            }


def _text(detail: Any) -> str:
    """feedparser has made any markup well formed, so no `>` stands inside a tag."""
    if not detail or "html" not in detail["type"]:
        return detail["value"] if detail else ""
    return html.unescape(re.sub(r"<[^<>]*>", "", _BREAKS.sub("\n", detail["value"]))).strip()
