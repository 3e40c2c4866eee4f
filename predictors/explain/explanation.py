"""One score, traced back to headlines, their spans and the graph."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from kgevent.console import printable
from kgevent.kb.companies import company_ids
from kgevent.kb.graph import Graph
from kgevent.kb.paths import connecting_paths, describe
from kgevent.predictors.explain.attribution import Attribution, Attributor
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


@dataclass(frozen=True)
class EventPart:
    """What one event adds to the score. For models that read text, it is a document or a sentence, with its event."""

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

    def describe(self) -> str:
        text = self.text if self.unit == "sentence" else self.headline
        notes = [f"({' | '.join(self.triple)})"] if self.action else []
        notes.append(f"{self.ticker} as {self.role}" if self.role != "other" else f"news of {self.ticker}")
        if self.leave_one_out is not None:
            notes.append(f"leave-one-out {self.leave_one_out:+.4f}")
        notes += [f"{name} attention {weight:.2f}" for name, weight in self.attention.items()]
        lines = [f"  {self.contribution:+.4f}  {self.published[:10]}  {text}", " " * 11 + ", ".join(notes)]
        return "\n".join(map(printable, lines))


@dataclass(frozen=True)
class GraphPath:
    kind: str  # "to stock" or "between events"
    text: str
    facts: list[dict[str, Any]]  # head, relation and tail as labels, with the fact's start and source


@dataclass(frozen=True)
class Explanation:
    """score = baseline + price + the events' contributions. Positive pushes up."""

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

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"events": [dict(vars(part)) for part in self.events], "paths": [*map(asdict, self.paths)]}

    def describe(self, top: int = 10) -> str:
        outcome = "" if self.move is None else f"; the move was {self.move:+.2%}"
        lines = [f"{self.ticker} on {self.date}: score {self.score:+.4f}{outcome}"]
        if self.in_sample:
            lines.append(f"The model was fitted on days up to {self.cutoff}, so this is no forecast.")
        lines += [f"  {self.baseline:+.4f}  baseline", f"  {self.price:+.4f}  prices"]
        lines += [part.describe() for part in self.events[:top]]
        if rest := self.events[top:]:
            lines.append(f"  {sum(part.contribution for part in rest):+.4f}  {len(rest):,} smaller contributions")
        if not self.events:
            lines.append("  There is no news in the model's window.")
        lines += [f"  Path {path.kind}: {printable(path.text)}" for path in self.paths]
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.describe()


def event_parts(sample: StockDay, found: Attribution, unit: str) -> list[EventPart]:
    """An item that reaches the stock more than once, through its neighbours, is one part."""
    items, news = sample.items, sample.news
    ranked = items.assign(value=found.items, item=np.arange(len(items)))
    ranked["value"] = ranked.groupby("row").value.transform("sum")
    ranked = ranked.sort_values("own", ascending=False, kind="stable").drop_duplicates("row")
    ranked = ranked.sort_values("value", key=np.abs, ascending=False, kind="stable")
    without = sample.attributor.scores_without([np.flatnonzero(items.row == row) for row in ranked.row[:CHECKED]])
    attention = sample.attributor.attention()
    return [
        EventPart(
            contribution=line.value,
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
    others = [entity for entity in named if entity not in stock]
    found = {
        "to stock": connecting_paths(graph, others, stock),
        "between events": connecting_paths(graph, others, others),
    }
    paths: dict[str, GraphPath] = {}
    for kind, chains in found.items():
        for chain in chains:
            facts = [
                fact._asdict() | {end: graph.label(getattr(fact, end)) for end in ("head", "relation", "tail")}
                for fact in chain
            ]
            paths.setdefault(describe(graph, chain), GraphPath(kind, describe(graph, chain), facts))
    return list(paths.values())
