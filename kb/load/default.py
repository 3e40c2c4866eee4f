"""The graph for users who bring none: listed companies from pytickersymbols, and WordNet's named things."""

import re
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from kgevent import resources
from kgevent.kb import vocabulary
from kgevent.kb.graph import LISTED_TODAY, Entity, Graph
from kgevent.kb.load.builder import GraphBuilder
from kgevent.kb.names import SHARED_LISTS, everyday_names
from kgevent.stamps import stamp
from kgevent.text.lexicon.wordnet import nltk_reader, synset_lines

_KB = Path(__file__).parents[1]
# All that decides what graph a source gives.
LOADERS = stamp(_KB / "load", _KB / "data", *sorted(_KB.glob("*.py")), SHARED_LISTS)
_GROUPS = 14  # the number of WordNet's file noun.group
_US_INDEXES = ("DOW JONES", "NASDAQ 100", "S&P 100", "S&P 500", "S&P 600")
_FORMER_TICKERS = {"TICKER:META": ["FB"], "TICKER:ELV": ["ANTM"], "TICKER:BKNG": ["PCLN"]}  # older records list these
_INDEX_NAMES = {"CAC_40": "CAC 40", "DOW JONES": "Dow Jones Industrial Average"}
_US_LISTING = re.compile(r"\b(?:NYSE|Nasdaq)(?: American)? ?: ([A-Z]{1,5}(?:\.[A-Z])?)\b")
# WordNet roots and the types under them. The first that fits wins, and things under none are left out.
_ROOTS = {"imaginary_being.n.01": "", "spiritual_being.n.01": "", "country.n.02": "country", "state.n.04": "country",
          "person.n.01": "person", "location.n.01": "place", "land.n.04": "place", "body_of_water.n.01": "place",
          "organization.n.01": "organization", "assembly.n.04": "organization"}  # fmt: skip


def default_name() -> str:
    return f"default-graph-{stamp(LOADERS, version('pytickersymbols'))}"


def default_graph() -> Graph:
    """Built on first use, and then read from the cache."""
    return Graph.load(resources.cached(default_name(), lambda folder: _build().save(folder)))


def _build() -> Graph:
    builder = GraphBuilder()
    _add_companies(builder, _add_wordnet(builder))
    return builder.build()


def _add_wordnet(builder: GraphBuilder) -> dict[str, str]:
    """Returns the ids of places by name."""
    wordnet = nltk_reader()
    places: dict[str, str] = {}
    named = {synset: type for synset in _capitalised(wordnet, "n") if (type := _named_type(synset))}
    for synset, type in named.items():
        id, names = f"WORDNET:{synset.name()}", [name for name in synset.lemma_names() if name[0].isupper()]
        if type == "person":  # a surname alone is more often somebody else's
            names = [name for name in names if "_" in name]
        else:  # a shared name goes to its commonest bearer
            names = [name for name in names if _first_bearer(wordnet.synsets(name, "n"), name, named) == synset]
        if not names:
            continue
        names = [name.replace("_", " ") for name in names]
        builder.entity(Entity(id, names[0], names[1:], type, (), synset.definition()))
        places.update(dict.fromkeys(names if type in vocabulary.PLACE_TYPES else (), id))
        # NLTK keeps a synset's relations in sets, whose order would change the graph from one build to the next.
        for category in sorted(synset.instance_hypernyms() or synset.hypernyms()):
            builder.fact(
                id, vocabulary.INSTANCE_OF, builder.named("class", category.lemma_names()[0].replace("_", " "))
            )
        for whole in sorted(synset.part_holonyms() + synset.member_holonyms()):
            if whole in named:
                builder.fact(
                    id, "P463" if named[whole] == "organization" else vocabulary.PART_OF, f"WORDNET:{whole.name()}"
                )
    demonyms = (lemma for synset in _capitalised(wordnet, "a") for lemma in synset.lemmas() if lemma.name().istitle())
    for lemma in demonyms:
        for place in sorted(lemma.pertainyms()):
            if (name := place.name().replace("_", " ")) in places:
                builder.entity(Entity(places[name], aliases=[lemma.name().replace("_", " ")]))
    return places


def _capitalised(wordnet: Any, part: str) -> Iterator[Any]:
    """The groups, instances and derived adjectives that have a capital. Parsing every synset is slow."""
    for line in synset_lines(part):
        entry = line.entry
        if (line.lexicographer_file == _GROUPS or " @i " in entry or " \\ " in entry) and not entry[14:].islower():
            yield wordnet.synset_from_pos_and_offset(part, int(line.offset))


def _named_type(synset: Any) -> str:
    """WordNet files most organisations as kinds, not as instances."""
    is_instance = bool(synset.instance_hypernyms())
    if not is_instance and (synset.lexname() != "noun.group" or synset.hyponyms() or synset.instance_hyponyms()):
        return ""
    if not any(name[0].isupper() for name in synset.lemma_names()):
        return ""
    above = {ancestor.name() for path in synset.hypernym_paths() for ancestor in path}
    return next((type for root, type in _ROOTS.items() if root in above), "")


def _first_bearer(senses: list[Any], name: str, named: dict[Any, str]) -> Any:
    bearers = [sense for sense in senses if sense in named and name in sense.lemma_names()]
    return min(bearers, key=lambda sense: (named[sense] != "country", sense.lemma_names()[0] != name), default=None)


def _add_companies(builder: GraphBuilder, places: dict[str, str]) -> None:
    from pytickersymbols.indices_data import INDICES

    listed = [(index, company) for index, content in INDICES.items() for company in content["companies"]]
    # The lists come from Wikipedia's boxes, where several industries often run together. Real ones recur.
    uses = Counter(name.lower() for _, company in listed for name in company.get("industries", ()))
    ids: dict[str, str] = {}
    for index, company in sorted(listed, key=lambda entry: entry[0] not in _US_INDEXES):
        tickers, name = _tickers(company, index in _US_INDEXES), re.sub(r" \(.*\)", "", company["name"])
        keys = [*tickers, f"name {name}"]  # an index of another country lists the same company again
        id = next((ids[key] for key in keys if key in ids), f"TICKER:{tickers[0]}" if tickers else f"COMPANY:{name}")
        ids.update(dict.fromkeys(keys, id))
        aliases = [alias for ticker in tickers for alias in everyday_names(ticker, name)]
        tickers += _FORMER_TICKERS.get(id, [])
        builder.entity(Entity(id, name, aliases, "company", tickers, LISTED_TODAY))
        builder.fact(id, vocabulary.PART_OF, builder.named("index", _INDEX_NAMES.get(index, index)))
        for industry in company.get("industries", ()):
            if uses[industry.lower()] >= 3:
                builder.fact(id, vocabulary.INDUSTRY, builder.named("industry", industry))
        home = (company.get("country") or "").rpartition(", ")[2]  # a state, for American companies
        country = builder.described(places.get(home, ""))
        is_abroad = country and country.type == "country" and home != "Georgia"
        if home and (is_abroad or index in _US_INDEXES):
            builder.fact(id, vocabulary.COUNTRY, places[home if is_abroad else "United States"])


def _tickers(company: dict[str, Any], is_american: bool) -> list[str]:
    """American listings first. Another exchange's symbol counts only with its suffix, since bare ones collide."""
    symbol = company.get("symbol") or ""
    american = _US_LISTING.findall(company.get("metadata", {}).get("traded_as") or "")
    if is_american:  # some entries carry the details of a parent or a namesake
        american = [symbol, *american] if symbol in american else [symbol]
    foreign = [symbol] if not is_american and symbol.count(".") == 1 else []
    return list(dict.fromkeys([*(ticker.replace(".", "-") for ticker in american if ticker), *foreign]))
