"""The default objective. Three terms pull against each other:

- contrast: an event must be nearer another report of its story, or itself with words dropped, than to the rest of
  the batch, and than to itself with swapped roles, the opposite sense or another object;
- anchor: cosines between events must follow the cosines of their slots in the pretrained table, for the news and
  for random words. That keeps general meaning, which a few thousand headlines could not teach;
- composition: the last column must say whether an event is good or bad, as `composition` teaches.
"""

import copy

import numpy as np
import torch
from torch import Tensor

from kgevent.embedding.lookup import EventRows
from kgevent.embedding.networks.slots import DOWN, NEGATED, QUALIFIERS, UP, EventBatch, unit
from kgevent.embedding.networks.tensor import TensorNetwork
from kgevent.embedding.training import composition
from kgevent.embedding.training.loop import Objective
from kgevent.embedding.words.table import WordTable, unit_rows

# Shares of a cosine between two events. An action means little without its object: "lift a ban", "lift a veil".
SLOT_SHARES = (0.22, 0.07, 0.36)  # actor, action, object
PAIR_SHARE = 0.17  # action and object together
ENDS_SHARE, WHOLE_SHARE = 0.09, 0.09  # actor and object together, and all three
TEMPERATURE = 0.08
CONTRAST_WEIGHT, ANCHOR_WEIGHT = 0.3, 300.0
COMPOSITION_WEIGHT = 0.3
WORD_DROPOUT = 0.15
RANDOM_EVENTS = 192
FAMILIES, FAMILY = 14, 4  # for each slot of those events: so many words, each with so many near it
SAME_STORY = 0.45  # least cosine between the words of two reports of one story
SAME_ACTION = 0.3  # and between their actions: a purchase is often reported beside a sale
START_TENSOR = 0.15
START_THIRD = 0.9
_PART_ENDS = (0.3, 0.46, 0.8)  # the event vector starts as four parts: actor, action, object, pair
_CHANGES = 4
_WINDOW = 4
_POOL = 12_000  # a table's commonest words come first
_NEAREST = 24
_EVENTS_SEEN = 300_000


def default_epochs(events: int) -> int:
    return int(np.clip(_EVENTS_SEEN // events, 2, 6))


@torch.no_grad()
def start_network(network: TensorNetwork, words: WordTable, seed: int) -> None:
    """Start with a part of the event vector for each role, and one for random products of action and object.

    So roles and pretrained meaning hold from the first step, and a small corpus need only refine them.
    """
    first, second, third = network.actor_block, network.object_block, network.event_block
    dim, generator = len(third.bias), torch.Generator().manual_seed(seed)
    actor, action, object, pair = torch.arange(dim - 1).tensor_split([round((dim - 1) * end) for end in _PART_ENDS])
    nouns, verbs = (torch.from_numpy(words.axes(rows)) for rows in (words.noun_rows, words.verb_rows))

    def place(weight: Tensor, columns: Tensor, axes: Tensor, share: float) -> None:
        kept = min(len(columns), words.dim)
        weight[:, columns[:kept]] = axes[:, :kept] * share**0.5 * (words.dim / kept) ** 0.25

    place(first.left_weight, actor, nouns, SLOT_SHARES[0])
    place(first.right_weight, action, verbs, SLOT_SHARES[1])
    place(second.left_weight, action, verbs, SLOT_SHARES[1])
    place(second.right_weight, object, nouns, SLOT_SHARES[2])
    third.left_weight[actor, actor] = third.right_weight[object, object] = third.right_weight[pair, pair] = 1
    third.left_weight[action, action] = third.right_weight[action, action] = 0.5
    network.slots.start_qualifiers(verbs.T[: len(action)])  # on the axes on which verbs differ least
    first.start_tensor(START_TENSOR, generator, torch.arange(dim - 1))
    second.start_tensor(PAIR_SHARE**0.5, generator, pair)
    third.start_tensor(START_THIRD, generator, pair)
    if third.rank:  # its products are of the actor, with the object or with the pair
        third.left[len(actor) :] = third.right[: len(actor) + len(action)] = 0


def story_partners(rows: EventRows, groups: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Each event's likeliest other report: the same actor, day and sense, and like words. Failing that, itself."""
    actions = unit_rows(rows.bags[1::3] @ table)
    said = unit_rows(actions + unit_rows(rows.bags[2::3] @ table))
    direction = rows.qualifiers[:, UP] - rows.qualifiers[:, DOWN]
    partners, best = np.arange(len(rows)), np.full(len(rows), SAME_STORY)
    for gap in range(1, _WINDOW + 1):
        earlier = np.flatnonzero(groups[:-gap] == groups[gap:])
        agree = (rows.qualifiers[earlier, :UP] == rows.qualifiers[earlier + gap, :UP]).all(axis=1)
        agree &= direction[earlier] * direction[earlier + gap] >= 0
        earlier = earlier[agree & (np.einsum("nd,nd->n", actions[earlier], actions[earlier + gap]) > SAME_ACTION)]
        cosines = np.einsum("nd,nd->n", said[earlier], said[earlier + gap])
        for one, other in ((earlier, earlier + gap), (earlier + gap, earlier)):
            better = (cosines > best[one]) & (cosines < 0.99)
            partners[one[better]], best[one[better]] = other[better], cosines[better]
    return partners


class Contrastive(Objective):
    learning_rate = 5e-4
    word_rate = 1.0
    link_rate = 5.0

    def __init__(self, network: TensorNetwork, rows: EventRows, groups: np.ndarray, words: WordTable) -> None:
        super().__init__()
        self.network, self.rows, self.groups, self.words = network, rows, groups.astype(np.int64), words
        self.partners = story_partners(rows, groups, network.slots.words.detach().numpy())
        self.pools = [(rows, unit_rows(words.vectors[rows])) for rows in (words.noun_rows[:_POOL], words.verb_rows)]
        self.lessons = composition.Lessons(words)
        self.pretrained = copy.deepcopy(network.slots).requires_grad_(False)
        network.slots.qualifier_scale.requires_grad_(False)
        network.slots.qualifier_shift.requires_grad_(False)

    def prepare(self, seed: int) -> None:
        if self.lessons.is_possible:
            composition.first_lessons(self.network, self.lessons, seed)

    def losses(self, events: np.ndarray, random: np.random.Generator) -> dict[str, Tensor]:
        count = len(events)
        batch = self._with_partners(events, random)
        slots, others = self.network.read(batch).split(count)
        qualifiers, other_qualifiers = batch.qualifiers.split(count)
        changes = torch.from_numpy(random.integers(_CHANGES, size=count)).to(slots.device)
        wrong, wrong_qualifiers, differs = _corrupted(slots, qualifiers, changes)
        invented, invented_qualifiers = self._random_events(random)
        all_qualifiers = torch.cat([invented_qualifiers, qualifiers, wrong_qualifiers, other_qualifiers])
        vectors = self.network.join(torch.cat([invented, slots, wrong, others]), all_qualifiers)
        own, wrong, right = unit(vectors[RANDOM_EVENTS:, :-1]).split(count)

        groups = torch.from_numpy(self.groups[events]).to(slots.device)
        same_story = (groups[:, None] == groups).fill_diagonal_(False)
        hard = (own * wrong).sum(1).masked_fill(~differs, -1)
        cosines = torch.cat([(own @ right.T).masked_fill(same_story, -1), hard[:, None]], dim=1)
        contrast = torch.nn.functional.cross_entropy(cosines / TEMPERATURE, torch.arange(count, device=slots.device))

        # Corrupted events are anchored too, or the contrast would send every negated event to one far point.
        anchored = unit(vectors[: RANDOM_EVENTS + count + count // 2, :-1])
        with torch.no_grad():
            read = unit(self.pretrained(batch)[:count]) + self.network.slots.linked(batch.links[:count])
            fixed = torch.cat([invented, read, _corrupted(read, qualifiers, changes)[0]])[: len(anchored)]
            target = _slot_similarity(self.pretrained.qualified(fixed, all_qualifiers[: len(anchored)]))
        anchor = ((anchored @ anchored.T - target).square() * (1 + 10 * target.square())).mean()
        return {"contrast": CONTRAST_WEIGHT * contrast, "anchor": ANCHOR_WEIGHT * anchor} | self._composition(
            random, slots.device
        )

    def _composition(self, random: np.random.Generator, device: torch.device) -> dict[str, Tensor]:
        if not self.lessons.is_possible:
            return {}
        slots, qualifiers, answers = (part.to(device) for part in self.lessons.draw(RANDOM_EVENTS, random))
        given = self.network.join(slots, qualifiers)[:, -1] / composition.LENGTH
        return {"composition": COMPOSITION_WEIGHT * (given - answers).square().mean()}

    def _with_partners(self, events: np.ndarray, random: np.random.Generator) -> EventBatch:
        """The events, then their partners with some words dropped."""
        batch = self.rows.batch(np.concatenate([events, self.partners[events]]))
        dropped = torch.from_numpy(random.random(len(batch.rows)) < WORD_DROPOUT)
        dropped[: batch.offsets[3 * len(events)]] = False
        weights = batch.weights * torch.where(dropped, 0.05, 1.0)  # not 0, so that a slot's only word survives
        return batch._replace(weights=weights).to(self.pretrained.words.device)

    def _random_events(self, random: np.random.Generator) -> tuple[Tensor, Tensor]:
        """Each is of a few families of like words, so that many pairs share a slot or nearly do."""
        families = np.tile(random.integers(FAMILIES, size=(RANDOM_EVENTS, 1)), 3)
        families = np.where(random.random(families.shape) < 0.3, random.permuted(families, axis=0), families)
        members = random.integers(FAMILY, size=families.shape)
        nouns, verbs = self.pools
        rows = np.stack([_families(*pool, random) for pool in (nouns, verbs, nouns)])[np.arange(3), families, members]
        qualifiers = np.eye(3 * QUALIFIERS, QUALIFIERS, dtype=np.float32)[
            random.integers(3 * QUALIFIERS, size=RANDOM_EVENTS)
        ]
        table = self.pretrained.words
        return unit(table[torch.from_numpy(rows).to(table.device)]), torch.from_numpy(qualifiers).to(table.device)


def _families(rows: np.ndarray, vectors: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """(FAMILIES, FAMILY) rows of the table."""
    count = min(_NEAREST, len(rows))
    cosines = torch.from_numpy(vectors[random.integers(len(rows), size=FAMILIES)]) @ torch.from_numpy(vectors).T
    return np.asarray(rows[cosines.topk(count).indices.numpy()[:, random.integers(count, size=FAMILY)]])


def _corrupted(slots: Tensor, qualifiers: Tensor, changes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each event with one change that makes it another fact, and whether the change took."""
    swap, negate, reverse, replace = (changes == change for change in range(_CHANGES))
    actor, action, object = slots.unbind(1)
    new_actor = torch.where(swap[:, None], object, actor)
    new_object = torch.where(swap[:, None], actor, torch.where(replace[:, None], object.roll(1, 0), object))
    new_qualifiers, directed = qualifiers.clone(), qualifiers[:, UP] != qualifiers[:, DOWN]
    new_qualifiers[:, NEGATED] = (qualifiers[:, NEGATED] - (negate | (reverse & ~directed)).float()).abs()
    new_qualifiers[:, [UP, DOWN]] = torch.where(reverse[:, None], qualifiers[:, [DOWN, UP]], qualifiers[:, [UP, DOWN]])
    differs = (new_object != object).any(1) | (new_qualifiers != qualifiers).any(1)
    return torch.stack([new_actor, action, new_object], dim=1), new_qualifiers, differs


def _slot_similarity(slots: Tensor) -> Tensor:
    """(n, 3, word_dim) unit slots -> (n, n) cosines that their events should have."""
    actors, actions, objects = slots.transpose(0, 1) @ slots.permute(1, 2, 0)
    similarity = SLOT_SHARES[0] * actors + SLOT_SHARES[1] * actions + SLOT_SHARES[2] * objects
    similarity += (PAIR_SHARE * actions + (ENDS_SHARE + WHOLE_SHARE * actions) * actors) * objects
    scale = similarity.diagonal().add(1e-9).rsqrt()
    return similarity * scale * scale[:, None]
