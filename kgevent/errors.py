"""Errors that the user can put right."""

from collections.abc import Collection
from importlib import import_module
from types import ModuleType


class KgeventError(Exception):
    """A fault in the input or the request. The message names the place and the remedy."""


def check_choice(what: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise KgeventError(f"Unknown {what} {value!r}. Choose from: {', '.join(map(str, choices))}.")


def import_extra(module: str, extra: str, first: str | None = None) -> ModuleType:
    """Import an optional dependency, or name the extra that installs it, after any command that must come `first`."""
    try:
        return import_module(module)
    except ImportError as error:
        commands = " && ".join(filter(None, [first, f"pip install '.[{extra}]'"]))
        raise KgeventError(f"This needs {module}. In kgevent's folder, run: {commands}") from error
