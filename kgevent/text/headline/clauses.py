"""Choose a headline's verbs: the chain of candidates whose scores, less the costs of joining them, sum highest."""

from dataclasses import dataclass

from kgevent.text import wordlists
from kgevent.text.actions import ASKING, CAUSING, CONTROL, INTRANSITIVE, SAYING, SURELY_SAYING, direction
from kgevent.text.headline.candidates import OPENS_OBJECT, Candidate
from kgevent.text.headline.subjects import after_fronted_phrase, agreement, last_link
from kgevent.text.tree import Token

_NEEDS_VERB = 2.5  # most headlines have one
_PURPOSES = wordlists.words("headlines", "purposes")
_SELDOM_SAYING = wordlists.words("headlines", "seldom_saying")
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
        passed_over = max((clause.score for clause in chains if clause.verb.at < verb.start), default=0.0)
        best.total = best.score + _NEEDS_VERB - (0.2 if verb.form in _FINITE else 0.7) * max(0.0, passed_over)
        for before in chains:
            if before.verb.at < verb.start and (clause := _next_clause(tokens, before, verb)):
                clause.before, clause.total = before, before.total + clause.score
                if clause.total > best.total:
                    best = clause
        chains.append(best)
    last = max(chains, key=lambda clause: clause.total, default=None)
    chosen: list[Clause] = []
    while last and (chosen or last.total > 0):
        chosen.append(last)
        last = last.before
    return chosen[::-1]


def _first_clause(tokens: list[Token], verb: Candidate, has_topic: bool) -> Clause:
    link = last_link(tokens, 0, verb.start, commas=False)
    subject = 0 if link is None else link + 1
    if subject < verb.start:  # "after" opens a phrase as often as a clause
        subject = max(subject, after_fronted_phrase(tokens, 0 if link == 0 else subject, verb.start))
    if subject == verb.start:
        return Clause(verb, "ROOT", 0, subject, verb.score - _cost_of_no_subject(verb, has_topic and not subject))
    last = tokens[verb.start - 1].word
    cost = 0.0
    if last.kind in ("conjunction", "relative"):
        cost = 3.0
    elif last.kind == "comma":  # unless it closes an aside
        cost = 0.0 if any(token.word.kind == "comma" for token in tokens[: verb.start - 1]) else 2.0
    elif verb.form == "to" and last.lower in _PURPOSES:
        cost = 1.5
    return _with_subject(tokens, verb, "ROOT", 0, subject, cost)


def _cost_of_no_subject(verb: Candidate, has_topic: bool) -> float:
    if verb.form == "ing":
        return 2.0
    if verb.form == "base":  # an order, or a stock tip
        return 2.5
    return 1.0 if has_topic else 2.0 if verb.form in ("auxiliary", "to") else 4.5


def _with_subject(tokens: list[Token], verb: Candidate, dep: str, start: int, subject: int, cost: float) -> Clause:
    """In a question the auxiliary stands before the subject: "Will Norvale buy", "Is Norvale buying"."""
    first = tokens[subject].word
    if first.kind == "negation":
        cost += 5.0
    if first.kind in ("modal", "auxiliary") and subject + 1 < verb.start and first.lower != "may":
        if verb.form in (("ing", "participle") if first.verb in ("be", "have") else ("base",)):
            return Clause(verb, dep, start, subject + 1, verb.score - cost + 2.0)
    return Clause(verb, dep, start, subject, verb.score - cost + agreement(tokens, subject, verb))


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
    link = last_link(tokens, start, end)
    if link == end - 1:
        return None
    options = [_linked_clause(tokens, link, verb)] if link is not None else []
    if governor in SAYING and (link is None or tokens[link].word.kind == "comma"):
        options.append(_reported_clause(tokens, governor, start, verb))
    if verb.form == "to" or (verb.form == "base" and governor in ("help", "let") and link is None):
        options.append(_infinitive(tokens, governor, start, verb))
    elif link is None:
        options.append(_clause_after_and(tokens, start, verb) or _unmarked_clause(tokens, before, verb))
    return max(filter(None, options), key=lambda clause: clause.score, default=None)


def _adjacent_verb(governor: str, before: Clause, verb: Candidate) -> Clause | None:
    """As in "plans to buy", "keeps rising", "helps lift" and "says will buy"."""
    at = verb.start
    if governor in SURELY_SAYING and not before.verb.passive:
        return Clause(verb, "ccomp", at, at, verb.score - (3.0 if verb.form in ("base", "ing") else 1.0))
    if verb.form == "to" and not (before.verb.passive and direction(governor)):  # "upgraded to buy"
        return Clause(verb, "xcomp" if governor in CONTROL or governor == "be" else "advcl", at, at, verb.score - 0.5)
    if verb.form == "ing" and governor in CONTROL:
        return Clause(verb, "xcomp", at, at, verb.score + (2.5 if before.verb.passive else 1.0))
    if (verb.form, governor) in (("base", "help"), ("participle", "get")):
        return Clause(verb, "xcomp", at, at, verb.score)
    if governor in SAYING and verb.form == "auxiliary":
        return Clause(verb, "ccomp", at, at, verb.score - 1.0)
    return None


def _main_form(clause: Clause) -> str:
    """The form of the nearest verb that has a subject of its own."""
    while clause.before and clause.subject == clause.verb.start and clause.dep != "conj":
        clause = clause.before
    return clause.verb.form


def _coordinated_verb(tokens: list[Token], before: Clause, verb: Candidate) -> Clause:
    """As in "buys Brightwell, cuts jobs" and "names and shames"."""
    at = verb.start
    forms = {before.verb.form, _main_form(before)}
    if (
        tokens[verb.at].word.form == tokens[before.verb.at].word.form
        and at == before.verb.at + 2
        and tokens[at - 1].word.kind == "conjunction"
    ):
        cost = -1.5
    elif verb.form in forms or verb.form in ("auxiliary", "to") or tokens[verb.at].word.verb == "say":
        cost = 1.0
    elif verb.form == "base":
        cost = 1.5 if forms & {"to", "auxiliary"} else 4.5
    else:
        cost = 1.5 if verb.form != "ing" and "base" not in forms else 3.5
    return Clause(verb, "conj", at - 1, at, verb.score - cost)


def _linked_clause(tokens: list[Token], link: int, verb: Candidate) -> Clause | None:
    """As in "as costs rise" and ", shares fall"."""
    if tokens[link + 1].word.kind in _NOT_SUBJECT_START:
        return None
    word = tokens[link].word
    cost = 1.0 if word.kind == "comma" or word.lower == "after" else 0.0
    if verb.form in ("to", "ing") and word.lower != "but":
        cost += 1.0 if word.kind == "comma" else 1.5
    return _with_subject(tokens, verb, "parataxis" if word.kind == "comma" else "advcl", link, link + 1, cost)


def _reported_clause(tokens: list[Token], governor: str, start: int, verb: Candidate) -> Clause | None:
    """As in "says Brightwell cut jobs", "expects sales to rise" and "sees sales rising"."""
    subject = next((at + 1 for at in range(start, verb.start - 1) if tokens[at].word.lower == "that"), start)
    if tokens[subject].word.kind in _NOT_SUBJECT_START or (governor in ASKING and verb.form == "to"):
        return None
    if governor in SURELY_SAYING or subject > start:
        cost = -1.5 if verb.form != "ing" else -1.0
    elif verb.form in ("to", "ing"):
        cost = -1.0 if governor in ("expect", "see") else 2.5
    else:
        cost = 3.5 if governor in _SELDOM_SAYING else 0.7
    if verb.form == "to" and tokens[verb.start - 1].word.lower in _PURPOSES:
        cost += 2.0
    return _with_subject(tokens, verb, "ccomp", start, subject, cost)


def _infinitive(tokens: list[Token], governor: str, start: int, verb: Candidate) -> Clause:
    """As in "urges Norvale to sell", "signs deal to buy" and "cuts jobs to save costs"."""
    controls_object = governor in ASKING or governor in CAUSING
    if controls_object:
        cost = 0.5
    elif verb.at + 1 == len(tokens) or (direction(governor) and tokens[verb.at + 1].word.kind == "preposition"):
        cost = 6.0  # "upgrades Norvale to buy"
    elif any(token.word.kind in ("preposition", "to") for token in tokens[start : verb.start - 1]):
        cost = 5.0  # the noun of that phrase may be the one that does it
    else:
        cost = 0.5 if tokens[verb.start - 1].word.lower in _PURPOSES else 2.0
    return Clause(verb, "xcomp" if controls_object else "advcl", verb.start, verb.start, verb.score - cost)


def _clause_after_and(tokens: list[Token], start: int, verb: Candidate) -> Clause | None:
    for at in range(verb.start - 2, start - 1, -1):
        if tokens[at].word.lower == "and" and verb.form in _FINITE:
            return _with_subject(tokens, verb, "conj", at, at + 1, 2.8)
    return None


def _unmarked_clause(tokens: list[Token], before: Clause, verb: Candidate) -> Clause | None:
    """A clause after a comma that the feed dropped: "cuts jobs [,] shares fall", "cuts jobs [,] names chief"."""
    end = verb.start
    word, last = tokens[verb.at].word, tokens[end - 1]
    following = tokens[verb.at + 1].word.kind if verb.at + 1 < len(tokens) else "edge"
    if last.word.kind not in ("content", "number", "particle", "adjective"):
        return None
    if word.verb == "say" and verb.form in _FINITE:  # "..., sources say", "..., say analysts"
        subject = end - 1 if following == "edge" else end
        return Clause(verb, "parataxis", subject, subject, verb.score - 2.0)
    if word.lower == "seen" and end - 1 > before.verb.at + 1:
        return Clause(verb, "parataxis", end - 1, end - 1, verb.score - 1.0)
    if word.verb in INTRANSITIVE and verb.form in _FINITE and end - 1 > before.verb.at + 1:
        if last.word.lower == ("stock" if verb.form == "s" else "shares"):
            return Clause(verb, "parataxis", end - 1, end - 1, verb.score + 0.5)
        if (last.word.plural if verb.form == "base" else last.is_name) and following not in ("content", "adjective"):
            return Clause(verb, "parataxis", end - 1, end - 1, verb.score - (2.0 if verb.form == "base" else 2.7))
    if _main_form(before) in ("participle", "ing"):
        return None
    if verb.form == "s" and following != "edge":
        cost = (2.2 if following in OPENS_OBJECT else 4.2) - 0.7 * last.word.plural
        if before.verb.at + 2 == end and word.verb_odds < 3:
            cost += 2.0  # a one-word object is more often the start of a compound
        return Clause(verb, "conj", end, end, verb.score - cost)
    return Clause(verb, "conj", end, end, verb.score - 5.0) if verb.form == "auxiliary" else None
