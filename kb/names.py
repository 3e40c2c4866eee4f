"""Names as keys that ignore case, accents, spacing and punctuation, and the short forms of a company's name."""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.tickers import ticker_key

LEGAL_FORMS = wordlists.words("nouns", "legal_forms")
TRADES, VAGUE_ENDINGS = wordlists.words("names", "trades"), wordlists.words("names", "vague")
SHARED_LISTS = LEGAL_FORMS, TRADES, VAGUE_ENDINGS  # with the extractor, and so outside this package's own stamp
UNCOMMON, RARE, FREQUENT = range(3)
FREQUENT_USES = 10  # "gap" and "target" are above it; "apple" and "oracle" are below
TOKEN = re.compile(r"(?<=[\w.])['’][sS]\b|\$?[^\W_]+(?:(?:[&*]|\.(?=[^\W\d_]\b)|(?<=\bA)/(?=S\b))[^\W_]+)*|[&+]")
_ASIDE = re.compile(r"\s*\([^()]*\)|\s[/\\][A-Z]{2,3}[/\\]?$|[/\\][A-Z]{2,3}[/\\]$")  # filings add a state: "/DE/"
_SHARE_WORDS = frozenset({"class", "cl", "series", "common", "ordinary", "depositary", "public"})
_SHARE_CLASS = re.compile(
    r"[ ,-]+(?:(?:class|cl|series)\.? [a-c]\b|common (?:stock|shares)|ordinary shares"
    r"|american depositary|public (?:limited|ltd)).*",
    re.I,
)


@cache
def data_rows(name: str) -> list[list[str]]:
    """The rows of a tab-separated file in kb/data."""
    lines = (Path(__file__).parent / "data" / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


@cache
def word_list(name: str) -> frozenset[str]:
    """One of the lists in kb/data/words.tsv."""
    return frozenset(word for label, words in data_rows("words.tsv") if label == name for word in words.split())


@cache
def legal_words() -> frozenset[str]:
    """The keys of the words that may end a company's legal name."""
    return word_list("beside_legal") | {token_key(form) for form in LEGAL_FORMS}


@cache
def _spellings() -> dict[str, str]:
    return dict(pair.split("=") for pair in word_list("spelling"))


@lru_cache(200_000)
def token_key(token: str) -> str:
    key = token.casefold()
    if not (key.isascii() and key.isalnum()):
        key = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", key.replace("&", "and").replace("+", "plus"))))
    return _spellings().get(key, key)


def words_of(name: str) -> list[str]:
    return list(map(token_key, TOKEN.findall(name)))


@cache
def _everyday() -> frozenset[str]:
    return word_list("function") | legal_words() | VAGUE_ENDINGS | TRADES


@lru_cache(maxsize=200_000)
def commonness(word: str) -> int:
    """How likely a word, in lower case, is to be meant in an everyday sense."""
    if word.isdigit() or word in _everyday():
        return FREQUENT
    if not lexicon.is_common_word(word):
        return UNCOMMON
    lemmas = {"noun": lexicon.noun_lemma(word), "verb": lexicon.verb_lemma(word), "adjective": word, "adverb": word}
    uses = sum(lexicon.uses(lemma, part) for part, lemma in lemmas.items())
    return FREQUENT if uses >= max(FREQUENT_USES, 2 * lexicon.uses(word, "name")) else RARE


def without_endings(words: Sequence[str], endings: frozenset[str]) -> Sequence[str]:
    end = len(words)
    while end > 1 and words[end - 1] in endings:
        end -= 1
    return words[:end]


def plain_words(name: str) -> list[str]:
    """The words of a name, less a leading article, an aside in brackets and a share class."""
    name = html.unescape(name) if ";" in name else name  # scraped lists hold "Macy&#39;s"
    words = words_of(_ASIDE.sub("", name))
    if not _SHARE_WORDS.isdisjoint(words):
        words = words_of(_SHARE_CLASS.sub("", _ASIDE.sub("", name)))
    if len(words) > 2 and words[-1] in ("a", "b", "c") and words[-2] in legal_words() - {"and"}:  # "Inc A"
        words.pop()
    return words[1:] if len(words) > 1 and words[0] == "the" else words


def core_key(name: str) -> str:
    """Equal for "Norvale", "NORVALE's" and "The Norvale Corp."."""
    return "".join(without_endings(plain_words(re.sub(r"['’][sS]$", "", name)), legal_words()))


def everyday_names(ticker: str, name: str) -> list[str]:
    """What headlines call this company, if it is one of those in everyday_names.tsv."""
    return _everyday_names().get((ticker_key(ticker), core_key(name)[:4]), [])


@cache
def _everyday_names() -> dict[tuple[str, str], list[str]]:
    return {
        (ticker, core_key(formal)[:4]): names.split("|")
        for tickers, formals, names in data_rows("everyday_names.tsv")
        for ticker in tickers.split("|")
        for formal in formals.split("|")
    }
