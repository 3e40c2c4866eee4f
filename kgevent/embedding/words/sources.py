"""Where an encoder's word vectors come from: a pretrained table, skip-gram on the corpus, or the user's file."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from kgevent import resources
from kgevent.console import log
from kgevent.embedding.words.table import WordTable
from kgevent.embedding.words.vocabulary import split_words
from kgevent.errors import KgeventError, import_extra
from kgevent.stamps import stamp
from kgevent.text import lexicon

SKIPGRAM_WORDS = 12_000_000  # read in all, over its passes
MAX_FILE_WORDS = 200_000
_GET_GENSIM = "python tools/install_gensim.py"


def pretrained_words(source: str = "auto") -> WordTable:
    """The table distilled from "minilm" or "spacy". "auto" is MiniLM's, wherever that model can be had."""
    if source != "auto":
        return _distilled(source)
    from kgevent.embedding.sentences import ModelUnavailable

    try:
        return _distilled("minilm")
    except ModelUnavailable as error:
        log.warning(f"{error}\nUsing spaCy's en_core_web_md vectors instead. To go straight to them: --words spacy.")
        return _distilled("spacy")


@cache
def _distilled(source: str) -> WordTable:
    def build(folder: Path) -> None:
        from kgevent.embedding.words.distil import distil

        distil(source).save(folder)

    here = Path(__file__).parent
    recipe = stamp(here, here.parent / "data", here.parent / "sentences.py", lexicon.STAMP)
    return WordTable.load(resources.cached(f"words-{source}-{recipe}", build), source)


def skipgram_words(texts: Sequence[str], dim: int, seed: int) -> WordTable:
    import_extra("gensim", "words", _GET_GENSIM)
    from gensim.models import Word2Vec

    shared: dict[str, str] = {}  # one string for each distinct word
    sentences = [
        [shared.setdefault(word, word) for word in words if word]
        for start in range(0, len(texts), 10_000)
        for words in split_words(pa.array(texts[start : start + 10_000], pa.string())).to_pylist()
    ]
    total = sum(map(len, sentences))
    if not total:
        raise KgeventError("The news holds no words to train skip-gram on. Use --words auto.")
    epochs, min_count = int(np.clip(SKIPGRAM_WORDS // total, 2, 10)), 1 if total < 100_000 else 3
    # One worker: with more, the order of updates, and so the result, would vary between runs.
    model = Word2Vec(sentences, vector_size=dim, sg=1, min_count=min_count, epochs=epochs, seed=seed, workers=1)
    return WordTable(list(model.wv.index_to_key), model.wv.vectors, "skipgram")


def file_words(path: Path) -> WordTable:
    """A word2vec (text, or binary if named .bin) or GloVe file. Of two spellings of a word, the earlier counts."""
    import_extra("gensim", "words", _GET_GENSIM)
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_compressed

    name, binary = str(path.absolute()), ".bin" in path.suffixes
    try:
        with open_compressed(name, "rb") as stream:
            first = stream.readline(1 << 20).split()
        has_header = len(first) == 2 and all(field.isdigit() for field in first)
        loaded = KeyedVectors.load_word2vec_format(
            name, binary=binary, no_header=not has_header, limit=MAX_FILE_WORDS, unicode_errors="replace"
        )
    except Exception as error:  # gensim raises whatever its parsing runs into
        raise KgeventError(
            f"{path} is not a word2vec or GloVe file ({error!s:.100}). Each line needs a word and its numbers, "
            "and a binary file a name that ends in .bin."
        ) from error
    rows: dict[str, int] = {}
    for row, words in enumerate(split_words(pa.array(loaded.index_to_key, pa.string())).to_pylist()):
        if len(words) == 1 and words[0]:
            rows.setdefault(words[0], row)
    vectors = loaded.vectors[list(rows.values())]
    if not vectors.any() or not np.isfinite(vectors).all():
        raise KgeventError(f"{path} holds no word vectors, or holds numbers that are not finite. Give another --words.")
    return WordTable(list(rows), vectors, path.name if path.is_absolute() else str(path))
