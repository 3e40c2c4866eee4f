"""Choose a headline's verbs: the chain of clauses with the highest total score, by dynamic programming."""

import math
from typing import Final, NamedTuple

from kgevent import tracing
from kgevent.text.parsers.headline import weights
from kgevent.text.parsers.headline.candidates import VerbGroup
from kgevent.text.parsers.headline.clauses import Clause, first_clause
from kgevent.text.parsers.headline.joins import FINITE, next_clause
from kgevent.text.tokens.tree import Token

# Below these scores, a word may be a noun of the next verb's subject.
_WEAK_BEFORE_VERB: Final = 2.5
_WEAK_AS_FIRST_WORD: Final = 4


class Choice(NamedTuple):
    """For a trace: the best chain that ends in each possible verb, and the clauses that won."""

    tokens: list[Token]
    chains: list[Clause]
    chosen: list[Clause]


def choose_clauses(tokens: list[Token], candidates: list[VerbGroup], has_topic: bool) -> list[Clause]:
    """The best chain, or none. Each chosen verb's token is told how sure the choice is."""
    chains: list[Clause] = []  # for each candidate, the best chain that ends in it
    for verb in candidates:
        earlier = [clause for clause in chains if clause.verb.at < verb.start]
        best = first_clause(tokens, verb, has_topic)
        passed_over = max([0.0, *(clause.total for clause in earlier if not _may_be_in_subject(clause, verb))])
        passing = weights.PASSES_OVER_FOR_FINITE if verb.form in FINITE else weights.PASSES_OVER
        best.total = min(best.score, weights.FIRST_VERB_AT_MOST) + weights.HAS_A_VERB + passing * passed_over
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
        tokens[clause.verb.at].confidence = _confidence(clause, end, candidates)
    if tracing.notes is not None:
        tracing.notes.append(Choice(tokens, chains, chosen))
    return chosen


def _may_be_in_subject(clause: Clause, verb: VerbGroup) -> bool:
    """As "cuts" does in "Job cuts to hurt", and "Express" in "Express Mail to close"."""
    if clause.verb.at + 1 == verb.start and clause.verb.form in ("s", "base"):
        return verb.form in ("to", "participle") or clause.verb.score < _WEAK_BEFORE_VERB
    return clause.verb.at == 0 and clause.verb.form == "base" and clause.verb.score < _WEAK_AS_FIRST_WORD


def clause_ends(clauses: list[Clause], tokens: list[Token]) -> list[int]:
    return [*(clause.start for clause in clauses[1:]), len(tokens)][: len(clauses)]


def _confidence(clause: Clause, end: int, candidates: list[VerbGroup]) -> float:
    """A clause is doubtful if it scores low, if a rival verb lies inside it, or if its verb is not a plain present."""
    verb = clause.verb
    rivals = (other.score for other in candidates if clause.subject <= other.at < end and other.at != verb.at)
    rivalry = max(0.0, max(rivals, default=-math.inf) - weights.CONFIDENCE_RIVAL_FROM)
    odds = min(clause.score, weights.CONFIDENCE_AT_MOST) + weights.CONFIDENCE_RIVAL * rivalry
    place = weights.CONFIDENCE_FIRST_CLAUSE if clause.before is None else weights.CONFIDENCE_LATER_CLAUSE
    odds += place + weights.CONFIDENCE_PRESENT_TENSE * (verb.form == "s")
    return 1 / (1 + math.exp(-weights.CONFIDENCE_SLOPE * odds))
