"""Choose a headline's verbs: the chain of clauses with the highest total score, by dynamic programming."""

import math

from kgevent.text.parsers.headline.candidates import VerbGroup
from kgevent.text.parsers.headline.clauses import Clause, first_clause
from kgevent.text.parsers.headline.joins import FINITE, next_clause
from kgevent.text.tokens.tree import Token

_NEEDS_VERB = 2.5  # most headlines have one
_SURE = 5.0  # no first verb scores more, so that a late one cannot outbid a good chain


def choose_clauses(tokens: list[Token], candidates: list[VerbGroup], has_topic: bool) -> list[Clause]:
    """The best chain, or none. Each chosen verb's token is told how sure the choice is."""
    chains: list[Clause] = []  # for each candidate, the best chain that ends in it
    for verb in candidates:
        earlier = [clause for clause in chains if clause.verb.at < verb.start]
        best = first_clause(tokens, verb, has_topic)
        passed_over = max([0.0, *(clause.total for clause in earlier if not _may_be_in_subject(clause, verb))])
        best.total = min(best.score, _SURE) + _NEEDS_VERB - (0.15 if verb.form in FINITE else 0.7) * passed_over
        for before in earlier:
            if (clause := next_clause(tokens, before, verb)) and before.total + clause.score > best.total:
                clause.before, clause.total, best = before, before.total + clause.score, clause
        chains.append(best)
    last = max(chains, key=lambda clause: clause.total, default=None)
    chosen: list[Clause] = []
    while last and (chosen or last.total > 0):
        chosen.insert(0, last)
        last = last.before
    for clause, end in zip(chosen, clause_ends(chosen, tokens), strict=True):
        tokens[clause.verb.at].sureness = _sureness(clause, end, candidates)
    return chosen


def _may_be_in_subject(clause: Clause, verb: VerbGroup) -> bool:
    """As "cuts" does in "Job cuts to hurt", and "Express" in "Express Mail to close"."""
    if clause.verb.at + 1 == verb.start and clause.verb.form in ("s", "base"):
        return verb.form in ("to", "participle") or clause.verb.score < 2.5
    return clause.verb.at == 0 and clause.verb.form == "base" and clause.verb.score < 4


def clause_ends(clauses: list[Clause], tokens: list[Token]) -> list[int]:
    return [*(clause.start for clause in clauses[1:]), len(tokens)][: len(clauses)]


def _sureness(clause: Clause, end: int, candidates: list[VerbGroup]) -> float:
    """A clause is doubtful if it scores low, if a rival verb lies inside it, or if its verb is not a plain present."""
    verb = clause.verb
    rivals = (other.score for other in candidates if clause.subject <= other.at < end and other.at != verb.at)
    odds = min(clause.score, 4.0) - 0.5 * max(0.0, 1.5 + max(rivals, default=-1.5))
    odds += (1.5 if clause.before is None else 0.5) + (verb.form == "s")
    return 1 / (1 + math.exp(-0.6 * odds))
