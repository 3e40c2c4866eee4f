"""spaCy's tagger and parser on the fast path: its weights and its parser, without the rest of its pipeline.

The encoder is replayed in NumPy, whose matrix product is several times faster than thinc's, and each word's
embedding is computed once. No word enters spaCy's vocabulary, so memory stays flat.
"""

from typing import Any

import numpy as np
import spacy
from numpy.typing import NDArray
from spacy.attrs import NORM, ORTH, PREFIX, SHAPE, SUFFIX
from spacy.strings import get_string_id
from spacy.tokens import Doc
from thinc.api import NumpyOps

from kgevent import resources
from kgevent.text.tokens.tree import Sentence

CACHED_EMBEDDINGS = 50_000
BATCH_SENTENCES = 64  # small enough for the activations to stay in the processor's cache
_UNUSED = ["senter", "attribute_ruler", "lemmatizer", "ner", "strings", "tokenizer"]
_NO_TOKENIZER = "kgevent.no_tokenizer"  # we split the words ourselves, and spaCy's takes half of the load to build
spacy.registry.tokenizers.register(_NO_TOKENIZER, func=lambda: lambda nlp: None)

type Floats = NDArray[np.float32]
Spelling = tuple[str, bool]  # a word, and whether a space follows it


class _BlasOps(NumpyOps):
    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        return np.matmul(x.T if trans1 else x, y.T if trans2 else y, out=out)


class _Layer:
    """thinc's maxout and layer normalisation."""

    def __init__(self, maxout: Any, norm: Any) -> None:
        weights = maxout.get_param("W")  # (outputs, pieces, inputs)
        self._weights = np.ascontiguousarray(weights.transpose(1, 2, 0))
        self._biases = np.ascontiguousarray(maxout.get_param("b").T[:, None, :])
        self._gain, self._shift = norm.get_param("G"), norm.get_param("b")

    def __call__(self, inputs: Floats) -> Floats:
        pieces = inputs @ self._weights
        pieces += self._biases
        outputs = pieces.max(axis=0)
        outputs -= outputs.mean(axis=1, keepdims=True)
        outputs /= np.sqrt(np.einsum("ij,ij->i", outputs, outputs) / outputs.shape[1] + 1e-8)[:, None]
        return outputs * self._gain + self._shift


def _nodes(model: Any, name: str) -> list[Any]:
    return [node for node in model.walk(order="dfs_pre") if node.name == name]


class SpacyParser:
    def __init__(self) -> None:
        config = {"nlp": {"tokenizer": {"@tokenizers": _NO_TOKENIZER}}}
        nlp: Any = spacy.load(resources.spacy_model(), exclude=_UNUSED, config=config)
        encoder, tagger = nlp.get_pipe("tok2vec").model, nlp.get_pipe("tagger")
        self._tables = [(node.get_param("E"), node.attrs["seed"]) for node in _nodes(encoder, "hashembed")]
        self._mix, *self._layers = map(_Layer, _nodes(encoder, "maxout"), _nodes(encoder, "layernorm"), strict=True)
        (softmax,) = _nodes(tagger.model, "softmax")
        self._tag_weights, self._tag_biases, self._tags = (
            softmax.get_param("W").T,
            softmax.get_param("b"),
            tagger.labels,
        )
        self._ops = _BlasOps()
        self._parser = nlp.get_pipe("parser")
        for node in self._parser.model.walk():
            node.ops = self._ops
        self._vocab = nlp.vocab
        self._norms = _exceptional_norms(nlp)
        self._embeddings: dict[Spelling, Floats] = {}

    def parse(self, sentences: list[Sentence]) -> None:
        for start in range(0, len(sentences), BATCH_SENTENCES):
            batch = sentences[start : start + BATCH_SENTENCES]
            docs = [self._doc(tensor) for tensor in self._encode([spellings(sentence) for sentence in batch])]
            self._parser.set_annotations(docs, self._parser.predict(docs))
            for sentence, doc in zip(batch, docs, strict=True):
                tags = (doc.tensor @ self._tag_weights + self._tag_biases).argmax(axis=1).tolist()
                for token, parsed, tag in zip(sentence, doc, tags, strict=True):
                    token.tag, token.dep = self._tags[tag], parsed.dep_
                    token.head = None if token.dep == "ROOT" else sentence[parsed.head.i]

    def _doc(self, tensor: Floats) -> Doc:
        """The parser reads only the tensor, so the words are placeholders. The sentence may not be split further."""
        length = len(tensor)
        doc: Any = Doc(self._vocab, ["x"] * length)
        doc.from_array("SENT_START", np.array([1] + [-1] * (length - 1)).astype(np.uint64))
        doc.tensor = tensor
        return doc

    def _encode(self, batch: list[list[Spelling]]) -> list[Floats]:
        """As in thinc, sentences lie in one array with as many zero rows between them as there are layers."""
        self._embed({spelling for sentence in batch for spelling in sentence})
        zero = np.zeros(self._tag_weights.shape[0], np.float32)
        padding = [zero] * len(self._layers)
        rows, starts = [zero, *padding], []
        for sentence in batch:
            starts.append(len(rows))
            rows += [self._embeddings[spelling] for spelling in sentence]
            rows += padding
        states = np.array([*rows, zero])
        for layer in self._layers:
            states[1:-1] += layer(np.hstack((states[:-2], states[1:-1], states[2:])))
        return [states[start : start + len(sentence)] for start, sentence in zip(starts, batch, strict=True)]

    def _embed(self, needed: set[Spelling]) -> None:
        if len(self._embeddings) > CACHED_EMBEDDINGS:
            self._embeddings.clear()
        if new := sorted(needed.difference(self._embeddings)):
            columns = np.array([self._features(*spelling) for spelling in new], np.uint64).T.copy()
            parts = [
                self._ops.gather_add(table, self._ops.hash(column, seed) % len(table))
                for (table, seed), column in zip(self._tables, columns, strict=True)
            ]
            self._embeddings.update(zip(new, self._mix(np.hstack(parts)), strict=True))

    def _features(self, word: str, space: bool) -> list[int]:
        """The model's NORM, PREFIX, SUFFIX, SHAPE, SPACY and IS_SPACE."""
        getters = self._vocab.lex_attr_getters
        norm = self._norms.get(word) or getters[NORM](word)
        strings = (norm, getters[PREFIX](word), getters[SUFFIX](word), getters[SHAPE](word))
        return [*map(get_string_id, strings), space, 0]


def _exceptional_norms(nlp: Any) -> dict[str, str]:
    """The norms that spaCy's tokenizer gives to abbreviations and to the parts of "won't" and "we're"."""
    rules = nlp.Defaults.tokenizer_exceptions
    contractions = ("n't", "'re", "'ll", "'ve", "'m")
    parts = [part for word, rule in rules.items() if len(rule) == 1 or word.endswith(contractions) for part in rule]
    return {part[ORTH]: part[NORM] for part in parts if NORM in part}


def spellings(sentence: Sentence) -> list[Spelling]:
    spaces = [token.end < following.start for token, following in zip(sentence, sentence[1:], strict=False)]
    return list(zip((token.repaired for token in sentence), [*spaces, False], strict=True))
