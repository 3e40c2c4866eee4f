"""What follows a verb: its object or agent, and its modifiers."""

from typing import Final

from kgevent.text.lexicon import wordlists
from kgevent.text.rules.actions import INTRANSITIVE, SAYING, SELECTING, direction
from kgevent.text.rules.arguments import Phrase, noun_phrases, whole
from kgevent.text.rules.governors import Chain, lemma
from kgevent.text.tokens.tree import Sentence, Token

_CIRCUMSTANCES: Final = wordlists.words("grammar", "circumstances")
_TIMES: Final = wordlists.words("nouns", "weekdays", "days", "times", "months")
PERCENT: Final = ("%", "pct", "percent")
_OBJECTS: Final = ("dobj", "attr", "acomp", "oprd")
_MODIFIERS: Final = ("prep", "npadvmod", "advmod", "dative", "agent", *_OBJECTS)
_CLAUSES: Final = ("advcl", "xcomp", "ccomp", "acl", "relcl")


def agent_of(verb: Token) -> Token | None:
    by = verb.child("agent")
    agent = by and by.child("pobj")
    return agent if agent and not _is_time(agent) and agent.word.lower not in PERCENT else None


def object_of(verb: Token) -> Token | None:
    """The direct object, else that of the preposition which the verb selects, else whatever comes next."""
    after = [child for child in verb.children if child.index > verb.index]
    for child in after:
        if child.dep in _OBJECTS or (child.dep == "npadvmod" and child.word.lower in PERCENT):
            return child
    if verb.dep == "relcl" and _is_gap_an_object(verb):
        return verb.head
    particle = verb.child("prt")
    moves = bool(direction(f"{lemma(verb)} {particle.word.lower}" if particle else lemma(verb)))
    return _shared_object(verb) or _selected_object(verb, after, moves) or _next_complement(verb, after, moves)


def _shared_object(verb: Token) -> Token | None:
    """As in "amends and extends loan"."""
    twin = verb.child("conj")
    if twin is None or twin.index != verb.index + 2 or (lemma(verb) in INTRANSITIVE and verb.tag != "VB"):
        return None
    return twin.child("dobj")


def _selected_object(verb: Token, after: list[Token], moves: bool) -> Token | None:
    """As in "invests in Brightwell" and "rises by 5%"."""
    for child in after:
        if child.dep == "prep" and (noun := child.child("pobj", "pcomp")):
            by_how_much = moves and child.word.lower == "by" and noun.left_edge().word.kind == "number"
            if by_how_much or (f"{lemma(verb)} {child.word.lower}" in SELECTING and not _is_time(noun)):
                return noun
    return None


def _next_complement(verb: Token, after: list[Token], moves: bool) -> Token | None:
    """The first phrase or clause, unless it gives a time, a cause or, for a rise or fall, a level."""
    for child in after:
        if child.dep == "prep" and not moves:
            noun = child.child("pobj", "pcomp")
            return noun if noun and child.word.lower not in _CIRCUMSTANCES and not _is_time(noun) else None
        if child.dep == "punct" or (child.dep == "advmod" and child.child("pobj")):
            break
        if child.dep in ("xcomp", "ccomp") and lemma(verb) not in SAYING:
            return child
    return None


def _is_gap_an_object(verb: Token) -> bool:
    """As in "the plant (that) Norvale bought", but not "the plant where", or "in which", it works."""
    opener, subject = verb.children[0] if verb.children else verb, verb.child("nsubj")
    if opener.dep == "dobj":
        return opener.word.kind == "relative"
    return opener is subject and subject.left_edge().word.kind != "relative" and lemma(verb) not in INTRANSITIVE


def _is_time(noun: Token) -> bool:
    lower = noun.word.lower
    return lower.rstrip(".") in _TIMES or (len(lower) == 4 and lower.isdigit() and lower[:2] in ("18", "19", "20"))


def complement_phrases(complement: Token | None, sentence: Sentence) -> tuple[list[Phrase], list[Token]]:
    if complement is None:
        return [], []
    if complement.dep in ("xcomp", "ccomp", "pcomp"):
        return [whole(complement, sentence)], []
    return noun_phrases(complement, sentence, keep_phrases=False)


def modifiers_of(chain: Chain, used: tuple[Token | None, ...], cut: list[Token], sentence: Sentence) -> list[Phrase]:
    """Every other phrase of the clause, in text order."""
    verb = chain.verb
    heads = [token for token in cut if token.dep in ("prep", "conj") or _is_integral(token, sentence)]
    heads = [token for token in heads if token not in (verb, chain.top)]
    for governor in dict.fromkeys((verb, chain.top)):
        for child in governor.children:
            if child in used or chain.first.index <= child.index <= verb.index:
                continue
            if child.dep in _MODIFIERS and (child.children or child.index > verb.index):
                if child.index > verb.index or child.right_edge().word.kind != "relative":  # not "in which"
                    heads.append(child)
            elif child.index > verb.index and _is_integral(child, sentence):
                heads.append(child)
    return [whole(head, sentence) for head in sorted(heads, key=lambda token: token.index)]


def _is_integral(token: Token, sentence: Sentence) -> bool:
    """A clause that no comma sets apart: "as costs rise", "that makes chips"."""
    first = token.left_edge()
    return token.dep in _CLAUSES and "comma" not in (first.word.kind, sentence[first.index - 1].word.kind)
