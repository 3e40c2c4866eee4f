"""Graphs as tables: triples, entities, relations, and plain lists of companies."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from kgevent.errors import KgeventError
from kgevent.kb import vocabulary
from kgevent.kb.graph import Entity
from kgevent.kb.load.builder import GraphBuilder
from kgevent.kb.names import core_key, everyday_names
from kgevent.readers import tables
from kgevent.readers.companies import Company, find_company_header, read_companies
from kgevent.readers.names import TICKER_COLUMNS, find_columns
from kgevent.readers.sources import open_text
from kgevent.tickers import clean_ticker, is_placeholder

_DATES = {"start": ("start", "from", "validfrom", "startdate"), "end": ("end", "to", "until", "validto", "enddate")}
# `source` is the head in an edge list, and else where a fact comes from.
_FACT_COLUMNS = {"head": ("head", "subject", "node1", "src", "source"),
                 "relation": ("relation", "predicate", "property", "label", "edge", "relationship", "rel", "type"),
                 "tail": ("tail", "object", "node2", "dst", "target"), **_DATES, "source": ("source",)}  # fmt: skip
_ENTITY_COLUMNS = {"id": ("id", "qid", "entity", "entityid"), "label": ("label", "name"),
                   "aliases": ("aliases", "alias"), "type": ("type",), "tickers": TICKER_COLUMNS,
                   "description": ("description",), **_DATES, "classes": ("types", "classes")}  # fmt: skip


class NotAGraph(KgeventError):
    """A file of another kind. In a folder it is skipped."""


def read_table(path: Path, builder: GraphBuilder) -> None:
    """Tell a table's kind by its header. Tab-separated triples need none."""
    if header := _header(path, _FACT_COLUMNS, {"head", "relation", "tail"}):
        _read_facts(path, header, builder)
    elif header := _header(path, _ENTITY_COLUMNS, {"id", "label"}):
        _read_entities(path, header, builder)
    elif find_company_header(path):
        add_companies(read_companies(path), builder)
    else:
        _read_facts(path, None, builder)


def read_triples(path: Path) -> list[tuple[str, ...]]:
    """The (head, relation, tail) of each row, repeats included."""
    return [
        tuple(cells[:3]) for _, cells in _fact_rows(path, _header(path, _FACT_COLUMNS, {"head", "relation", "tail"}))
    ]


def iso_day(text: str) -> str | None:
    """A date, or the last day of a year or month: a start within 2020 is not known before 2020 ends.

    Raises ValueError if the text is none of these.
    """
    if not text:
        return None
    match = re.fullmatch(r"\+?(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?:[T ].*|Z|[+-]\d\d:\d\d)?", text)
    if not match:
        raise ValueError(f"{text!r} is not a date such as 2020-12-31")
    year, month, day = (int(part or 0) for part in match.groups())
    return date(year, month or 12, day or monthrange(year, month or 12)[1]).isoformat()


def _header(path: Path, spellings: dict[str, tuple[str, ...]], needed: set[str]) -> tables.Header | None:
    return tables.find_header(path, lambda names: find_columns(names, spellings).keys() >= needed)


def _tab_rows(path: Path, after: int) -> Iterator[tuple[int, list[str]]]:
    """Graph tables hold bare quotation marks, and millions of rows."""
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            if number > after and not line.isspace():
                yield number, [cell.strip() for cell in line.split("\t")]


def _rows(path: Path, header: tables.Header, spellings: dict[str, tuple[str, ...]]) -> Iterator[tuple[int, list[str]]]:
    """Cells in the order of `spellings`."""
    found = find_columns(header.names, spellings)
    columns = [found.get(role, "\0") for role in spellings]
    if header.separator == "\t":
        rows = ((line, dict(zip(header.names, cells, strict=False))) for line, cells in _tab_rows(path, header.line))
    for row in rows if header.separator == "\t" else tables.read_rows(path, header):
        if isinstance(row, tables.BadRow):
            raise KgeventError(f"{path}, line {row.line}: {row.reason}.")
        yield row[0], [row[1].get(column, "").strip() for column in columns]


def _fact_rows(path: Path, header: tables.Header | None) -> Iterator[tuple[int, list[str]]]:
    for count, (line, cells) in enumerate(_rows(path, header, _FACT_COLUMNS) if header else _tab_rows(path, 0)):
        if len(cells) >= 3 and cells[0] and cells[1] and cells[2]:
            yield line, cells
        elif count or header:
            raise KgeventError(f"{path}, line {line}: a fact needs a head, a relation and a tail. Fill them in.")
        else:
            raise NotAGraph(
                f"{path} is not a table that a graph can be read from. Give it a header (ticker,name or id,label or "
                f"head,relation,tail), or write one triple a line with tabs between. {tables.first_line(path)}."
            )


def _period(path: Path, line: int, start: str = "", end: str = "") -> tuple[str | None, str | None]:
    try:
        return iso_day(start), iso_day(end)
    except ValueError as fault:
        raise KgeventError(f"{path}, line {line}: {fault}. Correct it or leave it empty.") from None


def _read_facts(path: Path, header: tables.Header | None, builder: GraphBuilder) -> None:
    for line, cells in _fact_rows(path, header):
        start, end = _period(path, line, *cells[3:5]) if any(cells[3:5]) else (None, None)
        builder.fact(cells[0], cells[1], cells[2], start, end, cells[5] if len(cells) > 5 else "")


def _read_entities(path: Path, header: tables.Header, builder: GraphBuilder) -> None:
    are_relations = path.name.lower().startswith(("relation", "predicate", "propert"))
    for line, (id, label, aliases, type, tickers, description, start, end, classes) in _rows(
        path, header, _ENTITY_COLUMNS
    ):
        if not id:
            raise KgeventError(f"{path}, line {line}: the id is empty. Fill it in or delete the row.")
        if are_relations:
            builder.relation(id, label)
            continue
        symbols = [clean_ticker(ticker) for ticker in _listed(tickers) if not is_placeholder(ticker)]
        period = _period(path, line, start, end)
        builder.entity(Entity(id, label, _listed(aliases), type.lower(), symbols, description, *period))
        for name in _listed(classes):
            builder.fact(id, vocabulary.INSTANCE_OF, builder.named("class", name))


def _listed(cell: str) -> list[str]:
    return list(filter(None, map(str.strip, cell.split("|"))))


def add_companies(companies: list[Company], builder: GraphBuilder) -> None:
    """Rows with one ticker are one company's names, unless their dates differ: tickers are reused."""
    for company in companies:
        if not company.ticker:
            id = f"COMPANY:{core_key(company.name)}"
            builder.entity(Entity(id, company.name, company.aliases, "company", (), "", company.start, company.end))
            continue
        id = f"TICKER:{company.ticker}"
        holder = builder.described(id)
        if holder and (holder.start, holder.end) != (company.start, company.end):
            renewed = core_key(holder.label) == core_key(company.name) and not (holder.start or holder.end)
            id = id if renewed else f"{id}:{company.start or ''}:{company.end or ''}"
        aliases = [*company.aliases, *everyday_names(company.ticker, company.name)]
        builder.entity(Entity(id, company.name, aliases, "company", [company.ticker], "", company.start, company.end))
        if company.sector:
            builder.fact(id, vocabulary.INDUSTRY, builder.named("industry", company.sector))
