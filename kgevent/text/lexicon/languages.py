"""py3langid's model, unpacked into the cache: every process would otherwise take a third of a second to unpack it."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from kgevent import resources
from kgevent.store import files

_PARTS = ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row")


@cache
def language_identifier() -> Any:
    from py3langid import __version__
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    def unpack(folder: Path) -> None:
        packed = LanguageIdentifier.from_model_file(MODEL_FILE)
        for name in _PARTS:
            files.write_array(folder / f"{name}.npy", np.asarray(getattr(packed, name)))

    folder = resources.cached(f"py3langid-{__version__}", unpack)
    weights, priors, classes, *automaton = (files.read_array(folder / f"{name}.npy", verify=False) for name in _PARTS)
    moves, outputs, rows = (part.data for part in automaton)
    return LanguageIdentifier(weights, priors, classes.tolist(), moves, outputs, norm_probs=True, tk_row=rows)
