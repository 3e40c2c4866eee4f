"""What a verb takes from the words above it: its subject, auxiliaries, control verbs and speaker."""

from typing import NamedTuple

from kgevent.text import wordlists
from kgevent.text.actions import ASKING, CAUSING, CONTROL, SAYING
from kgevent.text.tree import Sentence, Token

_PURPOSES = wordlists.words("headlines", "purposes")
_DOUBTING = wordlists.words("verbs", "doubting")
_CONTRACTIONS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have"}
_SUBJECTS = ("nsubj", "nsubjpass", "csubj")
_LEADS = ("aux", "auxpass", "neg")
_RELATIVES = ("that", "which", "who", "whom")


class Chain(NamedTuple):
    """A verb with the control verbs and auxiliaries above it: "does not plan to buy"."""

    verb: Token
    top: Token  # "plan"
    first: Token  # "does"
    words: list[str]  # those that bear on negation and modality
    doubted: bool  # in a question, a condition or a request


def lemma(verb: Token) -> str:
    word = verb.word
    if verb.tag == "VB" and word.lower in ("found", "lay", "wound"):
        return word.lower
    return _CONTRACTIONS.get(word.lower) or word.verb or word.lower


def is_passive(verb: Token) -> bool:
    if verb.child("auxpass", "nsubjpass", "agent"):
        return True
    if verb.tag != "VBN" or verb.child("nsubj") or any(aux.word.verb == "have" for aux in verb.all(_LEADS)):
        return False
    if verb.dep == "conj" and verb.head and verb.child("dobj"):
        return is_passive(verb.head)
    return verb.dep != "conj" or verb.head is None or verb.head.tag != "VBN" or is_passive(verb.head)


def controller(verb: Token) -> Token | None:
    """The word that only gives this verb its modality: "plans" or "likely" in "plans to buy", "is likely to buy"."""
    head = verb.head
    if head is None:
        return None
    if verb.dep == "acomp":
        return head if verb.word.lower in CONTROL and verb.child("xcomp") else None
    if verb.dep != "xcomp" or head.child("dobj"):
        return None
    if head.word.lower not in CONTROL and lemma(head) not in CONTROL:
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
    leads = [child for link in links for child in link.children if child.index < link.index and _leads(child)]
    tokens = sorted([*leads, *links[1:]], key=lambda token: token.index)
    subject = top.child(*_SUBJECTS)
    first = next((token for token in tokens if not subject or token.index > subject.index), verb)
    first = first if first.index < verb.index else verb
    words = [token.word.lower for token in tokens if not _is_not_only(token, sentence)]
    before = [token.word.lower for token in sentence[max(0, verb.index - 3) : verb.index]]
    if "longer" in before and "no" in before and "no" not in words or (before[:1] == ["no"] and before[-1] == "to"):
        words.append("not")  # "no longer sells", "no plans to sell"
    if "longer" in words and "no" in words:
        words = [*words, "not"] if words.index("no") + 1 != words.index("longer") else words
    if top.dep == "conj" and top.head and not subject and not leads and top.tag in ("VB", "VBN", "VBG"):
        words = [*_shared_words(top, top.head, sentence), *words]
    return Chain(verb, top, first, words, _is_doubted(top, sentence))


def _leads(token: Token) -> bool:
    return token.dep in _LEADS or (token.dep == "advmod" and token.word.lower in ("likely", "possibly", "probably"))


def _is_not_only(token: Token, sentence: Sentence) -> bool:
    following = sentence[token.index + 1 : token.index + 2]
    return token.dep == "neg" and bool(following) and following[0].word.lower in ("only", "just")


def _shared_words(verb: Token, sibling: Token, sentence: Sentence) -> list[str]:
    """ "will buy A and sell B": both are planned. Only "or" shares a negation too."""
    words = chain_of(sibling, sentence).words
    joint = sibling.child("cc") or verb.child("mark")
    return words if joint and joint.word.lower in ("or", "nor") else [w for w in words if w not in ("not", "n't", "never")]


def _is_doubted(top: Token, sentence: Sentence) -> bool:
    if sentence[-1].word.lower == "?" and top.head is None:
        return True
    if any(mark.word.lower in ("if", "unless", "whether") for mark in top.all(("mark",))):
        return True
    governor = lemma(top.head) if top.head else ""
    return (top.dep == "ccomp" and governor in _DOUBTING) or (top.dep == "xcomp" and governor in ASKING)


def subject_of(verb: Token, sentence: Sentence) -> Token | None:
    """The verb's own subject, or the one that it shares."""
    head = verb.head
    if own := verb.child(*_SUBJECTS):
        return head if own.word.lower in _RELATIVES and verb.dep == "relcl" else own
    if head is None or verb.child("expl"):
        return None
    if verb.dep in ("acl", "relcl"):
        if verb.tag != "VB":
            return head
        is_plan = head.word.lower in _PURPOSES and head.head and head.dep == "dobj"
        return subject_of(head.head, sentence) if is_plan and head.head else None
    if verb.dep == "xcomp" and (lemma(head) in ASKING or lemma(head) in CAUSING):
        return head.child("dobj") or subject_of(head, sentence)
    if verb.dep == "pcomp":
        return subject_of(head.head, sentence) if head.head and head.head.tag.startswith("VB") else None
    return subject_of(head, sentence) if verb.dep in ("conj", "xcomp", "advcl", "ccomp", "acomp") else None


def speaker_of(verb: Token, sentence: Sentence) -> Token | None:
    """Who says so: the subject of "says", the noun after "according to", or a trailing source."""
    head = verb.head
    if head and verb.dep == "ccomp" and lemma(head) in SAYING and not is_passive(head):
        return subject_of(head, sentence)
    for child in verb.children:
        if child.dep == "source":
            return child
        if child.dep in ("parataxis", "conj") and lemma(child) in SAYING and not child.child("dobj", "ccomp", "xcomp"):
            if speaker := child.child("nsubj") or (child.dep == "conj" and None):
                return speaker
        if child.word.lower == "according" and (to := child.child("prep") or child):
            return to.child("pobj")
    return speaker_of(head, sentence) if head and verb.dep in ("conj", "xcomp", "advcl", "parataxis") else None
