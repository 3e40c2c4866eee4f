"""From a tree to facts: one for each verb that states something, with its roles by meaning."""

from dataclasses import dataclass, field

from kgevent.text import wordlists
from kgevent.text.actions import INTRANSITIVE, SAYING, SELECTING, direction, mood
from kgevent.text.arguments import Phrase, noun_phrases, whole
from kgevent.text.governors import Chain, chain_of, is_doubted, is_folded, is_passive, lemma, speaker_of, subject_of
from kgevent.text.tree import Sentence, Token

_CIRCUMSTANCES = wordlists.words("grammar", "circumstances")
_TIMES = wordlists.words("nouns", "weekdays", "times", "months")
_FINITE_PASSIVE = ("nsubjpass", "nsubj", "aux", "auxpass")
_PERCENT = ("%", "pct", "percent")
_NOT_PREDICATES = (
    "aux",
    "auxpass",
    "amod",
    "compound",
    "prep",
    "nmod",
    "nsubj",
    "dobj",
    "pobj",
    "acomp",
    "mark",
    "prt",
)
_OBJECTS = ("dobj", "attr", "acomp", "oprd")
_MODIFIERS = ("prep", "npadvmod", "advmod", "dative", "agent", *_OBJECTS)
_CLAUSES = ("advcl", "xcomp", "ccomp", "acl", "relcl")
# How far to trust a clause, by how it hangs on the sentence.
_TRUST = {"ROOT": 1.0, "": 1.0, "conj": 0.9, "ccomp": 0.9, "relcl": 0.85, "advcl": 0.85, "parataxis": 0.85, "acl": 0.6}
_LONG_SENTENCE = 14


@dataclass(slots=True)
class Fact:
    verb: str
    predicate: str
    action: Phrase
    passive: bool
    negated: bool
    modality: str
    confidence: float
    actors: list[Phrase] = field(default_factory=list)
    objects: list[Phrase] = field(default_factory=list)
    modifiers: list[Phrase] = field(default_factory=list)
    source: Phrase | None = None
    is_subordinate: bool = False  # as after "as" or "because"


def find_facts(sentence: Sentence) -> list[Fact]:
    verbs = [token for token in sentence if token.word.verb or token.tag[:2] == "VB" if _is_predicate(token)]
    return [fact for verb in verbs if not is_folded(verb) and (fact := _fact(verb, sentence))]


def _is_predicate(token: Token) -> bool:
    """A word with a subject is a verb, even where the tagger and the parser disagree."""
    if token.tag[:2] == "VB" and token.dep not in _NOT_PREDICATES:
        return True
    return bool(token.children and token.child("nsubj", "nsubjpass") and (token.tag[:2] == "VB" or token.child("dobj")))


def _fact(verb: Token, sentence: Sentence) -> Fact | None:
    chain = chain_of(verb, sentence)
    subject = subject_of(verb)
    passive = is_passive(verb)
    particle = verb.child("prt")
    complement = _agent(verb) if passive else _object(verb, particle)
    if not _states_something(verb, subject, complement):
        return None
    preposition = complement.head if complement and complement.dep in ("pobj", "pcomp") else None
    words = [
        lemma(verb),
        *(token.word.lower for token in (particle, preposition) if token and token.word.lower != "by"),
    ]
    negated, modality = mood(chain.words)
    fact = Fact(
        verb=words[0],
        predicate=" ".join(words),
        action=Phrase(verb, chain.first, _action_end(verb, particle, preposition, sentence)),
        passive=passive,
        negated=negated,
        modality="possible" if is_doubted(chain.top, sentence) else modality,
        confidence=verb.sureness * _TRUST.get(chain.top.dep, 0.6),
        is_subordinate=chain.top.dep == "advcl",
    )
    subjects, _ = noun_phrases(subject, sentence, keep_phrases=True) if subject else ([], [])
    complements, cut = _complement_phrases(complement, sentence)
    fact.actors, fact.objects = (complements, subjects) if passive else (subjects, complements)
    fact.modifiers = _modifiers(chain, (complement, preposition), cut, sentence)
    if not (fact.modifiers or (subjects and complements)) and len(sentence) > _LONG_SENTENCE:
        fact.confidence *= 0.5  # in a long sentence, a bare verb has usually lost its phrases to a wrong parse
    if speaker := speaker_of(chain.top):
        fact.source = noun_phrases(speaker, sentence, keep_phrases=False)[0][0]
    return fact


def _states_something(verb: Token, subject: Token | None, complement: Token | None) -> bool:
    if subject and subject.word.kind in ("relative", "question"):
        return False
    if lemma(verb) in SAYING and not is_passive(verb) and not verb.child("dobj"):
        return bool(complement and complement.dep == "pobj" and lemma(verb) != "say" and not verb.child("ccomp"))
    describes = verb.dep == "acl" or (verb.dep == "advcl" and verb.tag == "VBN" and not verb.child(*_FINITE_PASSIVE))
    if describes or lemma(verb) in ("be", "have", "do"):  # "a website based in Ohio" reports nothing
        return bool(subject and complement)
    return bool(subject or (complement and verb.dep in ("ROOT", "", "conj", "parataxis")))


def _agent(verb: Token) -> Token | None:
    by = verb.child("agent")
    agent = by and by.child("pobj")
    return agent if agent and not _is_time(agent) and agent.word.lower not in _PERCENT else None


def _object(verb: Token, particle: Token | None) -> Token | None:
    """The direct object, else that of the preposition which the verb selects, else a clause."""
    after = [child for child in verb.children if child.index > verb.index]
    for child in after:
        if child.dep in _OBJECTS or (child.dep == "npadvmod" and child.word.lower in _PERCENT):
            return child
    if verb.dep == "relcl" and _is_gap_an_object(verb):
        return verb.head
    if (twin := verb.child("conj")) and twin.index == verb.index + 2 and twin.tag[:2] == "VB":
        if (lemma(verb) not in INTRANSITIVE or lemma(twin) not in INTRANSITIVE) and not twin.child("nsubj"):
            return twin.child("dobj")  # "amends and extends loan"
    moves = direction(f"{lemma(verb)} {particle.word.lower}" if particle else lemma(verb))
    for child in after:
        if child.dep == "prep" and (noun := child.child("pobj", "pcomp")):
            by_how_much = moves and child.word.lower == "by" and noun.left_edge().word.kind == "number"
            if by_how_much or (f"{lemma(verb)} {child.word.lower}" in SELECTING and not _is_time(noun)):
                return noun
    for child in after:
        if child.dep == "prep" and not moves:
            noun = child.child("pobj", "pcomp")
            return noun if noun and child.word.lower not in _CIRCUMSTANCES and not _is_time(noun) else None
        if child.dep == "punct":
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


def _action_end(verb: Token, particle: Token | None, preposition: Token | None, sentence: Sentence) -> Token:
    """The action runs on over "not", a particle or preposition, if only adverbs stand before it."""
    last = verb
    for token in (verb.child("neg"), particle, preposition):
        if token and token.index > last.index:
            if all(between.dep == "advmod" for between in sentence[last.index + 1 : token.index]):
                last = token
    return last


def _complement_phrases(complement: Token | None, sentence: Sentence) -> tuple[list[Phrase], list[Token]]:
    if complement is None:
        return [], []
    if complement.dep in ("xcomp", "ccomp", "pcomp"):
        return [whole(complement, sentence)], []
    return noun_phrases(complement, sentence, keep_phrases=False)


def _is_integral(token: Token, sentence: Sentence) -> bool:
    """A clause that no comma sets apart: "as costs rise", "that makes chips"."""
    first = token.left_edge()
    return token.dep in _CLAUSES and "comma" not in (first.word.kind, sentence[first.index - 1].word.kind)


def _modifiers(chain: Chain, used: tuple[Token | None, ...], cut: list[Token], sentence: Sentence) -> list[Phrase]:
    """Every other phrase of the clause, in text order."""
    verb = chain.verb
    heads = [token for token in cut if token.dep in ("prep", "conj") or _is_integral(token, sentence)]
    heads = [token for token in heads if token not in (verb, chain.top)]
    for governor in {verb, chain.top}:
        for child in governor.children:
            if child in used or chain.first.index <= child.index <= verb.index:
                continue
            if child.dep in _MODIFIERS and (child.children or child.index > verb.index):
                heads += [child] * (child.index > verb.index or child.right_edge().word.kind != "relative")
            elif child.index > verb.index and _is_integral(child, sentence):
                heads.append(child)
    return [whole(head, sentence) for head in sorted(heads, key=lambda token: token.index)]
