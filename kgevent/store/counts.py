"""What a run holds, counted shard by shard."""

from collections import Counter
from dataclasses import dataclass, field

import pyarrow.compute as pc

from kgevent.store.run import Run


@dataclass(frozen=True)
class Counts:
    documents: int = 0
    undated: int = 0
    not_english: int = 0
    no_event: int = 0
    events: int = 0
    repeats: int = 0
    types: dict[str, int] = field(default_factory=dict)  # events that are no repeats, commonest first

    def __str__(self) -> str:
        undated = f" ({self.undated:,} undated)" if self.undated else ""
        return (
            f"{self.documents:,} documents{undated}, {self.events:,} events ({self.repeats:,} repeats), "
            f"{self.no_event:,} documents with no event, {self.not_english:,} not English"
        )


def count(run: Run) -> Counts:
    totals: Counter[str] = Counter()
    types: Counter[str] = Counter()
    for shard in run.shards:
        events = run.shard_events(shard, ["repeat", "type"], links=False)
        types.update(events["type"].filter(pc.invert(events["repeat"])).to_pylist())
        totals.update({name: int(events.schema.metadata[name.encode()]) for name in ("no_event", "not_english")})
        totals.update(
            documents=shard.documents,
            undated=run.shard_documents(shard, ["published"])["published"].null_count,
            events=len(events),
            repeats=pc.sum(events["repeat"], min_count=0).as_py(),
        )
    return Counts(**totals, types={type: number for type, number in types.most_common() if type})


def describe_types(types: dict[str, int]) -> str:
    return ", ".join(f"{type} {number:,}" for type, number in types.items())
