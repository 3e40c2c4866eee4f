"""The words that stand for each stock in a text, from the names that the linker has for it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kgevent.kb.graph import Graph
from kgevent.tickers import ticker_key

Names = dict[str, list[str]]  # by ticker; a name is one or two of `words`

_WORD = re.compile(r"\$[^\W\d]\w*|\w+(?:['’]t\b)?|[%$]")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def stock_names(graph: Graph, tickers: Sequence[str]) -> Names:
    """The first word of each of a company's names, or the first two where companies share the first."""
    spellings = {ticker_key(ticker): ticker for ticker in tickers}
    starts = {
        (spellings[key], tuple(opening))
        for entity in graph.entities
        for key in spellings.keys() & map(ticker_key, entity.tickers)
        for name in (entity.label, *entity.aliases)
        if (opening := words(name.lower().removeprefix("the "))[:2])
    }
    sharing, names = defaultdict(set), defaultdict(set)
    for ticker, start in starts:
        sharing[start[0]].add(ticker)
    for ticker, start in starts:
        names[ticker].add(" ".join(start) if len(sharing[start[0]]) > 1 or len(start[0]) < 3 else start[0])
    return {ticker: sorted(names[ticker]) for ticker in sorted(names)}


def names_of(names: Names, ticker: str) -> list[str]:
    return [*names.get(ticker, ()), f"${ticker_key(ticker).lower()}"]
