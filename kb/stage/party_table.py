"""A linked run as one flat table, with a row for each event and party, so that a question reads a single file."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.store import files
from kgevent.store.atomic import drop_earlier
from kgevent.store.run import Run
from kgevent.store.shards import Shard
from kgevent.times import DATE_LENGTH

_SLOTS = ("actor", "object")
_READ = ("id", "doc_id", "doc_row", "published", "type", "direction", "modality", "negated", "parties", "amounts",
         "thread", "story", "repeat", *_SLOTS, "actor_ticker", "object_ticker")  # fmt: skip
_PARTY = {"party": "text", "role": "role", "effect": "effect", "ticker": "ticker", "link": "link"}


def party_table_path(run: Run) -> Path:
    return run.link_files.folder / f"parties-{len(run.shards)}.parquet"


def write_party_table(run: Run) -> None:
    """Each shard is a row group. `event_row` is the row of the event in its shard."""
    files.write_row_groups(party_table_path(run), (_rows(run, shard) for shard in run.shards))
    drop_earlier(party_table_path(run))


def _rows(run: Run, shard: Shard) -> pa.Table:
    events = run.shard_events(shard, _READ)
    documents = events["doc_row"].to_numpy() - shard.first_row
    owners, parties = _parties(events)
    of_events = {
        "date": pc.utf8_slice_codeunits(events["published"], 0, DATE_LENGTH),
        **{name: events[name] for name in ("published", "type", "direction", "thread", "story", "repeat")},
        "status": pc.if_else(events["negated"], "negated", events["modality"]),
        **_amounts(events["amounts"].combine_chunks()),
        "headline": run.shard_headlines(shard).take(documents),
        "position": run.shard_documents(shard, ["position"])["position"].take(documents),
        "event_id": events["id"],
        "doc_id": events["doc_id"],
        "doc_row": events["doc_row"],
        "shard": np.full(len(events), shard.number, dtype=np.int32),
        "event_row": np.arange(len(events), dtype=np.int32),
    }
    table = pa.table(of_events).take(owners)
    for name in _PARTY:
        table = table.append_column(name, parties[name])
    return table.append_column("others", _others(owners, parties["party"].combine_chunks()))


def _parties(events: pa.Table) -> tuple[np.ndarray, pa.Table]:
    """Each party with the row of its event. A linked slot that is no party counts as one, and so does nobody."""
    owners, found = pc.list_parent_indices(events["parties"]).to_numpy(), pc.list_flatten(events["parties"])
    tables = [pa.table({name: pc.struct_field(found, key) for name, key in _PARTY.items()})]
    all_owners, schema = [owners], tables[0].schema
    for slot in _SLOTS:
        tickers = events[f"{slot}_ticker"]
        is_party = pc.equal(pa.concat_tables(tables)["ticker"], tickers.take(np.concatenate(all_owners)))
        is_new = tickers.is_valid().to_numpy().copy()
        is_new[np.concatenate(all_owners)[is_party.fill_null(False).to_numpy()]] = False
        rows = np.flatnonzero(is_new)
        columns = [
            events[slot].take(rows),
            ["company"] * len(rows),
            [0] * len(rows),
            tickers.take(rows),
            [None] * len(rows),
        ]
        tables.append(pa.table(columns, schema=schema))
        all_owners.append(rows)
    all_owners.append(np.setdiff1d(np.arange(len(events)), np.concatenate(all_owners)))
    tables.append(pa.table([pa.nulls(len(all_owners[-1]), field.type) for field in schema], schema=schema))
    order = np.argsort(np.concatenate(all_owners), kind="stable")
    return np.concatenate(all_owners)[order], pa.concat_tables(tables).take(order)


def _others(owners: np.ndarray, names: pa.Array, most: int = 4) -> pa.Array:
    """For each row, the first few other parties of its event."""
    first, last = np.searchsorted(owners, owners), np.searchsorted(owners, owners, side="right")
    places = first[:, None] + np.arange(most + 1)
    is_other = (places < last[:, None]) & (places != np.arange(len(owners))[:, None])
    offsets = np.append(0, is_other.sum(axis=1).cumsum()).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, names.take(places[is_other])), "; ")


def _amounts(amounts: pa.ListArray) -> dict[str, pa.Array]:
    """All of an event's amounts as written; and the value and unit of its first sum of money, or else of its first."""
    found, owners = amounts.flatten(), amounts.value_parent_indices().to_numpy()
    is_money = ~np.isin(found.field("unit").to_numpy(False), ["percent", "count"])
    order = np.lexsort((-np.arange(len(owners)), is_money))  # the last to be written wins
    firsts = np.full(len(amounts), -1)
    firsts[owners[order]] = order
    main = found.take(pa.array(firsts, mask=firsts < 0))
    texts = pc.binary_join(pa.ListArray.from_arrays(amounts.offsets, amounts.values.field("text")), "; ")
    return {"amounts": texts, "amount": pc.struct_field(main, "value"), "unit": pc.struct_field(main, "unit")}
