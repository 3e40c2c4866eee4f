"""The parts that can be swapped, by name: kgevent's own, those of installed packages, and the user's classes."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

from kgevent.errors import KgeventError


class Registry[Part]:
    """Subclasses of `base`, each imported when it is first asked for. Classes are named as "module:Class".

    `group` is the entry point group under which other packages list theirs.
    """

    def __init__(self, kind: str, base: str, group: str, built_in: Mapping[str, str]) -> None:
        self._kind, self._base, self._group, self.built_in = kind, base, group, built_in
        self._classes: dict[str, type[Part]] = {}

    @cached_property
    def _installed(self) -> dict[str, str]:
        return {entry.name: entry.value for entry in entry_points(group=self._group)}

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self.built_in, *self._installed, *self._classes]))

    def __contains__(self, name: object) -> bool:
        return name in self.built_in or name in self._classes or name in self._installed

    def __getitem__(self, name: str) -> type[Part]:
        if name not in self:
            raise KgeventError(
                f"Unknown {self._kind} {name!r}. Choose from: {', '.join(self)}. If it is your own, pass its class to "
                f"`kgevent.register` first, or install a package that lists it under {self._group}."
            )
        if name not in self._classes:
            place = self.built_in.get(name) or self._installed[name]
            try:
                self._classes[name] = resolve_name(place)
            except (ImportError, AttributeError) as error:
                raise KgeventError(f"The {self._kind} {name} could not be imported from {place} ({error}).") from error
        return self._classes[name]

    def accepts(self, part: Any) -> bool:
        return isinstance(part, type) and issubclass(part, resolve_name(self._base))

    def name_of(self, choice: str | type[Part]) -> str:
        """The name of a choice. A class is registered under its `NAME`, or else under its own name in lower case."""
        if isinstance(choice, str):
            return choice
        if not self.accepts(choice):
            raise KgeventError(f"A {self._kind} is a name or a subclass of {self._base}, not {choice!r:.80}.")
        place = f"{choice.__module__}:{choice.__qualname__}"
        listed = [name for name, known in self.built_in.items() if known == place]
        name = listed[0] if listed else vars(choice).get("NAME") or choice.__name__.lower()
        if (name in self.built_in and not listed) or not re.fullmatch(r"\w[\w.+-]*", name):
            raise KgeventError(f"{place} can't be called {name!r}. Give it another `NAME`.")
        self._classes[name] = choice
        return name
