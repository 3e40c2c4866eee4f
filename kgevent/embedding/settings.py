"""What `kgevent embed` can be asked for."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from kgevent.errors import KgeventError, check_choice
from kgevent.registry import Registry
from kgevent.times import iso_date

if TYPE_CHECKING:
    from kgevent.embedding.methods.base import VectorMethod

METHODS: "Registry[VectorMethod]" = Registry(
    "method",
    "kgevent.embedding.methods.base:VectorMethod",
    "kgevent.vector_methods",
    {
        "ntn": "kgevent.embedding.methods.tensor:NeuralTensor",
        "kgeb": "kgevent.embedding.methods.tensor:KnowledgeTensor",
        "transe": "kgevent.embedding.methods.channels:TransEChannel",
        "multichannel": "kgevent.embedding.methods.channels:Multichannel",
        "words": "kgevent.embedding.methods.mean_words:Words",
        "discrete": "kgevent.embedding.methods.discrete:Discrete",
        "text": "kgevent.embedding.methods.whole_text:Text",
        "sentences": "kgevent.embedding.methods.whole_text:Sentences",
    },
)
OBJECTIVES = ("contrastive", "margin")
WORD_SOURCES = ("auto", "minilm", "spacy", "skipgram")
PAPER_DIM = 100
DEFAULT_RANK = 128
FULL_RANK = 0
MAX_DIM = 4096
LEAST_DETAILED_DIM = 64
MAX_FULL_RANK_DIM = 320  # the third tensor has dim ** 3 weights


@dataclass(frozen=True)
class EmbedSettings:
    """None stands for the default of the method and objective. docs/vectors.md describes each setting."""

    method: str = "ntn"
    objective: str | None = None
    dim: int | None = None
    rank: int | None = None
    words: str | Path | None = None
    until: str | date | None = None
    epochs: int | None = None
    max_events: int = 250_000
    seed: int = 0
    device: str = "auto"

    def __post_init__(self) -> None:
        method = METHODS[self.method]
        if self.objective is not None:
            check_choice("objective", self.objective, OBJECTIVES)
        for option in ("objective", "rank", "epochs"):
            if getattr(self, option) is not None and option not in method.OPTIONS:
                raise KgeventError(f"--{option} is for methods such as ntn and kgeb, not for {self.method}.")
        if self.words is not None and not self.reads("words"):
            raise KgeventError(f"The method {self.method} uses no word vectors. Leave out --words.")
        _check_range("dim", self.dim, method.LEAST_DIM, MAX_DIM)
        if self.rank == FULL_RANK or (self.rank is None and self.objective == "margin"):
            share = 1 if self.objective == "margin" else method.NETWORK_SHARE
            _check_range("dim at full rank", self.dim, 1, round(MAX_FULL_RANK_DIM / share))
        _check_range("rank", self.rank, 0, MAX_DIM)
        _check_range("epochs", self.epochs, 1, 100_000)
        _check_range("max-events", self.max_events, 1, 2**31)
        _check_range("seed", self.seed, 0, 2**32 - 1)
        if self.until is not None:
            object.__setattr__(self, "until", iso_date(self.until, "--until"))

    @property
    def width(self) -> int:
        """The resolved `dim`, or 0 where that is the word table's."""
        return self.resolved().dim or 0

    @property
    def network_width(self) -> int:
        """The columns that the network fills. A short vector is all the network's, as is a published one."""
        if self.objective == "margin" or self.width < LEAST_DETAILED_DIM:
            return self.width
        return round(self.width * METHODS[self.method].NETWORK_SHARE)

    @property
    def cut_off(self) -> str | None:
        return None if self.until is None else str(self.until)

    def reads(self, what: str) -> bool:
        """Whether the method declares "words", "names", "facts" or "text"."""
        return what in METHODS[self.method].READS

    def word_file(self) -> Path | None:
        if self.words is None or self.words in WORD_SOURCES:
            return None
        if not Path(self.words).is_file():
            raise KgeventError(
                f"--words {self.words}: no such file. Give a file, or one of: {', '.join(WORD_SOURCES)}."
            )
        return Path(self.words)

    def resolved(self) -> "EmbedSettings":
        """With the defaults filled in. The margin objective brings the paper's shape and word vectors with it."""
        published, method = self.objective == "margin", METHODS[self.method]
        defaults = {
            "objective": "contrastive" if "objective" in method.OPTIONS else None,
            "dim": PAPER_DIM if published else method.DIM,
            "rank": FULL_RANK if published else DEFAULT_RANK if "rank" in method.OPTIONS else None,
            "words": "skipgram" if published else "auto" if self.reads("words") else None,
        }
        return replace(self, **{name: value for name, value in defaults.items() if getattr(self, name) is None})  # type: ignore[arg-type]


def _check_range(option: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise KgeventError(f"--{option} must be between {least} and {most:,}, not {value}.")
