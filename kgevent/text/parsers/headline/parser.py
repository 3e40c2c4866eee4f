"""Build a headline's dependency tree, in the labels that the statistical parsers use."""

from typing import Final

from kgevent.text.lexicon.words import LIKELY_VERB
from kgevent.text.parsers.headline.candidates import VerbGroup, find_candidates
from kgevent.text.parsers.headline.clauses import Clause
from kgevent.text.parsers.headline.evidence import Evidence
from kgevent.text.parsers.headline.phrases import attach_complements, noun_with_phrases
from kgevent.text.parsers.headline.search import choose_clauses, clause_ends
from kgevent.text.rules.actions import SAYING
from kgevent.text.tokens.tree import Token
from kgevent.text.tokens.wire import SOURCES

_TAGS: Final = {"s": "VBZ", "base": "VBP", "past": "VBD", "ing": "VBG"}
_LONGEST_SOURCE: Final = 8


def parse_headline(tokens: list[Token], name_penalty: float, root: Token | None = None) -> Token | None:
    """Parse each part between colons, semicolons and dashes, and return the last main verb.

    A part with no verb is a topic or a source. `root` is the main verb of the words before `tokens`, if any.
    """
    for token in tokens:
        token.head, token.dep, token.tag = None, "", ""
    topic = None
    parts = _parts(tokens)
    for mark, part in parts:
        is_source = (
            root and mark not in (";", ",") and part is parts[-1][1] and (mark == "according" or _names_source(part))
        )
        candidates = [] if is_source or mark == "," else find_candidates(Evidence(part, name_penalty))
        if clauses := choose_clauses(part, candidates, bool(root or topic)):
            verb, first = _attach_clauses(part, clauses), clauses[0]
            has_subject = first.subject < first.verb.start or part[0].word.kind == "question"
            is_order = first.verb.form == "base" and not (root and root.tag == "VBP" and mark == ";")
            borrows_subject = not has_subject and not is_order and (first.verb.form != "ing" or mark != ":")
            if root and root.word.verb == "say" and mark == ":":
                verb.attach(root, "ccomp")
            elif root:
                verb.attach(root, "conj" if borrows_subject else "parataxis")
            elif topic and borrows_subject:
                topic.attach(verb, "nsubjpass" if first.verb.passive else "nsubj")
            root = root if root and borrows_subject else verb
        elif noun := noun_with_phrases(part):
            if root and is_source:
                noun.attach(root, "source")
            elif not root:
                topic = noun
    return root


def _parts(tokens: list[Token]) -> list[tuple[str, list[Token]]]:
    """The stretches between strong marks, each with the mark before it, less quotes and bracketed asides."""
    parts: list[tuple[str, list[Token]]] = [("", [])]
    in_brackets = False
    for at, token in enumerate(tokens):
        kind = token.word.kind
        if kind == "to" and at > 2 and tokens[at - 1].word.lower == "according" and _closes(tokens[at:]):
            parts[-1][1][-1:] = []
            parts.append(("according", []))
        elif kind in ("opening", "closing"):
            in_brackets = kind == "opening" and token is not tokens[0]
        elif (kind == "break" or (kind == "comma" and at > 1 and _is_bare_move(tokens[at + 1 :]))) and not in_brackets:
            parts.append((token.word.lower, []))
        elif kind not in ("quote", "symbol") and not in_brackets:
            parts[-1][1].append(token)
    return [part for part in parts if part[1]]


def _is_bare_move(tokens: list[Token]) -> bool:
    """As in ", orders down" and ", net profit up 5% on demand", which state a fact with no verb."""
    at = next((at for at, token in enumerate(tokens[:5]) if token.word.lower in ("up", "down", "flat")), 0)
    if not at or any(token.word.kind not in ("content", "adjective") for token in tokens[:at]):
        return False
    noun = tokens[at - 1].word
    if noun.verb_odds > 0 or any(token.word.verb_odds >= LIKELY_VERB for token in tokens):
        return False
    return at + 1 == len(tokens) or tokens[at + 1].word.kind in ("number", "preposition", "break", "adverb")


def _closes(tokens: list[Token]) -> bool:
    return not any(token.word.kind in ("comma", "break") for token in tokens[:-1])


def _names_source(tokens: list[Token]) -> bool:
    """A short run of names, or a word such as "sources", with no likely verb in it."""
    if any(token.word.lower == "citing" for token in tokens[:4]):
        return True
    if len(tokens) > _LONGEST_SOURCE or any(
        token.word.verb_odds > LIKELY_VERB and not token.is_name for token in tokens[:-1]
    ):
        return False
    ends_name = next((at for at, token in enumerate(tokens) if token.word.kind == "comma"), len(tokens))
    return tokens[-1].word.lower in SOURCES or all(token.is_name for token in tokens[:ends_name])


def _attach_clauses(tokens: list[Token], clauses: list[Clause]) -> Token:
    """Returns the first verb, on which the others hang."""
    for clause, end in zip(clauses, clause_ends(clauses, tokens), strict=True):
        verb = _attach_auxiliaries(tokens, clause.verb)
        before, after = tokens[clause.subject : clause.verb.start], tokens[clause.verb.at + 1 : end]
        is_inverted = clause.before and verb.word.verb == "say" and not before and clause is clauses[-1]
        if subject := noun_with_phrases(after if is_inverted else before):  # "..., says Ruiz"
            subject.attach(verb, "nsubjpass" if clause.verb.passive else "nsubj")
        if not is_inverted:
            attach_complements(after, verb)
        _attach_opening(tokens[clause.start : clause.subject], verb)
        if clause.before:
            verb.attach(_governor(tokens, clause, clause.before), "parataxis" if is_inverted else clause.dep)
    return tokens[clauses[0].verb.at]


def _attach_opening(tokens: list[Token], verb: Token) -> None:
    """What stands before the subject: a question's auxiliary, a linking word or a fronted phrase."""
    if tokens and tokens[-1].word.kind in ("modal", "auxiliary"):
        tokens.pop().attach(verb, "aux")
    if len(tokens) == 1:
        tokens[0].attach(verb, "punct" if tokens[0].word.kind == "comma" else "mark")
    elif tokens and tokens[0].word.kind == "preposition":
        attach_complements(tokens, verb)


def _attach_auxiliaries(tokens: list[Token], group: VerbGroup) -> Token:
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
        leaves_report = clause.verb.form == "s" or tokens[clause.verb.at].word.verb in SAYING
        while before.before and (
            before.dep in ("xcomp", "relcl", "advcl") or (before.dep == "ccomp" and leaves_report)
        ):
            before = before.before
    return tokens[before.verb.at]
