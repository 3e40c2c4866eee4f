"""Build a pretrained word table, from MiniLM or from spaCy's vectors. No news goes into it."""

import tomllib
from collections.abc import Callable, Sequence
from importlib.resources import files

import numpy as np

from kgevent import resources
from kgevent.console import log
from kgevent.embedding.sentences import teacher
from kgevent.embedding.words.retrofit import Retrofit
from kgevent.embedding.words.table import WordTable, principal_axes, unit_rows
from kgevent.embedding.words.vocabulary import VERB
from kgevent.text.lexicon import FUNCTION_WORDS, is_common_word

DIM = 128
LIGHT_LENGTH = 0.15
NUMBER_LENGTH = 0.4
PRONOUN_IDENTITY = 0.2
CLUSTER_SPREAD = 0.4
SMOOTHINGS = {"minilm": 1, "spacy": 2}

Teacher = tuple[list[str], Callable[[Sequence[str]], np.ndarray]]  # its own words, and how it encodes short texts


def distil(source: str) -> WordTable:
    words, encode = _minilm() if source == "minilm" else _spacy()
    log.warning(f"Building word vectors from {source} and WordNet; this happens once.")
    lists = tomllib.loads(files("kgevent.embedding").joinpath("data/words.toml").read_text(encoding="utf-8"))
    light, pronouns, stand_ins = lists["light"].split(), lists["pronouns"].split(), lists["news_words"]
    retrofit = Retrofit()
    keys = list(dict.fromkeys([*words, *light, *pronouns, *stand_ins, *retrofit.useful_keys()]))
    vectors = _centred(encode([stand_ins.get(key, key) for key in keys]), [key.startswith(VERB) for key in keys])
    glosses = retrofit.glosses() if source == "minilm" else {}
    read = (
        _centred(encode(list(glosses.values())), [synset[0] == "v" for synset in glosses]) if glosses else vectors[:0]
    )

    row = {key: number for number, key in enumerate(keys)}
    smoothed, content_rows = vectors, {key: at for key, at in row.items() if key not in FUNCTION_WORDS}
    for _ in range(SMOOTHINGS[source]):
        smoothed = retrofit.smooth(keys, smoothed, content_rows, dict(zip(glosses, read, strict=True)))
    plain = [row[key] for key in (*FUNCTION_WORDS, *light, *pronouns) if key in row]  # WordNet's "in" is an inch
    smoothed[plain] = vectors[plain]
    for word, text in stand_ins.items():
        parts = smoothed[[row[part] for part in text.split() if part in row]]
        smoothed[row[word]] = unit_rows(vectors[row[word]] + unit_rows(parts.sum(0)))
    vectors = unit_rows((smoothed - smoothed.mean(0)) @ principal_axes(smoothed)[:, :DIM])

    pronoun_rows = [row[word] for word in pronouns]
    vectors[pronoun_rows] = unit_rows(
        unit_rows(vectors[pronoun_rows].sum(0)) + PRONOUN_IDENTITY * vectors[pronoun_rows]
    )
    vectors[[row[word] for word in light]] *= LIGHT_LENGTH
    vectors[[key[0].isdigit() for key in keys]] *= NUMBER_LENGTH
    return WordTable(keys, vectors.astype(np.float32), source)


def _centred(vectors: np.ndarray, is_verb: list[bool]) -> np.ndarray:
    """Less what all verbs have in common, and all other words."""
    vectors = unit_rows(vectors)
    for group in (np.array(is_verb), ~np.array(is_verb)):
        vectors[group] = unit_rows(vectors[group] - vectors[group].mean(0))
    return vectors


def _minilm() -> Teacher:
    model = teacher()
    pieces = model.tokenizer.get_vocab()
    words = [word for word in sorted(pieces, key=pieces.__getitem__) if word.isascii() and word.isalnum()]
    return words, model.encode


def _spacy() -> Teacher:
    """This model gives one vector to each cluster of about 30 words. Names are better told apart by their spelling."""
    from spacy.vocab import Vocab

    vocab = Vocab().from_disk(resources.spacy_model("en_core_web_md") / "vocab")
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    table = np.asarray(vocab.vectors.data)
    table = (table - table.mean(0)) @ principal_axes(table)
    table = unit_rows(table / table.std(0))

    def encode(texts: Sequence[str]) -> np.ndarray:
        bags = ([rows[word] for word in text.removeprefix(VERB).split() if word in rows] for text in texts)
        vectors = unit_rows(np.stack([table[bag].sum(0) for bag in bags]))
        noise = np.random.default_rng(0).standard_normal(vectors.shape, dtype=np.float32)
        return vectors + CLUSTER_SPREAD * unit_rows(noise)

    words = (word for word in rows if word.isascii() and word.isalpha() and word.islower() and word.upper() in rows)
    return sorted(filter(is_common_word, words)), encode
