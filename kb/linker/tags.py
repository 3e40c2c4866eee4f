"""Matches the names in one record with the tickers that it lists, or that earlier records taught."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kgevent.kb.linker.abbreviations import LIKELY, STRONG, common_stock_first, fit
from kgevent.kb.linker.feed_names import FeedNames
from kgevent.kb.linker.written_names import NOT_COMPANIES, WrittenName, is_familiar, written_name
from kgevent.kb.names import TRADES
from kgevent.records import Party
from kgevent.tickers import ticker_key

MAX_TAGS = 20  # a record that lists more is about a market, and letters would match by chance
_EVERYDAY_WORD = 1.5  # the further evidence that "Ruling" needs to be RLG
_PREFERRED = 3.0  # what NRVL loses where NRV is listed too


class TagMatch(NamedTuple):
    ticker: str
    name: WrittenName
    whole: bool  # the text is the company, and not its unit or product
    learnt: bool  # earlier records vouch for it, and not its letters alone
    listed: bool = True


def naming_texts(events: Iterable[tuple[str, str, Sequence[Party]]]) -> list[str]:
    """Given the actor, object and parties of a record's events: the parties, and the slots that have none."""
    texts = []
    for actor, object, parties in events:
        texts += [party["text"] for party in parties if party["role"] not in NOT_COMPANIES]
        if actor and not any(party["text"] in actor for party in parties):
            texts.append(actor)
        if object and not parties:
            texts.append(object)
    return list(dict.fromkeys(texts))


def match_tags(texts: Sequence[str], tickers: Sequence[str], day: str | None, feed: FeedNames) -> dict[str, TagMatch]:
    """Text -> its company, for those of one record's `texts` that have one."""
    names = {text: name for text in texts if (name := written_name(text))}
    tags = {ticker_key(ticker): ticker for ticker in sorted(tickers, key=lambda ticker: (len(ticker), ticker))}
    matches = {text: match for text, name in names.items() if (match := _learnt(name, tags, day, feed))}
    if len(tags) <= MAX_TAGS:
        _add_abbreviated(matches, names, tags, {tags[key] for key in tags if feed.has_name(key, day)})
    return matches


def match_in(slot: str, matches: dict[str, TagMatch]) -> TagMatch | None:
    """The company of a slot: of the names in it, the one that ends it, or else one that the record lists."""
    if not matches or slot in matches:
        return matches.get(slot)
    inside = [
        match._replace(whole=match.whole and slot.removesuffix(".").endswith(text.removesuffix(".")))
        for text, match in matches.items()
        if text in slot
    ]
    return max(inside, key=lambda match: (match.whole, match.listed), default=None)


def _learnt(name: WrittenName, tags: dict[str, str], day: str | None, feed: FeedNames) -> TagMatch | None:
    for key, length in name.forms():
        is_all = TRADES.issuperset(name.words[length:])
        if owners := [ticker for ticker in tags if feed.owns(ticker, key, day)]:
            return TagMatch(
                tags[common_stock_first(name.words, owners)[0]], name, name.whole and (is_all or name.formal), True
            )
        if length == len(name.words) and (ticker := feed.meaning(key, day)):
            return TagMatch(ticker, name, name.whole, True, listed=False)
    return None


def _add_abbreviated(
    matches: dict[str, TagMatch], names: dict[str, WrittenName], tags: dict[str, str], named: set[str]
) -> None:
    """Each ticker that no learnt name has taken goes to the name that it fits best, and to that name's other forms.

    A ticker that is `named` already takes another name only on strong evidence.
    """
    taken = {match.ticker for match in matches.values() if match.whole}
    if not names or taken.issuperset(tags.values()):
        return
    chance = math.log(len({name.words[0] for name in names.values()}) * len({key[:1] for key in tags})) / 2
    pairs = [
        (fit(name.words, key) - _doubt(name, key, tags), text, ticker)
        for key, ticker in tags.items()
        if ticker not in taken
        for text, name in names.items()
    ]
    holders: dict[str, str] = {}
    chosen: set[str] = set()
    for evidence, text, ticker in sorted(pairs, key=lambda pair: -pair[0]):
        name, known = names[text], matches.get(text)
        is_settled = text in chosen or (known and known.listed and (known.whole or known.ticker == ticker))
        if is_settled or evidence < (STRONG if known or ticker in named else LIKELY + chance):
            continue
        if holders.setdefault(ticker, name.words[0]) == name.words[0]:
            matches[text] = TagMatch(ticker, name, name.whole, False)
            chosen.add(text)


def _doubt(name: WrittenName, key: str, tags: dict[str, str]) -> float:
    is_everyday = len(name.words) == 1 and not name.formal and not name.label.isupper() and is_familiar(name.words[0])
    return _EVERYDAY_WORD * is_everyday + _PREFERRED * (key[:-1] in tags)
