"""Which reports repeat a story that was told shortly before."""

import math
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.times import known_at

REPORT_COLUMNS = ("story", "published", "type", "direction", "amounts")
# Long enough for Monday's update of Friday's news; next quarter's "X raises dividend" is news again.
REPEAT_WINDOW = np.timedelta64(3, "D")
# A price that rises again tomorrow has made another move.
MOVES, MOVE_WINDOW = ("price-move", "macro"), np.timedelta64(12, "h")
SAME_SUM = 0.2  # reports of one sum may round it differently
_MOST_OPEN = 50  # sums of one story in one window, which bounds the cost


class Reports(NamedTuple):
    """All that decides a repeat, in a few bytes for each event. `sums` is its first sum of money, or else 0."""

    stories: np.ndarray
    known: np.ndarray
    is_move: np.ndarray
    sums: np.ndarray
    currencies: np.ndarray

    @classmethod
    def bare(cls, stories: np.ndarray, known: np.ndarray) -> "Reports":
        """Of texts that gave no event."""
        return cls(
            stories, known, np.zeros(len(known), bool), np.zeros(len(known), np.float32), np.zeros(len(known), "S3")
        )

    @classmethod
    def of(cls, events: pa.Table) -> "Reports":
        is_move = pc.is_in(events["type"], pa.array(MOVES)).to_numpy() & (events["direction"].to_numpy() != 0)
        amounts, owners = pc.list_flatten(events["amounts"]), pc.list_parent_indices(events["amounts"]).to_numpy()
        values, units = (pc.struct_field(amounts, name).to_numpy() for name in ("value", "unit"))
        money = np.flatnonzero(~np.isin(units, ["percent", "count"]))[::-1]  # backwards, so that the first is kept
        sums, currencies = np.zeros(len(events), np.float32), np.zeros(len(events), "S3")
        sums[owners[money]], currencies[owners[money]] = values[money], units[money]
        return cls(as_integers(events["story"].to_pylist()), known_at(events["published"]), is_move, sums, currencies)


def find_repeats(reports: Reports) -> np.ndarray:
    """Mask of the rows that tell a story again, with no other sum, within the window after a report that was news.

    Rows may come in any order, and a tie goes to the earlier row. Undated rows repeat only each other.
    """
    order = np.lexsort((reports.known, reports.stories))
    stories = reports.stories[order]
    recurs = np.zeros(len(order) + 1, dtype=bool)
    recurs[1:-1] = stories[1:] == stories[:-1]
    rows = order[recurs[:-1] | recurs[1:]]
    windows = np.where(reports.is_move[rows], MOVE_WINDOW, REPEAT_WINDOW) // np.timedelta64(1, "s")
    seconds = reports.known[rows].astype("datetime64[s]").astype(np.int64)  # NaT becomes the least number
    columns = rows, reports.stories[rows], seconds, windows, reports.sums[rows], reports.currencies[rows]
    repeats = np.zeros(len(order), dtype=bool)
    news: list[list] = []  # [story, time, sum, currency] of the reports that a later one may repeat
    for row, story, time, window, value, currency in zip(*(column.tolist() for column in columns), strict=True):
        news = [first for first in news[-_MOST_OPEN:] if first[0] == story and 0 <= time - first[1] <= window]
        for first in news:
            if not (value and currency == first[3]) or math.isclose(value, first[2], rel_tol=SAME_SUM):
                repeats[row] = True
                first[2:] = first[2:] if first[2] else (value, currency)
                break
        else:
            news.append([story, time, value, currency])
    return repeats


def as_integers(digests: list[str]) -> np.ndarray:
    """Values of `records.digest`, at eight bytes each."""
    return np.frombuffer(bytes.fromhex("".join(digests)), dtype=">u8").astype(np.uint64)
