"""Turtle, written a column at a time. Oxigraph's serialiser needs an object for each triple, which is far slower.

A column of terms is an array of their Turtle, with null where a subject has no such property.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.kb.rdf.iris import PREFIXES
from kgevent.times import DATE_LENGTH

type Column = pa.Array | pa.ChunkedArray
HEADER = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items()).encode()

# Turtle forbids only the first four in a string, and the backslash must go first.
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"} | {
    chr(code): f"\\u{code:04X}" for code in (*range(32), 127) if chr(code) not in "\n\r"
}
_NEEDS_ESCAPE = "[" + "".join(f"\\x{ord(character):02x}" for character in _ESCAPES) + "]"


def joined(*parts: Column | str) -> Column:
    """Null where any part is."""
    return pc.binary_join_element_wise(*parts, "")


def present(texts: Column) -> Column:
    return pc.if_else(pc.equal(texts, ""), None, texts)


def literals(values: Column) -> Column:
    """Of texts, numbers or truth values, or of lists of them."""
    if pa.types.is_list(values.type):
        return listed(values, literals(pc.list_flatten(values)))
    texts = values.cast(pa.string())
    if pa.types.is_floating(values.type):
        return joined('"', texts, '"^^xsd:double')
    return joined('"', _escaped(present(texts)), '"') if pa.types.is_string(values.type) else texts


def _escaped(texts: Column) -> Column:
    awkward = "".join(texts.filter(pc.match_substring_regex(texts, _NEEDS_ESCAPE)).to_pylist())
    for character, escape in _ESCAPES.items():
        if character in awkward:
            texts = pc.replace_substring(texts, character, escape)
    return texts


def times(texts: Column) -> Column:
    kinds = pc.if_else(pc.equal(pc.utf8_length(texts), DATE_LENGTH), "^^xsd:date", "^^xsd:dateTime")
    return joined(literals(texts), kinds)


def nodes(ids: Column, iri: Callable[[str], str]) -> Column:
    """`iri` must give only what may stand between angle brackets."""
    distinct = ids.unique()
    terms = pa.array([f"<{iri(id)}>" if id else None for id in distinct.to_pylist()], pa.string())
    return terms.take(pc.index_in(ids, distinct))


def listed(lists: Column, terms: Column) -> Column:
    """For each list, its items as the objects of one property. `terms` are those of all the items."""
    terms = terms.combine_chunks() if isinstance(terms, pa.ChunkedArray) else terms
    owners = pc.list_parent_indices(lists).filter(terms.is_valid()).to_numpy()
    bounds = np.searchsorted(owners, np.arange(len(lists) + 1))
    return present(pc.binary_join(pa.ListArray.from_arrays(bounds, terms.drop_null()), ", "))


def described(subjects: Column, properties: Mapping[str, Any]) -> bytes:
    """Each subject with its properties. The objects of one are a column of terms, or the same term for all."""
    lines = [joined(f"\n\t{name} ", objects, " ;") for name, objects in properties.items()]
    bodies = pc.binary_join_element_wise(*lines, "", null_handling="replace")
    return text(joined(subjects, present(bodies), " .\n"))


def text(statements: Column) -> bytes:
    return b"".join(statements.drop_null().cast(pa.binary()).to_pylist())
