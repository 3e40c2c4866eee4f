"""The one interface to all methods: events in, vectors out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from scipy.sparse import csr_array
from torch import nn

from kgevent.device import one_thread
from kgevent.embedding.details import DETAIL_FILES, Details
from kgevent.embedding.details.focus import Focus
from kgevent.embedding.inputs import SLOTS, Events, Texts, as_table, as_texts, worded
from kgevent.embedding.links import GraphLinks
from kgevent.embedding.lookup import EventRows, FeatureLookup, WordLookup, bag_tensors, hashed_words
from kgevent.embedding.networks.detailed import Detailed
from kgevent.embedding.networks.slots import EventBatch
from kgevent.embedding.news import News, extracted
from kgevent.embedding.settings import METHODS, EmbedSettings
from kgevent.embedding.words.vocabulary import VERB, Vocabulary, split_words, word_hash
from kgevent.errors import KgeventError
from kgevent.kb.graph import GRAPH_FILES
from kgevent.kb.vectors import VECTOR_FILES, EntityVectors
from kgevent.records import Event
from kgevent.store import files
from kgevent.store.outputs import output_folder

FORMAT = 2
CONFIG = "encoder.json"
_CHUNK = 16_384
_TEXTS = 2048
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
    extraction: dict[str, str] = field(default_factory=dict)  # the run's parser and own types, for `encode_news`


class Encoder:
    """A fitted method. `module(batch(events))` is `encode(events)` with gradients, and `network` its trained part."""

    def __init__(
        self,
        fit: FitRecord,
        network: nn.Module,
        lookup: WordLookup | FeatureLookup,
        seen: np.ndarray,
        details: Details | None = None,
    ) -> None:
        self.fit, self.network, self.lookup, self.details = fit, network, lookup, details
        self.module = Detailed(network) if details else network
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
        """Make the input of `module`, to train the encoder as a part of your own network.

        Args:
            events: `Event`s, (actor, action, object) tuples, or a table of either.

        Returns:
            Tensors on the module's device.

        >>> encoder.module(encoder.batch(events)).sum().backward()
        """
        if self.settings.reads("text"):
            raise KgeventError(f"The method {self.method} has no network to train. Use one such as ntn.")
        table = self._table(events)
        return self._rows(table).batch(np.arange(len(table))).to(self.device)

    def _table(self, events: Events) -> pa.Table:
        return as_table(events, bool(self.details) or self.settings.reads("text"), self.fit.extraction.get("types", ""))

    def _rows(self, events: pa.Table) -> EventRows:
        rows = self.lookup.rows(events)
        return replace(rows, details=self.details.of_events(events, self.encode_texts)) if self.details else rows

    @torch.no_grad()
    @one_thread()
    def _run(self, module: nn.Module, rows: EventRows) -> np.ndarray:
        blocks = [np.arange(start, start + _BLOCK) % len(rows) for start in range(0, len(rows), _BLOCK)]
        return torch.cat([module(rows.batch(block).to(self.device)) for block in blocks])[: len(rows)].cpu().numpy()

    def encode(self, events: Events) -> np.ndarray:
        """Give the vector of each event.

        Args:
            events: `Event`s, (actor, action, object) tuples, or a table of either.

        Returns:
            A float32 array (n, dim), in input order.

        >>> encoder.encode([("Norvale", "buy", "Brightwell")])
        """
        events = self._table(events)
        if self.settings.reads("text"):
            return METHODS[self.method]().read(self, worded(events))
        vectors = np.empty((len(events), self.dim), dtype=np.float32)
        for first in range(0, len(events), _CHUNK):
            vectors[first : first + _CHUNK] = self._run(self.module, self._rows(events.slice(first, _CHUNK)))
        return vectors

    def encode_news(self, texts: Texts, about: Texts | None = None) -> np.ndarray:
        """Give a vector for each whole text, from its words and its events. None is all zeros.

        Args:
            texts: One headline, tweet or article, or several.
            about: For each text, the name or ticker of a company, or None; or one name for all. The vector then says
                what the text means for that company.

        Returns:
            A float32 array (n, dim), in input order.

        >>> encoder.encode_news(["Norvale sues Brightwell"] * 2, about=["Norvale", "Brightwell"])
        """
        listed = as_texts(texts, "encode_news")
        names = [about] * len(listed) if about is None or isinstance(about, str) else as_texts(about, "about")
        if len(names) != len(listed):
            raise KgeventError(f"There are {len(listed):,} texts and {len(names):,} names. Give `about` one for each.")
        vectors = np.empty((len(listed), self.dim), dtype=np.float32)
        parts = [slice(first, first + _TEXTS) for first in range(0, len(listed), _TEXTS)]
        settings = None if self.settings.reads("text") else self.fit.extraction
        for part, news in zip(parts, extracted([listed[part] for part in parts], settings), strict=True):
            rows = {text: row for row, text in enumerate(news.texts)}
            vectors[part] = self.encode_read(news, np.array([rows[text] for text in listed[part]]), names[part])
        return vectors

    def encode_read(self, news: News, rows: np.ndarray, names: Sequence[str | None]) -> np.ndarray:
        """`encode_news` of the texts in these rows of `news`, whose events are known already."""
        if self.settings.reads("text"):
            vectors = METHODS[self.method]().read(self, list(news.texts))[rows]
        elif self.details:
            vectors = self.details.of_news(news, Focus.of(news, rows, names), self._networks(news), self.encode_texts)
        else:
            vectors = self._mean_events(news, Focus.of(news, rows, names))
        vectors[~vectors.any(axis=1)] = self.dim**-0.5  # a text with no word at all
        return vectors

    def network_columns(self, stored: np.ndarray) -> np.ndarray:
        """The part of a run's event vectors that `News.encoded` takes. A method that reads text needs none."""
        if self.settings.reads("text"):
            return stored[:, :0]
        return stored[:, : self.settings.network_width] if self.details else stored

    def _networks(self, news: News) -> np.ndarray:
        """The network's vector of each event."""
        if news.encoded is not None:
            return news.encoded
        if not len(news.events):
            return np.zeros((0, self.settings.network_width), np.float32)
        return self._run(self.network, self.lookup.rows(news.events)) if self.details else self.encode(news.stored)

    def _mean_events(self, news: News, focus: Focus) -> np.ndarray:
        """Of the company's own events, or else of all. A text with no event is read as one long actor."""
        events, counts = self._networks(news), np.bincount(news.owners, minlength=len(news.texts))
        means = news.sums(events) / counts.clip(1)[:, None].astype(np.float32)
        means[counts == 0] = self.encode([Event(actor=news.texts[row]) for row in np.flatnonzero(counts == 0).tolist()])
        own = np.diff(focus.own_events.indptr)[:, None].astype(np.float32)
        return np.where(own > 0, focus.own_events @ events / own.clip(1), means[focus.rows])

    def encode_texts(self, texts: Texts) -> np.ndarray:
        """Give the mean word vector of each text.

        Args:
            texts: One text or several.

        Returns:
            A float32 array, as wide as the word table rather than `dim`.

        >>> encoder.encode_texts(["Norvale buys Brightwell"])
        """
        listed = as_texts(texts, "encode_texts")
        if isinstance(self.lookup, FeatureLookup):
            return hashed_words(pa.array(listed, pa.string()), self.dim)
        return word_vectors(self.network, self.lookup, listed)

    def encode_sparse(self, events: Events) -> csr_array:
        """Give the features of `discrete` before they are folded into `dim` columns.

        Args:
            events: `Event`s, (actor, action, object) tuples, or a table of either.

        Returns:
            Zeros and ones, in 2**22 hashed columns.

        >>> LinearSVC().fit(encoder.encode_sparse(events), labels)
        """
        if not isinstance(self.lookup, FeatureLookup):
            raise KgeventError(f"The method {self.method} has no sparse features. Use discrete.")
        bags = self.lookup.rows(as_table(events)).bags
        return csr_array((abs(bags.data), bags.indices, bags.indptr[::3]), shape=(bags.shape[0] // 3, bags.shape[1]))

    def unseen(self, events: Events) -> np.ndarray:
        """Flag the events with a word, other than a number, that neither the table nor the fitted events had.

        Args:
            events: `Event`s, (actor, action, object) tuples, or a table of either.

        Returns:
            A bool array (n,).

        >>> encoder.unseen(events).mean()
        """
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
        """Write a folder that `kgevent.load` opens anywhere. It holds no news.

        Args:
            folder: It must be new, empty or an earlier save.

        >>> encoder.save("my-encoder")
        """
        with output_folder(folder, "an encoder", _saved_files) as partial:
            links = self.lookup.links
            parts = {
                "words": isinstance(self.lookup, WordLookup),
                "graph": links,
                "entities": links and links.vectors,
                "details": self.details,
            }
            config = {"format": FORMAT, "parts": [name for name, part in parts.items() if part], **asdict(self.fit)}
            files.write_json(partial / CONFIG, config)
            weights = {name: tensor.cpu() for name, tensor in self.network.state_dict().items()}
            files.write_tensors(partial / "weights.safetensors", weights)
            files.write_array(partial / "seen.npy", self._seen)
            if isinstance(self.lookup, WordLookup):
                files.write_json(partial / "words.json", self.lookup.vocabulary.keys)
            if self.lookup.links:
                self.lookup.links.save(partial)
            if self.details:
                self.details.save(partial)


@torch.no_grad()
@one_thread()
def word_vectors(network: Any, lookup: Any, texts: Sequence[str]) -> np.ndarray:
    """The mean of each text's rows in the word table of a network that has `slots`."""
    table = network.slots.words
    vectors = np.empty((len(texts), table.shape[1]), dtype=np.float32)
    for first in range(0, len(texts), _CHUNK):
        bags = bag_tensors(lookup.vocabulary.phrases(pa.array(texts[first : first + _CHUNK], pa.string())))
        vectors[first : first + _CHUNK] = network.slots.pool(*(part.to(table.device) for part in bags)).cpu().numpy()
    return vectors


def _read_config(folder: Path) -> dict[str, Any]:
    """encoder.json, as the present format has it. `parts` says which optional files the folder holds."""
    config = files.read_json(folder / CONFIG)
    with files.reading(folder / CONFIG):
        if config["format"] > FORMAT:
            raise KgeventError(f"{folder} was saved by a newer kgevent. Upgrade kgevent.")
        if config["format"] == 1:
            has_words, linked = config["settings"]["method"] != "discrete", config.pop("linked")
            parts = {"words": has_words, "graph": linked, "entities": linked and has_words}
            config["parts"] = [name for name, is_held in parts.items() if is_held]
    return config


def _saved_files(folder: Path) -> list[str]:
    """The files of the encoder in a folder. There are none if its encoder.json is another program's."""
    try:
        parts = _read_config(folder)["parts"]
    except KgeventError, KeyError:
        return []
    names = [CONFIG, "weights.safetensors", "seen.npy", *["words.json"] * ("words" in parts)]
    names += [f"graph/{name}" for name in GRAPH_FILES if "graph" in parts]
    names += DETAIL_FILES * ("details" in parts)
    return names + [f"entities/{name}" for name in VECTOR_FILES if "entities" in parts]


def stored_method(folder: Path) -> str:
    with files.reading(folder / CONFIG):
        return _read_config(folder)["settings"]["method"]


def load_encoder(folder: str | Path) -> Encoder:
    """Open what `Encoder.save` wrote, on the CPU."""
    folder = Path(folder)
    config = _read_config(folder)
    with files.reading(folder / CONFIG):
        format, parts = config.pop("format"), config.pop("parts")
        fit = FitRecord(**config)
        module = METHODS[fit.settings["method"]].NETWORK(**fit.network)
    with files.reading(folder / "weights.safetensors"):
        weights = files.read_tensors(folder / "weights.safetensors", "pt")
        if format == 1:
            weights = {name.replace(".mark_", ".qualifier_"): tensor for name, tensor in weights.items()}
        module.load_state_dict(weights)
    links = GraphLinks.load(folder, "entities" in parts) if "graph" in parts else None
    lookup: WordLookup | FeatureLookup = FeatureLookup(fit.hypernym_depth, links)
    if "words" in parts:
        lookup = WordLookup(Vocabulary(files.read_json(folder / "words.json")), links)
    details = Details.load(folder) if "details" in parts else None
    return Encoder(fit, module, lookup, np.array(files.read_array(folder / "seen.npy")), details)
