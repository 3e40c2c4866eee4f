"""The columns that a linear model can read as they are: types, status, amounts, and who gains or loses."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.embedding.details.focus import Focus
from kgevent.embedding.news import News
from kgevent.text import lexicon
from kgevent.text.semantics.polarity import polarity

_ROLES = ("company", "buyer", "target", "seller", "plaintiff", "defendant", "authority", "rater", "supplier",
          "customer", "person", "market", "sector")  # fmt: skip
_OF_EVENT = ("negated", "planned", "possible", "money", "percent", "count", "percent change", "good", "bad",
             "effect on actor", "effect on object")  # fmt: skip
_OF_FOCUS = ("whole text", "absent", "party", "good for it", "bad for it", "neither for it", "effect on others",
             "effect, if no party", "first", "last", "before colon", "speaker", "source", "question", "actor", "object",
             "actor's direction", "object's direction")  # fmt: skip
_POLARITIES = ("change", "tone", "worth", "impact")
_NEARBY = [f"{name} {sign} {side}" for name in _POLARITIES for sign in "-+" for side in ("before", "after")]
_POLAR = [f"{name} {sign}" for name in _POLARITIES for sign in "-+"]
_NEIGHBOURS = {
    -1: ", : ; and as at buy by for from in of on over sell than to with",
    1: ", : ; ' and at for in is on shares to up down",
}
_BESIDE = [f"{side:+d} {word}" for side, words in _NEIGHBOURS.items() for word in words.split()]
# The size at which an amount's column is 1, as a power of ten.
_LARGE = {"money": 10.0, "percent": 2.0, "count": 5.0}
_AS_SOURCE = re.compile(r"(?::|\bsays?|\bsaid|-|according to)\s*(?:[A-Z][\w.]*,? ?){0,3}$")
_SPEAKS = re.compile(r"\s*(?:says?|said)\b", re.IGNORECASE)

HEADLINE = 100  # characters
OUTCOME = 2.0  # the weight of how a type of news went for the company in focus
OTHERS = 0.5  # the weight of a type of which the company in focus is no party
ROLE, PLACE, POLAR, NEARBY, BESIDE = 0.45, 0.5, 0.4, 0.85, 0.6


def names(types: Sequence[str]) -> list[str]:
    """The most telling first, since later ones share columns with earlier ones where there are too few."""
    of_types = [f"{kind} {type}" for type in ("", *types) for kind in ("type", "direction")]
    return [*of_types, *_OF_EVENT, *_OF_FOCUS, *(f"role {role}" for role in _ROLES), *_NEARBY, *_POLAR, *_BESIDE]


@dataclass(frozen=True)
class Signals:
    names: list[str]
    width: int

    @cached_property
    def columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    def columns_of(self, names: Iterable[str]) -> np.ndarray:
        """A name that was not fitted goes to one more column, which `fold` drops."""
        return np.array([self.columns.get(name, len(self.names)) for name in names], dtype=np.int64)

    def zeros(self, rows: int) -> np.ndarray:
        return np.zeros((rows, len(self.names) + 1), dtype=np.float32)

    def fold(self, values: np.ndarray) -> np.ndarray:
        padded = np.pad(values[:, :-1], [(0, 0), (0, -len(self.names) % self.width)])
        return np.asarray(padded.reshape(len(values), -(-len(self.names) // self.width), self.width).sum(axis=1))


def _type_columns(events: pa.Table, signals: Signals, kind: str) -> np.ndarray:
    types = events["type"].combine_chunks().dictionary_encode()
    return signals.columns_of(f"{kind} {type}" for type in types.dictionary.to_pylist())[types.indices.to_numpy()]


def _flat(events: pa.Table, name: str) -> tuple[np.ndarray, pa.StructArray]:
    return pc.list_parent_indices(events[name]).to_numpy(), pc.list_flatten(events[name]).combine_chunks()


def of_events(events: pa.Table, signals: Signals) -> np.ndarray:
    values, rows, column = signals.zeros(len(events)), np.arange(len(events)), signals.columns
    owners, parties = _flat(events, "parties")
    effects, direction = parties.field("effect").to_numpy(), events["type_direction"].to_numpy()
    is_typed = pc.not_equal(events["type"], "").to_numpy()
    values[rows, _type_columns(events, signals, "type")] = is_typed
    overall = np.sign(np.bincount(owners, effects, len(events)))
    values[rows, _type_columns(events, signals, "direction")] = np.where(
        is_typed & (direction != 0), direction, overall
    )
    values[:, column["negated"]] = events["negated"].to_numpy() / 2
    for status in ("planned", "possible"):
        values[:, column[status]] = pc.equal(events["type_modality"], status).to_numpy() / 2
    values[owners[effects > 0], column["good"]] = values[owners[effects < 0], column["bad"]] = 0.5
    texts = parties.field("text").to_pylist()
    for slot in ("actor", "object"):
        slots = events[slot].take(owners).to_pylist()
        is_within = np.array([text in slot for text, slot in zip(texts, slots, strict=True)], dtype=bool)
        values[:, column[f"effect on {slot}"]] = np.sign(np.bincount(owners, effects * is_within, len(events))) / 2
    owners, amounts = _flat(events, "amounts")
    units, sizes = amounts.field("unit").to_numpy(False), np.log10(1 + np.abs(amounts.field("value").to_numpy()))
    for kind, large in _LARGE.items():
        chosen = units == kind if kind != "money" else ~np.isin(units, list(_LARGE))
        np.maximum.at(values[:, column[kind]], owners[chosen], np.nan_to_num(sizes[chosen] / large).clip(0, 1.5))
    values[:, column["percent change"]] = values[:, column["percent"]] * np.sign(overall + direction / 2)
    return values


def of_news(news: News, focus: Focus, signals: Signals) -> np.ndarray:
    """A row for each of `focus.rows`: what any event of the text has, and what holds for the company in focus."""
    events, column = of_events(news.events, signals), signals.columns
    typed = signals.columns_of(name for name in signals.names if name.startswith(("type ", "direction ")))
    # A long text has some of everything, which would drown its words.
    shares = np.minimum(1, HEADLINE / np.array([len(text) + 1 for text in news.texts], np.float32))[:, None] ** 0.75
    values = (news.sums(events).clip(-1, 1) * shares)[focus.rows]
    is_party = np.diff(focus.own_parties.indptr) > 0
    values[np.ix_(is_party, typed)] *= OTHERS
    values[:, column["whole text"]] = PLACE * ~focus.is_asked
    values[:, column["question"]] = PLACE * np.array(["?" in text[:300] for text in news.texts], dtype=bool)[focus.rows]
    _add_parties(values, news, focus, signals)
    _add_places(values, news, focus, signals)
    _add_polarities(values, focus, signals)
    values[:, signals.columns_of(_POLAR)] *= shares[focus.rows]
    near, adjacent = focus.near, focus.nearness == 1
    beside = (f"{side:+d} {near.words[id]}" for side, id in zip(focus.sides[adjacent], near.ids[adjacent], strict=True))
    values[near.owners[adjacent], signals.columns_of(beside)] = BESIDE
    return values


def _add_parties(values: np.ndarray, news: News, focus: Focus, signals: Signals) -> None:
    parties, column = news.parties, signals.columns
    items, own = focus.own_parties.nonzero()
    events, is_party = parties.events[own], np.diff(focus.own_parties.indptr) > 0
    effect = focus.own_parties @ parties.effects
    others = (
        np.sign(np.bincount(parties.owners, parties.effects, len(news.texts))[focus.rows] - effect) * focus.is_asked
    )
    values[items, _type_columns(news.events, signals, "type")[events]] = 1
    directions = np.zeros_like(values)
    np.add.at(directions, (items, _type_columns(news.events, signals, "direction")[events]), parties.effects[own])
    values[directions != 0] = OUTCOME * np.sign(directions[directions != 0])
    values[items, signals.columns_of(f"role {parties.roles[number]}" for number in own)] = ROLE
    values[:, column["party"]] = PLACE * is_party
    for name, holds in {"good for it": effect > 0, "bad for it": effect < 0, "neither for it": effect == 0}.items():
        values[:, column[name]] = holds & focus.is_asked
    values[:, column["effect on others"]] = PLACE * others * is_party
    values[:, column["effect, if no party"]] = PLACE * others * ~is_party
    moved = news.events["direction"].to_numpy()
    for slot, (first, last) in news.slot_spans.items():
        within = (first[events] <= parties.starts[own]) & (parties.starts[own] < last[events])
        values[items[within], column[slot]] = ROLE
        moves = np.bincount(items[within], moved[events[within]], len(values))
        values[:, column[f"{slot}'s direction"]] = PLACE * np.sign(moves)


def _add_places(values: np.ndarray, news: News, focus: Focus, signals: Signals) -> None:
    """A company that only gives its view, as in "Steel will fall: Norvale", neither gains nor loses."""
    columns = signals.columns_of(("absent", "first", "last", "before colon", "speaker", "source"))
    for item in np.flatnonzero(focus.is_asked).tolist():
        if not focus.spans[item]:
            values[item, columns[0]] = 1
            continue
        text, (start, end) = news.texts[focus.rows[item]], focus.spans[item][0]
        is_source = start > len(text) / 2 and _AS_SOURCE.search(text, max(0, start - 60), start)
        flags = (start == 0, end >= len(text) - 1, text[end : end + 1] == ":", _SPEAKS.match(text, end), is_source)
        values[item, columns[1:]] = [PLACE * bool(flag) for flag in flags]


@lru_cache(lexicon.CACHED_WORDS)
def _polarity(word: str) -> tuple[int, ...]:
    found = polarity(frozenset(filter(None, (word, lexicon.noun_lemma(word), lexicon.verb_lemma(word)))))
    return tuple(getattr(found, name) for name in _POLARITIES)


def _add_polarities(values: np.ndarray, focus: Focus, signals: Signals) -> None:
    """Words of more and less, better and worse: anywhere, and near the name. They help where the rules miss."""
    whole, near = focus.tokens, focus.near
    signs = np.array(list(map(_polarity, whole.words)), dtype=np.int64).reshape(-1, len(_POLARITIES))
    anywhere = np.zeros((whole.texts, len(_POLAR)), dtype=np.float32)
    tokens, kinds = np.nonzero(signs[whole.ids])
    anywhere[whole.owners[tokens], 2 * kinds + (signs[whole.ids[tokens], kinds] > 0)] = POLAR
    values[:, signals.columns_of(_POLAR)] = anywhere[focus.rows]
    tokens, kinds = np.nonzero(signs[near.ids])
    places = 4 * kinds + 2 * (signs[near.ids[tokens], kinds] > 0) + (focus.sides[tokens] > 0)
    np.maximum.at(values, (near.owners[tokens], signals.columns_of(_NEARBY)[places]), NEARBY * focus.nearness[tokens])
