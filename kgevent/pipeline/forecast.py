"""Ask a run's graph who is likely to be next."""

from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from kgevent.errors import KgeventError
from kgevent.kb.forecast.answers import likely_answers, relation_named
from kgevent.kb.graph import Fact, Graph, cited_events, rows_of
from kgevent.kb.lookup import EntityFinder
from kgevent.kb.stage.graph import graph_and_news, touched_ids
from kgevent.kb.transe import TransESettings
from kgevent.pipeline.link import linked_run
from kgevent.store.run import DEFAULT_RUN, Run
from kgevent.times import DATE_LENGTH, iso_date


def forecast(
    head: str,
    relation: str,
    run: str | Path = DEFAULT_RUN,
    *,
    on: str | date | None = None,
    top: int = 10,
    settings: TransESettings | None = None,
) -> list[dict[str, Any]]:
    """Rank the likely answers to a question such as "Norvale sues whom?".

    Args:
        head: A name, a ticker or an id.
        relation: A relation's label or id, or a verb: "sues", "supplies", "customer of".
        run: The run folder.
        on: The day of the question. Only earlier news counts. The default is the day after the last news.
        top: The number of answers.
        settings: Those of TransE.

    Returns:
        The answers as JSON values, likeliest first: `entity`, `label`, `ticker`, `type`, `probability` and `facts`.

    >>> kgevent.forecast("Norvale", "sues", on="2024-03-01")
    """
    if top < 1:
        raise KgeventError(f"--top must be 1 or more, not {top}.")
    opened = linked_run(run)
    until = _day_after(iso_date(on, "--on"), -1) if on else None
    graph, news = graph_and_news(opened, until)
    by_facts = [graph.entities[row] for row in graph.degrees.argsort(kind="stable")]  # a ticker goes to its last holder
    if (row := EntityFinder(by_facts).row(head)) is None:
        when = f" before {on}" if on else ""
        raise KgeventError(f"Nothing in the graph or the news{when} is called {head!r}. Try its ticker or full name.")
    asker = by_facts[row].id
    graph = graph.subgraph({asker, *touched_ids(opened, graph, until)})
    latest = [pc.max(dates).as_py() or "" for dates in (opened.documents(["published"])[0], graph.table["start"])]
    day = _day_after(until or max(latest)[:DATE_LENGTH] or date.today().isoformat(), 1)
    question = graph.rows[asker], relation_named(graph, relation)
    answers = likely_answers(graph, news, *question, day, top, settings or TransESettings())
    headlines = _headlines(opened, [fact for answer in answers for fact in answer.facts])
    return [
        {
            "entity": entity.id,
            "label": entity.label,
            "ticker": entity.tickers[0] if entity.tickers else None,
            "type": entity.type,
            "probability": round(answer.probability, 4),
            "facts": [_described(fact, graph, headlines) for fact in answer.facts],
        }
        for answer in answers
        for entity in [graph.entities[answer.row]]
    ]


def lines(answers: list[dict[str, Any]]) -> Iterator[str]:
    """The answers, for people."""
    for rank, answer in enumerate(answers, 1):
        ticker = f" ({answer['ticker']})" if answer["ticker"] else ""
        yield f"{rank}. {answer['label']}{ticker}  {answer['probability']:.1%}"
        for fact in answer["facts"]:
            period = " to ".join(filter(None, (fact["start"], fact["end"]))) or "undated"
            headline = f': "{fact["headline"]}"' if fact["headline"] else ""
            yield f"     {period}  {fact['head']} - {fact['relation']} - {fact['tail']}{headline}"
    if not answers:
        yield "The graph holds no entity that could be an answer."


def _day_after(day: str, days: int) -> str:
    try:
        return (date.fromisoformat(day) + timedelta(days)).isoformat()
    except OverflowError:
        raise KgeventError(f"--on {day} is out of range. Give a date such as 2020-12-31.") from None


def _headlines(run: Run, facts: list[Fact]) -> dict[str, str]:
    """By the id of each fact's first event."""
    wanted = pa.array([id for fact in facts for id in cited_events(fact.source)[:1]], pa.string())
    events = run.events(["id", "doc_row"])
    events = events.filter(pc.is_in(events["id"], wanted))
    return dict(rows_of(pa.table({"id": events["id"], "headline": run.headlines(events["doc_row"].to_numpy())})))


def _described(fact: Fact, graph: Graph, headlines: dict[str, str]) -> dict[str, Any]:
    events = cited_events(fact.source)
    labels = {name: graph.label(getattr(fact, name)) for name in ("head", "relation", "tail")}
    return labels | {
        "start": fact.start,
        "end": fact.end,
        "events": events,
        "headline": headlines.get(events[0]) if events else None,
    }
