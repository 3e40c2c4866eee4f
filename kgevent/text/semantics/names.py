"""A name, and what it names: a company, a person, a place or a public body. No graph is needed."""

from itertools import pairwise
from typing import Final

from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon.memo import remembered
from kgevent.text.semantics.terms import PERIOD, YEAR, listed
from kgevent.text.tokens.casing import LEGAL_FORMS
from kgevent.text.tokens.tree import Sentence, Token
from kgevent.text.tokens.wire import SOURCES

# A "guess" is ordinary words that have capitals only because all words do. It is a name only if a rule needs one there.
COMPANY: Final = "company"
PERSON: Final = "person"
PLACE: Final = "place"
BODY: Final = "body"
MARKET: Final = "market"
SECTOR: Final = "sector"
OUTLET: Final = "outlet"
GUESS: Final = "guess"
KINDS: Final = (COMPANY, PERSON, PLACE, BODY, MARKET, SECTOR, OUTLET, GUESS)
TRADED: Final = (COMPANY, MARKET, SECTOR)  # those for which news can be good or bad

INDEX: Final = "<index>"
OFFICES: Final = listed("names", "offices")
NEVER: Final = listed("names", "never") | OFFICES | listed("nouns", "weekdays", "months") | {PERIOD, YEAR}
NOT_ALONE: Final = listed("names", "not_alone")
COMMON_OPENERS: Final = listed("names", "common_openers") | listed("nouns", "common_subjects")
ENDINGS: Final = LEGAL_FORMS | wordlists.words("nouns", "name_endings")
TRADES: Final = wordlists.words("names", "trades", "vague", "last_words")
TAKES_OF: Final = wordlists.words("names", "takes_of")
POSSESSIVE_NAMES: Final = wordlists.words("headlines", "possessive_names")
PAIRS: Final = wordlists.words("nouns", "pairs")
BODIES: Final = listed("names", "bodies")
BODY_HEADS: Final = listed("names", "body_heads")
INDEXES: Final = listed("names", "indexes")
ASSETS: Final = listed("names", "assets")
BASKETS: Final = listed("names", "baskets")
QUOTES: Final = listed("names", "quotes")
SECTORS: Final = listed("names", "sectors")
GROUPS: Final = listed("names", "groups")
OUTLETS: Final = listed("names", "outlets")
PLACES: Final = wordlists.words("names", "places") | wordlists.words("wire", "cities")
PLACE_CLASSES: Final = wordlists.words("names", "place_classes")
NAME_TERMS: Final = NEVER | NOT_ALONE | BODIES | INDEXES | ASSETS | BASKETS | OUTLETS | SECTORS | GROUPS
KNOWN: Final = INDEXES | BODIES
PUBLIC: Final = BODIES | BODY_HEADS
OFFICE_CUES: Final = OFFICES | {"former"}
COMPANY_ENDINGS: Final = ENDINGS | TRADES
PLURAL_GROUPS: Final = GROUPS | SECTORS
TRADED_WORDS: Final = ASSETS | BASKETS
MARKET_CUES: Final = PLURAL_GROUPS | TRADED_WORDS


class Name:
    """A run of tokens that can be a party. `before_office` holds in "Norvale's new chief"."""

    def __init__(self, tokens: list[Token], kind: str) -> None:
        self.tokens, self.kind = tokens, kind
        self.is_possessor = self.before_office = False

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[0].start, self.tokens[-1].end


def ends_like_company(name: Name) -> bool:
    return name.tokens[-1].word.lower in COMPANY_ENDINGS


def classed(run: list[Token], sentence: Sentence) -> Name:
    terms = {term for token in run for term in token.terms}
    is_firm = run[-1].word.lower in ENDINGS
    before = sentence[run[0].index - 1] if run[0].index else None
    rest = [token for token in run if token.terms and not is_place([token])]
    if not is_firm and (
        not terms.isdisjoint(INDEXES) or (rest and not rest[-1].terms.isdisjoint(ASSETS) and len(rest) == 1)
    ):
        kind = MARKET
    elif not is_firm and (not terms.isdisjoint(BODIES) or (len(run) > 1 and _has_body_head(run))):
        kind = BODY
    elif is_place(run):
        kind = PLACE
    elif not is_firm and before and not before.terms.isdisjoint(OFFICES) and run[-1].word.lower not in TRADES:
        kind = PERSON
    elif not run[-1].terms.isdisjoint(OUTLETS) or (len(run) == 1 and run[0].word.lower in SOURCES):
        kind = OUTLET
    else:
        kind = COMPANY
    return Name(run, kind)


def is_place(run: list[Token]) -> bool:
    if all(_names_place(token.word.lower) for token in run):
        return True
    return len(run) > 1 and _names_place(" ".join(token.word.lower for token in run))


@remembered
def _names_place(lower: str) -> bool:
    """A country, state or city, or the adjective of one."""
    if lower.rstrip(".") in PLACES or lower in PLACES:
        return True
    classes = lexicon.named_instances().get(lower.title(), [])[:3]
    return any(synset.partition(".")[0].rpartition("_")[2] in PLACE_CLASSES for synset in classes)


def _has_body_head(run: list[Token]) -> bool:
    """As "Patent Office" and "Department of Energy" have, but not "City Office Trust"."""
    heads = [run[-1], *(token for token, following in pairwise(run) if following.word.lower == "of")]
    return any(not head.terms.isdisjoint(BODY_HEADS) for head in heads)
