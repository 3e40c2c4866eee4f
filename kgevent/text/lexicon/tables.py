"""The tables that are compiled from WordNet and VerbNet, once, into the cache."""

from functools import cache
from pathlib import Path
from typing import Any

import orjson

from kgevent import resources
from kgevent.stamps import stamp
from kgevent.store.files import reading

TABLES = stamp(
    *map(Path(__file__).with_name, ("build.py", "wordnet.py")), Path(__file__).parents[1] / "data/senses.toml"
)


@cache
def compiled() -> Path:
    """The folder of the tables, built on first use."""

    def build(folder: Path) -> None:
        from kgevent.text.lexicon.build import build_tables

        build_tables(folder)

    return resources.cached(f"lexicon-{TABLES}", build)


@cache
def table(name: str) -> dict[str, Any]:
    path = compiled() / f"{name}.json"
    with reading(path):
        return orjson.loads(path.read_bytes())
