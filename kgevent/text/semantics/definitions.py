"""Event types as data: read and check kgevent's own file and a user's. docs/event-types.md describes the format."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Any, Final

from kgevent.errors import KgeventError, check_choice
from kgevent.text.lexicon import FUNCTION_WORDS
from kgevent.text.semantics.amounts import AMOUNT_TERMS, COUNT, PERCENT, SUM
from kgevent.text.semantics.names import KINDS, NAME_TERMS, OFFICES
from kgevent.text.semantics.polarity import POLAR_TERMS
from kgevent.text.semantics.terms import Terms, Vocabulary, terms_of_entry

STATUSES: Final = ("negated", "possible", "stated", "planned")  # where words of several occur, the first counts
THING: Final = "thing"  # as a party's kind: any noun phrase

_PREPOSITIONS: Final = {word for word, kind in FUNCTION_WORDS.items() if kind in ("preposition", "to")}
_CONDITIONS: Final = {"verb", "actor", "object", "phrase", "before", "clause", "sentence", "place", *_PREPOSITIONS}
_PLACES: Final = {"actor", "object", "owner", "possessor", "phrase", "source", "topic", "clause", *_PREPOSITIONS}
_SETTINGS: Final = {"example", "noun", "parties", "needs", "kinds", "effects", "direction", "up", "down", "status",
             "noun_status", "amounts", "replaces", "together"}  # fmt: skip
_UNITS: Final = {"sum": SUM, "percent": PERCENT, "count": COUNT}
_SHARED_LISTS: Final = {"offices": OFFICES}


@dataclass(frozen=True, slots=True)
class Condition:
    place: str
    wanted: Terms
    unwanted: Terms

    def holds(self, terms: set[str]) -> bool:
        if self.wanted and self.wanted.isdisjoint(terms):
            return False
        return not self.unwanted or self.unwanted.isdisjoint(terms)


@dataclass(frozen=True, slots=True)
class Rule:
    """One way in which a type is worded, with its type's settings filled in."""

    type: str
    example: str
    nouns: Terms  # its trigger; with none, that is the verb
    conditions: tuple[Condition, ...]
    parties: dict[str, list[str]]  # each role's places, best first
    kinds: dict[str, list[str]]
    needs: list[str]  # one of these roles must be filled
    effects: dict[str, int | str]
    direction: int | str | None
    up: Terms
    down: Terms
    status: str | None
    noun_status: str
    units: set[str]
    replaces: list[str]
    together: bool


class Definitions:
    """The rules in the order in which they are tried: a user's, and then kgevent's own."""

    def __init__(self, own_text: str = "") -> None:
        built_in = tomllib.loads(files("kgevent.text").joinpath("data/types.toml").read_text(encoding="utf-8"))
        try:
            own = tomllib.loads(own_text)
        except tomllib.TOMLDecodeError as error:
            raise KgeventError(f"it is not valid TOML: {error}.") from error
        self._classes: dict[str, Terms] = dict(_SHARED_LISTS)
        for name, entries in built_in["words"].items():
            self._classes[name] = self._words(entries)[0]
            if name in _table(own, "words"):  # before the classes that are built on it
                self._classes[name] = self._words(own["words"][name])[0]
        for name, entries in _table(own, "words").items():
            self._classes[name] = self._classes.get(name) or self._words(entries)[0]
        self.statuses = {status: self._classes[status] for status in STATUSES}
        self.seeking = self._classes["seeking"]
        self._kinds = built_in["kinds"] | _table(own, "kinds")
        types = {
            name: kind for file in (own, built_in) for name, kind in file.items() if name not in ("words", "kinds")
        }
        types |= {name: _table(own, name) for name in types if name in own}
        self.rules = [rule for name, kind in types.items() for rule in self._rules(name, kind)]
        self.by_verb, self.by_noun = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
        for number, rule in enumerate(self.rules):
            for term in rule.nouns or rule.conditions[0].wanted:
                (self.by_noun if rule.nouns else self.by_verb)[term].append(number)
        self.triggers = frozenset(self.by_noun)
        used = [
            condition.wanted | condition.unwanted | rule.up | rule.down
            for rule in self.rules
            for condition in rule.conditions
        ]
        self.business_words = self.triggers.union(*used, *self.statuses.values())
        self.vocabulary = Vocabulary(self.business_words | NAME_TERMS | POLAR_TERMS | AMOUNT_TERMS)

    def _words(self, entries: Any) -> tuple[Terms, Terms]:
        """The terms that a list wants, and those that it rules out with a minus sign."""
        if not isinstance(entries, str):
            raise KgeventError(f'a list of words is one text, such as "buy sell", not {entries!r:.60}.')
        both: tuple[set[str], set[str]] = set(), set()
        for entry in entries.split():
            word = entry.removeprefix("-")
            if word.startswith("@") and word[1:] not in self._classes:
                raise KgeventError(f"{word} is not under [words], or is used before it is defined.")
            both[entry != word].update(self._classes[word[1:]] if word.startswith("@") else terms_of_entry(word))
        return frozenset(both[0] - both[1]), frozenset(both[1])

    def _rules(self, name: str, kind: dict[str, Any]) -> list[Rule]:
        shared = {key: value for key, value in kind.items() if key != "rules"}
        rules = []
        if "rules" not in kind:
            raise KgeventError(f"the type {name} has no [[{name}.rules]].")
        for number, own in enumerate(kind["rules"], 1):
            try:
                rules.append(self._rule(name, shared, own))
            except (KgeventError, AttributeError, TypeError) as error:
                problem = error if isinstance(error, KgeventError) else "a value is of the wrong kind."
                raise KgeventError(f"rule {number} of {name}: {problem}") from error
        return rules

    def _rule(self, name: str, shared: dict[str, Any], own: dict[str, Any]) -> Rule:
        given = shared | own
        for key in given:
            if key not in _CONDITIONS:
                check_choice("key", key, sorted(_SETTINGS | _CONDITIONS - _PREPOSITIONS))
        conditions = [
            Condition(place, *self._words(entries))
            for table in (own, shared)
            for place, value in table.items()
            if place in _CONDITIONS
            for entries in (value if isinstance(value, list) else [value])
        ]
        conditions.sort(key=lambda condition: condition.place != "verb")
        nouns = self._words(given.get("noun", ""))[0]
        if not nouns and not (conditions and conditions[0].place == "verb" and conditions[0].wanted):
            raise KgeventError("it needs a `verb` or a `noun`.")
        parties = {
            role: places.split() for role, places in given.get("parties", {"company": "owner actor topic"}).items()
        }
        for place in (place for places in parties.values() for place in places):
            if place.removesuffix("'s") not in _PLACES and place.strip("<>") not in KINDS:
                check_choice("place", place, sorted(_PLACES - _PREPOSITIONS))
        kinds = {
            role: (self._kinds | given.get("kinds", {})).get(role, self._kinds["company"]).split() for role in parties
        }
        for kind in (kind for accepted in kinds.values() for kind in accepted):
            check_choice("kind", kind, (*KINDS, THING))
        for effect in given.get("effects", {}).values():
            check_choice("effect", effect, (-1, 0, 1, "direction"))
        for key in ("status", "noun_status"):
            check_choice(key, given.get(key, "stated"), STATUSES)
        check_choice("direction", given.get("direction", 0), (-1, 0, 1, "more", "better", "exceeding"))
        for unit in (units := given.get("amounts", "sum percent count").split()):
            check_choice("amount", unit, _UNITS)
        return Rule(
            type=name,
            example=given.get("example", ""),
            nouns=nouns,
            conditions=tuple(conditions),
            parties=parties,
            kinds=kinds,
            needs=given.get("needs", "").split(),
            effects=given.get("effects", {}),
            direction=given.get("direction"),
            up=self._words(given.get("up", ""))[0],
            down=self._words(given.get("down", ""))[0],
            status=given.get("status"),
            noun_status=given.get("noun_status", "stated"),
            units={_UNITS[unit] for unit in units},
            replaces=given.get("replaces", "").split(),
            together=bool(given.get("together")),
        )


def _table(file: dict[str, Any], name: str) -> dict[str, Any]:
    if not isinstance(table := file.get(name, {}), dict):
        raise KgeventError(f"{name} must be a table, written [{name}].")
    return table


@lru_cache(4)
def definitions(own_text: str = "") -> Definitions:
    return Definitions(own_text)
