from kgevent.text.lexicon import memo


def test_a_word_is_worked_out_once_and_memory_stays_bounded(monkeypatch):
    monkeypatch.setattr(memo, "CACHED_WORDS", 2)
    asked = []
    upper = memo.remembered(lambda word: asked.append(word) or word.upper())
    assert [upper(word) for word in "abaca"] == list("ABACA")
    assert asked == list("abca")
