"""A sentence as statements: each clause, and each stretch with no verb, cut into phrases at its prepositions.

Type rules and effects read these and not the tree, so a phrase that a parser hung on the wrong word does no harm.
"""

from typing import Final

from kgevent.text.lexicon import wordlists
from kgevent.text.rules.actions import INTRANSITIVE
from kgevent.text.rules.arguments import Phrase
from kgevent.text.rules.facts import Proposition
from kgevent.text.rules.generalise import action_class
from kgevent.text.semantics.names import PLACE, Name
from kgevent.text.semantics.polarity import NEUTRAL, verb_polarity
from kgevent.text.tokens.tree import Sentence, Token

ACTOR: Final = "actor"
OBJECT: Final = "object"
NO_VERB: Final = "<none>"
CHANGES: Final = {1: "<up>", -1: "<down>", 0: "<level>"}

_OPENERS: Final = ("preposition", "to", "subordinator", "relative", "question", "particle")
_ENDERS: Final = ("break", "opening", "closing")
_APPROXIMATIONS: Final = wordlists.words("headlines", "approximations")
_BACKGROUND: Final = wordlists.words("grammar", "circumstances") - {"by", "vs", "vs.", "versus", "than", "including"}
_WAYS: Final = ("up", "down")


class Chunk:
    """A phrase without the phrases that follow it. `opener` is its preposition, if it has one."""

    def __init__(self, opener: str, side: str) -> None:
        self.opener, self.side = opener, side
        self.tokens: list[Token] = []
        self.terms: set[str] = set()
        self.names: list[Name] = []
        self.head: Token | None = None
        self.is_background = False  # it follows "after", "despite" or the like

    def add(self, token: Token) -> None:
        self.tokens.append(token)
        self.terms |= token.terms
        name = token.name
        if name and name not in self.names:
            self.names.append(name)
            self.terms.add("<origin>" if name.kind == PLACE and name.is_possessor else f"<{name.kind}>")
        kind = token.word.kind
        if not token.in_figure and (
            kind == "content" or (kind == "adjective" and (name or not self.head or self.head.word.kind == kind))
        ):
            self.head = token


class Statement:
    """`chunks` are its own phrases in reading order. `actor` may be shared with another statement."""

    def __init__(
        self,
        fact: Proposition | None,
        tokens: list[Token],
        chunks: list[Chunk],
        actor: list[Chunk],
        object: list[Chunk],
    ) -> None:
        self.fact, self.tokens, self.chunks, self.actor, self.object = fact, tokens, chunks, actor, object
        self.names = list({name: None for part in actor + object + chunks for name in part.names})
        self.verb = NEUTRAL
        self.verb_terms = {NO_VERB}
        self.source: list[Name] = []
        self.is_source = False  # it only says who spoke

    def after(self, chunk: Chunk) -> list[Chunk]:
        return self.chunks[self.chunks.index(chunk) + 1 :] if chunk in self.chunks else []

    def before(self, chunk: Chunk) -> Chunk | None:
        at = self.chunks.index(chunk) if chunk in self.chunks else 0
        return self.chunks[at - 1] if at else None


def find_statements(
    sentence: Sentence, facts: list[Proposition], sentence_of: dict[Token, Sentence]
) -> list[Statement]:
    """In reading order. `sentence_of` finds the words of a subject that was taken from an earlier sentence."""
    owners = {verb: number for number, fact in enumerate(facts) for verb in fact.verbs}
    pending = list(owners)
    for token in pending:  # a word belongs to the nearest verb above it
        for child in token.children:
            if child not in owners and child.dep != "source":
                owners[child] = owners[token]
                pending.append(child)
    owned: list[list[Token]] = [[] for _ in facts]
    stretches: list[list[Token]] = [[]]
    for token in sentence:
        if token in owners:
            owned[owners[token]].append(token)
        if token.word.kind == "break" or token in owners:
            stretches.append([])
        elif token.word.kind not in ("quote", "symbol") and (stretches[-1] or token.word.kind != "comma"):
            stretches[-1].append(token)
    statements = [_clause(fact, tokens, sentence_of) for fact, tokens in zip(facts, owned, strict=True)]
    statements += [_verbless(tokens, bool(facts)) for stretch in stretches for tokens in _split_at_changes(stretch)]
    statements.sort(key=lambda statement: statement.tokens[0].start)
    if not facts and len(statements) > 1 and statements[0].chunks[1:]:
        statements[-1].is_source = all(token.name or token.word.kind == "comma" for token in statements[-1].tokens)
    return statements


def _split_at_changes(stretch: list[Token]) -> list[list[Token]]:
    """Each part of "profit up, orders down" is a statement."""
    parts: list[list[Token]] = [[]]
    for at, token in enumerate(stretch):
        has_moved = token.word.kind == "comma" and any(t.word.lower in _WAYS or t.in_figure for t in parts[-1])
        if has_moved and not any(following.word.kind == "preposition" for following in stretch[at + 1 : at + 2]):
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if any(token.word.kind in ("content", "number") for token in part)]


def _words(phrases: list[Phrase], sentence_of: dict[Token, Sentence]) -> list[Token]:
    return sentence_of[phrases[0].head][phrases[0].first.index : phrases[-1].last.index + 1] if phrases else []


def _clause(fact: Proposition, tokens: list[Token], sentence_of: dict[Token, Sentence]) -> Statement:
    actor_words, object_words = _words(fact.actors, sentence_of), _words(fact.objects, sentence_of)
    words = fact.predicate.split()
    particle = fact.action.head.child("prt")
    preposition = words[-1] if len(words) > 1 + bool(particle) else ""
    actor = _chunks(actor_words, ACTOR, "by" if fact.passive else "")
    object = _chunks(object_words, OBJECT, "" if fact.passive else preposition)
    used = {*actor_words, *object_words, *fact.verbs, particle}
    used.update(t for t in tokens if fact.action.first.index <= t.index <= fact.action.last.index and not t.name)
    own = set(tokens)
    chunks = [chunk for chunk in (*actor, *object) if chunk.tokens and chunk.tokens[0] in own]
    chunks += _chunks([token for token in tokens if token not in used], "", "")
    chunks.sort(key=lambda chunk: chunk.tokens[0].start)
    verb_terms = {fact.predicate, " ".join(words[: 1 + bool(particle)]), f"<{fact.modality}>"}
    verb_terms |= {"<passive>" if fact.passive else "<active>", action_class(fact.predicate, bool(object))}
    if fact.negated:
        verb_terms.add("<negated>")
    source = [token.name for token in _words([fact.source] if fact.source else [], sentence_of) if token.name]
    verb = verb_polarity(fact.predicate, bool(particle))
    verb_terms.add(CHANGES[verb.change])
    verb_terms.update(
        ["<judged>"] * bool(verb.tone or verb.impact), (f"{above.word.verb} to" for above in fact.verbs[1:])
    )
    chunks = _with_background(chunks, bool(verb.change) and fact.verb in INTRANSITIVE)
    statement = Statement(fact, tokens, chunks, actor, object)
    statement.verb, statement.verb_terms, statement.source = verb, verb_terms, list(dict.fromkeys(source))
    return statement


def _verbless(tokens: list[Token], beside_clause: bool) -> Statement:
    chunks = _with_background(_chunks(tokens, "", ""), False)
    actor = [chunk for chunk in chunks[:1] if not chunk.opener]
    for chunk in actor:
        chunk.side = ACTOR
    statement = Statement(None, tokens, chunks, actor, [])
    statement.is_source = beside_clause and any(token.dep == "source" or token.word.verb == "say" for token in tokens)
    return statement


def _with_background(chunks: list[Chunk], has_moved: bool) -> list[Chunk]:
    """Once something has risen or fallen, "on" and "as" give the cause."""
    is_background = False
    for chunk in chunks:
        is_cause = has_moved and chunk.opener in ("on", "as") and chunk.side != ACTOR
        is_background = chunk.opener in _BACKGROUND or is_cause or (is_background and not chunk.side)
        chunk.is_background = is_background
        has_moved |= chunk.opener in _WAYS
    return chunks


def _chunks(tokens: list[Token], side: str, opener: str) -> list[Chunk]:
    chunks, skipped = [Chunk(opener, side)], -1
    for at, token in enumerate(tokens):
        kind, chunk = token.word.kind, chunks[-1]
        if kind == "opening" and at and tokens[at - 1].name:
            skipped = _end_of_ticker(tokens, at)
        if at <= skipped:
            continue
        if at and token.index != tokens[at - 1].index + 1 and chunk.tokens:
            chunks.append(chunk := Chunk("", side))
        if token.name or token.in_figure or (not token.terms and kind != "particle"):
            chunk.add(token)
        elif (kind in _OPENERS or token.word.lower == "worth") and not _approximates(tokens, at):
            if chunk.opener in _WAYS and not chunk.tokens:  # "up on demand" keeps its "up"
                chunk.add(tokens[at - 1])
            chunks.append(Chunk(token.word.lower, side))
        elif kind in _ENDERS or (kind == "comma" and not _joins_names(tokens, at)):
            chunks.append(Chunk(",", side))
        elif kind not in ("quote", "symbol"):
            chunk.add(token)
    if tokens and chunks[-1].opener in _WAYS and not chunks[-1].tokens:
        chunks[-1].add(tokens[-1])
    return [chunk for chunk in chunks if chunk.tokens]


def _end_of_ticker(tokens: list[Token], start: int) -> int:
    """Where "(NYSE: NRV)" ends, or -1 if the brackets hold more than that."""
    for at in range(start + 1, min(start + 5, len(tokens))):
        if tokens[at].name or tokens[at].in_figure:
            break
        if tokens[at].word.kind == "closing":
            return at
    return -1


def _approximates(tokens: list[Token], at: int) -> bool:
    """As "up to" and "about" do before a figure."""
    figure = next((end for end in range(at + 1, min(at + 4, len(tokens))) if tokens[end].in_figure), at)
    phrases = (" ".join(token.word.lower for token in tokens[start:figure]) for start in range(max(0, at - 2), at + 1))
    return figure > at and not _APPROXIMATIONS.isdisjoint(phrases)


def _joins_names(tokens: list[Token], at: int) -> bool:
    return 0 < at < len(tokens) - 1 and bool(tokens[at - 1].name and tokens[at + 1].name)
