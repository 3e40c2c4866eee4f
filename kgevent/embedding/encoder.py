"""The one interface to all methods: events in, vectors out."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from scipy.sparse import csr_array
from torch import nn

from kgevent.embedding.inputs import SLOTS, Events, as_table
from kgevent.embedding.links import GraphLinks
from kgevent.embedding.lookup import FeatureLookup, WordLookup, bag_tensors, hashed_words
from kgevent.embedding.networks.pooled import GraphChannels, HashedFeatures, MeanWords
from kgevent.embedding.networks.slots import EventBatch
from kgevent.embedding.networks.tensor import TensorNetwork
from kgevent.embedding.settings import EmbedSettings
from kgevent.embedding.words.vocabulary import VERB, Vocabulary, split_words, word_hash
from kgevent.errors import KgeventError
from kgevent.kb.graph import GRAPH_FILES
from kgevent.kb.vectors import VECTOR_FILES, EntityVectors
from kgevent.store import files
from kgevent.store.outputs import output_folder

FORMAT = 1
CONFIG = "encoder.json"
NETWORKS: dict[str, Any] = {
    "ntn": TensorNetwork,
    "kgeb": TensorNetwork,
    "transe": GraphChannels,
    "multichannel": GraphChannels,
    "words": MeanWords,
    "discrete": HashedFeatures,
}
_CHUNK = 16_384
_BLOCK = 256  # always this many: the rounding of a matrix product depends on its shape


@dataclass(frozen=True)
class FitRecord:
    """What an encoder was fitted with, and on."""

    settings: dict[str, Any]  # resolved; "words" names the source that was used
    network: dict[str, Any]  # the arguments of its module
    events: int
    until: str | None  # the latest date that it saw; None if some of its news had no date
    hypernym_depth: int
    losses: list[dict[str, float]]  # one entry for each epoch


class Encoder:
    """A fitted method. `module(batch(events))` is `encode(events)` with gradients."""

    def __init__(self, fit: FitRecord, module: nn.Module, lookup: WordLookup | FeatureLookup, seen: np.ndarray) -> None:
        self.fit, self.module, self.lookup = fit, module, lookup
        self.method: str = fit.settings["method"]
        self.dim: int = fit.settings["dim"]
        self.until = fit.until
        self._seen = seen  # hashes, not words, of the fitted events

    def __repr__(self) -> str:
        return f"Encoder(method={self.method!r}, dim={self.dim}, until={self.until!r})"

    def to(self, device: torch.device | str) -> "Encoder":
        self.module.to(device)
        return self

    @property
    def settings(self) -> EmbedSettings:
        return EmbedSettings(**self.fit.settings)

    def knows_only(self, until: str) -> bool:
        """Whether it holds nothing from after that date. A graph is held to a date only if the fit had a cut-off."""
        dates = [self.until, self.settings.cut_off] if self.lookup.links else [self.until]
        return all(date is not None and date <= until for date in dates)

    @property
    def device(self) -> torch.device:
        return next(self.module.parameters()).device

    @property
    def entities(self) -> EntityVectors:
        """The graph's vectors: `encoder.entities["Norvale"]`."""
        if not self.lookup.links or self.lookup.links.vectors is None:
            raise KgeventError(f"The method {self.method} has no entity vectors. Use transe, multichannel or kgeb.")
        return self.lookup.links.vectors

    def batch(self, events: Events) -> EventBatch:
        """The input of `module`, on its device."""
        table = as_table(events)
        return self.lookup.rows(table).batch(np.arange(len(table))).to(self.device)

    def encode(self, events: Events) -> np.ndarray:
        """float32 (n, dim), in input order, for Events, (actor, action, object) tuples, or a table of either."""
        return self.encode_table(as_table(events))

    @torch.no_grad()
    def encode_table(self, events: pa.Table) -> np.ndarray:
        """The same for stored events, of which it needs `inputs.COLUMNS`."""
        vectors = np.empty((len(events), self.dim), dtype=np.float32)
        for first in range(0, len(events), _CHUNK):
            rows, chunk = self.lookup.rows(events.slice(first, _CHUNK)), vectors[first : first + _CHUNK]
            for start in range(0, len(rows), _BLOCK):
                block = rows.batch(np.arange(start, start + _BLOCK) % len(rows)).to(self.device)
                chunk[start : start + _BLOCK] = self.module(block)[: len(rows) - start].cpu().numpy()
        return vectors

    @torch.no_grad()
    def encode_texts(self, texts: str | Iterable[str]) -> np.ndarray:
        """The mean word vector of each text, as float32. Its width is the word table's, not `dim`."""
        if getattr(texts, "ndim", 1) != 1 or isinstance(texts, Mapping | pa.Table):
            raise KgeventError("encode_texts takes a text or a list of texts. Of a table, give one column.")
        column = pa.array([texts] if isinstance(texts, str) else list(texts), pa.string(), from_pandas=True)
        if isinstance(self.lookup, FeatureLookup):
            return hashed_words(column, self.dim)
        slots: Any = self.module.slots
        vectors = np.empty((len(column), slots.words.shape[1]), dtype=np.float32)
        for first in range(0, len(column), _CHUNK):
            bags = bag_tensors(self.lookup.vocabulary.phrases(column.slice(first, _CHUNK)))
            vectors[first : first + _CHUNK] = slots.pool(*(part.to(self.device) for part in bags)).cpu().numpy()
        return vectors

    def encode_sparse(self, events: Events) -> csr_array:
        """The features of `discrete` before they are folded into `dim` columns: 0 or 1, in 2**22 hashed columns."""
        if not isinstance(self.lookup, FeatureLookup):
            raise KgeventError(f"The method {self.method} has no sparse features. Use discrete.")
        bags = self.lookup.rows(as_table(events)).bags
        return csr_array((abs(bags.data), bags.indices, bags.indptr[::3]), shape=(bags.shape[0] // 3, bags.shape[1]))

    def unseen(self, events: Events) -> np.ndarray:
        """bool (n,): the event has a word, other than a number, that neither the table nor the fitted events had."""
        return np.asarray(self.unseen_slots(events).any(axis=1))

    def unseen_slots(self, events: Events) -> np.ndarray:
        """bool (n, 3): the same for actor, action and object. A name that links to an entity's vector is seen."""
        table = as_table(events)
        known = self.lookup.vocabulary.rows if isinstance(self.lookup, WordLookup) else {}
        flags = np.zeros((len(table), 3), dtype=bool)
        for column, slot in enumerate(SLOTS):
            split = split_words(table[slot])
            words = split.flatten().dictionary_encode()
            distinct = words.dictionary.to_pylist()
            new = np.array(
                [bool(w) and not (w[0].isdigit() or w in known or VERB + w in known) for w in distinct], bool
            )
            new &= ~np.isin(np.array([word_hash(word) for word in distinct], np.int64), self._seen)
            flags[split.value_parent_indices().to_numpy()[new[words.indices.to_numpy()]], column] = True
        if self.lookup.links:
            doubted = flags.any(axis=1)
            flags[doubted] &= self.lookup.links.rows(table.filter(doubted)) == 0
        return flags

    def save(self, folder: str | Path) -> None:
        """Write a folder that `kgevent.load` opens anywhere. It holds no news."""
        with output_folder(folder, "an encoder", _saved_files) as partial:
            files.write_json(
                partial / CONFIG, {"format": FORMAT, "linked": bool(self.lookup.links), **asdict(self.fit)}
            )
            weights = {name: tensor.cpu() for name, tensor in self.module.state_dict().items()}
            files.write_tensors(partial / "weights.safetensors", weights)
            files.write_array(partial / "seen.npy", self._seen)
            if isinstance(self.lookup, WordLookup):
                files.write_json(partial / "words.json", self.lookup.vocabulary.keys)
            if self.lookup.links:
                self.lookup.links.save(partial)


def _saved_files(folder: Path) -> list[str]:
    """The files of the encoder in a folder. There are none if its encoder.json is another program's."""
    try:
        config = files.read_json(folder / CONFIG)
        method, linked = config["settings"]["method"], config["linked"]
    except (KgeventError, KeyError, TypeError):
        return []
    names = [CONFIG, "weights.safetensors", "seen.npy", *["words.json"] * (method != "discrete")]
    names += [f"graph/{name}" for name in GRAPH_FILES if linked]
    return names + [f"entities/{name}" for name in VECTOR_FILES if linked and method != "discrete"]


def load_encoder(folder: str | Path) -> Encoder:
    """Open what `Encoder.save` wrote, on the CPU."""
    folder = Path(folder)
    config = files.read_json(folder / CONFIG)
    with files.reading(folder / CONFIG):
        if config.pop("format") > FORMAT:
            raise KgeventError(f"{folder} was saved by a newer kgevent. Upgrade kgevent.")
        links = GraphLinks.load(folder, config["settings"]["method"] != "discrete") if config.pop("linked") else None
        fit = FitRecord(**config)
        module = NETWORKS[fit.settings["method"]](**fit.network)
    with files.reading(folder / "weights.safetensors"):
        module.load_state_dict(files.read_tensors(folder / "weights.safetensors", "pt"))
    lookup: WordLookup | FeatureLookup
    if isinstance(module, HashedFeatures):
        lookup = FeatureLookup(fit.hypernym_depth, links)
    else:
        lookup = WordLookup(Vocabulary(files.read_json(folder / "words.json")), links)
    return Encoder(fit, module, lookup, np.array(files.read_array(folder / "seen.npy")))
