"""Keeps today's list of index members from choosing which of a user's stocks have news."""

from collections.abc import Sequence

from kgevent.console import listed
from kgevent.errors import KgeventError
from kgevent.kb.companies import company_ids
from kgevent.kb.graph import LISTED_TODAY
from kgevent.kb.stage.linking import feed_names, stored_graph
from kgevent.store.run import Run


def check_no_survivors_are_favoured(run: Run, tickers: Sequence[str]) -> None:
    """News with no tags has only the graph to go on. It must know the stocks that failed as well as the others."""
    if feed_names(run).lessons:
        return
    graph = stored_graph(run)
    holders = {ticker: company_ids(graph, ticker) for ticker in tickers if not ticker.startswith("^")}
    unknown = [ticker for ticker, ids in holders.items() if not ids]
    if unknown and any({graph.entity(id).description for id in ids} == {LISTED_TODAY} for ids in holders.values()):
        raise KgeventError(
            "The news lists no tickers, and the built-in graph knows only today's index members, which are the "
            f"companies that did well. It would leave out {listed(unknown)}. Name them in a table of ticker,name, and "
            "run `kgevent link --kb default --kb TABLE`."
        )
