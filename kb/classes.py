"""What a linked name generalises to: Microsoft -> software company."""

import re
from collections import Counter

import numpy as np

from kgevent.kb import vocabulary
from kgevent.kb.graph import Graph
from kgevent.kb.names import data_rows, word_list


class Classes:
    """Dated facts play no part, since they may be later than the event.

    For `dated` events, nor does an entity with a start date make its class more populous.
    """

    def __init__(self, graph: Graph, dated: bool = False) -> None:
        self._entities = graph.entities
        self._vague = {label for _, labels in data_rows("vague_classes.tsv") for label in labels.split(",")}
        known = vocabulary.known_relations(graph.relations)
        undated = graph.triples[graph.table["start"].is_null().to_numpy().astype(bool)]
        counted = np.array([not (dated and entity.start) for entity in graph.entities], dtype=float)
        self._facts = {}  # relation -> (heads, tails), by head and then the most populous tail first
        for relation in (vocabulary.INSTANCE_OF, vocabulary.INDUSTRY, vocabulary.SECTOR):
            numbers = [number for number, id in enumerate(graph.relations) if known.get(id) == relation]
            heads, _, tails = undated[np.isin(undated[:, 1], numbers)].T
            order = np.lexsort((tails, -np.bincount(tails, counted[heads])[tails], heads))
            self._facts[relation] = heads[order], tails[order]

    def of(self, row: int) -> str:
        """The entity's most populous telling class; else, for a company, its line of business; else its coarse type."""
        if classes := self._labels(vocabulary.INSTANCE_OF, row):
            return classes[0]
        kind = self._entities[row].type
        fields = self._labels(vocabulary.INDUSTRY, row) or self._labels(vocabulary.SECTOR, row)
        return _company_class(_most_typical(fields)) if fields and kind == "company" else kind

    def _labels(self, relation: str, row: int) -> list[str]:
        heads, tails = self._facts[relation]
        first, last = np.searchsorted(heads, (row, row + 1))
        labels = (self._entities[tail].label.lower() for tail in tails[first:last])
        return [label for label in labels if label and label not in self._vague]


def _most_typical(industries: list[str]) -> str:
    """Graphs mix taxonomies and hold strays, so take the industry whose words the others repeat most."""
    stems = [
        {word[:4] for word in re.findall(r"\w{3,}", label) if word not in word_list("filler")} for label in industries
    ]
    uses = Counter(stem for own in stems for stem in own)
    agreement = [sum(uses[stem] for stem in own) / max(1, len(own)) for own in stems]
    return industries[agreement.index(max(agreement))]


def _company_class(industry: str) -> str:
    """Software - infrastructure -> software company; regional banks -> regional bank."""
    field = re.sub(r"( - |—|:| \().*| industry$| companies$", "", industry).strip()
    return field.removesuffix("s") if field.rpartition(" ")[2] in word_list("firms") else f"{field} company"
