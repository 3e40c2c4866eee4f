"""Sums, percentages and counts, as wires write them: "$1.3 bln", "Rs 500 crore", "53 cents a share", "3 to 7 pct"."""

import re
from dataclasses import dataclass
from typing import Final

from kgevent.records import Amount
from kgevent.text.lexicon import wordlists
from kgevent.text.rules.actions import direction
from kgevent.text.semantics.terms import PERIOD, YEAR, listed
from kgevent.text.tokens.tree import Sentence, Token

SUM: Final = "<sum>"
PERCENT: Final = "<percent>"
COUNT: Final = "<count>"

_SCALES: Final = {word: float(size) for word, size in wordlists.labels("amounts", "scales").items()}
_SYMBOLS: Final = wordlists.labels("amounts", "symbols")
_CURRENCIES: Final = wordlists.labels("amounts", "currencies")
_HUNDREDTHS: Final = wordlists.labels("amounts", "hundredths")
_NUMBERS: Final = {word: float(number) for word, number in wordlists.labels("amounts", "numbers").items()}
_PERCENTS: Final = wordlists.words("amounts", "percents")
_CODES: Final = wordlists.words("amounts", "codes")
_UNCOUNTED: Final = listed("amounts", "uncounted") | listed("nouns", "times")
_MASS_NOUNS: Final = listed("amounts", "mass_nouns")
_COUNTING: Final = wordlists.words("amounts", "counting")
_NUMBERED: Final = listed("amounts", "numbered") | listed("nouns", "months")
_PER_SHARE: Final = listed("amounts", "per_share")
_ESTIMATES: Final = listed("amounts", "estimates")
_MEASURES: Final = listed("amounts", "measures") | _PER_SHARE
AMOUNT_TERMS: Final = _MEASURES | _ESTIMATES
_SIGNS: Final = {"+": ["<plus>"], "-": ["<minus>"]}
_AGAINST: Final = ("vs", "vs.", "versus", "from", "against", "compared")
_REACH: Final = 4  # words between a count and its noun, or between a figure and the word that says what it is

_FIGURE: Final = re.compile(
    rf"""(?<![\w.,$/'’])(?P<sign>(?<!\S)[-+−](?=\S))?
    (?:(?P<symbol>{wordlists.any_of([*_SYMBOLS, *_CODES])})[ \u200b-\u200f]?(?P<late_sign>-|\((?=[\d.]+\)))?)?
    (?P<number>\d{{1,3}}(?:,\d{{2,3}}){{0,5}},\d{{3}}(?:\.\d+)?|\d{{1,3}}(?:\ \d{{3}}){{1,5}}(?![-\d,.]\d|\d)
        |\d{{0,18}}\.\d+|\d{{1,18}}|(?a:{wordlists.any_of(_NUMBERS)})\b)
    (?(late_sign)\)?)
    (?:[ -]?(?P<scale>(?a:{wordlists.any_of(_SCALES)}))\b)?
    (?:[ -]?(?P<unit>%|(?:{wordlists.any_of([*_PERCENTS, *_CURRENCIES, *_HUNDREDTHS, *_CODES])})(?!\w)))?
    (?P<per_share>\ ?(?:/|per\ |an?\ )(?:diluted\ |common\ |basic\ )?(?:share|shr|sh|ads|unit)\b|\ each\b|\ apiece)?
    (?!\w|[.,:/]\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_RANGE: Final = re.compile(r" ?[-–] ?| (?i:to|and) ")


@dataclass(slots=True)
class Figure:
    """A number in a text, with what is written on it."""

    start: int
    end: int
    number: float
    scale: float
    unit: str
    per_share: bool
    is_spelt: bool
    counts: Token | None = None

    @property
    def kind(self) -> str:
        return PERCENT if self.unit == "percent" else COUNT if self.unit == "count" else SUM


def find_figures(sentence: Sentence, text: str) -> list[tuple[Figure, Token]]:
    """Each figure with its first token. Tokens of a figure get its kind and its sign as their only terms."""
    first = next((token for token in sentence if token.word.has_number), None)
    if first is None:
        return []
    start = sentence[max(0, first.index - 3)].start  # a sign or a currency may come first
    figures = [_figure(match) for match in _FIGURE.finditer(text, start, sentence[-1].end)]
    for low, high in zip(figures, figures[1:], strict=False):
        if _RANGE.fullmatch(text, low.end, high.start):
            _share_unit(low, high, text[low.end : high.start].strip().lower(), text[max(0, low.start - 9) : low.start])
    found: list[tuple[Figure, Token]] = []
    for figure in reversed(figures):  # the low end of a range counts what its high end counts
        tokens = [token for token in sentence if token.start < figure.end and figure.start < token.end]
        if not tokens:
            continue
        if not figure.unit and not figure.is_spelt:
            is_low_end = bool(found) and _RANGE.fullmatch(text, figure.end, found[-1][0].start)
            figure.counts = found[-1][0].counts if is_low_end else _counted(figure, tokens, sentence)
            figure.unit = "count" if figure.counts and YEAR not in tokens[0].terms else ""
            if figure.unit and found and not is_low_end and found[-1][0].counts is figure.counts:
                found.pop()  # a model number: "40 Norvale 737 jets"
        if figure.unit:
            found.append((figure, tokens[0]))
            for token in tokens:
                if token is not figure.counts:
                    token.terms, token.in_figure = frozenset({figure.kind, *_SIGNS.get(text[figure.start], ())}), True
    return found[::-1]


def _figure(match: re.Match[str]) -> Figure:
    written, unit, symbol = match["number"].lower(), (match["unit"] or "").lower(), (match["symbol"] or "").lower()
    number = _NUMBERS.get(written) or float(written.replace(",", "").replace(" ", ""))
    scale = _SCALES.get((match["scale"] or "").lower(), 1.0)
    if unit in _HUNDREDTHS and not symbol:
        scale /= 100
    if unit == "%" or unit in _PERCENTS:
        named = "percent"
    else:
        named = _CURRENCIES.get(unit) or _HUNDREDTHS.get(unit) or unit.upper()
        if symbol and (symbol != "$" or named in ("", "percent")):
            named = _SYMBOLS.get(symbol) or symbol.upper()
    is_negative = match["sign"] in ("-", "−") or bool(match["late_sign"])
    is_spelt = written in _NUMBERS and scale == 1 and not named
    return Figure(*match.span(), -number if is_negative else number, scale, named, bool(match["per_share"]), is_spelt)


def _share_unit(low: Figure, high: Figure, joint: str, before: str) -> None:
    """In "$1.2 to $1.4 billion", "$5-7" and "3 to 7 percent", one end is written short."""
    if low.number >= high.number or (joint == "and" and "between" not in before.lower()):
        return
    if low.unit and high.unit and low.unit != high.unit or (not low.unit and 1900 < low.number < 2100):
        return
    if low.scale == 1 and (joint != "to" or high.number < 10 * low.number):  # not "rises $2 to $40 million"
        low.scale = high.scale
    low.unit = high.unit = low.unit or high.unit if joint != "to" or high.unit else low.unit
    low.per_share |= high.per_share


def _counted(figure: Figure, tokens: list[Token], sentence: Sentence) -> Token | None:
    """The noun of "500 more jobs". A number that is part of a date, a name or a longer word counts nothing."""
    first, last = tokens[0], tokens[-1]
    before = sentence[first.index - 1] if first.index else None
    is_range = last.repaired.replace("-", "").replace(",", "").isdigit()
    if last.end > figure.end or (first.start < figure.start and not is_range):
        return None
    if before and not before.terms.isdisjoint(_NUMBERED) and figure.scale == 1:
        return None
    low_end = first.repaired.partition("-")[0].replace(",", "")
    if first.start < figure.start and not (low_end.isdecimal() and float(low_end) <= figure.number):
        return None  # a model such as 747-8
    verb = next(
        (token for token in reversed(sentence[max(0, first.index - 4) : first.index]) if token.word.kind == "content"),
        None,
    )
    following = sentence[last.index + 1].word.kind if last.index + 1 < len(sentence) else ""
    if verb and verb.word.verb in _COUNTING and following not in ("content", "adjective") and figure.number > 9:
        return verb  # "lays off 500"
    for token in sentence[last.index + 1 : last.index + 2 + _REACH]:
        word = token.word
        if not token.terms.isdisjoint(_UNCOUNTED) or token.is_predicate:
            return None
        if (word.plural and word.kind == "content") or not token.terms.isdisjoint(_MASS_NOUNS):
            return token
        if word.kind not in ("content", "adjective", "number") and word.lower != "a":
            return None
    return None


def describe(figure: Figure, first: Token, clause: list[Token], text: str) -> Amount:
    """The figure as a record, with what the words of its clause say of it."""
    before = [token for token in reversed(clause) if token.end <= first.start]
    after = [token for token in clause if token.start >= figure.end][:_REACH]
    after = after[: next((n for n, t in enumerate(after) if t.word.kind not in ("content", "adjective")), len(after))]
    measure = figure.counts or next((t for t in (*after, *before) if not t.terms.isdisjoint(_MEASURES)), None)
    periods = [token for token in clause if PERIOD in token.terms or YEAR in token.terms]
    periods = [token for token in periods if token.index - periods[0].index < 3]
    is_per_share = figure.kind == SUM and bool(measure and not measure.terms.isdisjoint(_PER_SHARE))
    return Amount(
        text=text[figure.start : figure.end],
        value=float(f"{figure.number * figure.scale:.12g}"),
        unit=figure.unit,
        span=(figure.start, figure.end),
        measure=min(sorted(measure.terms & _MEASURES or measure.terms or {""}), key=len).lower() if measure else "",
        per_share=figure.per_share or is_per_share,
        period=text[periods[0].start : periods[-1].end] if periods else "",
        basis=_basis(figure, before, after),
    )


def _basis(figure: Figure, before: list[Token], after: list[Token]) -> str:
    near = [token for token in before if not token.in_figure][:_REACH]
    near = near[: next((n + 1 for n, token in enumerate(near) if token.word.lower in _AGAINST), len(near))]
    words = [token.word.lower for token in near]
    has_moved = bool(near) and figure.kind == PERCENT and (words[0] in ("up", "down") or direction(near[0].word.verb))
    if words[:1] == ["by"] or has_moved:
        return "change"
    is_compared = bool(words) and words[-1] in _AGAINST and words[0] != "to"
    names_estimate = any(not token.terms.isdisjoint(_ESTIMATES) for token in (*near[:2], *after[:2]))
    if names_estimate and (is_compared or words[:1] == ["of"] or (near and not near[0].is_predicate)):
        return "estimate"
    if is_compared:
        return "previous"
    return "actual"
