"""From a tree to facts: one for each verb that states something, with its roles by meaning."""

from typing import Final

from kgevent.text.rules.actions import SAYING, direction, mood
from kgevent.text.rules.arguments import Phrase, noun_phrases
from kgevent.text.rules.complements import agent_of, complement_phrases, modifiers_of, object_of
from kgevent.text.rules.governors import chain_of, is_doubted, is_folded, is_passive, lemma, speaker_of, subject_of
from kgevent.text.tokens.tree import Sentence, Token

_PREDICATES: Final = (
    "ROOT",
    "",
    "conj",
    "ccomp",
    "xcomp",
    "advcl",
    "relcl",
    "acl",
    "parataxis",
    "pcomp",
    "csubj",
    "dep",
)
# How far to trust a clause, by how it hangs on the sentence.
_TRUST: Final = {
    "ROOT": 1.0,
    "": 1.0,
    "conj": 0.9,
    "ccomp": 0.9,
    "relcl": 0.85,
    "advcl": 0.85,
    "parataxis": 0.85,
    "acl": 0.6,
}
_OTHER_TRUST: Final = 0.6
_BARE_VERB_TRUST: Final = 0.5
_LONG_SENTENCE: Final = 14


class Proposition:
    def __init__(
        self, verb: str, predicate: str, action: Phrase, passive: bool, negated: bool, modality: str, confidence: float
    ) -> None:
        self.verb, self.predicate, self.action, self.passive = verb, predicate, action, passive
        self.negated, self.modality, self.confidence = negated, modality, confidence
        self.verbs: list[Token] = []  # the verb, and those that only give it its modality
        self.actors: list[Phrase] = []
        self.objects: list[Phrase] = []
        self.modifiers: list[Phrase] = []
        self.source: Phrase | None = None
        self.is_subordinate = False  # as after "as" or "because"


def find_facts(sentence: Sentence) -> list[Proposition]:
    verbs = [token for token in sentence if _is_predicate(token)]
    return [fact for verb in verbs if not is_folded(verb) and (fact := _fact(verb, sentence))]


def _is_predicate(token: Token) -> bool:
    """A word with a subject is a verb, even where the tagger and the parser disagree."""
    if token.tag[:2] == "VB":
        return token.dep in _PREDICATES or bool(token.child("nsubj", "nsubjpass"))
    return bool(token.word.form and token.children and token.child("nsubj") and token.child("dobj"))


def _fact(verb: Token, sentence: Sentence) -> Proposition | None:
    chain = chain_of(verb, sentence)
    subject = subject_of(verb)
    passive = is_passive(verb)
    particle = verb.child("prt")
    complement = agent_of(verb) if passive else object_of(verb)
    if not _states_something(verb, subject, complement):
        return None
    preposition = complement.head if complement and complement.dep in ("pobj", "pcomp") else None
    words = [token.word.lower for token in (particle, preposition) if token]
    if words[-1:] == ["by"] and (passive or direction(" ".join([lemma(verb), *words]))):  # an agent, or an amount
        words.pop()
    negated, modality = mood(chain.words)
    fact = Proposition(
        verb=lemma(verb),
        predicate=" ".join([lemma(verb), *words]),
        action=Phrase(verb, chain.first, _action_end(verb, particle, preposition, sentence)),
        passive=passive,
        negated=negated,
        modality="possible" if is_doubted(chain.top, sentence) else modality,
        confidence=verb.confidence * _TRUST.get(chain.top.dep, _OTHER_TRUST),
    )
    fact.verbs, fact.is_subordinate = chain.links, chain.top.dep == "advcl"
    subjects, _ = noun_phrases(subject, sentence, keep_phrases=True) if subject else ([], [])
    complements, cut = complement_phrases(complement, sentence)
    fact.actors, fact.objects = (complements, subjects) if passive else (subjects, complements)
    fact.modifiers = modifiers_of(chain, (complement, preposition), cut, sentence)
    if not (fact.modifiers or (subjects and complements)) and len(sentence) > _LONG_SENTENCE:
        fact.confidence *= _BARE_VERB_TRUST  # it has usually lost its phrases to a wrong parse
    if speaker := speaker_of(chain.top):
        fact.source = noun_phrases(speaker, sentence, keep_phrases=False)[0][0]
    return fact


def _states_something(verb: Token, subject: Token | None, complement: Token | None) -> bool:
    if subject and subject.word.kind in ("relative", "question"):
        return False
    if lemma(verb) in SAYING and _only_reports(verb, complement):
        return False
    is_finite = verb.child("nsubj", "nsubjpass", "aux", "auxpass")
    describes = verb.dep == "acl" or (verb.dep == "advcl" and verb.tag == "VBN" and not is_finite)
    if describes or lemma(verb) in ("be", "have", "do"):  # "a website based in Ohio" reports nothing
        return bool(subject and complement)
    return bool(subject or (complement and verb.dep in ("ROOT", "", "conj", "parataxis")))


def _only_reports(verb: Token, complement: Token | None) -> bool:
    """Whether a verb of saying does no more than give another event its source."""
    if verb.child("ccomp"):
        return lemma(verb) == "say" or not verb.child("dobj")
    if lemma(verb) == "say":
        return not verb.child("dobj")
    return verb.dep == "parataxis" and not complement and not is_passive(verb)


def _action_end(verb: Token, particle: Token | None, preposition: Token | None, sentence: Sentence) -> Token:
    """The action runs on over "not", a particle or preposition, if only adverbs stand before it."""
    last = verb
    for token in (verb.child("neg"), particle, preposition):
        between = sentence[last.index + 1 : token.index] if token else []
        if token and token.index > last.index and all(word.dep == "advmod" for word in between):
            last = token
    return last
