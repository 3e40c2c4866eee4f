"""A text as a query of event vectors, whether it is a headline, a name or a few words."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.console import log
from kgevent.embedding.details import OF_EVENT, Details
from kgevent.embedding.details.tokens import Tokens, rows_in, tokenise
from kgevent.embedding.encoder import Encoder
from kgevent.embedding.news import News
from kgevent.embedding.sentences import ModelUnavailable, teacher
from kgevent.embedding.words.table import unit_rows
from kgevent.text import lexicon

# Of a match's score. The event is read alone, so the headline's words add what its other events and its verb say.
EVENT_SHARE, MEANING_SHARE, WORDS_SHARE = 0.3, 0.4, 0.3
KIND_SHARE = 0.2  # taken from those, if the query has a type
TEACHER_SHARE = 0.55  # of a match that the sentence model reads too
_ANYBODY = "Norvale"


class TextQuery:
    def __init__(self, text: str, encoder: Encoder) -> None:
        self._text, self._encoder = text, encoder
        self.news = News.extracted([text], None if encoder.settings.reads("text") else encoder.fit.extraction)
        opening = text.split()[0].lower()
        if encoder.details and lexicon.verb_lemma(opening) not in (None, "", opening):
            self.news = _with_subject(text, encoder) or self.news

    def vector(self) -> np.ndarray:
        """In the space of events' vectors: that of the text's own events, with all of the text as their detail."""
        encoder, events = self._encoder, self.news.events
        if not encoder.details:
            return encoder.encode_read(self.news, np.zeros(1, int), [None])[0]
        own = encoder.encode(self.news.stored).mean(axis=0) if len(events) else np.zeros(encoder.dim, np.float32)
        tokens = tokenise([self._text])
        meaning = unit_rows(encoder.details.meaning.sums(tokens, tokens.is_word * 1.0, encoder.encode_texts))[0]
        spelling = unit_rows(encoder.details.wording.spellings(tokens, tokens.is_word * 1.0))[0]
        words = np.concatenate([OF_EVENT.meaning * meaning, OF_EVENT.wording * spelling])
        first = encoder.settings.network_width
        own[first : first + len(words)] += unit_rows(words)
        return np.asarray(own, dtype=np.float32)

    def scores(self, cosines: np.ndarray, found: pa.Table) -> np.ndarray:
        """Of the events that are nearest `vector`, given their cosines, and their headline, type and direction."""
        if not (details := self._encoder.details):
            return cosines
        tokens = tokenise([self._text, *found["headline"].to_pylist()])
        meanings = unit_rows(details.meaning.sums(tokens, tokens.is_word * 1.0, self._encoder.encode_texts))
        scores = EVENT_SHARE * cosines + MEANING_SHARE * (meanings[1:] @ meanings[0])
        scores += WORDS_SHARE * _coverage(tokens, details)
        stored = self.news.stored
        kinds = [
            kind for kind in zip(stored["type"].to_pylist(), stored["direction"].to_pylist(), strict=True) if kind[0]
        ]
        if not kinds:
            return np.asarray(scores)
        types, directions = found["type"].to_numpy(), found["direction"].to_numpy()
        # News of the same type that goes the other way is the least like it of all.
        agreement = [
            (types == type) * np.select([directions * way < 0, directions * way == abs(way)], [-1, 1], 0.3)
            for type, way in kinds
        ]
        return np.asarray((1 - KIND_SHARE) * scores + KIND_SHARE * np.sum(agreement, axis=0).clip(-1, 1))

    def reread(self, found: pa.Table) -> pa.Table:
        """The best matches, ranked again with the sentence model that taught the encoder, if one did.

        It knows which words belong together, but not who did what or which way, so their own `score` still counts.
        """
        if not (self._encoder.details and self._encoder.settings.words == "minilm" and len(found)):
            return found
        headlines = found["headline"].combine_chunks().dictionary_encode()
        try:
            query, *others = teacher().encode([self._text, *headlines.dictionary.to_pylist()])
        except ModelUnavailable as error:
            log.warning(f"Searching by the stored vectors alone. {error}")
            return found
        cosines = (np.array(others) @ query)[headlines.indices.to_numpy()]
        scores = (1 - TEACHER_SHARE) * found["score"].to_numpy() + TEACHER_SHARE * cosines
        return found.drop_columns("score").append_column("score", [scores.round(4)]).sort_by([("score", "descending")])


def _with_subject(text: str, encoder: Encoder) -> News | None:
    """ "Cuts its forecast" has no subject, so the parser may take its verb for a noun. None if that is what it is."""
    news = News.extracted([f"{_ANYBODY} {text[0].lower()}{text[1:]}"], encoder.fit.extraction)
    events = news.stored
    is_anybodys = pc.equal(events["actor"], _ANYBODY)
    if not pc.any(pc.and_(is_anybodys, pc.not_equal(events["type"], ""))).as_py():
        return None
    actors = pc.if_else(is_anybodys, "", events["actor"])
    return replace(news, stored=events.set_column(events.column_names.index("actor"), "actor", actors))


def _coverage(tokens: Tokens, details: Details) -> np.ndarray:
    """The share of the first text's words, the rarer the weightier, that each other text holds in some form."""
    lemmas = np.array([lexicon.noun_lemma(lexicon.verb_lemma(word) or word) for word in tokens.words], dtype=object)
    asked = np.unique(tokens.ids[(tokens.owners == 0) & tokens.is_word])
    asked = np.array([id for id in asked if tokens.words[id] not in lexicon.FUNCTION_WORDS], dtype=int)
    weights = details.meaning.weights[rows_in(details.meaning.keys, tokens.hashes[asked])] ** 2
    found = np.zeros(tokens.texts)
    for id, weight in zip(asked, weights, strict=True):
        found[np.unique(tokens.owners[(lemmas == lemmas[id])[tokens.ids]])] += weight
    return np.asarray(found[1:] / max(weights.sum(), 1e-9))
