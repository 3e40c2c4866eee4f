"""Sentence vectors from all-MiniLM-L6-v2, run on torch's own transformer layers."""

import json
import shutil
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Encoding, Tokenizer
from torch import nn

from kgevent.console import log
from kgevent.device import pick_device, side_by_side
from kgevent.embedding.precision import has_bfloat16
from kgevent.errors import KgeventError
from kgevent.resources import cached
from kgevent.store import files

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_FOLDER = MODEL.split("/")[1]
MODEL_FILES = ("config.json", "tokenizer.json", "model.safetensors")
MAX_TOKENS = 256
TOKENS_PER_BATCH = 2048
_LAYER_PARTS = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}


class ModelUnavailable(KgeventError):
    """The sentence model is neither on this machine nor within reach."""


def model_folder() -> Path:
    """It is kept in kgevent's own cache, so that a copy of that is all that an offline machine needs."""
    return cached(_FOLDER, _download)


def _download(folder: Path) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    paths = [try_to_load_from_cache(MODEL, file, revision=REVISION) for file in MODEL_FILES]
    if not all(isinstance(path, str) for path in paths):
        log.warning(f"Downloading {MODEL} from Hugging Face; this happens once.")
        try:
            get_hf_file_metadata(hf_hub_url(MODEL, MODEL_FILES[0]))  # fails at once where a download would keep trying
            paths = [hf_hub_download(MODEL, file, revision=REVISION) for file in MODEL_FILES]
        except Exception as error:  # the client lets its HTTP library's errors through
            raise ModelUnavailable(
                f"Could not download {MODEL} ({type(error).__name__}). Put its files ({', '.join(MODEL_FILES)}) in a "
                f"folder named {_FOLDER}, and set KGEVENT_DATA to the folder above that."
            ) from error
    folder.mkdir()
    for name, path in zip(MODEL_FILES, paths, strict=True):
        shutil.copyfile(str(path), folder / name)


class SentenceModel(nn.Module):
    """A BERT encoder with mean pooling. Importing `transformers` would take longer than most jobs here."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_bytes())
        weights = load_file(folder / "model.safetensors")
        self.dim: int = config["hidden_size"]
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.tokens = nn.Parameter(weights["embeddings.word_embeddings.weight"])
        self.positions = nn.Parameter(
            weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.norm = nn.LayerNorm(self.dim, config["layer_norm_eps"])
        self.norm.load_state_dict({kind: weights[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias")})
        self.layers = nn.Sequential(*(_layer(config, weights, number) for number in range(config["num_hidden_layers"])))
        self.eval()

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        """(n, length) token ids, with no padding -> (n, length, dim)."""
        return self.layers(self.norm(self.tokens[tokens] + self.positions[: tokens.shape[1]]))

    def _states(self, encodings: list[Encoding]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Batches of rows, with their tokens' states, scaled so that a text's mean state has length 1."""
        lengths, batches = np.array([len(encoding) for encoding in encodings]), []
        for length in np.unique(lengths):  # texts of one length need no padding
            alike = np.flatnonzero(lengths == length)
            batches += np.array_split(alike, -(-len(alike) * length // TOKENS_PER_BATCH))

        @torch.inference_mode()
        def read(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            states = self(torch.tensor([encodings[row].ids for row in rows], device=self.tokens.device)).float()
            return rows, (states / states.mean(1, keepdim=True).norm(dim=2, keepdim=True)).cpu().numpy()

        return side_by_side(read, batches) if self.tokens.is_cpu else map(read, batches)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        vectors = np.empty((len(texts), self.dim), dtype=np.float32)
        for rows, states in self._states(self.tokenizer.encode_batch_fast(list(texts))):
            vectors[rows] = states.mean(1)
        return vectors

    def piece_states(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each word piece: the number of its text, where it starts there, and its state."""
        encodings = self.tokenizer.encode_batch(list(texts))
        parts = [
            (
                np.repeat(rows, states.shape[1] - 2),
                np.array([start for row in rows for start, _ in encodings[row].offsets[1:-1]], dtype=np.int64),
                states[:, 1:-1].reshape(-1, self.dim),
            )
            for rows, states in self._states(encodings)
        ]
        owners, starts, states = map(np.concatenate, zip(*parts, strict=True))
        return owners, starts, states


def _layer(config: dict, weights: dict[str, torch.Tensor], number: int) -> nn.Module:
    sizes = (config["hidden_size"], config["num_attention_heads"], config["intermediate_size"])
    layer = nn.TransformerEncoderLayer(
        *sizes, activation="gelu", layer_norm_eps=config["layer_norm_eps"], batch_first=True, device="meta"
    )
    state: dict[str, torch.Tensor] = {}
    prefix = f"encoder.layer.{number}"
    for kind in ("weight", "bias"):
        state |= {f"{ours}.{kind}": weights[f"{prefix}.{theirs}.{kind}"] for ours, theirs in _LAYER_PARTS.items()}
        projections = [weights[f"{prefix}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
        state[f"self_attn.in_proj_{kind}"] = torch.cat(projections)
    layer.load_state_dict(state, assign=True)
    return layer


def load_sentence_model() -> SentenceModel:
    folder = model_folder()
    with files.reading(folder):
        return SentenceModel(folder)


@cache
def teacher() -> SentenceModel:
    """For distilling from, where speed counts for more than the fourth digit."""
    model = load_sentence_model()
    return model.bfloat16() if has_bfloat16("cpu") else model


@cache
def _shared_model(device: str) -> SentenceModel:
    return load_sentence_model().to(pick_device(device))


def encode_sentences(texts: Sequence[str], device: str = "cpu") -> np.ndarray:
    """Unit-length float32 (n, 384), in input order. A repeated text is encoded once."""
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    return _shared_model(device).encode(list(rows))[[rows[text] for text in texts]]
