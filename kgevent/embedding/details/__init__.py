"""The columns of a vector that follow its network's: what the rest of an event, or a whole text, says.

    network | meaning | wording | signals

`meaning` and `wording` are sums over `tokens`, from tables that are fitted on the run's own text. `signals` are types,
amounts and effects. `focus` finds the company that a text is to be read as news of.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.embedding.details import signals
from kgevent.embedding.details.focus import Focus
from kgevent.embedding.details.meaning import Meaning, WordVectors
from kgevent.embedding.details.tokens import is_everyday, tokenise
from kgevent.embedding.details.wording import Wording
from kgevent.embedding.news import News
from kgevent.embedding.words.table import unit_rows
from kgevent.store import files

DETAIL_FILES = ["details.safetensors", "signals.json"]


class Lengths(NamedTuple):
    """Of the four parts, before the whole is scaled to length 1."""

    network: float
    meaning: float
    wording: float
    signals: float


OF_EVENT = Lengths(1.0, 1.1, 1.2, 0.25)
OF_TEXT = Lengths(0.3, 1.3, 0.9, 0.55)
EVERYDAY_WEIGHT = 0.6  # in an event's slot; the network has read such a word already
HALF_DETAILED = 0.7  # names, numbers and words of modifiers: with this many, they get half their share
LEAD = 30  # tokens; news says what it is about first, so later words weigh ever less
SPELLING = 0.2  # beside 1 for a text's latent topics
BACKGROUND = 0.35  # the weight of a text's words that are not near the company in focus, whose weight is 1 more
FOCUSED = 1.3  # times the signals, when a text is read as news of one company
OWN_EVENT = 3.0  # against 1 for an event in which the company has no part
_SHARES = (176, 240, 160)  # of meaning, wording and signals


def widths(total: int) -> tuple[int, int, int]:
    """How `total` columns are divided among meaning, wording and signals."""
    meaning, signal_columns = (max(1, total * share // sum(_SHARES)) for share in _SHARES[::2])
    return meaning, total - meaning - signal_columns, signal_columns


@dataclass(frozen=True)
class Details:
    meaning: Meaning
    wording: Wording
    signals: signals.Signals

    @classmethod
    def fit(cls, texts: Sequence[str], words: WordVectors, types: Sequence[str], width: int, teach: bool) -> "Details":
        """With `teach`, the words' meanings are learnt from the sentence model."""
        meaning, wording, signal_columns = widths(width)
        tokens = tokenise(texts)
        return cls(
            Meaning.fit(texts, tokens, words, meaning, teach),
            Wording.fit(tokens, wording),
            signals.Signals(signals.names(types), signal_columns),
        )

    @classmethod
    def load(cls, folder: Path) -> "Details":
        tensors = files.read_tensors(folder / DETAIL_FILES[0])
        with files.reading(folder / DETAIL_FILES[0]):
            meaning, wording = (
                {name.removeprefix(part): value for name, value in tensors.items() if name.startswith(part)}
                for part in ("meaning.", "wording.")
            )
            return cls(
                Meaning(**meaning), Wording(**wording), signals.Signals(**files.read_json(folder / DETAIL_FILES[1]))
            )

    def save(self, folder: Path) -> None:
        parts = {"meaning": vars(self.meaning), "wording": vars(self.wording)}
        tensors = {f"{part}.{name}": value for part, fields in parts.items() for name, value in fields.items()}
        files.write_tensors(folder / DETAIL_FILES[0], tensors)
        files.write_json(folder / DETAIL_FILES[1], {"names": self.signals.names, "width": self.signals.width})

    def of_events(self, events: pa.Table, words: WordVectors) -> np.ndarray:
        """(events, width), beside a network's vector of length 1. The action is the network's alone to read."""
        slots = pc.binary_join_element_wise(events["actor"], events["object"], " ").to_pylist()
        modifiers = pc.binary_join(events["modifiers"], " ").to_pylist()
        tokens = tokenise([f"{slot} {rest}" for slot, rest in zip(slots, modifiers, strict=True)])
        in_slot = tokens.starts < np.array(list(map(len, slots)))[tokens.owners]
        everyday = np.array(list(map(is_everyday, tokens.words)), dtype=bool)[tokens.ids]
        weights = np.where(in_slot & everyday, EVERYDAY_WEIGHT, 1.0) * tokens.is_word
        detail = np.bincount(tokens.owners, weights == 1, len(events))
        share = np.sqrt(detail / (detail + HALF_DETAILED))[:, None]
        parts = (
            unit_rows(self.meaning.sums(tokens, weights, words)) * (OF_EVENT.meaning * share),
            unit_rows(self.wording.spellings(tokens, weights)) * (OF_EVENT.wording * share),
            self.signals.fold(signals.of_events(events, self.signals)) * OF_EVENT.signals,
        )
        return np.hstack(parts, dtype=np.float32)

    def of_news(self, news: News, focus: Focus, networks: np.ndarray, words: WordVectors) -> np.ndarray:
        """A whole vector for each of `focus.rows`, given the network's vector of each event."""
        whole, near = focus.tokens, focus.near
        everywhere = np.ones(len(whole.ids))
        leading = (1 + (np.arange(len(whole.ids)) - whole.bounds[whole.owners]) / LEAD) ** -0.5
        meaning = _mixed(
            self.meaning.sums(whole, leading, words), self.meaning.sums(near, focus.nearness, words), focus
        )
        # What precedes the name fills the columns backwards, so that "sues Norvale" is not "Norvale sues".
        before, after = (self.wording.topics(near, focus.nearness * (focus.sides == side)) for side in (-1, 1))
        topics = _mixed(self.wording.topics(whole, everywhere), before[:, ::-1] + after, focus)
        spellings = unit_rows(self.wording.spellings(whole, whole.is_word))[focus.rows]
        networks, asked = unit_rows(networks), np.where(focus.is_asked, FOCUSED, 1)[:, None]
        parts = (
            unit_rows(news.sums(networks)[focus.rows] + (OWN_EVENT - 1) * (focus.own_events @ networks)),
            meaning,
            unit_rows(topics + SPELLING * spellings),
            self.signals.fold(signals.of_news(news, focus, self.signals)) * asked,
        )
        return unit_rows(
            np.hstack([part * length for part, length in zip(parts, OF_TEXT, strict=True)], dtype=np.float32)
        )


def _mixed(of_texts: np.ndarray, near: np.ndarray, focus: Focus) -> np.ndarray:
    return unit_rows(BACKGROUND * unit_rows(of_texts)[focus.rows] + unit_rows(near))
