"""The words that name each stock, for news that the graph's links don't cover."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from kgevent.tickers import ticker_key

Names = dict[str, list[str]]  # by ticker; a name is one or two of `words`

_WORD = re.compile(r"\$[^\W\d]\w*|\w+(?:['’]t\b)?|[%$]")
_MIN_DOCUMENTS = 3


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def phrases(text: str) -> list[str]:
    single = words(text)
    return single + [f"{first} {second}" for first, second in zip(single, single[1:], strict=False)]


def learn_names(headlines: Sequence[str], about: csr_array, tickers: Sequence[str]) -> Names:
    """The phrases that best tell a stock's headlines from the rest. `about` is (headlines, tickers), 0 or 1."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

    counter = CountVectorizer(analyzer=phrases, binary=True, min_df=_MIN_DOCUMENTS, dtype=np.float32)
    try:
        counts = csr_array(counter.fit_transform(headlines))
    except ValueError:  # no phrase is frequent enough
        return {}
    vocabulary, totals, sizes = counter.get_feature_names_out(), counts.sum(axis=0), about.sum(axis=0)
    meaningful = np.array([ENGLISH_STOP_WORDS.isdisjoint(phrase.split()) for phrase in vocabulary])
    together = csr_array(about.T @ counts)
    names = {}
    for row, ticker in enumerate(tickers):
        span = slice(together.indptr[row], together.indptr[row + 1])
        columns, hits = together.indices[span], together.data[span]
        contrast = hits / sizes[row] - (totals[columns] - hits) / max(len(headlines) - sizes[row], 1)
        contrast *= meaningful[columns] & (hits >= _MIN_DOCUMENTS)
        typical = contrast >= max(0.2, 0.6 * contrast.max(initial=0))
        precision = typical * hits / totals[columns]
        # "Energy" is typical of Norvale Energy's headlines, but of other companies' too.
        if typical.any():
            names[ticker] = sorted(vocabulary[columns[precision >= 0.8 * precision.max()]])
    return names


def label_names(labels: Mapping[str, str]) -> Names:
    """The first word of each company's label, or the first two where companies share the first."""
    starts = {ticker: words(label.lower().removeprefix("the "))[:2] for ticker, label in labels.items()}
    sharing = defaultdict(set)
    for start in filter(None, starts.values()):
        sharing[start[0]].add(tuple(start))
    return {
        ticker: [" ".join(start) if len(sharing[start[0]]) > 1 or len(start[0]) < 3 else start[0]]
        for ticker, start in starts.items()
        if start
    }


def names_of(names: Names, ticker: str) -> list[str]:
    return [*names.get(ticker, ()), f"${ticker_key(ticker).lower()}"]


def named_tickers(texts: Iterable[str], names: Names, tickers: Sequence[str]) -> np.ndarray:
    """Each (text, ticker) where the text holds one of the ticker's names, as text * len(tickers) + ticker."""
    owners = defaultdict(list)
    for number, ticker in enumerate(tickers):
        for name in names_of(names, ticker):
            owners[name].append(number)
    pairs = (
        row * len(tickers) + owner
        for row, text in enumerate(texts)
        for phrase in phrases(text)
        for owner in owners.get(phrase, ())
    )
    return np.fromiter(pairs, dtype=np.int64)
