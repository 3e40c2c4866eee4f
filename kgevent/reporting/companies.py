"""For each of the report's companies: its timeline, its prices and its neighbours in the graph."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from kgevent.kb.companies import company_ids, hubs
from kgevent.kb.graph import Fact, Graph, cited_events
from kgevent.predictors.market.grid import Market
from kgevent.reporting.coverage import evenly, significant
from kgevent.tickers import ticker_key

USUAL_COMPANIES = 24
SHOWN_EVENTS = 300
SHOWN_FACTS = 12
_COLUMNS = ["date", "type", "role", "effect", "status", "headline"]


def companies(rows: pd.DataFrame, wanted: Sequence[str], graph: Graph, market: Market | None) -> dict[str, Any]:
    """The `wanted` ticker keys, then those most in the news, priced ones first. `rows` are the party table's."""
    listed = rows[rows.ticker.notna() & ~rows["repeat"]].assign(key=lambda frame: frame.ticker.map(ticker_key))
    priced = {ticker_key(ticker): column for column, ticker in enumerate(market.tickers)} if market else {}
    busiest = sorted(listed.key.value_counts().index, key=lambda key: key not in priced)
    keys = [key for key in dict.fromkeys([*wanted, *busiest[:USUAL_COMPANIES]]) if key in busiest]
    by_key, ids = listed.groupby("key"), {key: company_ids(graph, key) for key in keys}
    facts, headlines = _facts(graph, ids), rows.drop_duplicates("event_id").set_index("event_id").headline
    days = _days_of_news(market, rows.date.dropna()) if market else slice(0)
    shown = []
    for key in keys:
        own = by_key.get_group(key)
        closes = market.adjusted["close"][days, priced[key]] if market and key in priced else np.zeros(0)
        shown.append(
            {
                "ticker": own.ticker.iloc[0],
                "name": graph.label(ids[key][0]) if ids[key] else own.party.iloc[0],
                "closes": significant(closes),
                **_timeline(own),
                "fact_count": len(facts[key]),
                "edges": [
                    _edge(graph, fact, ids[key], own.ticker.iloc[0], headlines) for fact in facts[key][:SHOWN_FACTS]
                ],
            }
        )
    return {
        "count": len(busiest),
        "dates": market.sessions.dates[days].astype(str).tolist() if market else [],
        "shown": shown,
    }


def _days_of_news(market: Market, dates: pd.Series) -> slice:
    if dates.empty:
        return slice(0)
    return slice(
        max(market.sessions.day_by(dates.min()), 0), min(market.sessions.day_by(dates.max()) + 5, market.last_day) + 1
    )


def _timeline(own: pd.DataFrame) -> dict[str, Any]:
    """Where there are too many events, each type keeps as many as the next, so that rare ones are all there."""
    own = own[(own.type != "") | ~own.headline.isin(own.headline[own.type != ""])]
    own = own.drop_duplicates(["date", "headline", "type"]).sort_values("published", kind="stable", ignore_index=True)
    groups = sorted(own.groupby("type").indices.values(), key=len)
    kept: list[int] = []
    for number, rows in enumerate(groups):
        kept += rows[evenly(len(rows), (SHOWN_EVENTS - len(kept)) // (len(groups) - number))].tolist()
    events = own.loc[sorted(kept), _COLUMNS].astype(object)
    return {"event_count": len(own), "events": events.where(events.notna(), None).to_dict("records")}


def _facts(graph: Graph, ids: Mapping[str, list[str]]) -> dict[str, list[Fact]]:
    """Each company's facts, the most reported first. Those about a country or an index come last."""
    owners = {id: key for key, own in ids.items() for id in own}
    is_own, is_hub = np.zeros(len(graph.entities), dtype=bool), hubs(graph)
    is_own[[graph.rows[id] for id in owners]] = True
    found = defaultdict(list)
    for fact in graph.select(np.ones_like(is_own), is_own[graph.triples[:, [0, 2]]].any(axis=1)).facts():
        for key in {owners.get(fact.head), owners.get(fact.tail)}:
            found[key].append(fact)
    return {
        key: sorted(found[key], key=lambda fact: (-len(cited_events(fact.source)), is_hub[graph.rows[fact.tail]]))
        for key in ids
    }


def _edge(graph: Graph, fact: Fact, own: list[str], ticker: str, headlines: pd.Series) -> dict[str, Any]:
    head, tail = (ticker if end in own else graph.label(end) for end in (fact.head, fact.tail))
    told = next((headlines[id] for id in cited_events(fact.source) if id in headlines.index), "From the graph's files")
    dates = [f"{word} {date[:10]}" for word, date in (("from", fact.start), ("to", fact.end)) if date]
    return {"from": head, "label": graph.label(fact.relation), "to": tail, "note": " · ".join([*dates, told])}
