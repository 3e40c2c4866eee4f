"""Keeps today's list of index members from choosing which of a user's stocks have news."""

from collections.abc import Sequence

from kgevent.console import listed
from kgevent.errors import KgeventError
from kgevent.kb.graph import LISTED_TODAY
from kgevent.kb.stage.linking import feed_names, stored_graph
from kgevent.store.run import Run
from kgevent.tickers import ticker_key


def check_no_survivors_are_favoured(run: Run, tickers: Sequence[str]) -> None:
    """News with no tags has only the graph to go on. It must know the stocks that failed as well as the others."""
    if feed_names(run).lessons:
        return
    entities = stored_graph(run).entities
    known = {ticker_key(ticker) for entity in entities for ticker in entity.tickers}
    vouched = {ticker_key(ticker) for one in entities if one.description != LISTED_TODAY for ticker in one.tickers}
    unknown = [ticker for ticker in tickers if ticker_key(ticker) not in known and not ticker.startswith("^")]
    if unknown and not (known - vouched).isdisjoint(map(ticker_key, tickers)):
        raise KgeventError(
            "The news lists no tickers, and the built-in graph knows only today's index members, which are the "
            f"companies that did well. It would leave out {listed(unknown)}. Name them in a table of ticker,name, and "
            "run `kgevent link --kb default --kb TABLE`."
        )
