"""Events and tables, written for other programs."""

from typing import TYPE_CHECKING

import orjson

from kgevent.records import EVENT_SCHEMA
from kgevent.store.outputs import Output
from kgevent.store.run import Run
from kgevent.store.spreadsheets import AS_TEXT, FORMULA

if TYPE_CHECKING:
    import pandas as pd


def json_lines(rows: list[dict]) -> bytes:
    return b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY) for row in rows)


def write_events_jsonl(run: Run, out: Output) -> None:
    with out.open() as stream:
        for shard in run.shards:
            stream.write(json_lines(run.shard_events(shard, EVENT_SCHEMA.names).to_pylist()))


def write_csv(frame: "pd.DataFrame", out: Output) -> None:
    texts = frame.select_dtypes(["object", "string", "category"])
    safe = frame.assign(**{name: _as_text(texts[name]) for name in texts})
    with out.open() as stream:
        safe.to_csv(stream, header=list(_as_text(frame.columns)), index=False, lineterminator="\n")


def _as_text(cells: "pd.Series | pd.Index") -> "pd.Series | pd.Index":
    return cells.astype("string").str.replace(FORMULA, AS_TEXT, regex=True)


def write_table(frame: "pd.DataFrame", out: Output) -> None:
    """Parquet if the name says so, else CSV."""
    if out.path.suffix.lower() in (".parquet", ".pq"):
        with out.open() as stream:
            frame.to_parquet(stream, index=False)
    else:
        write_csv(frame, out)
