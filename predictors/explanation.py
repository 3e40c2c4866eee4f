"""One score, traced back to headlines, their spans and the graph."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from kgevent.kb.companies import company_ids
from kgevent.kb.graph import Graph
from kgevent.kb.paths import connecting_paths, describe
from kgevent.predictors.attribution import Attribution, Attributor
from kgevent.predictors.models.batch import ROLES
from kgevent.predictors.news import StockNews
from kgevent.records import TEXT_FIELDS, Span

CHECKED = 10  # the largest contributions also get a leave-one-out figure
LINKED = 5  # and these get graph paths
_EVENT_FIELDS = (
    "actor",
    "action",
    "object",
    "actor_span",
    "action_span",
    "object_span",
    "actor_entity",
    "object_entity",
)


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
        lines = [f"{self.ticker} on {self.date}: score {self.score:+.3f}{outcome}"]
        if self.in_sample:
            lines.append(f"The model was fitted on days up to {self.cutoff}, so this is no forecast.")
        lines += [f"  {self.baseline:+.3f}  baseline", f"  {self.price:+.3f}  prices"]
        for part in self.events[:top]:
            lines.append(
                f"  {part.contribution:+.3f}  {part.published[:10]}  {_printable(part.text if part.unit == 'sentence' else part.headline)}"
            )
            notes = [f"({_printable(' | '.join([part.actor, part.action, part.object]))})"] if part.action else []
            notes.append(f"{part.ticker} as {part.role}" if part.role != "other" else f"news of {part.ticker}")
            if part.leave_one_out is not None:
                notes.append(f"leave-one-out {part.leave_one_out:+.3f}")
            notes += [f"{name} attention {weight:.2f}" for name, weight in part.attention.items()]
            lines.append(" " * 10 + ", ".join(notes))
        if rest := self.events[top:]:
            lines.append(f"  {sum(part.contribution for part in rest):+.3f}  {len(rest):,} smaller contributions")
        if not self.events:
            lines.append("  There is no news in the model's window.")
        lines += [f"  Path {path.kind}: {_printable(path.text)}" for path in self.paths]
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.describe()


def _printable(text: str) -> str:
    """A headline must not move the terminal's cursor."""
    return "".join(character if character.isprintable() else " " for character in text)


def event_parts(
    attributor: Attributor, found: Attribution, items: pd.DataFrame, news: StockNews, day: int, unit: str
) -> list[EventPart]:
    """`items` has a line for each of the batch's items. One that reaches the stock twice, through neighbours, is one part."""
    ranked = items.assign(value=found.items, item=np.arange(len(items)))
    ranked = ranked.sort_values("own", ascending=False, kind="stable")
    groups = ranked.groupby("row", sort=False)
    ranked = ranked.assign(value=groups.value.transform("sum")).drop_duplicates("row")
    ranked = ranked.iloc[np.argsort(-ranked.value.abs().to_numpy(), kind="stable")]
    without = attributor.scores_without([np.flatnonzero(items.row == row) for row in ranked.row[:CHECKED]])
    attention = attributor.attention()
    documents = (
        news.corpus.documents.select(["id", "published", *TEXT_FIELDS]).take(ranked.document.to_numpy()).to_pylist()
    )
    columns = news.corpus.events.select(["id", "field", *_EVENT_FIELDS])
    events = iter(columns.take(ranked.event[ranked.event >= 0].to_numpy()).to_pylist())
    headlines, parts = news.corpus.headlines(ranked.document.to_numpy()), []
    for rank, (line, document) in enumerate(zip(ranked.itertuples(), documents, strict=True)):
        event = (
            next(events)
            if line.event >= 0
            else {"id": document["id"], "field": next(filter(document.get, TEXT_FIELDS))}
        )
        event["text"], start = document[event["field"]], 0
        if unit == "sentence":
            event |= {"field": line.field, "text": document[line.field][line.start : line.end]}
            start = line.start
            event["id"] += "" if line.event >= 0 else f"#{line.field}:{line.start}"
        parts.append(
            EventPart(
                doc_id=document["id"],
                contribution=line.value,
                leave_one_out=found.score - float(without[rank]) if rank < len(without) else None,
                attention={name: float(weights[line.item]) for name, weights in attention.items()},
                unit=unit,
                ticker=news.tickers[line.ticker],
                role=ROLES[line.role],
                published=document["published"],
                days_before=day - line.day,
                headline=headlines[rank],
                text_start=start,
                **{name: tuple(value) if isinstance(value, list) else value for name, value in event.items()},
            )
        )
    return parts


def graph_paths(graph: Graph, ticker: str, parts: list[EventPart]) -> list[GraphPath]:
    """From the top events to the stock, and from each of them to the others."""
    stock = company_ids(graph, ticker)
    entities = [
        [entity for entity in (part.actor_entity, part.object_entity) if entity and entity not in stock]
        + (company_ids(graph, part.ticker) if part.ticker != ticker else [])
        for part in parts[:LINKED]
    ]
    others = [entity for group in entities for entity in group]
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
