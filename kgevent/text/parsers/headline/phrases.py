"""The inside of a headline's clause: noun phrases, prepositional phrases and particles."""

from typing import Final

from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.parsers.headline.candidates import ATTRIBUTIVE, OBJECT_THEN_OF, OBJECTLESS, PAYING
from kgevent.text.parsers.headline.evidence import COLLOCATIONS
from kgevent.text.rules.actions import INTRANSITIVE, direction
from kgevent.text.rules.arguments import selects
from kgevent.text.rules.complements import PERCENT
from kgevent.text.tokens.tree import Token

_APPROXIMATIONS: Final = wordlists.words("headlines", "approximations")
_TIMES: Final = wordlists.words("nouns", "weekdays", "days", "times")
_DAYS: Final = wordlists.words("nouns", "weekdays", "days")
_OFFICES: Final = wordlists.words("nouns", "offices")
_NAMING: Final = wordlists.words("verbs", "naming")
_OPENS_PHRASE: Final = ("preposition", "to", "subordinator", "relative", "question", "particle")
_WAYS: Final = ("higher", "lower")
_TAGS: Final = {"number": "CD", "determiner": "DT", "pronoun": "PRP", "adjective": "JJ", "possessive": "POS"}


def attach_complements(tokens: list[Token], verb: Token) -> None:
    """Hang the words after a verb on it."""
    at = 0
    while at < len(tokens) and (dep := _verb_satellite(tokens, at, verb)):
        tokens[at].attach(verb, dep)
        at += 1
    noun = None
    for number, (chunk, opens) in enumerate(_chunks(tokens[at:])):
        if number < 2 and _is_late_particle(chunk, opens, verb):
            chunk.pop().attach(verb, "prt")
        if opens and chunk:
            noun = _attach_phrase(chunk, noun, verb)
        elif chunk and chunk[-1].word.kind != "negation":  # not "or not"
            second = _second_object(chunk, verb)
            for phrase in (chunk[:second], chunk[second:]):
                if head := _noun_phrase(phrase):
                    head.attach(verb, _role(head, phrase, verb.word.verb))
                    noun = head


def _second_object(phrase: list[Token], verb: Token) -> int:
    """Where it starts in "fines Norvale [$2 bln]" and "names Ana Ruiz [new chairman]"; else the phrase's length."""
    names = next((at for at, token in enumerate(phrase) if not token.is_name or token.word.lower in _OFFICES), 0)
    rest = [token.word.kind for token in phrase[names:] if token.word.lower not in ("a", "record", "further")]
    if names and verb.word.verb in PAYING and rest[:1] == ["number"]:
        return names
    if names > 1 and verb.word.verb in _NAMING and phrase[-1].word.lower in _OFFICES:
        return len(phrase) if phrase[names].word.kind == "possessive" else names
    return len(phrase)


def _role(noun: Token, phrase: list[Token], verb: str) -> str:
    """Of the noun phrase straight after a verb."""
    is_amount = any(token.word.kind == "number" or token.repaired[0].isdigit() for token in phrase[:4])
    if verb in OBJECTLESS and not is_amount and f"{verb} {phrase[0].word.lower}" not in COLLOCATIONS:
        return "npadvmod"
    if verb in INTRANSITIVE and noun.word.lower in _TIMES and len(phrase) < 3:
        return "npadvmod"
    return "attr" if verb == "be" else "dobj"


def _is_late_particle(chunk: list[Token], opens: bool, verb: Token) -> bool:
    """As in "ends 20 points [higher]" and "pushes oil [down]"."""
    last = chunk[-1].word
    if opens:
        return len(chunk) == 1 and last.kind == "particle"
    return last.lower in _WAYS and bool(direction(f"{verb.word.verb} {last.lower}"))


def _verb_satellite(tokens: list[Token], at: int, verb: Token) -> str | None:
    word = tokens[at].word
    following = tokens[at + 1].word.kind if at + 1 < len(tokens) else "edge"
    if _approximates(tokens, at):
        return None
    if word.kind == "particle" or (word.lower in _WAYS and following not in ("content", "adjective")):
        return "prt"
    if word.lower in ("over", "in", "on", "ahead") and following in ("preposition", "to", "edge", "comma"):
        return "prt" if f"{verb.word.verb} {word.lower}" in lexicon.verb_phrases() else None
    if word.kind == "negation":
        return "neg"
    modifies_next = following == "adjective" and tokens[at + 1].word.lower not in _WAYS
    return "advmod" if word.kind == "adverb" and not modifies_next else None


def noun_with_phrases(tokens: list[Token]) -> Token | None:
    """The head of a noun phrase, with every later phrase hung on it."""
    head = noun = None
    for chunk, opens in _chunks(tokens):
        if head is None:
            head = noun = _noun_phrase(chunk)
        elif opens:
            noun = _attach_phrase(chunk, noun, head)
    return head


def _approximates(tokens: list[Token], at: int) -> int:
    """The length of "more than" or "up to", where one starts here before a number."""
    for length in (1, 2, 3):
        if at + length < len(tokens) and tokens[at + length].word.kind == "number":
            return length * (" ".join(token.word.lower for token in tokens[at : at + length]) in _APPROXIMATIONS)
    return 0


def _chunks(tokens: list[Token]) -> list[tuple[list[Token], bool]]:
    """Cut before each preposition or trailing participle. The flag says that such a word opens the chunk."""
    chunks: list[tuple[list[Token], bool]] = [([], False)]
    protected = 0
    for at, token in enumerate(tokens):
        chunk, opens = chunks[-1]
        if token.word.kind in _OPENS_PHRASE:
            if at >= protected and len(chunk) == opens:
                protected = at + _approximates(tokens, at)
            joins = opens and len(chunk) == 1  # "out of", "ahead of"
            joins &= not (chunk[:1] and chunk[0].word.lower in ("up", "down") and len(chunks) == 2)
            if at >= protected and not joins and not (at and tokens[at - 1].word.lower in ("more", "less")):
                chunks.append(([], True))
        elif (len(chunk) > opens and _trails_noun(tokens, at)) or (not at and _opens_participle(tokens)):
            chunks.append(([], True))
        elif len(chunk) == opens:
            protected = max(protected, at + _approximates(tokens, at))
        chunks[-1][0].append(token)
    return [chunk for chunk in chunks if chunk[0]]


def _trails_noun(tokens: list[Token], at: int) -> bool:
    """As in "plant [closed by]", "firms [selling the]", "assets [worth $2 bln]", "costs [due to]"."""
    word = tokens[at].word
    if word.lower in _DAYS and tokens[at - 1].word.lower not in ("next", "last"):
        return at + 1 == len(tokens) or tokens[at + 1].word.kind != "content"
    if at + 1 == len(tokens) or tokens[at].is_name or tokens[at - 1].word.kind not in ("content", "comma"):
        return False
    following = tokens[at + 1].word.kind
    if word.lower in ("worth", "due", "next", "last", "this"):
        return word.lower == "worth" or following == "to" or tokens[at + 1].word.lower in _TIMES
    if word.form == "ed":
        return following in ("preposition", "to", "particle") or (word.lower not in ATTRIBUTIVE and word.verb_odds > 1)
    takes_object = following == "determiner" or tokens[at - 1].word.plural or tokens[at - 1].word.kind == "comma"
    return word.form == "ing" and word.verb_odds > 0 and takes_object


def _opens_participle(tokens: list[Token]) -> bool:
    """As in "rises [led by miners]"."""
    return len(tokens) > 2 and tokens[0].word.form == "ed" and tokens[1].word.lower == "by"


def _attach_phrase(chunk: list[Token], noun: Token | None, outer: Token) -> Token | None:
    """Hang a phrase on the noun before it if that selects it, else on `outer`. Returns the phrase's noun."""
    opener = chunk[0]
    lower = opener.word.lower
    opener.tag = "IN"
    if noun and lower == "of" and noun.head is outer and outer.word.verb in OBJECT_THEN_OF:
        opener.attach(outer, "prep")
    elif noun and (lower in ("of", "per") or selects(noun, opener)):
        opener.attach(noun, "prep")
    elif opener.word.kind in ("preposition", "to"):
        opener.attach(outer, "agent" if lower == "by" and outer.tag == "VBN" else "prep")
    else:
        opener.attach(outer, "advmod")
    if inner := _noun_phrase(chunk[1:]):
        inner.attach(opener, "pobj")
    return inner


def _noun_phrase(tokens: list[Token]) -> Token | None:
    """Nouns joined by commas and "and". Returns the first one's head."""
    first = previous = None
    start = 0
    for end in range(len(tokens) + 1):
        if end < len(tokens) and tokens[end].word.lower not in (",", "and", "or", "nor"):
            continue
        if start < end:
            head = _simple_noun(tokens[start:end])
            if previous:
                joint = tokens[start - 1]
                enclosed = end == len(tokens) - 1 or tokens[start].word.kind == "determiner"
                restates = tokens[0].word.kind == "number" and any(t.word.lower in PERCENT for t in tokens[start:end])
                enclosed |= restates  # "500 jobs, 11% of its staff"
                head.attach(previous, "appos" if joint.word.kind == "comma" and enclosed else "conj")
                joint.attach(previous, "punct" if joint.word.kind == "comma" else "cc")
            first, previous = first or head, head
        start = end + 1
    return first


def _simple_noun(tokens: list[Token]) -> Token:
    head = next((token for token in reversed(tokens) if token.word.kind == "content"), tokens[-1])
    for token in tokens:
        kind = token.word.kind
        token.tag = "NNP" if token.is_name else _TAGS.get(kind) or ("NNS" if token.word.plural else "NN")
        if token is not head:
            token.attach(head, "det" if kind == "determiner" else "compound")
    return head
