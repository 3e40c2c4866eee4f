"""Settles a name between the graph and the feed's own tags."""

from collections.abc import Callable
from functools import lru_cache

from kgevent.kb.graph import LISTED_TODAY, Graph
from kgevent.kb.linker.decisions import NO_LINK, Link
from kgevent.kb.linker.evidence import Context
from kgevent.kb.linker.feed_names import TAG, FeedNames
from kgevent.kb.linker.name_index import NameIndex
from kgevent.kb.linker.tags import TagMatch
from kgevent.kb.names import plain_words
from kgevent.kb.vocabulary import PLACE_TYPES
from kgevent.tickers import ticker_key


class FeedLinks:
    def __init__(self, graph: Graph, index: NameIndex, feed: FeedNames, class_of: Callable[[int], str]) -> None:
        self._graph, self._index, self._feed, self._class_of = graph, index, feed, class_of
        self._openings = lru_cache(None)(self._name_openings)

    def settle(self, link: Link, match: TagMatch | None, context: Context) -> Link:
        """`link` is what the graph alone gave."""
        if link.ticker and ticker_key(link.ticker) in context.tickers and not _is_longer(match, link):
            return link
        entity = self._graph.entity(link.entity) if link.entity else None
        is_todays = entity is not None and entity.description == LISTED_TODAY
        if match and self._overrules(match, link, is_todays):
            if link.head and link.type == "company" and not is_todays and self._holder(match, link, context) is None:
                return link._replace(ticker=match.ticker)  # the same company, under the feed's own ticker
            return self._link_of(match, link, context)
        if entity and is_todays and context.day:
            # Today's members are the companies that went on to succeed, so a feed with tags must vouch for each.
            known = [ticker for ticker in entity.tickers if self._feed.has_listed(ticker_key(ticker), context.day)]
            has_tags = context.tickers or self._feed.has_tags(context.day)
            return link._replace(ticker=known[0]) if known else NO_LINK if has_tags else link
        return link

    def _overrules(self, match: TagMatch, link: Link, is_todays: bool) -> bool:
        if link.entity is None or (is_todays and match.listed):
            return True
        if link.ticker and not is_todays:
            return match.listed and (match.learnt or not link.head)
        return not link.head or (link.type not in PLACE_TYPES and match.listed) or link.type == "company"

    def _link_of(self, match: TagMatch, link: Link, context: Context) -> Link:
        row, key = self._holder(match, link, context), "".join(match.name.words)
        if row is None:
            return Link(TAG + ticker_key(match.ticker), match.ticker, match.whole, "", "company", key)
        category = self._class_of(row) if match.whole else ""
        return Link(self._graph.entities[row].id, match.ticker, match.whole, category, "company", key)

    def _holder(self, match: TagMatch, link: Link, context: Context) -> int | None:
        """The graph's company with that ticker. Today's holder may be another one, so its name must agree."""
        for row in self._index.with_ticker(ticker_key(match.ticker)):
            entity = self._graph.entities[row]
            openings = match.name.words[0][:4], "".join(match.name.words)[:4]
            is_alike = entity.id == link.entity or not self._openings(row).isdisjoint(openings)
            is_same = is_alike or entity.description != LISTED_TODAY
            if is_same and context.falls_in(entity.start or "", entity.end or "9"):
                return row
        return None

    def _name_openings(self, row: int) -> set[str]:
        entity = self._graph.entities[row]
        names = filter(None, map(plain_words, (entity.label, *entity.aliases, *entity.tickers)))
        return {opening[:4] for words in names for opening in (words[0], "".join(words))}


def _is_longer(match: TagMatch | None, link: Link) -> bool:
    """As "Norvale Cable" is than "Norvale", in a record that lists both."""
    if match is None or not (match.listed and match.whole):
        return False
    return not link.head and ticker_key(match.ticker) != ticker_key(link.ticker or "")
