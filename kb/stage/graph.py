"""A linked run's graph, with the companies that its feed names and the facts that its news states."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from kgevent.kb.graph import MAX_NEIGHBOURS, NEWS, Entity, Graph, rows_of
from kgevent.kb.linker.feed_names import TAG
from kgevent.kb.news.facts import DatedReport, NewsFact, news_facts
from kgevent.kb.news.reports import Report
from kgevent.kb.stage.linking import feed_names, linked_column, stored_graph
from kgevent.kb.vocabulary import known_relations, relation_labels
from kgevent.store.run import Run
from kgevent.store.shards import Shard
from kgevent.tickers import ticker_key
from kgevent.times import DATE_LENGTH, published_by


def run_graph(run: Run, until: str | None = None) -> Graph:
    """The stored graph as of `until`, and what the run's news had told by then.

    A fact from the news starts at its first report, and its source names the events that told of it.
    """
    return graph_and_news(run, until)[0]


def graph_and_news(run: Run, until: str | None = None) -> tuple[Graph, list[NewsFact]]:
    """`run_graph`, and the facts in it that come from the news."""
    graph = stored_graph(run).as_of(until)
    entities, facts = news_facts(_reports(run, until))
    own = {known: id for id, known in known_relations(graph.relations).items() if known not in graph.relations}
    for fact in facts:
        fact.relation = own.get(fact.relation, fact.relation)
    extended = graph.extended([*_tagged_companies(run, until), *entities], (fact.as_fact() for fact in facts))
    known = relation_labels()
    extended.relations.update({id: known[id] for id in extended.relations if id in known and id not in graph.relations})
    return extended, facts


def _reports(run: Run, until: str | None) -> list[DatedReport]:
    """Earliest first, and undated last."""
    tables = []
    for shard in run.shards:
        table = linked_column(run, shard, "reports")
        table = table.filter(published_by(table["published"], until))
        told = table.take(pc.list_parent_indices(table["reports"]))
        tables.append(told.set_column(2, "report", pc.list_flatten(table["reports"])).flatten())
    rows = rows_of(pa.concat_tables(tables).sort_by("published")) if tables else ()
    return [(published and published[:DATE_LENGTH], id, Report(*fields)) for published, id, *fields in rows]


def _tagged_companies(run: Run, until: str | None) -> list[Entity]:
    """Those that only the feed's tags tell of. Each is labelled with the name that is most used for it."""
    names: Counter[tuple[str, str, str]] = Counter()
    for shard in run.shards:
        events = _events(run, shard, until)
        parties = pc.list_flatten(events["parties"]).combine_chunks()
        texts = pc.if_else(pc.equal(parties.field("link"), "self"), parties.field("text"), "")
        named = [[parties.field("entity"), texts, parties.field("ticker")]]
        for side in ("actor", "object"):
            named.append([events[f"{side}_entity"], pa.repeat("", len(events)), events[f"{side}_ticker"]])
        for columns in named:
            names.update(rows_of(pa.table(columns, ["id", "text", "ticker"]).filter(pc.starts_with(columns[0], TAG))))
    taught, companies = feed_names(run).names(until), {}
    for id, text, ticker in sorted(names, key=lambda name: (not name[1], -names[name], name)):
        if id not in companies:
            label, *aliases = dict.fromkeys(filter(None, (text, *taught.get(ticker_key(ticker), ())))) or [ticker]
            companies[id] = Entity(id, label, aliases, "company", [ticker])
    return sorted(companies.values())


def _events(run: Run, shard: Shard, until: str | None) -> pa.Table:
    slots = [side + name for side in ("actor", "object") for name in ("", "_entity", "_ticker")]
    events = run.shard_events(shard, ["published", "parties", *slots])
    return events.filter(published_by(events["published"], until))


def linked_subgraph(run: Run, until: str | None = None, max_neighbours: int = MAX_NEIGHBOURS) -> Graph:
    """The part of `run_graph` that the news up to `until` touches: its entities, and their neighbours."""
    graph = run_graph(run, until)
    return graph.subgraph(touched_ids(run, graph, until), max_neighbours)


def touched_ids(run: Run, graph: Graph, until: str | None) -> set[str]:
    """The entities of `run_graph` that the news names."""
    ids = {entity.id for entity in graph.entities if entity.id.startswith((NEWS, TAG))}
    for shard in run.shards:
        events = _events(run, shard, until)
        parties = pc.struct_field(pc.list_flatten(events["parties"]), "entity")
        for linked in (events["actor_entity"], events["object_entity"], parties):
            ids.update(linked.unique().to_pylist())
    return ids
