"""Choose a headline's verbs: the chain of candidates whose scores, and ways of joining, sum highest."""

from dataclasses import dataclass

from kgevent.text import wordlists
from kgevent.text.actions import ASKING, CAUSING, CONTROL, INTRANSITIVE, SAYING, SURELY_SAYING
from kgevent.text.headline.candidates import IMPOSSIBLE, Candidate
from kgevent.text.tree import Token

_NEEDS_VERB = 2.5  # most headlines have one
_CLAUSE_PREPOSITIONS = wordlists.words("grammar", "clause_prepositions")
_PURPOSES = wordlists.words("headlines", "purposes")
_FINITE = ("s", "base", "past", "auxiliary")
_NOT_SUBJECT_START = ("preposition", "to", "particle", "possessive", "conjunction", "comma")


@dataclass(slots=True)
class Clause:
    """A chosen verb. Its subject runs from `subject` to the verb; the clause before it ends at `start`."""

    verb: Candidate
    dep: str  # how it hangs on the clause before
    start: int
    subject: int
    score: float
    before: "Clause | None" = None
    total: float = 0.0


def choose_clauses(tokens: list[Token], candidates: list[Candidate], has_topic: bool) -> list[Clause]:
    """`has_topic`: an earlier part of the headline can lend its subject."""
    chains: list[Clause] = []
    for verb in candidates:
        best = _first_clause(tokens, verb, has_topic)
        best.total = best.score + _NEEDS_VERB
        for before in chains:
            if before.verb.at < verb.start and (clause := _next_clause(tokens, before, verb)):
                clause.before, clause.total = before, before.total + clause.score
                if clause.total > best.total:
                    best = clause
        if best.total > IMPOSSIBLE / 2:
            chains.append(best)
    last = max(chains, key=lambda clause: clause.total, default=None)
    chosen = []
    while last and (chosen or last.total > 0):
        chosen.append(last)
        last = last.before
    return chosen[::-1]


def _first_clause(tokens: list[Token], verb: Candidate, has_topic: bool) -> Clause:
    link = _last_link(tokens, 0, verb.start, commas=False)
    subject = 0 if link is None else link + 1
    if subject < verb.start and tokens[subject].word.kind == "preposition":
        subject = _after_fronted_phrase(tokens, subject, verb.start)
    if subject == verb.start:
        return Clause(verb, "ROOT", 0, subject, verb.score + _without_subject(verb, has_topic and not subject))
    last = tokens[verb.start - 1].word
    score = verb.score + _agreement(tokens, subject, verb)
    if last.kind in ("conjunction", "relative") or (last.kind == "comma" and not _has_comma(tokens, verb.start - 1)):
        score -= 3.0
    if verb.form == "to" and last.lower in _PURPOSES:
        score -= 1.5
    return Clause(verb, "ROOT", 0, subject, score)


def _has_comma(tokens: list[Token], end: int) -> bool:
    return any(token.word.kind == "comma" for token in tokens[:end])


def _without_subject(verb: Candidate, has_topic: bool) -> float:
    if has_topic:
        return -2.0 if verb.form in ("base", "ing") else -1.0
    return {"auxiliary": -3.0, "to": -3.0, "base": -3.5}.get(verb.form, -4.5)


def _after_fronted_phrase(tokens: list[Token], start: int, end: int) -> int:
    """Where the subject starts in "After delays, Norvale" or, where a feed drops commas, "After delays Norvale"."""
    for at in range(start + 1, end):
        if tokens[at].word.kind == "comma":
            return at + 1
    if tokens[start + 1].word.kind == "number":  # "Over 400 workers"
        return start
    names = [at for at in range(start + 2, end) if tokens[at].is_name and tokens[at - 1].word.kind == "content"]
    return next((at for at in reversed(names) if not tokens[at - 1].is_name), start)


def _last_link(tokens: list[Token], start: int, end: int, commas: bool = True) -> int | None:
    """The last word that can join two clauses. A comma counts only where no such word precedes a list."""
    comma = None
    for at in range(end - 1, start - 1, -1):
        word = tokens[at].word
        if word.kind in ("subordinator", "question") or word.lower in _CLAUSE_PREPOSITIONS:
            return comma if comma is not None and not _is_list(tokens, at + 1, end) else at
        if commas and word.kind == "comma" and (comma is None or _is_list(tokens, at + 1, end)):
            comma = at
    return comma


def _is_list(tokens: list[Token], start: int, end: int) -> bool:
    """Short names with commas between them."""
    return end - start < 7 and (end - start < 4 or tokens[start].is_name) and tokens[end - 1].word.kind != "comma" and not any(
        token.word.kind in ("preposition", "to") for token in tokens[start:end]
    )


def _agreement(tokens: list[Token], start: int, verb: Candidate) -> float:
    """How well the words from `start` make a subject for this verb."""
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
    if verb.form == "s":
        if noun.word.plural and not noun.is_name and head - start > 0:
            return score - (0.5 if names or head - start > 1 and tokens[start].repaired.istitle() else 1.5)
    elif verb.form == "base":
        if noun.word.plural or noun.word.kind == "number":
            return score + (1.5 if noun.word.plural and head == end else 0.0)
        if joined:
            return score + 0.5
        return score - (1.5 if names > 1 and noun.is_name else 3.5)  # names whose comma a feed dropped
    return score


def _next_clause(tokens: list[Token], before: Clause, verb: Candidate) -> Clause | None:
    start, end = before.verb.at + 1, verb.start
    governor = tokens[before.verb.at].word.verb
    if start == end:
        return _adjacent_verb(governor, before, verb)
    last = tokens[end - 1].word
    if last.kind in ("comma", "conjunction") or last.lower == "but":
        return _coordinated_verb(tokens, before, verb)
    if last.kind == "relative" and verb.form in _FINITE and end - start > 1:
        return Clause(verb, "relcl", end - 1, end - 1, verb.score - 0.5)
    link = _last_link(tokens, start, end)
    if link == end - 1:
        return None
    options = [_linked_clause(tokens, link, verb)] if link is not None else []
    if governor in SAYING and (link is None or tokens[link].word.kind == "comma"):
        options.append(_reported_clause(tokens, governor, start, verb))
    if verb.form == "to":
        options.append(_infinitive(governor, last.lower, verb))
    elif link is None:
        options.append(_unmarked_clause(tokens, before, verb))
    return max(filter(None, options), key=lambda clause: clause.score, default=None)


def _adjacent_verb(governor: str, before: Clause, verb: Candidate) -> Clause | None:
    """ "plans to buy", "keeps rising", "helps lift", "says will buy"."""
    at = verb.start
    if governor in SURELY_SAYING and not before.verb.passive:
        return Clause(verb, "ccomp", at, at, verb.score - (3.0 if verb.form in ("base", "ing") else 1.0))
    if verb.form == "to":
        return Clause(verb, "xcomp" if governor in CONTROL else "advcl", at, at, verb.score - 0.5)
    if verb.form == "ing" and governor in CONTROL:
        return Clause(verb, "xcomp", at, at, verb.score + 0.5)
    if (verb.form, governor) in (("base", "help"), ("participle", "get")):
        return Clause(verb, "xcomp", at, at, verb.score)
    if governor in SAYING and verb.form == "auxiliary":
        return Clause(verb, "ccomp", at, at, verb.score - 1.0)
    return None


def _main_form(clause: Clause) -> str:
    """The form that a verb coordinated with this clause, or with the one that it depends on, would have."""
    while clause.before and clause.subject == clause.verb.start and clause.dep != "conj":
        clause = clause.before
    return clause.verb.form


def _coordinated_verb(tokens: list[Token], before: Clause, verb: Candidate) -> Clause:
    """ "buys Brightwell, cuts jobs"."""
    at = verb.start
    forms = {before.verb.form, _main_form(before)}
    if tokens[verb.at].word.verb in SAYING and verb.at < len(tokens) - 1 and verb.form in ("s", "past"):
        cost = 0.5
    elif verb.form in forms or verb.form in ("auxiliary", "to"):
        cost = 1.0
    elif verb.form == "base":
        cost = 1.5 if forms & {"to", "auxiliary"} else 5.0
    else:
        cost = 1.5 if verb.form != "ing" and "base" not in forms else 3.5
    return Clause(verb, "conj", at - 1, at, verb.score - cost)


def _linked_clause(tokens: list[Token], link: int, verb: Candidate) -> Clause | None:
    """ "as costs rise", ", shares fall"."""
    if tokens[link + 1].word.kind in _NOT_SUBJECT_START:
        return None
    word = tokens[link].word
    cost = 1.5 if word.kind == "comma" else 1.0 if word.lower == "after" else 0.3
    if verb.form in ("to", "ing"):
        cost += 1.0 if word.kind == "comma" else 2.5
    score = verb.score - cost + _agreement(tokens, link + 1, verb)
    return Clause(verb, "parataxis" if word.kind == "comma" else "advcl", link, link + 1, score)


def _reported_clause(tokens: list[Token], governor: str, start: int, verb: Candidate) -> Clause | None:
    """ "says Brightwell cut jobs", "expects sales to rise", "sees sales rising"."""
    subject = next((at + 1 for at in range(start, verb.start - 1) if tokens[at].word.lower == "that"), start)
    if tokens[subject].word.kind in _NOT_SUBJECT_START or (governor == "tell" and verb.form == "to"):
        return None
    if governor in SURELY_SAYING or subject > start:
        cost = -1.5 if verb.form != "ing" else -0.5
    elif verb.form in ("to", "ing"):
        cost = -1.0 if governor in ("expect", "see") else 2.5
    else:
        cost = 3.5 if governor in ("report", "announce", "see", "expect", "forecast", "add") else 1.0
    return Clause(verb, "ccomp", start, subject, verb.score - cost + _agreement(tokens, subject, verb))


def _infinitive(governor: str, last_word: str, verb: Candidate) -> Clause:
    """ "urges Norvale to sell", "signs deal to buy", "cuts jobs to save costs"."""
    controls_object = governor in ASKING or governor in CAUSING
    cost = 0.5 if controls_object or last_word in _PURPOSES else 1.8
    return Clause(verb, "xcomp" if controls_object else "advcl", verb.start, verb.start, verb.score - cost)


def _unmarked_clause(tokens: list[Token], before: Clause, verb: Candidate) -> Clause | None:
    """A clause after "and", or after a comma that the feed dropped: "cuts jobs [,] shares fall"."""
    start, end = before.verb.at + 1, verb.start
    word, last = tokens[verb.at].word, tokens[end - 1]
    for at in range(end - 2, start - 1, -1):
        if tokens[at].word.lower == "and" and verb.form in _FINITE:
            return Clause(verb, "conj", at, at + 1, verb.score - 3.0 + _agreement(tokens, at + 1, verb))
    if _main_form(before) in ("participle", "ing") or last.word.kind not in ("content", "number", "particle"):
        return None
    ends = verb.at == len(tokens) - 1
    has_own_subject = (
        (verb.form in ("base", "past") and last.word.plural and word.verb in INTRANSITIVE)
        or (verb.form in ("s", "past") and word.verb in (INTRANSITIVE if last.word.lower == "stock" else ()))
        or (ends and (word.lower == "seen" or word.verb == "say"))
    )
    if has_own_subject:
        return Clause(verb, "parataxis", end - 1, end - 1, verb.score - (1.0 if word.lower == "seen" else 1.8))
    if verb.form == "auxiliary" or (verb.form == "s" and not ends):
        return Clause(verb, "conj", end, end, verb.score - (2.8 if verb.form == "s" else 5.0))
    return None
