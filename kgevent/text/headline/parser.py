"""Build a headline's dependency tree, in the labels that the statistical parsers use."""

import math

from kgevent.text.actions import SAYING
from kgevent.text.headline.candidates import Candidate, find_candidates
from kgevent.text.headline.clauses import Clause, choose_clauses
from kgevent.text.headline.phrases import attach_complements, noun_with_phrases
from kgevent.text.tree import Sentence, Token, link_children
from kgevent.text.wire import SOURCES

_TAGS = {"s": "VBZ", "base": "VBP", "past": "VBD", "ing": "VBG"}
_LONGEST_SOURCE = 6


def parse_headline(sentence: Sentence, capitals_mark_names: bool) -> None:
    """Parse each part between colons, semicolons and dashes. A part with no verb is a topic or a source."""
    for token in sentence:
        token.head, token.dep, token.tag = None, "", ""
    root = topic = None
    parts = _parts(sentence)
    for number, (mark, tokens) in enumerate(parts):
        is_source = root and mark != ";" and number == len(parts) - 1 and _names_source(tokens)
        candidates = [] if is_source else find_candidates(tokens, capitals_mark_names)
        if clauses := choose_clauses(tokens, candidates, bool(root or topic)):
            verb = _attach_clauses(tokens, clauses)
            has_subject = clauses[0].subject < clauses[0].verb.start
            if root and not has_subject:
                verb.attach(root, "conj" if mark == ";" else "ccomp" if root.word.verb in SAYING else "conj")
            elif root:
                verb.attach(root, "ccomp" if mark == ":" and root.word.verb == "say" else "parataxis")
            elif topic and not has_subject and clauses[0].verb.form != "base":
                topic.attach(verb, "nsubjpass" if clauses[0].verb.passive else "nsubj")
            root = verb if has_subject or not root else root
        elif noun := noun_with_phrases(tokens):
            if root and is_source:
                noun.attach(root, "source")
            elif not root:
                topic = noun
    link_children(sentence)


def _parts(sentence: Sentence) -> list[tuple[str, list[Token]]]:
    """The stretches between strong marks, each with the mark before it, less quotes and bracketed asides."""
    parts: list[tuple[str, list[Token]]] = [("", [])]
    in_brackets = False
    for token in sentence:
        kind = token.word.kind
        if kind in ("opening", "closing"):
            in_brackets = kind == "opening" and token is not sentence[0]
        elif kind == "break" and not in_brackets:
            parts.append((token.word.lower, []))
        elif kind not in ("quote", "symbol") and not in_brackets:
            parts[-1][1].append(token)
    return [part for part in parts if part[1]]


def _names_source(tokens: list[Token]) -> bool:
    if len(tokens) > _LONGEST_SOURCE or any(token.word.verb_odds > 2 and not token.is_name for token in tokens[:-1]):
        return False
    return tokens[-1].word.lower in SOURCES or all(token.is_name or token.word.kind == "comma" for token in tokens)


def _attach_clauses(tokens: list[Token], clauses: list[Clause]) -> Token:
    """Returns the first verb, on which the others hang."""
    for clause, end in zip(clauses, [*(clause.start for clause in clauses[1:]), len(tokens)], strict=True):
        verb = _attach_auxiliaries(tokens, clause.verb)
        verb.sureness = 1 / (1 + math.exp(-0.6 * (clause.score + (0.5 if clause.before else 1.5))))
        if subject := noun_with_phrases(tokens[clause.subject : clause.verb.start]):
            subject.attach(verb, "nsubjpass" if clause.verb.passive else "nsubj")
        opening = tokens[clause.start : clause.subject]
        if len(opening) == 1:
            opening[0].attach(verb, "punct" if opening[0].word.kind == "comma" else "mark")
        elif opening and opening[0].word.kind == "preposition":
            attach_complements(opening, verb)
        attach_complements(tokens[clause.verb.at + 1 : end], verb)
        if clause.before:
            verb.attach(_governor(tokens, clause, clause.before), clause.dep)
    return tokens[clauses[0].verb.at]


def _attach_auxiliaries(tokens: list[Token], group: Candidate) -> Token:
    verb = tokens[group.at]
    verb.tag = "VBN" if group.passive else _TAGS.get(group.form) or ("VBG" if verb.word.form == "ing" else "VB")
    for token in tokens[group.start : group.at]:
        token.attach(verb, {"negation": "neg", "adverb": "advmod"}.get(token.word.kind, "aux"))
    return verb


def _governor(tokens: list[Token], clause: Clause, before: Clause) -> Token:
    """The word that a later clause hangs on."""
    if clause.dep == "relcl":
        noun = tokens[clause.start - 1 - (tokens[clause.start - 1].word.kind == "comma")]
        return noun.head if noun.head and noun.dep == "compound" else noun
    if clause.dep == "parataxis" or (clause.dep == "conj" and clause.verb.form != "base"):
        while before.before and before.dep in ("xcomp", "relcl", "advcl", "ccomp"):
            if before.dep == "ccomp" and tokens[clause.verb.at].word.verb not in SAYING and clause.verb.form != "s":
                break
            before = before.before
    return tokens[before.verb.at]
