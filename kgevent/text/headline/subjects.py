"""Where a headline clause's subject starts, and how well it suits a verb."""

from kgevent.text import wordlists
from kgevent.text.headline.candidates import Candidate
from kgevent.text.tree import Token

_CLAUSE_PREPOSITIONS = wordlists.words("grammar", "clause_prepositions")


def agreement(tokens: list[Token], start: int, verb: Candidate) -> float:
    """Log-odds that the words from `start` are this verb's subject: short ones that agree in number are best."""
    end = head = verb.start
    joined, names = False, 0
    for at in range(start, end):
        kind = tokens[at].word.kind
        if kind in ("preposition", "to", "relative") and at > start:
            head = at
            break
        joined |= kind == "conjunction" or (kind == "comma" and at < end - 1)
        names += tokens[at].is_name
    score = -0.15 * max(0, end - start - 4) - 0.8 * (head < end)
    noun = tokens[head - 1]
    if end == 1 and verb.form == "ing" and noun.word.verb in ("start", "keep", "stop", "avoid", "consider"):
        return -3.0  # an order: "Stop buying"
    if verb.form == "s" and noun.word.plural and not noun.is_name:
        return score - (0.7 if head - start > 1 else 1.5)  # "Norvale Systems" is singular
    if verb.form != "base":
        return score
    if noun.word.plural or noun.word.kind == "number":
        return score + 1.5 * (noun.word.plural and head == end and not noun.is_name)
    if joined:
        return score + 0.3
    if tokens[end - 1].word.plural:  # "jump in prices hit"
        return score - 1.0
    return score - (1.5 if names > 1 and noun.is_name else 3.5)  # names whose comma a feed dropped


def after_fronted_phrase(tokens: list[Token], start: int, end: int) -> int:
    """Where the subject starts in "After delays, Norvale" or, where a feed drops commas, "After delays Norvale"."""
    if tokens[start].word.kind != "preposition" and tokens[start].word.lower not in ("thanks", "due", "according"):
        return start
    for at in range(start + 1, end):
        if tokens[at].word.kind == "comma":
            return at + 1
    if tokens[start + 1].word.kind == "number":  # "Over 400 workers"
        return start
    names = [at for at in range(start + 2, end) if tokens[at].is_name and tokens[at - 1].word.kind == "content"]
    return next((at for at in reversed(names) if not tokens[at - 1].is_name), start)


def last_link(tokens: list[Token], start: int, end: int, commas: bool = True) -> int | None:
    """The last word that can join two clauses. The commas of a short list join none."""
    comma = None
    for at in range(end - 1, start - 1, -1):
        word = tokens[at].word
        if word.kind in ("subordinator", "question") or word.lower in _CLAUSE_PREPOSITIONS:
            return at if comma is None or _is_list(tokens[at + 1 : end]) else comma
        if commas and word.kind == "comma" and (comma is None or _is_list(tokens[at + 1 : end])):
            comma = at
    return comma


def _is_list(tokens: list[Token]) -> bool:
    if len(tokens) > 6 or tokens[-1].word.kind == "comma":
        return False
    plain = not any(token.word.kind in ("preposition", "to", "number") for token in tokens)
    return plain and (len(tokens) < 4 or tokens[-1].is_name)
