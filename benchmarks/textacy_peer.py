"""The peer for extraction: textacy's triples over spaCy. As a script, it reads a news file in two processes."""

import json
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from kgevent import resources


def load_textacy(lemmas: bool = False) -> Callable[[list[str]], list[list[dict[str, Any]]]]:
    """Its triples use neither named entities nor lemmas, so those are left out. Only the scorers want `lemmas`."""
    import spacy
    from textacy.extract import subject_verb_object_triples

    nlp = spacy.load(resources.spacy_model(), exclude=["ner"] if lemmas else ["ner", "lemmatizer"])

    def event(triple: Any) -> dict[str, Any]:
        actor, action, object = (" ".join(token.text for token in part) for part in triple)
        negated = any(token.dep_ == "neg" for token in triple.verb)
        return {"actor": actor, "action": action, "object": object, "verb": triple.verb[-1].lemma_, "negated": negated}

    return lambda texts: [list(map(event, subject_verb_object_triples(doc))) for doc in nlp.pipe(texts)]


def _count_triples(titles: list[str]) -> int:
    return sum(map(len, load_textacy()(titles)))


if __name__ == "__main__":
    titles = [json.loads(line)["title"] for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
    with ProcessPoolExecutor(2) as pool:
        print(sum(pool.map(_count_triples, (titles[::2], titles[1::2]))))
