"""Teaches the tensors meaning that multiplies: rising profit is good, rising costs are bad, a lifted ban is good.

The lessons are made of the polarity lists. The network answers in the last column of its vector, from word vectors
alone, so what it learns carries over to words that the lists lack.
"""

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor

from kgevent.embedding.networks.slots import DOWN, NEGATED, PLANNED, QUALIFIERS, UP, unit
from kgevent.embedding.networks.tensor import TensorNetwork
from kgevent.embedding.training.loop import Adam
from kgevent.embedding.words.table import WordTable
from kgevent.embedding.words.vocabulary import VERB
from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.rules.actions import INTRANSITIVE, direction
from kgevent.text.semantics.polarity import polar_words, polarity, verb_polarity

LENGTH = 0.3  # of the answer, beside 1 for the other columns
RANK = 6  # of each tensor, that the first lessons fill
STEPS, LESSONS, RATE, DECAY = 250, 256, 0.03, 2e-4
_NAMES = [f"qz{number}x" for number in range(400)]  # any unknown words
_FEWEST_WORDS = 8


class Lessons:
    """Random events of listed words, each with whether it is good (1), bad (-1) or neither (0)."""

    def __init__(self, words: WordTable) -> None:
        known, table = words.vocabulary.rows, words.with_spelling_rows()
        listed = [
            word
            for word in sorted(polar_words())
            if word in known and lexicon.uses(word, "noun") >= lexicon.uses(word, "adjective")
        ]
        nouns = [(word, found) for word in listed if (found := polarity(frozenset({word}))).worth and not found.change]
        telling = wordlists.words("polarity", "telling")
        candidates = polar_words() | telling
        verbs = [verb for verb in sorted(candidates) if VERB + verb in known or (verb in known and direction(verb))]
        verbs = [
            verb for verb in verbs if verb in telling or (found := verb_polarity(verb, False)).change or found.undoes
        ]
        self.is_possible = min(len(nouns), len(verbs)) >= _FEWEST_WORDS
        of_verbs = [verb_polarity(verb, False) for verb in verbs]
        self._worth = np.array([found.worth for _, found in nouns])
        self._tone = np.array([found.tone for _, found in nouns])
        self._change = np.array([found.change for found in of_verbs])
        self._undoes = np.array([found.undoes for found in of_verbs], dtype=bool)
        self._marked = np.array([direction(verb) for verb in verbs])
        self._stands_alone = np.array([verb in INTRANSITIVE for verb in verbs], dtype=bool)
        self._nouns, self._names = (
            unit(torch.from_numpy(words.vocabulary.phrases(pa.array(texts, pa.string())) @ table))
            for texts in ([word for word, _ in nouns], _NAMES)
        )
        self._verbs = unit(
            torch.from_numpy(words.vocabulary.predicates(pa.chunked_array([verbs], pa.string())) @ table)
        )
        # Each kind of word is drawn as often as another, however long its list.
        self._noun_chances = _even(self._worth + 3 * self._tone)
        self._verb_chances = _even(self._change + 3 * self._undoes)

    def draw(self, count: int, random: np.random.Generator) -> tuple[Tensor, Tensor, Tensor]:
        """Slots (count, 3, word_dim), qualifiers and answers."""
        nouns = random.choice(len(self._worth), count, p=self._noun_chances)
        verbs = random.choice(len(self._change), count, p=self._verb_chances)
        change, tone = self._change[verbs], self._tone[nouns]
        is_alone = (change != 0) & (random.random(count) < np.where(self._stands_alone[verbs], 0.8, 0.3))
        answers = np.where(self._undoes[verbs] & (tone != 0) & ~is_alone, -tone, change * self._worth[nouns])
        answers = np.where((change == 0) & ~self._undoes[verbs], tone, answers)
        is_bare = is_alone & (random.random(count) < 0.15)  # "Norvale rises"
        answers = np.where(is_bare, change, answers)
        qualifiers = np.zeros((count, QUALIFIERS), dtype=np.float32)
        marked = self._marked[verbs] * (random.random(count) < 0.5)  # as a verb that no list knows would come
        qualifiers[:, UP], qualifiers[:, DOWN], qualifiers[:, PLANNED] = (
            marked > 0,
            marked < 0,
            random.random(count) < 0.2,
        )
        qualifiers[:, NEGATED] = is_denied = random.random(count) < 0.08
        names = self._names[torch.from_numpy(random.integers(len(_NAMES), size=count))]
        nouns_drawn, verbs_drawn = self._nouns[torch.from_numpy(nouns)], self._verbs[torch.from_numpy(verbs)]
        things = torch.where(_column(is_bare), names, nouns_drawn + names * _column(random.random(count) < 0.3))
        actors, objects = torch.where(_column(is_alone), things, names), things * _column(~is_alone)
        slots = unit(torch.stack([actors, verbs_drawn, objects], dim=1))
        return slots, torch.from_numpy(qualifiers), torch.from_numpy(answers * (1 - 1.5 * is_denied)).float()


def _even(kinds: np.ndarray) -> np.ndarray:
    _, places, counts = np.unique(kinds, return_inverse=True, return_counts=True)
    return np.asarray(1 / (counts[places] * len(counts)))


def _column(flags: np.ndarray) -> Tensor:
    return torch.from_numpy(flags)[:, None]


def first_lessons(network: TensorNetwork, lessons: Lessons, seed: int) -> None:
    """Train the few weights that lead to the answer, and put them in the network. A small corpus has too few steps."""
    random, generator = np.random.default_rng(seed), torch.Generator().manual_seed(seed)
    blocks, dim = (network.actor_block, network.object_block), network.slots.words.shape[1]
    device = network.slots.words.device
    rank = min(RANK, blocks[0].rank or RANK)
    factors = torch.nn.Parameter(0.1 * torch.randn(2, 2, dim, rank, generator=generator))  # block, side
    linear = torch.nn.Parameter(torch.zeros(2, 2, dim))
    optimiser = Adam([factors, linear], RATE)
    for _ in range(STEPS):
        slots, qualifiers, answers = lessons.draw(LESSONS, random)
        with torch.no_grad():
            slots = network.slots.qualified(slots.to(device), qualifiers.to(device)).transpose(0, 1).cpu()
        inputs = torch.stack([slots[:2], slots[1:]])
        given = (inputs @ factors).prod(1).sum((0, 2)) + (inputs @ linear.unsqueeze(3)).sum((0, 1, 3))
        factors.grad = linear.grad = None
        ((given - answers).square().mean() + DECAY * (factors.square().sum() + linear.square().sum())).backward()
        optimiser.step()
    with torch.no_grad():
        for block, (left, right), weights in zip(blocks, factors, linear, strict=True):
            block.set_last_column(left, right * LENGTH, *(weights * LENGTH))
        network.event_block.set_last_column(*torch.zeros(2, *network.event_block.bias.shape, 0), *_last(network))


def _last(network: TensorNetwork) -> Tensor:
    """The third block adds the answers of the first two."""
    weights = torch.zeros(2, len(network.event_block.bias))
    weights[:, -1] = 1
    return weights
