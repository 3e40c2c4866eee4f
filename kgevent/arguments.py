"""Checks the plain arguments of a public call against its annotations, so that a mistake is named at once."""

import functools
import inspect
import numbers
import os
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, get_args

from kgevent.errors import KgeventError

# What stands for each annotated type, and what a message calls it.
_KINDS: dict[Any, tuple[tuple[type, ...], str]] = {
    str: ((str,), "a text"),
    Path: ((os.PathLike,), "a path"),
    int: ((numbers.Integral,), "a whole number"),
    float: ((numbers.Real,), "a number"),
    bool: ((bool, numbers.Integral), "True or False"),
    date: ((date,), "a date"),
    type(None): ((type(None),), "None"),
}


class ArgumentError(KgeventError, TypeError):
    """Also a TypeError, as Python's own is."""


def checked(call: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(call)

    @functools.wraps(call)
    def wrapper(*positional: Any, **named: Any) -> Any:
        try:
            bound = signature.bind(*map(plain, positional), **{name: plain(value) for name, value in named.items()})
        except TypeError as error:
            raise ArgumentError(
                f"kgevent.{call.__name__}: {error}. It takes: {', '.join(signature.parameters)}."
            ) from None
        for name, value in bound.arguments.items():
            annotation = signature.parameters[name].annotation
            kinds = [_KINDS.get(kind) for kind in get_args(annotation) or [annotation]]
            known = [kind for kind in kinds if kind]
            if (
                len(known) == len(kinds)
                and "[" not in str(annotation)
                and not any(isinstance(value, types) for types, _ in known)
            ):
                wanted = " or ".join(words for _, words in known)
                raise ArgumentError(f"kgevent.{call.__name__}: `{name}` must be {wanted}, not {value!r:.60}.")
        return call(*bound.args, **bound.kwargs)

    return wrapper


def plain(value: Any) -> Any:
    """NumPy's scalars as Python's own, and pandas' empty cells as None."""
    kind = type(value).__name__
    if kind in ("NAType", "NaTType"):
        return None
    if kind == "datetime64":
        return value.astype("datetime64[us]").item()
    return value.item() if type(value).__module__ == "numpy" and getattr(value, "ndim", 1) == 0 else value
