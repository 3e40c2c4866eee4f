"""Events and tables, written for other programs."""

from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from kgevent.records import EVENT_SCHEMA
from kgevent.store.files import output
from kgevent.store.run import Run

if TYPE_CHECKING:
    import pandas as pd


def json_lines(rows: list[dict]) -> bytes:
    return b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY) for row in rows)


def write_events_jsonl(run: Run, target: str | Path) -> None:
    with output(target) as stream:
        for shard in run.shards:
            stream.write(json_lines(run.shard_events(shard, EVENT_SCHEMA.names).to_pylist()))


def write_csv(frame: "pd.DataFrame", target: str | Path) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    texts = frame.select_dtypes(["object", "string", "category"])
    safe = frame.assign(**{name: _as_text(texts[name]) for name in texts})
    with output(target) as stream:
        safe.to_csv(stream, header=list(_as_text(frame.columns)), index=False, lineterminator="\n")


def _as_text(cells: "pd.Series | pd.Index") -> "pd.Series | pd.Index":
    return cells.astype("string").str.replace(r"^(\s*[=+@-])", r"'\1", regex=True)
