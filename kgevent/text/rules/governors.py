"""What a verb takes from the words above it: its subject, auxiliaries, control verbs and speaker."""

from typing import Final, NamedTuple

from kgevent.text.lexicon import wordlists
from kgevent.text.rules.actions import (
    ALSO_BASE_FORMS,
    ASKING,
    CAUSING,
    CONTROL,
    NEGATIONS,
    PURPOSES,
    SAYING,
    direction,
    mood,
)
from kgevent.text.tokens.tree import Sentence, Token

_DOUBTING: Final = wordlists.words("verbs", "doubting")
_THWARTING: Final = wordlists.words("verbs", "thwarting")
_JUDGING: Final = wordlists.words("verbs", "judging")
_WEIGHING: Final = wordlists.words("verbs", "weighing")
_TALKS: Final = wordlists.words("headlines", "talks")
_PLANS: Final = PURPOSES | _TALKS | wordlists.words("headlines", "permits")
_EVIDENCE: Final = wordlists.words("headlines", "evidence")
_SUBJECTS: Final = ("nsubj", "nsubjpass", "csubj")
_LEADS: Final = ("aux", "auxpass", "neg")
_HEDGES: Final = ("likely", "unlikely", "possibly", "probably", "perhaps")
_GRADUAL: Final = ("be", "complete", "do", "erase", "finish", "match", "reach", "wipe")
_RELATIVES: Final = ("that", "which", "who", "whom")


class Chain(NamedTuple):
    """A verb with the control verbs and auxiliaries above it: "does not plan to buy"."""

    verb: Token
    top: Token  # "plan"
    first: Token  # "does"
    words: list[str]  # those that bear on negation and modality
    links: list[Token]  # from the verb up to the top


def lemma(verb: Token) -> str:
    word = verb.word
    if verb.tag == "VB" and word.lower in ALSO_BASE_FORMS:
        return word.lower
    return word.verb or word.lower


def is_passive(verb: Token) -> bool:
    if verb.child("auxpass", "nsubjpass", "agent"):
        return True
    if verb.tag != "VBN" or verb.child("nsubj") or any(lemma(aux) == "have" for aux in verb.all(_LEADS)):
        return False
    if verb.dep == "conj" and verb.head and (verb.child("dobj") or verb.head.tag in ("VBN", "VBD")):
        return is_passive(verb.head)
    return True


def controller(verb: Token) -> Token | None:
    """The word that only gives this verb its modality: "plans" or "likely" in "plans to buy", "is likely to buy"."""
    head = verb.head
    if head is None:
        return None
    if verb.dep == "acomp":
        return head if verb.word.lower in CONTROL and verb.child("xcomp") else None
    if verb.dep != "xcomp" or head.child("dobj", "attr", "acomp"):
        return None
    if lemma(head) not in CONTROL and not (lemma(head) == "be" and verb.tag != "VBG"):
        return None
    return None if (lemma(head) in ASKING or lemma(head) in CAUSING) and is_passive(head) else head


def is_folded(verb: Token) -> bool:
    """Whether the verb is told as part of a later one's action."""
    return any(child.dep in ("xcomp", "acomp") and controller(child) for child in verb.children)


def chain_of(verb: Token, sentence: Sentence) -> Chain:
    links = [verb]
    while above := controller(links[-1]):
        links.append(above)
    top = links[-1]
    leads = [child for link in links for child in link.children if _leads(child, sentence)]
    tokens = sorted([*leads, *links[1:]], key=lambda token: token.index)
    subject = top.child(*_SUBJECTS)
    after_subject = subject.index if subject and subject.index < verb.index else -1
    first = next((token for token in tokens if after_subject < token.index < verb.index), verb)
    words = [token.word.lower for token in tokens]
    if top.dep == "conj" and top.head and not subject and not leads and top.tag in ("VB", "VBP", "VBN", "VBG"):
        words = [*_shared_words(top, top.head, sentence), *words]
    if _is_negated_by_no(verb, top, sentence):
        words = [*(word for word in words if word not in ("no", "longer")), "not"]
    if plan := _plan_of(top):
        words = [*_words_of_plan(plan), *words]
    if _is_denied(verb, top, sentence):
        words.append("not")
    return Chain(verb, top, first, words, links)


def _leads(token: Token, sentence: Sentence) -> bool:
    if token.dep == "neg":
        following = sentence[token.index + 1 : token.index + 2]
        return not following or following[0].word.lower not in ("only", "just")
    return token.dep in _LEADS or (token.dep == "advmod" and token.word.lower in _HEDGES)


def _is_negated_by_no(verb: Token, top: Token, sentence: Sentence) -> bool:
    """As in "no longer sells", "is no longer" and "no plans to sell"."""
    near = [token.word.lower for token in sentence[max(0, top.index - 3) : verb.index + 3]]
    if "no" not in near:
        return False
    after_no = near[near.index("no") + 1 :]
    return after_no[:1] == ["longer"] or after_no[1:3] == ["to", verb.word.lower]


def _shared_words(verb: Token, sibling: Token, sentence: Sentence) -> list[str]:
    """In "will buy A and sell B" both are planned. Only "or" shares a negation too."""
    words = chain_of(sibling, sentence).words
    joint = sibling.child("cc") or verb.child("mark")
    if joint and joint.word.lower in ("or", "nor"):
        return words
    return [word for word in words if word not in NEGATIONS and CONTROL.get(word) != "negated"]


def is_doubted(top: Token, sentence: Sentence) -> bool:
    """Whether a clause is a question, a condition, a request or a forecast."""
    if top.head is None and sentence[-1].word.lower == "?":
        return True
    if any(mark.word.lower in ("if", "unless", "whether") for mark in top.all(("mark",))):
        return True
    if top.dep == "conj" and top.head and not top.child(*_SUBJECTS) and top.tag in ("VB", "VBP"):
        return is_doubted(top.head, sentence)
    if _is_purpose(top) and top.head:  # "did not sell A to buy B" says nothing sure of B
        above = chain_of(top.head, sentence)
        negated, modality = mood(above.words)
        return negated or modality == "possible" or is_doubted(above.top, sentence)
    governor = lemma(top.head) if top.head else ""
    return (top.dep == "ccomp" and governor in _DOUBTING) or (top.dep in ("xcomp", "ccomp") and governor in ASKING)


def _is_purpose(verb: Token) -> bool:
    """Whether an infinitive says what the verb above it is done for."""
    if verb.dep != "advcl" or verb.child(*_SUBJECTS):
        return False
    return any(lead.word.lower == "to" for lead in verb.all(("aux",))) and _plan_of(verb) is None


def subject_of(verb: Token) -> Token | None:
    """The verb's own subject, or the one that it shares."""
    head = verb.head
    if own := verb.child(*_SUBJECTS):
        return head if own.word.lower in _RELATIVES and verb.dep == "relcl" else own
    if head is None or verb.child("expl"):
        return None
    if verb.dep in ("acl", "relcl"):
        if verb.tag != "VB":
            return head
        if _plan_of(verb) is None or head.child("poss"):
            return None
    if plan := _plan_of(verb):  # whoever approves a plan to buy is not the one who buys
        return subject_of(plan.head) if plan.head and lemma(plan.head) not in _JUDGING else None
    if verb.dep == "xcomp" and (lemma(head) in ASKING or lemma(head) in CAUSING):
        return head.child("dobj", "dative") or subject_of(head)
    return subject_of(head) if verb.dep in ("conj", "xcomp", "advcl", "ccomp", "acomp") else None


def _plan_of(verb: Token) -> Token | None:
    """The object that an infinitive spells out: "efforts" in "ends efforts to buy"."""
    head = verb.head
    if head is None or verb.tag != "VB" or verb.dep not in ("acl", "relcl", "advcl"):
        return None
    noun = head.child("dobj") if verb.dep == "advcl" else head
    return noun if noun and noun.dep == "dobj" and noun.word.lower in _PLANS else None


def _words_of_plan(plan: Token) -> list[str]:
    """Words that would give the verb the same modality as its plan has."""
    if plan.head and lemma(plan.head) in _THWARTING:
        return ["not"]
    return ["may"] if plan.word.lower in _TALKS or (plan.head and lemma(plan.head) in _WEIGHING) else []


def _is_denied(verb: Token, top: Token, sentence: Sentence) -> bool:
    """As in "nearly bought", "neither A nor B bought" and "no evidence that A bought"."""
    before = sentence[max(0, verb.index - 1)].word.lower
    if before in ("nearly", "almost") and verb.tag in ("VBD", "VBN", "VBZ"):
        return not direction(lemma(verb)) and lemma(verb) not in _GRADUAL  # "nearly doubled" is a rise
    subject = top.child(*_SUBJECTS)
    if subject is None:
        return False
    first = subject.left_edge().index
    words = [token.word.lower for token in sentence[max(0, first - 3) : min(first + 2, subject.index)]]
    if sentence[first].word.lower == "neither":
        return True
    return any(word == "no" and noun in _EVIDENCE for word, noun in zip(words, words[1:], strict=False))


def _has_content(saying: Token) -> bool:
    """Whether what is said follows the verb, as in "warns of risks", rather than standing before it."""
    topics = (child.word.lower in ("of", "about", "against") for child in saying.children)
    return bool(saying.child("dobj", "ccomp", "xcomp")) or any(topics)


def speaker_of(verb: Token) -> Token | None:
    """Who says so: the subject of "says", the noun after "according to", or a trailing source."""
    head = verb.head
    if head and verb.dep == "ccomp" and lemma(head) in SAYING and not is_passive(head):
        return subject_of(head)
    for child in verb.children:
        if child.dep == "source":
            return child
        if child.dep == "parataxis" and lemma(child) in SAYING and not _has_content(child):
            return child.child("nsubj")
        if child.word.lower == "according":
            return (child.child("prep") or child).child("pobj")
    return speaker_of(head) if head and verb.dep in ("conj", "xcomp", "advcl", "parataxis") else None
