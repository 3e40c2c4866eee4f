"""One score, traced back to headlines, their spans and the graph."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from kgevent.console import printable
from kgevent.kb.companies import MAX_SHARED, company_ids, hubs
from kgevent.kb.graph import Fact, Graph
from kgevent.kb.paths import connecting_paths, describe
from kgevent.predictors.explain.attribution import Attribution, Attributor
from kgevent.predictors.explain.stories import story_numbers
from kgevent.predictors.models.batch import ROLES
from kgevent.predictors.samples.news import Corpus, StockNews
from kgevent.records import TEXT_FIELDS, Span, worded_action

CHECKED = 10  # the largest contributions also get a leave-one-out figure
LINKED = 5  # and these get graph paths
_SPANS = ("actor_span", "action_span", "object_span")
_EVENT_FIELDS = ("id", "field", "actor", "action", "object", "predicate", "negated", "modality", "actor_entity",
                 "object_entity", "type", "verb_modality", *_SPANS)  # fmt: skip


@dataclass(frozen=True)
class StockDay:
    """One stock on one day. `items` has a line for each of the attributor's items, which points into `news`."""

    attributor: Attributor
    items: pd.DataFrame
    news: StockNews
    day: int
    unread: np.ndarray  # the stock's documents that are dated within the move, and came too late for the model


@dataclass(frozen=True)
class EventPart:
    """What one story adds to the score, under its leading event, or its leading document or sentence."""

    id: str
    doc_id: str
    contribution: float
    leave_one_out: float | None  # the score minus the score without it
    attention: dict[str, float]  # "item" within its day, "day" within the window, "stock" among the neighbours
    unit: str  # event, document or sentence
    ticker: str  # whose news it is: a neighbour's, for gat
    role: str
    published: str
    days_before: int  # trading days between the first day that could read it and this one
    headline: str
    field: str
    text: str  # the sentence, or else the whole of `field`
    text_start: int  # where `text` starts in `field`, into which the spans point
    other_doc_ids: Sequence[str] = ()  # the story's other reports, which count toward `contribution`
    actor: str = ""
    action: str = ""
    object: str = ""
    actor_span: Span | None = None
    action_span: Span | None = None
    object_span: Span | None = None
    actor_entity: str | None = None
    object_entity: str | None = None
    predicate: str = ""
    negated: bool = False
    modality: str = "stated"
    verb_modality: str | None = None
    type: str = ""

    @property
    def triple(self) -> tuple[str, str, str]:
        """The event in the active voice. `action` may be passive, and would then read backwards between the roles."""
        return self.actor, worded_action(self.predicate, self.negated, self.verb_modality or self.modality), self.object

    def details(self) -> list[str]:
        notes = [f"{self.ticker} as {self.role}" if self.role != "other" else f"news of {self.ticker}"]
        notes += [f"{len(self.other_doc_ids) + 1} reports"] * bool(self.other_doc_ids)
        return notes + [f"{name} attention {weight:.2f}" for name, weight in self.attention.items()]

    def describe(self) -> str:
        text = self.text if self.unit == "sentence" else self.headline
        notes = [f"({' | '.join(self.triple)})"] * bool(self.action) + self.details()
        if self.leave_one_out is not None:
            notes.append(f"leave-one-out {self.leave_one_out:+.4f}")
        lines = [f"  {self.contribution:+.4f}  {self.published[:10]}  {text}", " " * 11 + ", ".join(notes)]
        return "\n".join(map(printable, lines))


@dataclass(frozen=True)
class GraphPath:
    kind: str  # "to stock" or "between events"
    text: str
    facts: list[dict[str, Any]]  # head, relation and tail as labels, with the fact's start and source


@dataclass(frozen=True)
class Explanation:
    """score = baseline + price + the events' contributions. Positive pushes up, or toward a large move."""

    ticker: str
    date: str
    score: float
    baseline: float
    price: float
    events: list[EventPart]  # largest absolute contribution first
    paths: list[GraphPath]
    residual: float  # the error of the numerical integral, already shared out among the parts
    move: float | None  # the return that followed, if it is known
    cutoff: str
    in_sample: bool  # the model saw this day in training or validation
    notes: Sequence[str] = ()  # what the model did not, or could not, read
    move_name: str = "move"  # or "abnormal move", if the market's is taken from it

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"events": [dict(vars(part)) for part in self.events], "paths": [*map(asdict, self.paths)]}

    def describe(self, top: int = 10) -> str:
        outcome = "" if self.move is None else f"; the {self.move_name} was {self.move:+.2%}"
        lines = [f"{self.ticker} on {self.date}: score {self.score:+.4f}{outcome}"]
        if self.in_sample:
            lines.append(f"The model was fitted on days up to {self.cutoff}, so this is no forecast.")
        lines += [f"  {self.baseline:+.4f}  baseline", f"  {self.price:+.4f}  prices"]
        lines += [part.describe() for part in self.events[:top]]
        if rest := self.events[top:]:
            lines.append(f"  {sum(part.contribution for part in rest):+.4f}  {len(rest):,} smaller contributions")
        lines += [f"  {printable(note)}" for note in self.notes]
        lines += [f"  Path {path.kind}: {printable(path.text)}" for path in self.paths]
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.describe()


def event_parts(sample: StockDay, found: Attribution, unit: str) -> list[EventPart]:
    """A part for each story, under the item that adds most to it in the story's own direction."""
    items, news = sample.items, sample.news
    ranked = items.assign(value=found.items, item=np.arange(len(items)), story=story_numbers(news.corpus, items))
    stories = ranked.groupby("story")
    ranked["total"] = stories.value.transform("sum")
    ranked["lead"] = ranked.groupby("row").value.transform("sum") * np.sign(ranked.total)
    ranked = ranked.sort_values(["lead", "own"], ascending=False, kind="stable").drop_duplicates("story")
    ranked = ranked.sort_values("total", key=np.abs, ascending=False, kind="stable")
    members = [stories.indices[story] for story in ranked.story]
    without = sample.attributor.scores_without(members[:CHECKED])
    documents, ids = items.document.to_numpy(), news.corpus.documents["id"].take(items.document.to_numpy()).to_numpy()
    attention = sample.attributor.attention()
    return [
        EventPart(
            contribution=line.total,
            other_doc_ids=list(dict.fromkeys(ids[members[rank]][documents[members[rank]] != line.document])),
            leave_one_out=found.score - float(without[rank]) if rank < len(without) else None,
            attention={name: float(weights[line.item]) for name, weights in attention.items()},
            unit=unit,
            ticker=news.tickers[line.ticker],
            role=ROLES[line.role],
            days_before=sample.day - line.day,
            **source,
        )
        for rank, (line, source) in enumerate(
            zip(ranked.itertuples(), _sources(news.corpus, ranked, unit), strict=True)
        )
    ]


def reading_notes(sample: StockDay, ticker: str) -> list[str]:
    documents, notes = sample.news.documents, []
    own = documents[documents.ticker == sample.news.tickers.index(ticker)]
    if sample.items.empty:
        notes.append("There is no news in the model's window.")
    elif not own.fresh[own.day == sample.day].any():
        notes.append(f"There is no fresh news of {ticker} for this day: what the model read is older, or of others.")
    if len(sample.unread):
        first = sample.news.corpus.headlines(sample.unread[:1])[0]
        count = f"{len(sample.unread):,} report{'s' * (len(sample.unread) > 1)}"
        notes.append(f'The model could not see {count} from the days of the move itself. The first is "{first}".')
    return notes


def _sources(corpus: Corpus, items: pd.DataFrame, unit: str) -> Iterator[dict[str, Any]]:
    """The fields of `EventPart` that say where each item stands in the news."""
    rows = items.document.to_numpy()
    documents = corpus.documents.select(["id", "published", *TEXT_FIELDS]).take(rows).to_pylist()
    events = iter(corpus.events.select(_EVENT_FIELDS).take(items.event[items.event >= 0].to_numpy()).to_pylist())
    for line, document, headline in zip(items.itertuples(), documents, corpus.headlines(rows), strict=True):
        source = {"id": document["id"], "field": next(filter(document.get, TEXT_FIELDS), "title")}
        start, end = 0, None
        if unit == "sentence":
            source, start, end = (
                {"id": f"{document['id']}#{line.field}:{line.start}", "field": line.field},
                line.start,
                line.end,
            )
        if line.event >= 0:
            source = next(events)
            source |= {name: tuple(source[name]) for name in _SPANS if source[name]}
        text = {"headline": headline, "text": document[source["field"]][start:end], "text_start": start}
        yield source | text | {"doc_id": document["id"], "published": document["published"]}


def graph_paths(graph: Graph, ticker: str, parts: list[EventPart]) -> list[GraphPath]:
    """From the top events to the stock, and from each of them to the others."""
    stock, top = company_ids(graph, ticker), parts[:LINKED]
    named = [entity for part in top for entity in (part.actor_entity, part.object_entity)]
    named += [entity for owner in dict.fromkeys(part.ticker for part in top) for entity in company_ids(graph, owner)]
    is_hub = hubs(graph)  # that a company is in a country or an index explains nothing
    others = [id for id in named if id in graph.rows and id not in stock and not is_hub[graph.rows[id]]]
    found = {
        "to stock": connecting_paths(graph, others, stock, max_facts=2),
        "between events": connecting_paths(graph, others, others, max_facts=2),
    }
    paths: dict[str, GraphPath] = {}
    for kind, chains in found.items():
        for chain in filter(partial(_informs, graph), chains):
            facts = [
                fact._asdict() | {end: graph.label(getattr(fact, end)) for end in ("head", "relation", "tail")}
                for fact in chain
            ]
            paths.setdefault(describe(graph, chain), GraphPath(kind, describe(graph, chain), facts))
    return list(paths.values())


def _informs(graph: Graph, chain: Sequence[Fact]) -> bool:
    """A neighbour that very many have, such as a regulator or a rating agency, says nothing about two of them."""
    middle = {chain[0].head, chain[0].tail} & {chain[-1].head, chain[-1].tail}
    return len(chain) == 1 or all(len(graph.neighbours(graph.rows[id])) <= MAX_SHARED for id in middle)
