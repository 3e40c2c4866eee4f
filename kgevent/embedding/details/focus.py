"""Where a text speaks of the company that it is to be read as news of."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from kgevent.embedding.details.tokens import MAX_CHARACTERS, Tokens, tokenise
from kgevent.embedding.news import News
from kgevent.kb.linker.feed_names import FeedNames
from kgevent.kb.linker.tags import match_tags
from kgevent.kb.linker.written_names import written_name
from kgevent.records import Span

REACH = 20  # tokens on each side of the name
FADING = 0.88  # of nearness, with each token
ACROSS_CLAUSES = 0.3
_BREAKS = frozenset({",", ";", ":", "but", "while", "as", "whereas"})
_MOST_MENTIONS = 5
_MOST_NAMES = 50


@dataclass(frozen=True)
class Focus:
    """Item i is text `rows[i]`, about a name that stands there at `spans[i]`, if anywhere."""

    rows: np.ndarray
    spans: list[list[Span]]
    is_asked: np.ndarray  # whether a name was given
    tokens: Tokens  # of the texts
    near: Tokens  # of the items: those around the name, each with its `nearness` and its `side`, -1 or 1
    nearness: np.ndarray
    sides: np.ndarray
    own_parties: csr_array  # (items, parties)
    own_events: csr_array  # (items, events)

    @classmethod
    def of(cls, news: News, rows: np.ndarray, names: Sequence[str | None]) -> "Focus":
        tokens, parties = tokenise(news.texts), news.parties
        places: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))  # text -> name -> parties
        if any(names):
            for number, (row, text) in enumerate(zip(parties.owners.tolist(), parties.texts, strict=True)):
                places[row][text].append(number)
        spans, own = [], []
        for row, name in zip(rows.tolist(), names, strict=True):
            found, numbers = _mentions(news, row, name.strip(), places[row]) if name else ([], [])
            spans.append(found)
            own.append(numbers)
        items, numbers = np.repeat(np.arange(len(rows)), list(map(len, own))), [n for found in own for n in found]
        own_parties = csr_array((np.ones(len(numbers), np.float32), (items, numbers)), (len(rows), len(parties.texts)))
        own_events = csr_array((own_parties.data, (items, parties.events[numbers])), (len(rows), len(news.events)))
        own_events.data[:] = 1
        is_asked = np.array(list(map(bool, names)), dtype=bool)
        return cls(rows, spans, is_asked, tokens, *_surroundings(tokens, rows, spans), own_parties, own_events)


def _mentions(news: News, row: int, name: str, parties: dict[str, list[int]]) -> tuple[list[Span], list[int]]:
    """Where a name or a ticker stands in a text, in full or in short, and the parties there."""
    own = parties.get(name, [])
    spans = list(islice(_occurrences(name, news.texts[row][:MAX_CHARACTERS]), _MOST_MENTIONS)) if name else []
    if not spans and not own:
        own = [number for text in _other_forms(name, list(parties)[:_MOST_NAMES]) for number in parties[text]]
    starts, ends = news.parties.starts, news.parties.ends
    spans = sorted({*spans, *((int(starts[number]), int(ends[number])) for number in own)})[:_MOST_MENTIONS]
    first, last = news.parties.bounds[row : row + 2].tolist()
    if len(own) < last - first:  # the name may be a part of another party, or hold one
        for start, end in spans:
            own = own + (first + np.flatnonzero((starts[first:last] < end) & (start < ends[first:last]))).tolist()
    return spans, sorted(set(own))


def _occurrences(name: str, text: str) -> Iterator[Span]:
    """As whole words, in any letter case. But a short ticker such as ALL is no name in lower case."""
    if not (name.isupper() and len(name) < 5) and len(text.lower()) == len(text):
        name, text = name.lower(), text.lower()
    start = -1
    while (start := text.find(name, start + 1)) >= 0:
        end = start + len(name)
        if not (text[max(start - 1, 0) : start].isalnum() or text[end : end + 1].isalnum()):
            yield start, end


def _other_forms(name: str, texts: list[str]) -> list[str]:
    """ "Norvale" for "Norvale Energy Corp" or for NRV."""
    written = written_name(name)
    alike = [
        text for text in texts if written and (other := written_name(text)) and other.short_key == written.short_key
    ]
    return alike or (list(match_tags(texts, [name], None, FeedNames())) if name.isupper() and " " not in name else [])


def _surroundings(tokens: Tokens, rows: np.ndarray, spans: list[list[Span]]) -> tuple[Tokens, np.ndarray, np.ndarray]:
    items = np.repeat(np.arange(len(rows)), list(map(len, spans)))
    edges = np.array([span for found in spans for span in found], dtype=np.int64).reshape(-1, 2)
    stride = 2 * MAX_CHARACTERS
    first, last = (
        np.searchsorted(tokens.owners * stride + tokens.starts, rows[items] * stride + edge.clip(0, stride - 1))
        for edge in edges.T
    )
    steps = np.arange(REACH)
    places = np.stack([first[:, None] - 1 - steps, last[:, None] + steps], axis=1)  # (mentions, sides, REACH)
    bounds = tokens.bounds[rows[items]], tokens.bounds[rows[items] + 1]
    inside = (places >= bounds[0][:, None, None]) & (places < bounds[1][:, None, None])
    is_break = np.append(np.array([word in _BREAKS for word in tokens.words], dtype=bool)[tokens.ids], False)
    fading = np.where(is_break[np.where(inside, places, -1)], ACROSS_CLAUSES, FADING)
    nearness = np.cumprod(fading, axis=2) / fading
    sides = np.broadcast_to(np.array([-1, 1])[:, None], places.shape).copy()
    for array in (places, inside, nearness):  # in reading order
        array[:, 0] = array[:, 0, ::-1].copy()
    owners = np.broadcast_to(items[:, None, None], places.shape)[inside]
    return tokens.part(places[inside], owners, len(rows)), nearness[inside], sides[inside]
