"""What a linked name generalises to: Microsoft -> software company."""

import re

import numpy as np

from kgevent.kb import vocabulary
from kgevent.kb.graph import Graph
from kgevent.kb.names import data_rows

_PREFERENCE = (vocabulary.INSTANCE_OF, vocabulary.INDUSTRY, vocabulary.SECTOR)


def entity_classes(graph: Graph) -> list[str]:
    """For each entity, its most populous telling class; else its industry or sector; else its coarse type.

    Dated facts play no part, since they may be later than the event.
    """
    vague = {label for _, labels in data_rows("vague_classes.tsv") for label in labels.split(",")}
    known = vocabulary.known_relations(graph.relations)
    undated = graph.triples[graph.table["start"].is_null().to_numpy().astype(bool)]
    classes = [entity.type for entity in graph.entities]
    for relation in reversed(_PREFERENCE):  # a later write wins
        numbers = [number for number, id in enumerate(graph.relations) if known.get(id) == relation]
        heads, _, tails = undated[np.isin(undated[:, 1], numbers)].T
        labels = {row: graph.entities[row].label.lower() for row in np.unique(tails).tolist()}
        if relation != vocabulary.INSTANCE_OF:
            labels = {row: _company_class(label) for row, label in labels.items()}
        order = np.lexsort((-tails, np.bincount(tails)[tails]))
        for head, tail in zip(heads[order].tolist(), tails[order].tolist(), strict=True):
            fits = relation == vocabulary.INSTANCE_OF or graph.entities[head].type == "company"
            if fits and labels[tail] and labels[tail] not in vague:
                classes[head] = labels[tail]
    return classes


def _company_class(industry: str) -> str:
    """ "software - infrastructure" -> "software company"."""
    field = re.split(r" - |—|:|/", industry)[0].strip().removesuffix(" industry")
    return field and f"{field} company"
