import gzip

import numpy as np
import pyarrow as pa
import pytest
from gensim.models import KeyedVectors

import kgevent
from kgevent.embedding import sentences
from kgevent.embedding.words import sources
from kgevent.embedding.words.table import WordTable, unit_rows
from kgevent.embedding.words.vocabulary import split_words


def test_words_are_split_without_case_accents_or_punctuation():
    words = split_words(pa.array(["Nestlé's U.S. unit", "AT&T, $2.5bn", None])).to_pylist()
    assert [list(filter(None, row)) for row in words] == [["nestle", "s", "usa", "unit"], ["at&t", "2", "5bn"], []]


def test_an_unknown_word_is_near_its_parts_and_apart_from_other_names(ntn):
    vectors = unit_rows(ntn.encode_texts(["steelmakers", "steel", "Quorvex", "Quorvexx", "Dravik"]))
    assert vectors[0] @ vectors[1] > 0.4 and vectors[2] @ vectors[3] > 0.4 > abs(vectors[2] @ vectors[4])


def test_every_layout_of_a_vector_file_gives_the_same_table(small_words, tmp_path):
    glove = sources.file_words(small_words)
    assert glove.keys[-2:] == ["norvale", "corvane"] and glove.vectors.shape == (15, 12)
    keyed = KeyedVectors(12)
    keyed.add_vectors(glove.keys, glove.vectors)
    keyed.save_word2vec_format(tmp_path / "text.vec")
    keyed.save_word2vec_format(tmp_path / "binary.bin", binary=True)
    (tmp_path / "glove.txt.gz").write_bytes(gzip.compress(small_words.read_bytes()))
    for name in ("text.vec", "binary.bin", "glove.txt.gz"):
        table = sources.file_words(tmp_path / name)
        assert table.keys == glove.keys and np.array_equal(table.vectors, glove.vectors)


@pytest.mark.parametrize("content", ["", "a headline, not vectors\n", "buy 1 2 3\nsell 1 2\n", "buy nan 1\n"])
def test_a_bad_vector_file_is_named(tmp_path, content):
    (tmp_path / "bad.txt").write_text(content)
    with pytest.raises(kgevent.KgeventError, match="bad.txt"):
        sources.file_words(tmp_path / "bad.txt")


def test_an_encoder_outlives_its_vector_file_and_notices_a_new_one(make_run, small_words):
    run = make_run()
    before = kgevent.embed(run, "words", words=small_words).encode_texts(["buy"])
    np.testing.assert_array_equal(before[0], sources.file_words(small_words).vectors[0])
    small_words.write_text("buy 1 2 3\nsell 3 2 0\n")
    np.testing.assert_array_equal(kgevent.load(run).encode_texts(["buy"]), before)
    assert kgevent.embed(run, "words", words=small_words).encode_texts(["buy"]).tolist() == [[1, 2, 3]]


def test_skipgram_learns_the_corpus_words(make_run):
    encoder = kgevent.embed(make_run(), "words", words="skipgram", dim=20)
    assert encoder.dim == 20 and {"norvale", "buy"} <= set(encoder.lookup.vocabulary.keys)


def test_without_the_model_hub_spacy_vectors_are_used_and_recorded(make_run, monkeypatch, tmp_path, caplog):
    def unreachable(*arguments):
        raise OSError("no route")

    def distil(source):
        if source == "minilm":
            sentences.model_folder()
        return WordTable(["buy", "sell"], np.eye(2, 6, dtype=np.float32), source)

    run = make_run()
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *arguments, **options: None)
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", unreachable)
    monkeypatch.setattr("kgevent.embedding.words.distil.distil", distil)
    monkeypatch.setattr("kgevent.resources.cache_folder", lambda: tmp_path)
    monkeypatch.setattr(sources.log, "handlers", [caplog.handler])
    sources._distilled.cache_clear()
    try:
        assert sources.pretrained_words().source == "spacy" and "en_core_web_md" in caplog.text
        assert kgevent.embed(run, "words").settings.words == "spacy"
        with pytest.raises(kgevent.KgeventError, match="KGEVENT_DATA"):
            sources.pretrained_words("minilm")
        (tmp_path / "all-MiniLM-L6-v2").mkdir()
        monkeypatch.setenv("KGEVENT_DATA", str(tmp_path))
        assert sentences.model_folder() == tmp_path / "all-MiniLM-L6-v2"
    finally:
        sources._distilled.cache_clear()
