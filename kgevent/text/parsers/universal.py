"""Universal Dependencies trees, from CoNLL-U or Stanza, rearranged into the labels that the rules read.

UD makes content words the heads. The rules expect prepositions and copulas to be heads, as spaCy has them.
"""

from collections.abc import Sequence
from typing import NamedTuple

from kgevent.text.tokens.casing import repair_case
from kgevent.text.tokens.tree import Sentence, Token, link_children

MAX_TREE_WORDS = 250

_LABELS = {
    "root": "ROOT",
    "obj": "dobj",
    "iobj": "dative",
    "nsubj:pass": "nsubjpass",
    "aux:pass": "auxpass",
    "compound:prt": "prt",
    "acl:relcl": "relcl",
    "nmod:poss": "poss",
    "cc:preconj": "preconj",
    "obl": "npadvmod",
}
_OF_THE_CLAUSE = ("nsubj", "csubj", "aux", "neg", "mark", "advcl", "parataxis", "expl", "npadvmod", "ccomp", "cc")
_VERB_FORMS = (("Ger", "VBG"), ("Part|Tense=Pres", "VBG"), ("Part", "VBN"), ("Inf", "VB"))


class Annotation(NamedTuple):
    """A word's CoNLL-U columns. `head` counts from 1, and is 0 for the root."""

    upos: str
    xpos: str
    features: str
    head: int
    relation: str


def read_conllu(block: str, text: str) -> list[Sentence]:
    """The trees of a CoNLL-U block, with each word found in `text`. Raises ValueError if they are not trees."""
    sentences = []
    position = 0
    for lines in block.replace("\r\n", "\n").split("\n\n"):
        rows = [line.split("\t") for line in lines.split("\n") if line.partition("\t")[0].isdigit()]
        if len(rows) > MAX_TREE_WORDS:
            raise ValueError(f"a sentence has over {MAX_TREE_WORDS} words")
        tokens, annotations = [], []
        for _, form, _, upos, xpos, features, head, relation, *_ in rows:
            found = text.find(form, position, position + len(form) + 20)
            start, position = (found, found + len(form)) if found >= 0 else (position, position)
            tokens.append(Token(form.strip() or "_", start, position))
            annotations.append(Annotation(upos, xpos, features, int(head), relation))
        if tokens:
            repair_case(tokens)
            annotate(tokens, annotations)
            sentences.append(tokens)
    return sentences


def annotate(tokens: list[Token], annotations: Sequence[Annotation]) -> None:
    _check_tree([annotation.head for annotation in annotations])
    for token, annotation in zip(tokens, annotations, strict=True):
        token.head = tokens[annotation.head - 1] if annotation.head else None
        token.tag = _tag(annotation)
        token.dep = _label(token, annotation.relation)
    link_children(tokens)
    for rearrange in (_raise_copula, _raise_preposition, _move_conjunction):
        for token in tokens:
            if token.head:
                rearrange(token, token.head)
        link_children(tokens)


def _check_tree(heads: list[int]) -> None:
    for word in range(1, len(heads) + 1):
        for _ in range(len(heads) + 1):
            if not 0 < word <= len(heads):
                break
            word = heads[word - 1]
        if word:
            raise ValueError("the heads do not form a tree")


def _tag(annotation: Annotation) -> str:
    if annotation.upos not in ("VERB", "AUX") or annotation.xpos.startswith(("VB", "MD")):
        return annotation.xpos if annotation.xpos.isalpha() else annotation.upos
    features = annotation.features.split("|")
    matches = (tag for form, tag in _VERB_FORMS if all(part in features for part in f"VerbForm={form}".split("|")))
    return next(matches, "VBZ")


def _label(token: Token, relation: str) -> str:
    if relation == "advmod" and token.word.kind == "negation":
        return "neg"
    if relation == "mark" and token.word.kind == "to":
        return "aux"
    if relation == "xcomp" and not token.tag.startswith("VB"):
        return "acomp" if token.tag.startswith(("JJ", "ADJ")) else "oprd"
    general = relation.partition(":")[0]
    return _LABELS.get(relation) or _LABELS.get(general, general)


def _raise_copula(verb: Token, predicate: Token) -> None:
    if verb.dep != "cop":
        return
    verb.head, verb.dep = predicate.head, "xcomp" if predicate.dep in ("oprd", "acomp") else predicate.dep
    for child in predicate.children:
        is_clause = child.dep == "conj" and (child.tag.startswith("VB") or child.child("cop", "nsubj"))
        if child is not verb and (child.index < verb.index or child.dep in _OF_THE_CLAUSE or is_clause):
            child.head = verb
    predicate.attach(
        verb, "npadvmod" if predicate.child("case") else "acomp" if predicate.tag.startswith(("JJ", "ADJ")) else "attr"
    )


def _raise_preposition(preposition: Token, noun: Token) -> None:
    before_noun = preposition.dep == "case" and noun.dep in ("npadvmod", "nmod")
    before_gerund = preposition.dep == "mark" and noun.tag == "VBG" and not noun.child("nsubj")
    if (head := noun.head) and (before_noun or before_gerund) and preposition.index < noun.index:
        is_agent = preposition.word.lower == "by" and head.tag == "VBN" and not head.child("nsubj")
        preposition.attach(head, "agent" if is_agent else "prep")
        noun.attach(preposition, "pobj" if before_noun else "pcomp")
        for child in noun.children:
            if child.index < preposition.index:
                child.head = preposition


def _move_conjunction(conjunction: Token, conjunct: Token) -> None:
    if conjunction.dep == "cc" and conjunct.dep == "conj":
        conjunction.head = conjunct.head
