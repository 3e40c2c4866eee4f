"""Add a predictor, a vector method or a news format of your own."""

from kgevent.embedding.settings import METHODS
from kgevent.errors import KgeventError
from kgevent.predictors.models import MODELS
from kgevent.readers.formats import FORMATS


def register[Part: type](part: Part) -> Part:
    """Make a class of your own known by name in this process. docs/extending.md shows each kind.

    Args:
        part: A subclass of `kgevent.Network`, `kgevent.VectorMethod` or `kgevent.NewsFormat`. Its name is its `NAME`,
            or else its own name in lower case.

    Returns:
        The class, so this also serves as a decorator.

    >>> @kgevent.register
    ... class Wire(kgevent.NewsFormat):
    ...     SUFFIXES = (".wire",)
    """
    for registry in (FORMATS, METHODS, MODELS):
        if registry.accepts(part):
            registry.name_of(part)
            return part
    raise KgeventError(f"{part!r:.80} is no subclass of kgevent.Network, kgevent.VectorMethod or kgevent.NewsFormat.")
