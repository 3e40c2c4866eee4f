"""Graphs in the layout of most benchmarks: rows of numbers, with entity2id and relation2id files that name them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from kgevent.errors import KgeventError
from kgevent.kb.graph import Entity
from kgevent.kb.load.builder import GraphBuilder
from kgevent.kb.load.tables import iso_day
from kgevent.readers.sources import open_text, plain_name

SPLITS = ("train", "valid", "test")
_TYPES = {"person": "person", "gpe": "place", "comp": "company", "org": "organization", "product": "product"}


class IdCoded(NamedTuple):
    """Each split has the columns head, relation, tail and period, the first three as positions in the lists."""

    entities: list[Entity]
    relations: list[str]
    splits: dict[str, np.ndarray]
    days: dict[int, str | None]  # the date of each period, where time2id gives it


def is_id_coded(folder: Path) -> bool:
    return folder.is_dir() and _files(folder).keys() >= {"entity2id", "relation2id"}


def read_id_coded(folder: Path) -> IdCoded:
    paths = _files(folder)
    entities, relations = _names(paths["entity2id"]), _names(paths["relation2id"])
    places = [{number: place for place, number in enumerate(names)} for names in (entities, relations, entities)]
    splits = {name: _rows(paths[name], places) for name in SPLITS if name in paths}
    records = [
        Entity(cells[0], cells[0], type=_TYPES.get("".join(cells[2:3]).lower().partition("/")[0], ""))
        for cells in entities.values()
    ]
    days = _days(paths["time2id"]) if "time2id" in paths else {}
    return IdCoded(records, [cells[0] for cells in relations.values()], splits, days)


def add_id_coded(folder: Path, builder: GraphBuilder) -> None:
    entities, relations, splits, days = read_id_coded(folder)
    for entity in entities if not days else ():  # a dated graph's entities start with their first facts
        builder.entity(entity)
    for rows in splits.values():
        for head, relation, tail, period in rows.tolist():
            builder.fact(entities[head].id, relations[relation], entities[tail].id, days.get(period))


def _files(folder: Path) -> dict[str, Path]:
    return {plain_name(path).stem.lower().replace("dev", "valid"): path for path in sorted(folder.iterdir())}


def _lines(path: Path) -> list[tuple[int, str]]:
    """A first line of one number counts the rest."""
    with open_text(path) as stream:
        lines = [(number, line.strip()) for number, line in enumerate(stream, 1) if line.strip()]
    return lines[1:] if lines and lines[0][1].isdigit() else lines


def _names(path: Path) -> dict[int, list[str]]:
    names = {}
    for number, line in _lines(path):
        cells = line.split("\t") if "\t" in line else line.rsplit(None, 1)
        if len(cells) < 2 or not cells[1].strip().isdigit():
            raise KgeventError(f"{path}, line {number}: this is not a name, a tab and a number. Correct it.")
        names[int(cells[1])] = [cell.strip() for cell in cells]
    return names


def _rows(path: Path, places: list[dict[int, int]]) -> np.ndarray:
    rows = []
    for number, line in _lines(path):
        try:
            head, relation, tail, period = map(int, [*line.split(), "0"][:4])
            rows.append((places[0][head], places[1][relation], places[2][tail], period))
        except ValueError, KeyError:
            raise KgeventError(
                f"{path}, line {number}: this is not a head, a relation and a tail, by the numbers of entity2id and "
                "relation2id. Correct it."
            ) from None
    return np.array(rows, dtype=np.int64).reshape(-1, 4)


def _days(path: Path) -> dict[int, str | None]:
    """A period is known from its last day, which is the day before the next one starts."""
    starts = {}
    for number, line in _lines(path):
        cells = sorted(line.replace(",", " ").replace(";", " ").split()[:2], key=lambda cell: "-" in cell)
        if len(cells) == 2 and cells[0].isdigit():  # else it is the header
            try:
                starts[int(cells[0])] = np.datetime64(iso_day(cells[1]))
            except ValueError as fault:
                raise KgeventError(f"{path}, line {number}: {fault}. Correct it.") from None
    steps = np.diff(np.unique(list(starts.values())))
    day = np.timedelta64(1, "D")
    return {period: str(start + (steps.min() if len(steps) else day) - day) for period, start in starts.items()}
