"""Which of the rules setup.py compiles with mypyc, and whether the compiled copy may run.

Python prefers a compiled module to its source. So an edit, or a build that failed half way, must not go unnoticed.
The records that the rules make for every sentence are plain classes: mypyc leaves a dataclass's `__init__` interpreted.

setup.py runs this file before anything is installed, so it imports only the standard library.
"""

import hashlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

INTERPRET = "KGEVENT_INTERPRET"  # set this variable to run the sources
_FOLDER = Path(__file__).parent
_PATTERNS = ("tokens/*", "parsers/headline/*", "parsers/routing", "rules/*", "semantics/*", "lexicon/lookups",
             "lexicon/words", "events", "language", "ready_made")  # fmt: skip

SOURCES = {
    ".".join(("kgevent.text", *path.relative_to(_FOLDER).with_suffix("").parts)): path
    for pattern in _PATTERNS
    for path in sorted(_FOLDER.glob(f"{pattern}.py"))
    if path.stem != "__init__"
}
# mypyc adds "__mypyc" to this for the name of its library, so a library is found only beside its own sources.
GROUP = "kgevent.text.rules_" + hashlib.sha256(b"".join(map(Path.read_bytes, SOURCES.values()))).hexdigest()[:16]


def is_in_use() -> bool:
    return not os.environ.get(INTERPRET) and find_spec(f"{GROUP}__mypyc") is not None


class _SourceFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return spec_from_file_location(name, SOURCES[name]) if name in SOURCES else None


def prefer_sources() -> None:
    sys.meta_path.insert(0, _SourceFinder())
