"""News in, events out: from texts in memory, or from files into a run folder."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa

from kgevent.console import log
from kgevent.errors import KgeventError
from kgevent.frames import Results
from kgevent.readers.formats import FORMATS, news_suffixes
from kgevent.readers.formats.base import NewsFormat, NotNews
from kgevent.readers.news import NewsOptions, as_documents, read_news
from kgevent.readers.sources import files_in, read_lines, rereadable
from kgevent.readers.tables import BadRow
from kgevent.records import EVENT_SCHEMA, HEADLINE_LENGTH, Document, Event, is_triple, to_table
from kgevent.stamps import sha256, stamp
from kgevent.store.counts import Counts, count, describe_types
from kgevent.store.export import write_events_jsonl
from kgevent.store.ingest import Ingest
from kgevent.store.outputs import Output
from kgevent.store.rejects import Rejects, rejects_file
from kgevent.store.repeats import REPORT_COLUMNS, Reports, find_repeats
from kgevent.store.run import DEFAULT_RUN, Run
from kgevent.store.workers import Workers
from kgevent.text.extractor import RULES, prepare
from kgevent.text.semantics.definitions import definitions
from kgevent.text.stage import ExtractSettings, extract_shards, find_events, stored_settings

_READING_OPTIONS = ("encoding", "timezone", "date_order", "columns")


@dataclass(frozen=True)
class ExtractSummary:
    added: int  # documents that this call stored
    duplicates: int  # documents that the run already had
    skipped: int  # bad rows
    run: Counts  # of the whole run


def extract(
    news: Any,
    *,
    fields: Sequence[str] | None = None,
    parser: str = "spacy",
    hypernym_depth: int = 0,
    types: str | Path | None = None,
    timezone: str | None = None,
) -> Results[Event]:
    """Find the events of some news. Nothing is stored.

    Args:
        news: Headlines, (actor, action, object) tuples, news records or a table of records. One item needs no list.
        fields: The text fields to read, of "title", "abstract" and "body".
        parser: The parser of prose: "spacy" or "stanza".
        hypernym_depth: How many WordNet steps above its word a noun's class lies.
        types: A file of event types of your own. docs/event-types.md describes it.
        timezone: The zone of times that name none, such as "Europe/Paris".

    Returns:
        A list of the events in input order, which has `to_pandas`. Each has its item's `position`, `headline` and
        `tickers`.

    >>> kgevent.extract("Brightwell sued by Norvale")[0].triple
    """
    documents = as_documents(as_items(news), NewsOptions(timezone))
    found = find_events(
        documents, ExtractSettings(_field_names(fields), parser, hypernym_depth, read_types(types) or "")
    )
    if foreign := found.count(None):
        log.warning(f"{foreign:,} of {len(found):,} texts are not in English, and were not parsed.")
    events = Results(event for events in found for event in events or ())
    for document, own in zip(documents, found, strict=True):
        headline = document.title or (document.abstract or document.body)[:HEADLINE_LENGTH]
        for event in own or ():
            event.position, event.headline, event.tickers = document.position, headline, document.tickers
    reports = Reports.of(to_table(events, pa.schema([EVENT_SCHEMA.field(name) for name in REPORT_COLUMNS])))
    for event, repeat in zip(events, find_repeats(reports), strict=True):
        event.repeat = bool(repeat)
    return events


def as_items(news: Any) -> Any:
    """Put a lone text or triple in a list. Three texts in a tuple are a triple unless they are headlines."""
    if is_triple(news):
        return (
            news if any(event.actor and event.verb for event in extract([part or "" for part in news[:2]])) else [news]
        )
    return [news] if isinstance(news, str) else news


def extract_news(
    news: Any = (),
    run: str | Path = DEFAULT_RUN,
    *,
    fields: Sequence[str] | None = None,
    parser: str | None = None,
    hypernym_depth: int | None = None,
    types: str | Path | None = None,
    timezone: str | None = None,
    date_order: str | None = None,
    columns: Mapping[str, str] | None = None,
    ticker: str | None = None,
    format: str | type[NewsFormat] | None = None,
    encoding: str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    jsonl: str | Path | None = None,
) -> ExtractSummary:
    """Add news to a run, which is made if need be, and extract its events.

    `fields`, `parser`, `hypernym_depth` and `types` default to the run's own. Changing one extracts the whole run
    again, and so does an upgrade of kgevent.

    Args:
        news: Files or folders, where "-" is standard input; or a table, a Series or a list of records. With none, the
            run's stored news is brought up to date.
        run: The run folder.
        fields: The text fields to read, of "title", "abstract" and "body".
        parser: The parser of prose: "spacy" or "stanza".
        hypernym_depth: How many WordNet steps above its word a noun's class lies.
        types: A file of event types of your own. docs/event-types.md describes it.
        timezone: The zone of times that name none, such as "Europe/Paris".
        date_order: How to read dates such as 03/04/2021. docs/your-data.md lists the choices.
        columns: The file's name for each field that kgevent would not find, such as {"title": "story"}.
        ticker: The ticker of records that list none.
        encoding: That of text files which are not UTF-8, such as "cp1252".
        format: The name of a news format, or a subclass of `kgevent.NewsFormat`. By default each file's is
            recognised.
        workers: The number of processes. The default is all cores.
        cluster: The address of a Dask scheduler to work on.
        jsonl: A file to which the run's events are also written, as JSON Lines.

    Returns:
        The counts of documents, events and rows passed over.

    >>> kgevent.extract_news("news.jsonl", "kgevent-run", fields=["title", "abstract"])
    """
    given = {"fields": _field_names(fields), "parser": parser, "hypernym_depth": hypernym_depth}
    given["types"] = read_types(types)
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    ExtractSettings(**changes)  # mistakes are refused before a run folder is made
    options = NewsOptions(
        timezone, date_order, columns or {}, ticker, FORMATS.name_of(format) if format else None, encoding
    )
    pool = Workers(workers, cluster)
    news = [news] if isinstance(news, str | PathLike) else list(news) if isinstance(news, Iterator) else news
    is_files = isinstance(news, list | tuple | set) and all(isinstance(item, str | PathLike) for item in news)
    inputs, given_documents = (_find_inputs(news), []) if is_files else ({}, as_documents(news, options))
    if not is_files and not given_documents:
        raise KgeventError("The table holds no news. Each record needs text.")
    has_news = bool(inputs or given_documents)
    read_files = [*inputs, *([Path(types)] if types else [])]
    if jsonl:
        Output(jsonl, inputs=read_files)  # refused before a run folder is made
    with (Run.create(run) if has_news else Run(run)).lock() as opened:
        output = Output(jsonl, opened) if jsonl else None
        ingest = Ingest(opened)
        settings = replace(stored_settings(opened), **changes)
        prepare(settings.parser)  # first, so that a parser that can't be had leaves the run as it was
        _adopt_rules(opened, settings)
        opened.remember_inputs(read_files)
        with rejects_file(opened.path / "rejects.jsonl", {str(path) for path in inputs}) as rejects:
            documents = chain.from_iterable(_read(ingest, *entry, options, rejects) for entry in inputs.items())
            shards = chain(opened.event_files.missing(opened.shards), ingest.shards(chain(documents, given_documents)))
            extract_shards(opened, settings, shards, pool)
        opened.record()
        skipped = f"{rejects.count:,} rows skipped" + (f" (see {Path(run, 'rejects.jsonl')})" if rejects.count else "")
        if has_news and not ingest.added + ingest.duplicates:
            names = ", ".join(map(str, list(inputs)[:3]))
            raise KgeventError(f"No news in {names}: {skipped}. Each record needs text.")
        if "link" in opened.manifest:
            from kgevent.kb.stage.linking import link_shards

            link_shards(opened, pool)
        summary = ExtractSummary(ingest.added, ingest.duplicates, rejects.count, count(opened))
        log.info(f"Added {ingest.added:,} documents; {ingest.duplicates:,} duplicates, {skipped}.")
        log.info(f"{run} holds {summary.run}.")
        if summary.run.types:
            log.info(f"By type, without repeats: {describe_types(summary.run.types)}.")
    if output:
        write_events_jsonl(opened, output)
    return summary


def update_events(run: Run, *, typed: bool = False) -> None:
    """Finish whatever an interrupted `extract` left undone. With `typed`, events from before types are read again."""
    if typed and run.shards and not run.has_types:
        with run.lock():
            _adopt_rules(run, stored_settings(run))
    if not run.shards:
        raise KgeventError(f"{run.path} holds no news. Run `kgevent extract NEWS` first.")
    if run.event_files.missing(run.shards) or not run.repeats_path.exists():
        with run.lock():
            if run.event_files.missing(run.shards):  # shards of older rules must not mix with new ones
                _adopt_rules(run, stored_settings(run))
            extract_shards(run, stored_settings(run), run.event_files.missing(run.shards), Workers())


def _adopt_rules(run: Run, settings: ExtractSettings) -> None:
    """From now on, the run's events are those of these settings and of today's rules."""
    run.record(extract=asdict(settings) | {"rules": RULES})


def read_types(path: str | Path | None) -> str | None:
    """The text of a user's file of types, once it is known to be sound."""
    if path is None:
        return None
    if not Path(path).is_file():
        raise KgeventError(f"{path}: no such file of event types.")
    text = "\n".join(line.rstrip() for _, line in read_lines(Path(path)))
    try:
        definitions(text)
    except KgeventError as error:
        raise KgeventError(f"{path}: {error}") from error
    return text


def _field_names(fields: Sequence[str] | None) -> list[str] | None:
    names = fields.split(",") if isinstance(fields, str) else fields
    return None if names is None else [name.strip().lower() for name in names]


def _find_inputs(news: Iterable[str | Path]) -> dict[Path, bool]:
    """Each file, and whether the user named it rather than its folder."""
    inputs: dict[Path, bool] = {}
    for path in map(Path, news):
        if str(path) != "-" and not os.path.exists(path):
            advice = " Give headlines as a Series or a list of records." * (" " in str(path))
            raise KgeventError(f"{path}: no such file or folder.{advice}")
        inputs |= dict.fromkeys(files_in(path, news_suffixes()), False) if path.is_dir() else {path: True}
    return inputs


def _read(ingest: Ingest, path: Path, named: bool, options: NewsOptions, rejects: Rejects) -> Iterator[Document]:
    name = "standard input" if str(path) == "-" else str(path)
    with rereadable(path) as file:
        _refuse_second_reading(ingest, file, options, name)
        entry = {sha256(file): {"name": path.name, "options": asdict(options)}}
        try:
            for item in read_news(file, options, name):
                if isinstance(item, BadRow):
                    rejects.add(str(path), item.line, item.reason, item.text)
                    continue
                if entry:  # saved with the next shard, or at the end
                    ingest.run.manifest["inputs"].update([entry.popitem()])
                yield item
        except NotNews as error:
            if named:
                raise
            log.warning(f"Skipped {error}")


def _refuse_second_reading(ingest: Ingest, file: Path, options: NewsOptions, name: str) -> None:
    """Refuse a file with rows that the run holds as other options read them: it would hold both, one misread.

    The rows decide, not the file's name or hash, so a copy or a file that has grown is known too.
    """

    def readings(options: NewsOptions) -> Iterator[list[str]]:
        return (item.stored_keys() for item in read_news(file, options, name) if isinstance(item, Document))

    used = {stamp(entry["options"]): entry["options"] for entry in ingest.run.manifest["inputs"].values()}
    for earlier in (
        NewsOptions(**given | {"format": options.format, "encoding": given.get("encoding") or options.encoding})
        for given in used.values()
    ):
        changed = [option for option in _READING_OPTIONS if getattr(earlier, option) != getattr(options, option)]
        stored: set[str] = set()
        with suppress(KgeventError):  # then those options read none of the rest
            for keys in readings(earlier) if changed else ():
                stored.update(filter(ingest.has, keys))
        if stored and stored.difference(chain.from_iterable(readings(replace(options, ticker=earlier.ticker)))):
            raise KgeventError(
                f"{name} has rows that are already in this run, read with {changed[0]} "
                f"{getattr(earlier, changed[0])!r}. To read them another way, give a new --run."
            )
