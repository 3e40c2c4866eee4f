"""Extend lists of signed words, such as good and bad, to the words that WordNet relates to them."""

from collections import defaultdict
from pathlib import Path

from kgevent import resources
from kgevent.stamps import stamp
from kgevent.store import files
from kgevent.text import lexicon
from kgevent.text.lexicon import wordnet

Signs = dict[str, dict[str, int]]  # list -> word -> +1 or -1

PARTS = {"change": "v", "worth": "n", "tone": "anv", "impact": "v"}  # the parts of speech that a list extends to
_KIN = {"change": ("@",), "worth": (), "tone": ("@", "&"), "impact": ("@",)}  # hypernyms, and like adjectives
_MOST_SENSES = 4  # a word with more is too vague to borrow a meaning


def extended(lists: Signs) -> Signs:
    """Worked out once, and then read from the cache."""
    name = f"polarity-{stamp(Path(__file__), lists)}.json"
    return files.read_json(resources.cached(name, lambda path: files.write_json(path, _extend(lists))))


def _extend(lists: Signs) -> Signs:
    """For each list, the signs of the words that it lacks: by their first sense's synonyms, likes and hypernym."""
    lines = {part + line.offset: line for part in wordnet.FILES for line in wordnet.synset_lines(part)}
    senses: dict[tuple[str, str], list[str]] = defaultdict(list)
    for sense in sorted(wordnet.senses(), key=lambda sense: sense.rank):
        if sense.part in wordnet.FILES:
            senses[sense.lemma.replace("_", " "), sense.part].append(sense.part + sense.offset)
    added = {}
    for name, signs in lists.items():
        votes: dict[str, float] = defaultdict(float)
        for word, sign in signs.items():
            for part in PARTS[name]:
                for rank, synset in enumerate(senses.get((word, part), [])[:2], 1):
                    votes[synset] += sign / rank
                    for opposite in lines[synset].pointers(("!",)) if name != "impact" else ():
                        votes[opposite] -= sign / rank / 2
        found: dict[str, float] = defaultdict(float)
        for (word, part), synsets in senses.items():
            if part in PARTS[name] and len(synsets) <= _MOST_SENSES and word not in signs and _is_chiefly(word, part):
                for rank, synset in enumerate(synsets[:2], 1):
                    kin = sum(votes.get(other, 0) for other in lines[synset].pointers(_KIN[name]))
                    found[word] += (votes.get(synset) or kin) / rank
        added[name] = {word: 1 if vote > 0 else -1 for word, vote in sorted(found.items()) if abs(vote) >= 0.75}
    return added


def _is_chiefly(word: str, part: str) -> bool:
    """ "Store" is a noun in news, so what the verb means doesn't count."""
    uses = {name[0]: lexicon.uses(word, name) for name in ("noun", "verb", "adjective")}
    return uses[part] == max(uses.values())
