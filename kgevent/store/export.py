"""Events and tables, written for other programs."""

from typing import TYPE_CHECKING

import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from kgevent.errors import KgeventError
from kgevent.records import EVENT_SCHEMA
from kgevent.store.outputs import Output
from kgevent.store.run import Run
from kgevent.store.spreadsheets import AS_TEXT, FORMULA

if TYPE_CHECKING:
    import pandas as pd

_PARQUET, _JSON_LINES = (".parquet", ".pq"), (".jsonl", ".ndjson")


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
    if out.path.suffix.lower() in _PARQUET:
        with out.open() as stream:
            # Measurements seldom repeat, so a dictionary of them is built only to be thrown away.
            frame.to_parquet(stream, index=False, use_dictionary=list(frame.select_dtypes(exclude="floating")))
    else:
        write_csv(frame, out)


def write_arrow(table: pa.Table, out: Output, as_json: bool = False) -> None:
    """Parquet or JSON Lines if the name says so, else CSV."""
    ending = out.path.suffix.lower()
    if ending not in ("", ".csv", ".txt", *_PARQUET, *_JSON_LINES) and not out.is_stream:
        raise KgeventError(f"--out {out} must end in .csv, .parquet or .jsonl.")
    with out.open() as stream:
        if ending in _PARQUET:
            pq.write_table(table, stream)
        elif as_json or ending in _JSON_LINES:
            stream.writelines(json_lines(batch.to_pylist()) for batch in table.to_batches(50_000))
        else:
            columns = [
                pc.replace_substring_regex(column, FORMULA, AS_TEXT) if column.type == pa.string() else column
                for column in table.columns
            ]
            pyarrow.csv.write_csv(pa.Table.from_arrays(columns, table.column_names), stream)
