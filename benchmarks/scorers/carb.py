"""The measure of CaRB (Bhardwaj, Aggarwal and Mausam 2019): words in common, slot by slot, at the best confidence."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.scorers.tally import Tally

_FORMS_OF_BE = frozenset(["am", "are", "be", "been", "being", "is", "was", "were"])
_REPORTING = ("added", "adds", "said", "says", "told")  # their two sides may come in either order
_CUTS = 41


class Extraction(NamedTuple):
    relation: str
    arguments: Sequence[str]
    confidence: float = 1.0

    def sides(self) -> list[str]:
        """The first argument, and all the others as one."""
        return [*self.arguments[:1], *[" ".join(self.arguments[1:])] * (len(self.arguments) > 1)]


def read_labels(path: Path, sentences: Sequence[str]) -> list[list[Extraction]]:
    """Those of each sentence, and last those of any sentence that is not given. Notes of context are left out."""
    labels = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        sentence, relation, *arguments = map(str.strip, line.strip().split("\t"))
        labels[_letters(sentence)].append(Extraction(relation, [one for one in arguments if "C: " not in one]))
    return [*(labels.pop(_letters(sentence), []) for sentence in sentences), *labels.values()]


def _letters(sentence: str) -> str:
    words = (word for word in sentence.split() if not (len(word) == 5 and word[0] == "-" and word.endswith("B-")))
    return "".join(filter(str.isalnum, "".join(words)))


def score(labels: list[list[Extraction]], found: list[list[Extraction]]) -> Tally:
    pairs = [(wanted, own) for wanted, own in zip(labels, found, strict=False) if wanted and own]
    shares = [np.array([[_shares(label, one) for one in own] for label in wanted]) for wanted, own in pairs]
    confidences = [np.array([one.confidence for one in own]) for _, own in pairs]
    tallies = []
    for cut in set(np.quantile(np.concatenate(confidences), np.linspace(0, 1, _CUTS), method="lower")):
        tally = Tally(wanted=sum(map(len, labels)))
        for table, confidence in zip(shares, confidences, strict=True):
            kept = table[:, confidence >= cut]
            tally.found += kept.shape[1]
            tally.right += _paired_off(kept[..., 0])
            tally.recalled += kept[..., 1].max(axis=1, initial=0).sum()
        tallies.append(tally)
    return max(tallies, key=lambda tally: tally.f1)


def _paired_off(precisions: np.ndarray) -> float:
    """The best pair first, and each label and extraction once."""
    if not precisions.size:
        return 0.0
    row, column = divmod(int(precisions.argmax()), precisions.shape[1])
    return float(precisions[row, column]) + _paired_off(np.delete(np.delete(precisions, row, 0), column, 1))


def _shares(label: Extraction, found: Extraction) -> tuple[float, float]:
    """The share of the extraction's words that the label has, and the converse."""
    wanted, given = Counter(label.relation.split()), Counter(found.relation.split())
    in_relation = (wanted & given).total() + (given["be"] > wanted["be"] and not _FORMS_OF_BE.isdisjoint(wanted))
    if not in_relation or len(found.sides()) < len(label.sides()):
        return 0.0, 0.0
    options = []
    for step in (1, -1) if any(verb in label.relation for verb in _REPORTING) else (1,):
        sides = zip(label.sides(), found.sides()[::step], strict=False)
        slots = [(Counter(theirs.split()), Counter(ours.split())) for theirs, ours in sides]
        common = in_relation + sum((theirs & ours).total() for theirs, ours in slots)
        lengths = [sum(side.total() for side in words) for words in zip((wanted, given), *slots, strict=True)]
        options.append((common / lengths[1], common / lengths[0]))
    return max(options)
